package api

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) workRoutes() {
	s.remarkRoute("dismiss", "Close a case that needs nothing", s.Desk.Dismiss)
	s.remarkRoute("did", "Say that you have done what the case asks", s.Desk.Did)
	s.remarkRoute("propose-again", "Have the remedy proposed again", s.Desk.ProposeAgain)
	s.remarkRoute("retry", "Have what failed tried again now", s.Desk.Retry)
	s.remarkRoute("claim", "Tell colleagues that you are on a case", s.Desk.Claim)
	s.remarkRoute("release", "Give a case back to its desk", s.Desk.Release)
	s.remarkRoute("wake", "End a snooze", s.Desk.Wake)
	s.remarkRoute("comment", "Add the reason to the timeline", s.Desk.Comment)
	workRoute(s, "assign", "Hand a case to a person, by id or name", func(ctx context.Context, who policy.Principal, id string, a client.Assignment) error {
		return s.Desk.Assign(ctx, who, id, a.To.ID, a.Reason)
	})
	workRoute(s, "snooze", "Put a case aside until a time", func(ctx context.Context, who policy.Principal, id string, in client.Snooze) error {
		return s.Desk.Snooze(ctx, who, id, in.Until, in.Reason)
	})
	workRoute(s, "close", "Close a case with an outcome", func(ctx context.Context, who policy.Principal, id string, c client.Closing) error {
		return s.Desk.Close(ctx, who, id, cases.Outcome(c.Outcome), c.Reason)
	})
}

// onID is a request with a body about what its id names.
type onID[Body any] struct {
	ByID
	Body Body
}

func workRoute[Body any](s *Server, name, summary string, work func(ctx context.Context, who policy.Principal, id string, in Body) error) {
	route(s, "POST /v1/cases/{id}/"+name, policy.WorkCase, operation(name, summary),
		func(ctx context.Context, who policy.Principal, in *onID[Body]) (*body[client.CaseDetail], error) {
			err := s.acting(ctx, who, policy.WorkCase, name, func(as policy.Principal) error { return work(ctx, as, in.ID, in.Body) })
			if err != nil {
				return nil, err
			}
			return answer(s.caseDetail(ctx, who, in.ID))
		})
}

// remarkRoute is for work whose body is optional.
func (s *Server) remarkRoute(name, summary string, work func(ctx context.Context, who policy.Principal, id, reason string) error) {
	workRoute(s, name, summary, func(ctx context.Context, who policy.Principal, id string, remark *client.Remark) error {
		return work(ctx, who, id, reasonOf(remark))
	})
}

func reasonOf(remark *client.Remark) string {
	if remark == nil {
		return ""
	}
	return remark.Reason
}
