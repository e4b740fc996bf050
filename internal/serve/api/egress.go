package api

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skill"
)

func (s *Server) egressRoutes() {
	route(s, "GET /v1/egress", policy.ReadAgent, operation("list-egress", "Say for each active agent what would go to a model"),
		func(context.Context, policy.Principal, *struct{}) (*body[client.Page[client.Egress]], error) {
			return answer(Egress(s.Counsel), nil)
		})
	route(s, "GET /v1/cases/{id}/egress", policy.ReadCase, operation("get-case-egress", "Show the first requests that a case would cause, and send none"), s.caseEgress)
}

// Egress answers GET /v1/egress. It needs no store, and so also serves a caller without a server.
func Egress(o *counsel.Office) client.Page[client.Egress] {
	active := o.Agents.All()
	page := client.Page[client.Egress]{Items: make([]client.Egress, len(active))}
	for i, a := range active {
		view := client.Egress{Agent: a.Slug, Mode: string(a.Mode), DataClass: string(a.DataClass), Models: modelViews(o, a)}
		for _, e := range o.Exits(a) {
			datum := client.Datum{Name: e.Name, About: e.About, Class: string(e.Class), Purpose: string(e.Purpose), Leaves: e.Barred == nil, Policies: e.Permits}
			if e.Barred != nil {
				datum.Reason = e.Barred.Error()
			}
			view.Data = append(view.Data, datum)
		}
		page.Items[i] = view
	}
	return page
}

func modelViews(o *counsel.Office, a *agents.Agent) []client.AgentModel {
	views := []client.AgentModel{}
	for _, p := range []inquiry.Purpose{inquiry.Planning, inquiry.Reading} {
		if m := o.Model(a, p); m != nil {
			views = append(views, modelView(m, p))
		}
	}
	return views
}

func modelView(m *counsel.Model, p inquiry.Purpose) client.AgentModel {
	return client.AgentModel{Purpose: string(p), Name: m.Name, Driver: m.Driver, ID: m.ID, Place: m.Place}
}

func (s *Server) caseEgress(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.CaseEgress], error) {
	c, err := cases.Read(ctx, s.DB, in.ID)
	if err != nil {
		return nil, err
	}
	view := client.CaseEgress{Case: c.ID, Requests: []client.Opening{}}
	a, err := s.Agents.Get(c.Agent)
	if err != nil || !a.Covers(c.Subject.Type) {
		view.Reason = "no check of an active agent is behind this case"
		return answer(view, nil)
	}
	look, err := a.Look(ctx, s.DB, c.Subject, s.DB.Now())
	if err != nil {
		return nil, err
	}
	verdict := look.Verdict(c.Kind)
	for _, d := range s.Counsel.Dossiers(a, c.Kind, c.Subject, verdict.Finding) {
		if d.Remembers {
			memory, err := counsel.Recall(ctx, s.DB, a.Slug, c.Subject)
			if err != nil {
				return nil, err
			}
			d.Memory = s.Counsel.Note(a, memory)
		}
		view.Requests = append(view.Requests, s.openings(a, &d)...)
	}
	if len(view.Requests) == 0 {
		view.Reason = s.whyNoRequest(a, verdict)
	}
	return answer(view, nil)
}

func (s *Server) openings(a *agents.Agent, d *inquiry.Dossier) (all []client.Opening) {
	purpose := inquiry.Planning
	if d.Task == inquiry.Read {
		purpose = inquiry.Reading
	}
	m := s.Counsel.Model(a, purpose)
	for _, r := range d.Openings() {
		r.MaxTokens = m.MaxTokens
		all = append(all, client.Opening{Model: modelView(m, purpose), Request: requestView(&r)})
	}
	return all
}

func (s *Server) whyNoRequest(a *agents.Agent, v agents.Verdict) string {
	switch err := s.Counsel.Permit(a, inquiry.Planning, skill.Market); {
	case err != nil:
		return err.Error()
	case v.Unknown != nil:
		return fmt.Sprintf("its check cannot run: %v", v.Unknown)
	case v.Finding == nil:
		return "its check no longer finds anything"
	case v.Finding.Next == skill.Wait:
		return "it is the partner's turn"
	}
	return "its check has nothing for a model"
}
