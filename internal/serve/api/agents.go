package api

import (
	"context"
	"net/http"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// BySlug names an agent.
type BySlug struct {
	Slug string `path:"slug" maxLength:"64" example:"mako-exception-handler"`
}

func (s *Server) agentRoutes() {
	route(s, "POST /v1/agents/{slug}/runs", policy.RunAgent, admitting("run-now", "Run an agent now"), s.runNow)
	route(s, "GET /v1/runs/{id}", policy.ReadAgent, operation("get-run", "Read a run"),
		func(ctx context.Context, _ policy.Principal, in *ByID) (*body[client.Run], error) {
			return runAnswer(runs.Read(ctx, s.DB, in.ID))
		})
	route(s, "GET /v1/runs", policy.ReadAgent, operation("list-runs", "List sweeps, runs that ask a model, and those started by hand or by a large file"), s.listRuns)
	route(s, "POST /v1/runs/{id}/cancel", policy.RunAgent, operation("cancel-run", "Stop a run before its next subject"),
		func(ctx context.Context, who policy.Principal, in *onID[*client.Remark]) (*body[client.Run], error) {
			return runAnswer(s.Desk.Cancel(ctx, who, in.ID, reasonOf(in.Body)))
		})
	route(s, "GET /v1/budgets", policy.ReadAgent, operation("get-budgets", "Read a month's spending on models against each budget"), s.budgets)
}

func (s *Server) listRuns(ctx context.Context, _ policy.Principal, in *Paging) (*body[client.Page[client.Run]], error) {
	docs, next, err := runs.List(ctx, s.DB, in.Cursor, in.Limit)
	page := client.Page[client.Run]{Items: make([]client.Run, len(docs)), Next: next}
	for i, doc := range docs {
		page.Items[i] = runView(&doc.Value)
	}
	return answer(page, err)
}

type runNowInput struct {
	BySlug
	Key  string `header:"Idempotency-Key" maxLength:"200" doc:"A repeat with the same key gets the first run."`
	Body *client.RunRequest
}

func (s *Server) runNow(ctx context.Context, who policy.Principal, in *runNowInput) (*body[client.Run], error) {
	var scope runs.Scope
	if in.Body != nil {
		p := in.Body.Parameters
		if p.Since != "" && len(p.Subjects) > 0 {
			return nil, problemf(http.StatusUnprocessableEntity, "give subjects or since, not both")
		}
		// The schema has checked the date, and none leaves the zero time.
		scope.Since, _ = time.Parse(time.DateOnly, p.Since)
		for _, subject := range p.Subjects {
			scope.Subjects = append(scope.Subjects, facts.Subject(subject))
		}
	}
	return runAnswer(s.Rounds.RunNow(ctx, who, in.Slug, in.Key, scope))
}

func runAnswer(r *runs.Run, err error) (*body[client.Run], error) {
	if err != nil {
		return nil, err
	}
	return answer(runView(r), nil)
}

func runView(r *runs.Run) client.Run {
	return client.Run{
		ID: r.ID, Agent: r.Agent, Version: r.Version, Trigger: r.Trigger.Kind, Status: string(r.Status), Note: r.Note,
		Checked: r.Checked, Unknown: r.Unknown, Proposed: r.Proposed, Cost: costView(r.Cost), StartedAt: r.StartedAt, EndedAt: r.EndedAt,
	}
}
