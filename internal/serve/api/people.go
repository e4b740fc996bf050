package api

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) peopleRoutes() {
	route(s, "GET /v1/me", policy.ReadSelf, operation("get-me", "Who the token says you are, and what you may do"), s.me)
	route(s, "GET /v1/people", policy.WorkCase, operation("list-people", "List those who have worked on a case, and so can be assigned one"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Page[client.Person]], error) {
			all, err := s.Desk.People(ctx)
			return answer(peoplePage(all), err)
		})
}

func (s *Server) me(ctx context.Context, who policy.Principal, _ *struct{}) (*body[client.Me], error) {
	if err := s.Desk.Greet(ctx, who); err != nil {
		return nil, err
	}
	staff, err := s.Desk.Staff(ctx)
	if err != nil {
		return nil, err
	}
	me := client.Me{Person: *personView(who), Roles: append([]string{}, who.Roles...), Rights: []string{}}
	restored, err := restore.Read(ctx, s.DB)
	if err != nil {
		return nil, err
	}
	me.Unattested, me.SendingHeld = s.Notary.Signer == nil, restored.Held()
	me.Stop = haltView(s.Agents.Now().Stop)
	for _, as := range append(staff.Mandates(who), who) {
		for _, r := range slices.Concat(s.registered, []registration{{"enter-absence", policy.ManageAbsence}}) {
			if !slices.Contains(me.Rights, string(r.right)) && s.Policy.AllowRoute(as, r.right, r.operation) == nil {
				me.Rights = append(me.Rights, string(r.right))
			}
		}
	}
	slices.Sort(me.Rights)
	if !slices.Contains(me.Rights, string(policy.ReadAbsence)) {
		return answer(me, nil)
	}
	for _, a := range staff.Roll {
		if a.StandIn().ID == who.ID && a.Covers(staff.Now) {
			me.StandsInFor = append(me.StandsInFor, *personView(a.Person))
		}
		if slices.Contains(s.Desk.AbsenceOptions(who, a), "confirm") {
			me.ToConfirm++
		}
	}
	if short := staff.Shortage(); short != nil {
		me.TooFewApproversUntil = short.Until
	}
	return answer(me, nil)
}

func peoplePage(all []policy.Principal) client.Page[client.Person] {
	page := client.Page[client.Person]{Items: make([]client.Person, len(all))}
	for i, p := range all {
		page.Items[i] = *personView(p)
	}
	return page
}

// absentView returns the person whom p acted for, or nil.
func absentView(p policy.Principal) *client.Person {
	if p.For == nil {
		return nil
	}
	return personView(p.Holder())
}

func personView(p policy.Principal) *client.Person {
	if p.ID == "" {
		return nil
	}
	return &client.Person{ID: p.ID, Name: p.Name}
}

// rights asks policy about the route behind an action, as the route itself would.
type rights func(right policy.Action, operation string) error

func (s *Server) rightsOf(who policy.Principal) rights {
	return func(right policy.Action, operation string) error { return s.Policy.AllowRoute(who, right, operation) }
}

// narrow returns those of the options whose routes are open to the caller. last may be nil.
func (allow rights) narrow(o decisions.Options, last *proposals.Proposal) (actions []string, _ *client.Refusal) {
	actions = []string{}
	for _, action := range o.Decide {
		operation := action
		if action == "approve" || action == "reject" {
			operation = "decide"
		}
		if allow(policy.DecideCase, operation) == nil {
			actions = append(actions, action)
		}
	}
	for _, action := range o.Work {
		if allow(policy.WorkCase, action) == nil {
			actions = append(actions, action)
		}
	}
	if o.Instructs && allow(policy.DraftChange, "instruct") == nil {
		actions = append(actions, "instruct")
	}
	denied := allow(policy.WorkCase, "comment")
	if last != nil && last.State == proposals.Proposed {
		denied = allow(policy.DecideCase, "decide")
	}
	switch {
	case denied != nil:
		return actions, &client.Refusal{Reason: string(decisions.NoRight), Detail: denied.Error()}
	case o.Refusal != nil:
		return actions, &client.Refusal{Reason: string(o.Refusal.Reason), Detail: o.Refusal.Error()}
	}
	return actions, nil
}
