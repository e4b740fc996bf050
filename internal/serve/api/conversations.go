package api

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/talks"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type conversationsInput struct {
	BySlug
	Paging
}

func (s *Server) conversationRoutes() {
	route(s, "GET /v1/agents/{slug}/conversations", policy.AskAgent, operation("list-conversations", "List your own with analyst or my-agent"), s.listConversations)
	route(s, "POST /v1/agents/{slug}/conversations", policy.AskAgent, creating("begin-conversation", "Ask a first question. Its answer comes later"),
		func(ctx context.Context, who policy.Principal, in *onSlug[client.FirstQuery]) (*body[client.Conversation], error) {
			id, err := s.Talks.Begin(ctx, who, in.Slug, in.Body.Case, in.Body.Text)
			if err != nil {
				return nil, err
			}
			return answer(s.conversation(ctx, who, id))
		})
	route(s, "GET /v1/conversations/{id}", policy.AskAgent, operation("get-conversation", "Read one of your own, with its answers"),
		func(ctx context.Context, who policy.Principal, in *ByID) (*body[client.Conversation], error) {
			return answer(s.conversation(ctx, who, in.ID))
		})
	route(s, "POST /v1/conversations/{id}/questions", policy.AskAgent, operation("ask", "Ask a further question"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Asking]) (*body[client.Conversation], error) {
			if err := s.Talks.Ask(ctx, who, in.ID, in.Body.Text); err != nil {
				return nil, err
			}
			return answer(s.conversation(ctx, who, in.ID))
		})
	route(s, "POST /v1/conversations/{id}/request", policy.AskAgent, operation("request-prepared", "Have what your agent has prepared proposed, as your own request"),
		func(ctx context.Context, who policy.Principal, in *onID[client.AnswerName]) (*body[client.CaseDetail], error) {
			id, err := s.Talks.Request(ctx, who, in.ID, in.Body.Run)
			if err != nil {
				return nil, err
			}
			return answer(s.caseDetail(ctx, who, id))
		})

	remembering(s, "GET /v1/me/facts", operation("list-remembered", "List what your agent remembers"), func(context.Context, policy.Principal, *struct{}) error { return nil })
	remembering(s, "POST /v1/me/facts", operation("remember", "Have your agent remember something"),
		func(ctx context.Context, who policy.Principal, in *body[client.Reminder]) error {
			return s.Talks.Remember(ctx, who, in.Body.Text)
		})
	remembering(s, "POST /v1/me/facts/{id}/forget", operation("forget-fact", "Delete a remembered fact"),
		func(ctx context.Context, who policy.Principal, in *ByID) error {
			return s.Talks.Forget(ctx, who, in.ID)
		})
}

// remembering registers a route that answers with the caller's facts.
func remembering[In any](s *Server, pattern string, op huma.Operation, act func(context.Context, policy.Principal, *In) error) {
	route(s, pattern, policy.AskAgent, op, func(ctx context.Context, who policy.Principal, in *In) (*body[client.Page[client.Remembered]], error) {
		if err := act(ctx, who, in); err != nil {
			return nil, err
		}
		facts, err := s.Talks.Facts(ctx, who)
		page := client.Page[client.Remembered]{Items: make([]client.Remembered, len(facts))}
		for i, f := range facts {
			page.Items[i] = client.Remembered(f)
		}
		return answer(page, err)
	})
}

func (s *Server) listConversations(ctx context.Context, who policy.Principal, in *conversationsInput) (*body[client.Conversations], error) {
	a, err := s.Talks.Partner(who, in.Slug)
	if err != nil {
		return nil, err
	}
	docs, next, err := s.Talks.List(ctx, who, a.Slug, in.Cursor, in.Limit)
	view := client.Conversations{Items: make([]client.Topic, len(docs)), Next: next, Readers: s.recordReaders()}
	for i, doc := range docs {
		view.Items[i] = topicView(&doc.Value)
	}
	if obstacle := s.Talks.Obstacle(a); obstacle != nil {
		view.Unavailable = obstacle.Error()
	}
	if m := s.Counsel.Model(a, inquiry.Planning); m != nil {
		view.Model = new(modelView(m, inquiry.Planning))
	}
	return answer(view, err)
}

// recordReaders names each role and person whom a policy lets read a run's record.
func (s *Server) recordReaders() []string {
	names := []string{}
	add := func(name string, who policy.Principal) {
		if slices.ContainsFunc(s.registered, func(r registration) bool {
			return r.right == policy.ReadJournal && s.Policy.AllowRoute(who, r.right, r.operation) == nil
		}) {
			names = append(names, name)
		}
	}
	for _, role := range s.Policy.Named("Role") {
		add(role, policy.Caller("someone", "", []string{role}))
	}
	for _, id := range s.Policy.Named("Person") {
		add(id, policy.Principal{ID: id})
	}
	return names
}

func topicView(c *talks.Conversation) client.Topic {
	return client.Topic{ID: c.ID, Agent: c.Agent, Title: c.Title, At: c.At, Cases: c.Cases}
}

func (s *Server) conversation(ctx context.Context, who policy.Principal, id string) (view client.Conversation, _ error) {
	c, err := s.Talks.Read(ctx, who, id)
	if err != nil {
		return view, err
	}
	a, err := s.Talks.Partner(who, c.Agent)
	if err != nil {
		return view, err
	}
	var spent budgets.Amount
	for _, turn := range c.Turns {
		run, t, err := s.Talks.Record(ctx, turn)
		if err != nil {
			return view, err
		}
		spent, view.Answers = spent.Plus(run.Cost), append(view.Answers, answerView(turn, run, t))
	}
	view.Topic, view.Budget = topicView(c), client.Budget{Agent: a.Slug, Spent: costView(spent), Limit: limitView(a.Budget.Run)}
	return view, nil
}

func answerView(turn talks.Turn, run *runs.Run, t *counsel.Transcript) client.Answer {
	view := client.Answer{Run: run.ID, At: run.StartedAt, State: "unknown"}
	switch {
	case run.Status == runs.Quarantined:
		view.Setback = setbackView(&inquiry.Setback{Cause: inquiry.Quarantined})
		return view
	case t == nil:
		view.State = "erased"
		return view
	}
	v := t.Verdict
	if view.Question = t.Dossier.Exchange.Question; v == nil {
		view.State = "pending"
		return view
	}
	if view.Text, view.Remember, view.Setback = v.Explanation, v.Remember, setbackView(v.Setback); v.Setback == nil && !v.Unknown {
		view.State = "answered"
	}
	if p := v.Prepared; p != nil {
		view.Prepared = &client.Prepared{Case: p.Case, Tool: p.Tool, Draft: p.Draft, Requested: turn.Requested}
	}
	drawn := map[string]bool{}
	for _, step := range t.Steps {
		var chart client.Chart
		if !drawn[step.Digest] && json.Unmarshal(step.Chart, &chart) == nil {
			drawn[step.Digest], view.Charts = true, append(view.Charts, chart)
		}
	}
	return view
}
