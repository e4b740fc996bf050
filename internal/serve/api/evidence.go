package api

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

func (s *Server) evidenceRoutes() {
	route(s, "GET /v1/cases/{id}/journal", policy.ReadJournal, operation("get-case-journal", "Read and verify a case's chain"),
		func(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Journal], error) {
			c, err := cases.Read(ctx, s.DB, in.ID)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, cases.Chain(c.ID), c.Chain)
		})
	route(s, "GET /v1/runs/{id}/journal", policy.ReadJournal, operation("get-run-journal", "Read and verify a run's chain"),
		func(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Journal], error) {
			r, err := runs.Read(ctx, s.DB, in.ID)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, runs.Chain(r.ID), r.Chain)
		})
	route(s, "GET /v1/agents/{slug}/journal", policy.ReadJournal, operation("get-agent-journal", "Read and verify the chain of an agent's definitions"),
		func(ctx context.Context, _ policy.Principal, in *BySlug) (*body[client.Journal], error) {
			if _, err := s.agent(in.Slug); err != nil {
				return nil, err
			}
			head, err := agents.Head(ctx, s.DB, in.Slug)
			if err != nil {
				return nil, err
			}
			return s.journal(ctx, agents.Chain(in.Slug), head)
		})
	route(s, "GET /v1/exchanges/{id}", policy.ReadCase, operation("get-exchange", "Read the verdict on each transaction of an interchange"), s.exchange)
}

func (s *Server) journal(ctx context.Context, chain string, head journal.Head) (*body[client.Journal], error) {
	records, err := journal.Read(ctx, s.DB, chain, head)
	view := client.Journal{Chain: chain, Head: head.Hash, Verified: true, Records: make([]json.RawMessage, len(records))}
	for i, r := range records {
		view.Records[i] = canon.JSON(r)
	}
	if broken := journal.Verify(chain, records, head); broken != nil {
		view.Verified, view.Problem = false, broken.Error()
	}
	return answer(view, err)
}

type exchangeInput struct {
	ID     string `path:"id" maxLength:"400" example:"9900000000029:9900000000011:C0815" doc:"sender:receiver:reference"`
	Cursor string `query:"cursor" pattern:"^[0-9]{0,9}$"`
	Limit  int    `query:"limit" minimum:"1" maximum:"10000" default:"1000"`
}

func (s *Server) exchange(ctx context.Context, _ policy.Principal, in *exchangeInput) (*body[client.Exchange], error) {
	env := skill.NewEnv(facts.NewReader(s.DB), s.DB.Now(), nil)
	x, err := s.Site.Exchange(ctx, env, mako.ParseRef(in.ID))
	if err != nil {
		return nil, err
	}
	if x.File == nil {
		return nil, problemf(http.StatusNotFound, "no interchange %q has been ingested; its id is sender:receiver:reference", in.ID)
	}
	offset, _ := strconv.Atoi(in.Cursor)
	verdicts, err := x.Verdicts(ctx, offset, in.Limit)
	if err != nil {
		return nil, err
	}
	if err := env.Facts.Complete(ctx, x.Source()); err != nil {
		return nil, err
	}

	view := client.Exchange{Type: x.File.Type, Sparte: string(x.File.Sparte), ReceivedAt: x.File.At, Total: x.File.Transactions, Replaces: x.Replaces}
	view.Items = make([]client.Verdict, len(verdicts))
	for i, v := range verdicts {
		view.Items[i] = client.Verdict{Document: v.Document, ID: v.ID, PID: v.PID, Verdict: string(v.Result)}
	}
	if end := offset + len(verdicts); end < view.Total {
		view.Next = strconv.Itoa(end)
	}
	return answer(view, nil)
}
