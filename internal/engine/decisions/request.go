package decisions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Offer is a call that code has prepared for a case, besides its remedy.
type Offer struct {
	Tool      *skill.Tool
	Arguments json.RawMessage
}

// Offers returns what a person could ask for on a case.
func (d *Desk) Offers(ctx context.Context, c *cases.Case) (offers []Offer, _ error) {
	a, err := d.checking(c)
	if err != nil || c.Status == cases.Done {
		return nil, nil //nolint:nilerr // without a check behind it, nothing can be proposed
	}
	env := a.Env(facts.NewReader(d.DB), d.DB.Now())
	about := skill.Occasion{Kind: c.Kind, Subject: c.Subject, Finding: &c.Finding, Today: calendar.DateOf(d.DB.Now())}
	for _, tool := range a.Tools {
		if tool.Offer == nil || tool.Missing != "" {
			continue
		}
		arguments, err := tool.Offer(ctx, env, about)
		if err != nil {
			return nil, err
		}
		if arguments != nil {
			offers = append(offers, Offer{tool, arguments})
		}
	}
	return offers, nil
}

// Request proposes one of the case's offers, with a person's changes to its editable
// arguments. That person cannot approve it (G5). Afterwards the case goes back to its remedy.
func (d *Desk) Request(ctx context.Context, who policy.Principal, id, tool string, changes json.RawMessage, reason string) error {
	if skill.IsProhibited(tool) {
		return invalid("no agent may ever use %s; do that in the market system", tool)
	}
	return d.work(ctx, who, id, func(c *cases.Handle, p *proposals.Handle) error {
		return d.request(ctx, who, c, p, wish{tool: tool, changes: changes, reason: reason})
	})
}

type wish struct {
	tool, reason string
	changes      json.RawMessage
	steered      bool
}

func (d *Desk) request(ctx context.Context, who policy.Principal, c *cases.Handle, p *proposals.Handle, w wish) error {
	a, err := d.checking(c.Case)
	if err != nil {
		return err
	}
	call, err := d.offered(ctx, who, c.Case, w.tool, w.changes)
	if err == nil {
		err = d.admitAgent(ctx, who, c, p, call)
	}
	if err != nil {
		return err
	}
	c.Request = &cases.Request{By: who.ID, Fingerprint: c.Finding.Fingerprint(), Call: call, Number: c.Proposals + 1, Steered: w.steered}
	if c.RequestedFor = ""; who.For != nil {
		c.RequestedFor = who.Holder().ID
	}
	plan, err := d.draft(ctx, a, c, call)
	if err != nil {
		return err
	}
	c.Basis = c.Situation(&c.Finding)
	c.Record("requested", cases.Entry{Text: fmt.Sprintf("%s asked for %s to be proposed.", who, w.tool), Reason: w.reason})
	if a, err = trust.Lowered(ctx, c.Tx, a, w.tool); err != nil {
		return err
	}
	d.Gate.Offer(a, c, p, plan)
	return nil
}

// admitAgent lets someone else's agent ask once for each finding, so that it cannot keep a case from people.
// It may not replace a proposal, nor have anything sent again (G4).
func (d *Desk) admitAgent(ctx context.Context, who policy.Principal, c *cases.Handle, last *proposals.Handle, call *skill.Call) error {
	switch {
	case !who.IsAgent():
		return nil
	case last != nil && last.Alive():
		return conflict(WrongState, "proposal %s is still alive, and an agent cannot replace it; wait until people have decided", last.ID)
	case c.AgentAsked == c.Finding.Fingerprint():
		return conflict(WrongState, "an agent has had its say on case %s; it is for people now", c.ID)
	}
	earlier, err := proposals.List(ctx, d.DB, c.ID)
	if c.Action != nil && call == c.Finding.Remedy || slices.ContainsFunc(earlier, func(p proposals.Proposal) bool { return p.State == proposals.Executed && p.Plan.Tool == call.Tool }) {
		return conflict(WrongState, "something has been done about case %s, so only a person can have it repeated", c.ID)
	}
	c.AgentAsked = c.Finding.Fingerprint()
	return err
}

// Preview returns the plan that one of a case's offers would have now or, without a tool, its remedy. It stores nothing.
func (d *Desk) Preview(ctx context.Context, who policy.Principal, id, tool string, changes json.RawMessage) (plan *proposals.Plan, err error) {
	err = d.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := cases.Get(ctx, tx, cases.Author{By: who}, id)
		if err != nil {
			return err
		}
		a, err := d.checking(c.Case)
		call := c.Finding.Remedy
		switch {
		case err != nil:
		case c.Status == cases.Done:
			err = conflict(WrongState, "case %s is already closed, as %s", id, c.Outcome)
		case tool != "":
			call, err = d.offered(ctx, who, c.Case, tool, changes)
		case call == nil:
			err = conflict(WrongState, "case %s has no remedy that a tool could carry out", id)
		}
		if err = cmp.Or(d.atDesk(who, c.Case), err); err == nil {
			plan, err = d.draft(ctx, a, c, call)
		}
		return cmp.Or(err, errPreviewed)
	})
	if errors.Is(err, errPreviewed) {
		return plan, nil
	}
	return nil, err
}

var errPreviewed = errors.New("previewed")

// offered lets an agent write a tool's prose, and no argument that says where or when (G6).
func (d *Desk) offered(ctx context.Context, who policy.Principal, c *cases.Case, tool string, changes json.RawMessage) (*skill.Call, error) {
	offers, err := d.Offers(ctx, c)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(offers, func(o Offer) bool { return o.Tool.Name == tool })
	switch {
	case i < 0:
		return nil, invalid("the tool %.50q is not on offer for this case; the case lists those that are", tool)
	case c.Proposals >= maxEdited:
		return nil, conflict(WrongState, "case %s has had too many proposals, and takes no more requests", c.ID)
	}
	call := &skill.Call{Tool: tool, Arguments: offers[i].Arguments}
	if len(changes) > 0 && string(canon.JSON(changes)) != "{}" {
		editor := *offers[i].Tool
		if who.IsAgent() {
			editor.Editable = slices.DeleteFunc(slices.Clone(editor.Editable), func(name string) bool { return name != editor.Prose })
		}
		if call.Arguments, err = editor.Edit(call.Arguments, changes); err != nil {
			return nil, invalid("the edit cannot be used: %v", err)
		}
	}
	return call, nil
}

// draft takes a person's call through the gate, provided that the finding still stands.
func (d *Desk) draft(ctx context.Context, a *agents.Agent, c *cases.Handle, call *skill.Call) (*proposals.Plan, error) {
	if err := stillFound(ctx, a, c); err != nil {
		return nil, err
	}
	plan, err := d.Gate.Draft(ctx, c.Tx, a, c.Case, call)
	_, barred := errors.AsType[*proposals.Barred](err)
	switch held, ok := errors.AsType[*proposals.Held](err); {
	case ok:
		return nil, conflict(WrongState, "%s Ask again after %s.", held.Why, calendar.Spell(held.Until))
	case barred:
		return nil, invalid("the edit cannot be used: %v", err)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrPreview, err)
	}
	return plan, nil
}
