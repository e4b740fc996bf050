package decisions

import (
	"errors"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Options say what a person could do about a case. They are for showing: each action checks for itself.
type Options struct {
	// Decide and Work name actions, by the right that their routes need.
	Decide, Work []string
	// Instructs says that a rule could act on such a case.
	Instructs bool
	// Refusal says why the person cannot approve the waiting proposal, or work on the case.
	Refusal *Refusal
}

// Options takes the case's last proposal, or nil, with its ballot.
func (d *Desk) Options(who policy.Principal, c *cases.Case, last *proposals.Proposal, ballot Ballot) Options {
	_, unchecked := d.checking(c)
	o := Options{Work: []string{"comment"}, Instructs: unchecked == nil && !c.Erased}
	if c.Status == cases.Done {
		return o
	}
	if err := d.atDesk(who, c); err != nil {
		o.Refusal = refusalOf(err)
		return o
	}
	// Nothing is saved through these handles.
	h := &cases.Handle{Case: c, Tx: &store.Tx{Now: d.DB.Now()}}
	var p *proposals.Handle
	if last != nil {
		p = &proposals.Handle{Proposal: last, Case: h}
		o.Decide, o.Refusal = d.decisions(who, p, ballot)
	}
	offer := func(action string, possible bool) {
		if possible {
			o.Work = append(o.Work, action)
		}
	}
	idle := sending(p) == nil
	offer("claim", c.Assignee.ID == "")
	offer("release", c.Assignee.ID != "")
	offer("assign", true)
	offer("snooze", c.Status != cases.Open)
	offer("wake", !c.SnoozedUntil.IsZero())
	offer("retry", idle && d.mayRetry(h) == nil)
	offer("did", idle && unchecked == nil && c.Status != cases.Open)
	offer("propose-again", idle && c.Status == cases.ForPerson && d.mayProposeAgain(h, p) == nil)
	offer("request", idle && unchecked == nil)
	offer("dismiss", idle)
	offer("close", idle)
	return o
}

func (d *Desk) decisions(who policy.Principal, p *proposals.Handle, ballot Ballot) ([]string, *Refusal) {
	if p.State == proposals.InDoubt && ballot.Ruling == nil {
		return []string{"settle"}, nil
	}
	if p.State != proposals.Proposed {
		return nil, nil
	}
	a, err := d.deciding(p, p.Plan.Hash())
	if err == nil {
		err = d.mayDecide(a, p, who, "", len(ballot.Approvals))
	}
	if err != nil {
		return nil, refusalOf(err)
	}
	actions := []string{"reject"}
	if err := d.mayDecide(a, p, who, p.Requester, len(ballot.Approvals)); err != nil {
		return actions, refusalOf(err)
	}
	if len(d.Editable(p.Proposal)) > 0 {
		actions = append(actions, "edit")
	}
	if slices.ContainsFunc(ballot.Approvals, func(v Vote) bool { return v.By.ID == who.ID }) {
		return actions, &Refusal{AlreadyApproved, errors.New("you have approved this plan, and it now needs a different person")}
	}
	if err := oneVoice(who, ballot.Approvals); err != nil {
		return actions, refusalOf(err)
	}
	return append(actions, "approve"), nil
}

// Editable returns the arguments of a waiting proposal that an approver may change.
func (d *Desk) Editable(p *proposals.Proposal) []string {
	if tool := d.Agents.Tool(p.Plan.Tool); tool != nil && p.State == proposals.Proposed {
		return tool.MayEdit(p.Plan.Arguments)
	}
	return nil
}

// A Refusal is an error with its reason for programs.
type Refusal struct {
	Reason Reason
	Cause  error
}

// The reasons of a refusal, besides [Expired].
const (
	NoRight         Reason = "no_right"
	OtherDesk       Reason = "other_desk"
	Requester       Reason = "requester"
	AlreadyApproved Reason = "already_approved"
	OneVoice        Reason = "one_voice"
	AgentInactive   Reason = "agent_inactive"
)

func (r *Refusal) Error() string { return r.Cause.Error() }
func (r *Refusal) Unwrap() error { return r.Cause }

func refusalOf(err error) *Refusal {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r
	}
	switch c, ok := errors.AsType[*Conflict](err); {
	case !ok:
		return &Refusal{NoRight, err}
	case c.Reason == Expired:
		return &Refusal{Expired, err}
	}
	return &Refusal{AgentInactive, err}
}
