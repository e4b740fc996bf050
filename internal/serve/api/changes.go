package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/report/backtest"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) changeRoutes() {
	route(s, "POST /v1/drafts/preview", policy.ReadAgent, operation("preview-change", "Say what a definition would change, and save nothing"), s.previewChange)
	improving(s, "GET /v1/improvements/{id}", policy.ReadAgent, operation("get-improvement", "Read an improvement's change and backtest"),
		func(_ context.Context, _ policy.Principal, in *ByID) (string, error) { return in.ID, nil })
	improving(s, "POST /v1/improvements", policy.DraftChange, creating("propose-change", "Propose a definition, and have it backtested"),
		func(ctx context.Context, who policy.Principal, in *body[client.Draft]) (string, error) {
			change, err := s.changeOf(ctx, in.Body)
			if err != nil {
				return "", err
			}
			return s.Workshop.Propose(ctx, who, change, in.Body.YAML, in.Body.Reason)
		})
	improving(s, "POST /v1/cases/{id}/instruct", policy.DraftChange, creating("instruct", "Have words on a case proposed as a rule"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Instruction]) (string, error) {
			return s.Workshop.Instruct(ctx, who, in.ID, in.Body.Text)
		})
	improving(s, "POST /v1/improvements/{id}/revise", policy.DraftChange, operation("revise-change", "Replace an improvement's definition"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Revision]) (string, error) {
			after, err := agents.Import(in.Body.YAML)
			if err != nil {
				return "", decisions.Invalid(err.Error())
			}
			return in.ID, s.Workshop.Revise(ctx, who, in.ID, in.Body.Digest, after, in.Body.YAML)
		})
	improving(s, "POST /v1/improvements/{id}/adopt", policy.AdoptChange, operation("adopt-change", "Sign an improvement. One that widens takes two people"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Adoption]) (string, error) {
			return in.ID, s.Workshop.Adopt(ctx, who, in.ID, in.Body.Digest)
		})
	improving(s, "POST /v1/agents/{slug}/revert", policy.AdoptChange, creating("revert-agent", "Propose and sign the way back to a version"),
		func(ctx context.Context, who policy.Principal, in *onSlug[client.Reversal]) (string, error) {
			change, err := s.Workshop.Revert(ctx, in.Slug, in.Body.Version)
			if err != nil {
				return "", err
			}
			return s.Workshop.Sign(ctx, who, change, in.Body.Reason)
		})
	improving(s, "POST /v1/agents/{slug}/restore", policy.AdoptChange, creating("restore-level", "Propose and sign that a tool gets its dropped level back"),
		func(ctx context.Context, who policy.Principal, in *onSlug[client.Restoration]) (string, error) {
			a, err := s.Agents.Get(in.Slug)
			if err != nil {
				return "", err
			}
			if a.Tool(in.Body.Tool) == nil {
				return "", problemf(http.StatusUnprocessableEntity, "the agent has no such tool; use one of %v", a.ToolNames())
			}
			return s.Workshop.Sign(ctx, who, changes.Change{Before: a.Definition, After: a.Definition, Restores: in.Body.Tool}, in.Body.Reason)
		})
}

func creating(id, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Summary: summary, DefaultStatus: http.StatusCreated}
}

// improving registers a route that answers with the improvement whose id act returns.
func improving[In any](s *Server, pattern string, right policy.Action, op huma.Operation, act func(context.Context, policy.Principal, *In) (string, error)) {
	route(s, pattern, right, op, func(ctx context.Context, who policy.Principal, in *In) (*body[client.Improvement], error) {
		id, err := act(ctx, who, in)
		if err != nil {
			return nil, err
		}
		return answer(s.improvement(ctx, id))
	})
}

func (s *Server) changeOf(ctx context.Context, d client.Draft) (changes.Change, error) {
	after, err := agents.Import(d.YAML)
	if err != nil {
		return changes.Change{}, decisions.Invalid(err.Error())
	}
	return s.Workshop.From(ctx, after, d.Base)
}

func (s *Server) previewChange(ctx context.Context, _ policy.Principal, in *body[client.Draft]) (*body[client.Judgement], error) {
	change, err := s.changeOf(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	j, err := s.Workshop.Judge(ctx, change)
	return answer(judgementView(change, j, in.Body.YAML), err)
}

func judgementView(c changes.Change, j changes.Judgement, text string) client.Judgement {
	view := client.Judgement{Agent: c.After.Slug, Faults: j.Located(text), Clashes: append([]string{}, j.Clashes...), Widens: append([]string{}, j.Widenings...)}
	if !j.Idle {
		view.Difference = agents.Difference(c.Before, c.After)
	}
	return view
}

// improvement hashes the change that it shows, so that a signature is on what the person saw.
func (s *Server) improvement(ctx context.Context, id string) (view client.Improvement, _ error) {
	d, err := changes.Read(ctx, s.DB, id)
	if err != nil {
		return view, err
	}
	c, err := cases.Read(ctx, s.DB, id)
	if err != nil {
		return view, err
	}
	signing, err := s.Workshop.Signing(ctx, id)
	if err != nil {
		return view, err
	}
	var j changes.Judgement
	if c.Status != cases.Done {
		if j, err = s.Workshop.Judge(ctx, d.Change); err != nil {
			return view, err
		}
	}
	view = client.Improvement{
		Judgement: judgementView(d.Change, j, ""), ID: id, Origin: string(d.Origin), Cases: d.Cases, YAML: agents.Export(d.After), Digest: d.Digest(),
		Rule: onlyRule(d.Change), Restores: d.Restores, Drafting: d.Awaits != "" && c.Status != cases.Done, Modelled: d.Modelled, State: "proposed", Version: signing.Version,
		PullRequest: d.PullRequest,
	}
	switch signer := signing.Signer(&d.Change, s.DB.Now()); {
	case signing.Version > 0:
		view.State = "adopted"
	case c.Status == cases.Done:
		view.State = "declined"
	case signer != nil:
		view.State, view.SignedBy = "signed", personView(*signer)
	}
	r, err := backtest.Read(ctx, s.DB, id, view.Digest)
	view.Backtest = client.Backtest{
		Done: r.Done, From: r.From, Total: r.Total, Examined: r.Examined, Differ: r.Differ, Unknown: r.Unknown, Untested: r.Untested, Differences: []client.Difference{},
	}
	for _, x := range r.Differences {
		view.Backtest.Differences = append(view.Backtest.Differences, client.Difference{
			Case: x.Case, Kind: x.Kind, Partner: x.Partner, Reference: x.Reference, Now: client.Treatment(x.Now), Then: client.Treatment(x.Then),
		})
	}
	return view, err
}

// onlyRule returns the place of the rule that a change adds or alters, if it does nothing else, and otherwise 0.
func onlyRule(c changes.Change) int {
	place := slices.IndexFunc(c.After.Rules, func(r rules.Rule) bool { return !slices.Contains(c.Before.Rules, r) })
	if place < 0 {
		return 0
	}
	others := c.After
	others.Rules = slices.Delete(slices.Clone(others.Rules), place, place+1)
	c.Before.Rules = slices.DeleteFunc(slices.Clone(c.Before.Rules), func(r rules.Rule) bool { return r.ID == c.After.Rules[place].ID })
	if len(agents.Changed(c.Before, others)) > 0 {
		return 0
	}
	return place + 1
}
