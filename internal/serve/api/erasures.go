package api

import (
	"context"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/erasure"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) erasureRoutes() {
	type holds = body[client.Page[client.LegalHold]]
	route(s, "POST /v1/erasures", policy.RequestErasure, creating("request-erasure", "Ask for the content of a case or a subject to be erased"),
		func(ctx context.Context, who policy.Principal, in *body[client.Target]) (*body[client.Erasure], error) {
			r, err := s.Eraser.Ask(ctx, who, targetOf(in.Body), in.Body.Reference)
			if err != nil {
				return nil, err
			}
			return answer(s.erasureView(ctx, r))
		})
	route(s, "POST /v1/erasures/{id}/confirm", policy.ConfirmErasure, operation("confirm-erasure", "Consent, as the second person. It cannot be undone"),
		func(ctx context.Context, who policy.Principal, in *ByID) (*body[client.Erasure], error) {
			r, err := s.Eraser.Confirm(ctx, who, in.ID)
			if err != nil {
				return nil, err
			}
			return answer(s.erasureView(ctx, r))
		})
	route(s, "GET /v1/erasures", policy.ReadJournal, operation("list-erasures", "List the requests for erasure, the newest first"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Page[client.Erasure]], error) {
			all, err := s.Eraser.Requests(ctx)
			page := client.Page[client.Erasure]{Items: make([]client.Erasure, len(all))}
			for i := 0; i < len(all) && err == nil; i++ {
				page.Items[i], err = s.erasureView(ctx, all[i])
			}
			return answer(page, err)
		})
	route(s, "GET /v1/holds", policy.ReadJournal, operation("list-holds", "List the legal holds"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*holds, error) {
			return s.holdsAfter(ctx, nil)
		})
	route(s, "POST /v1/holds", policy.WriteHold, operation("place-hold", "Keep a case or a subject from being erased"),
		func(ctx context.Context, who policy.Principal, in *body[client.Target]) (*holds, error) {
			return s.holdsAfter(ctx, s.Eraser.Hold(ctx, who, targetOf(in.Body), in.Body.Reference))
		})
	route(s, "POST /v1/holds/lift", policy.WriteHold, operation("lift-hold", "End a legal hold. What is past its time is then erased"),
		func(ctx context.Context, who policy.Principal, in *body[client.Target]) (*holds, error) {
			return s.holdsAfter(ctx, s.Eraser.Lift(ctx, who, targetOf(in.Body)))
		})
}

func targetOf(t client.Target) erasure.Target {
	return erasure.Target{Case: strings.TrimSpace(t.Case), Subject: facts.ParseSubject(strings.TrimSpace(t.Subject))}
}

func targetView(t erasure.Target, reference string) client.Target {
	if t.Case != "" {
		return client.Target{Case: t.Case, Reference: reference}
	}
	return client.Target{Subject: t.Subject.String(), Reference: reference}
}

func (s *Server) erasureView(ctx context.Context, r *erasure.Request) (client.Erasure, error) {
	view := client.Erasure{
		ID: r.ID, Target: targetView(r.Target, r.Reference), State: "requested",
		RequestedBy: *personView(r.By), RequestedAt: r.At, ConfirmedBy: personView(r.ConfirmedBy),
	}
	o, err := s.Eraser.Outcome(ctx, r.ID)
	switch {
	case o != nil && o.Refused != "":
		view.State, view.EndedAt, view.Refusal = "refused", o.At, o.Refused
	case o != nil:
		view.State, view.EndedAt, view.Kept = "done", o.At, o.Kept
	case view.ConfirmedBy != nil:
		view.State = "confirmed"
	case r.Lapsed(s.DB.Now()):
		view.State = "lapsed"
	}
	return view, err
}

// holdsAfter lists the holds, unless the change before it has failed.
func (s *Server) holdsAfter(ctx context.Context, change error) (*body[client.Page[client.LegalHold]], error) {
	if change != nil {
		return nil, change
	}
	all, err := s.Eraser.Holds(ctx)
	page := client.Page[client.LegalHold]{Items: make([]client.LegalHold, len(all))}
	for i, h := range all {
		page.Items[i] = client.LegalHold{Target: targetView(h.Target, h.Reference), By: *personView(h.By), At: h.At}
	}
	return answer(page, err)
}
