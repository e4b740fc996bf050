// Package cases holds the unit of work that an operator sees: one finding on
// one subject, with its timeline and its outcome.
package cases

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Status says whose turn it is.
type Status string

// The statuses.
const (
	Open      Status = "open" // waiting on a machine or the partner
	ToApprove Status = "to_approve"
	ForPerson Status = "for_person"
	Failed    Status = "failed"
	Done      Status = "done"
)

// An Outcome says how a case ended. A closed case has exactly one.
type Outcome string

// The outcomes.
const (
	FixedByAgent          Outcome = "fixed_by_agent"
	FixedByHumanWithAgent Outcome = "fixed_by_human_with_agent"
	ResolvedByCounterpart Outcome = "resolved_by_counterpart"
	NoActionNeeded        Outcome = "no_action_needed"
	Dismissed             Outcome = "dismissed"
)

const staleAfter = 7 * 24 * time.Hour

// A Case is one finding on one subject.
type Case struct {
	ID      string        `json:"id"`
	Agent   string        `json:"agent"`
	Kind    string        `json:"kind"`
	Subject facts.Subject `json:"subject"`
	Finding skill.Finding `json:"finding"`

	Status Status `json:"status"`
	// Note says why the case has its status.
	Note     string    `json:"note,omitempty"`
	Outcome  Outcome   `json:"outcome,omitempty"`
	OpenedAt time.Time `json:"opened_at"`
	// MovedAt is when the status was last set: for a closed case, its closing.
	MovedAt time.Time `json:"moved_at"`

	// Proposals counts the case's proposals. Only the last can be alive.
	Proposals int `json:"proposals,omitzero"`
	// Basis is a digest of the situation that the agent last responded to.
	// Clearing it makes the next look respond again.
	Basis string `json:"basis,omitempty"`
	// Declined is the fingerprint for which nothing more is proposed unasked (G7).
	Declined string   `json:"declined,omitempty"`
	Request  *Request `json:"request,omitempty"`
	// RequestedFor is the absent person in whose right the last requester asked. Neither of them can approve.
	RequestedFor string `json:"requested_for,omitempty"`
	// AgentAsked is the fingerprint at which an outside agent has last asked for a proposal.
	AgentAsked string `json:"agent_asked,omitempty"`
	// Repeat is part of the idempotency key. Only a person raises it (G4).
	Repeat int     `json:"repeat,omitzero"`
	Action *Action `json:"action,omitempty"`
	// Mailed is the last day on which a mail went out for the case.
	Mailed calendar.Date `json:"mailed,omitzero"`
	// ClaimsUntil is set if the case was dismissed while an answer was awaited.
	// Until then, no other case may act on the same targets (G7).
	ClaimsUntil time.Time `json:"claims_until,omitzero"`

	// Rules names each one that has ever acted on the case.
	Rules []string `json:"rules,omitempty"`

	Edit    *Edit    `json:"edit,omitempty"`
	Counsel *Counsel `json:"counsel,omitempty"`

	Assignee     policy.Principal `json:"assignee,omitzero"`
	SnoozedUntil time.Time        `json:"snoozed_until,omitzero"`
	// HandedAt is when the case last came to a person from another status.
	HandedAt  time.Time `json:"handed_at,omitzero"`
	Escalated bool      `json:"escalated,omitzero"`
	// Vetted says that, after a restore, a person has been asked whether its action was sent before.
	Vetted bool `json:"vetted,omitzero"`
	// Erased says that only the open part is left.
	Erased bool `json:"erased,omitzero"`

	// Counted is the shelf that the sums have the case on.
	Counted Status `json:"counted"`

	Chain journal.Head `json:"chain"`
}

// An Edit is a person's version of a remedy.
type Edit struct {
	By   policy.Principal `json:"by"`
	Call skill.Call       `json:"call"`
	// Of is a digest of the evidence and the remedy that were edited. The edit lapses with either.
	Of string `json:"of"`
}

func editOf(f *skill.Finding) string { return canon.Hash([]any{f.Fingerprint(), f.Remedy})[:32] }

// SetEdit puts call in place of the remedy of the case's finding.
func (c *Case) SetEdit(by policy.Principal, call skill.Call) {
	c.Edit = &Edit{policy.Principal{ID: by.ID, Name: by.Name}, call, editOf(&c.Finding)}
}

// Edited reports whether an edit stands in for the remedy of f.
func (c *Case) Edited(f *skill.Finding) bool { return c.Edit != nil && c.Edit.Of == editOf(f) }

// Remedy returns the call that is to be proposed for f.
func (c *Case) Remedy(f *skill.Finding) *skill.Call {
	switch {
	case c.Detours(f):
		return c.Request.Call
	case c.Edited(f):
		return &c.Edit.Call
	}
	return f.Remedy
}

// Detours reports whether a person has asked for another call than the remedy of f.
func (c *Case) Detours(f *skill.Finding) bool { return c.Requested(f) && c.Request.Call != nil }

// Situation is a digest of all that the agent's response to f depends on.
func (c *Case) Situation(f *skill.Finding) string {
	situation := []any{f.Fingerprint(), c.Next(f), f.Remedy}
	if f.Timed {
		situation = append(situation, f.Advice) // it says what is awaited
	}
	return canon.Hash(situation)[:32]
}

// A Request is a person's wish to have the remedy proposed after all.
type Request struct {
	// By cannot approve the proposal. It is empty if the request only renews one
	// that nobody refused and nothing was sent for.
	By string `json:"by,omitempty"`
	// Fingerprint is that of the finding which the person saw.
	Fingerprint string `json:"fingerprint"`
	// Call, if set, is asked for in place of the remedy. Number tells it from the case's other such calls.
	Call   *skill.Call `json:"call,omitempty"`
	Number int         `json:"number,omitzero"`
	// Steered means that the person's own agent has prepared it.
	Steered bool `json:"steered,omitzero"`
}

// An Action is the last thing that our side did about a case.
type Action struct {
	// Remedy is the hash of the call that was made, or that a person stood in for.
	Remedy string `json:"remedy"`
	// Outcome is the case's outcome if the finding now clears.
	Outcome Outcome `json:"outcome"`
	// Tool is set while that tool's level of autonomy depends on whether the call has helped.
	Tool       string `json:"tool,omitempty"`
	Autonomous bool   `json:"autonomous,omitzero"`
	// AnswerDue is how long the finding may stand before it goes to a person (G8).
	AnswerDue time.Time `json:"answer_due,omitzero"`
}

// Stale reports whether the case has been open for more than seven days.
func (c *Case) Stale(now time.Time) bool { return c.Status != Done && now.Sub(c.OpenedAt) > staleAfter }

// Requested reports whether a person has asked for the remedy of this finding.
func (c *Case) Requested(f *skill.Finding) bool {
	return c.Request != nil && c.Request.Fingerprint == f.Fingerprint()
}

// Next says who has to move on f, given that a person's request overrules the check.
func (c *Case) Next(f *skill.Finding) skill.Next {
	switch {
	case c.Remedy(f) != nil && c.Requested(f):
		return skill.Act
	case f.Remedy == nil && f.Next == skill.Act:
		return skill.Person
	}
	return f.Next
}

// Partition is where a case and its proposals are stored.
func Partition(id string) string { return "case#" + id }

// Chain names a case's chain.
func Chain(id string) string { return "case/" + id }

func key(id string) table.Key { return table.Key{Partition: Partition(id), Sort: "case"} }

// Read returns a case, or an error that wraps [store.ErrNotFound].
func Read(ctx context.Context, db *store.DB, id string) (*Case, error) {
	doc, err := store.Read[Case](ctx, db, key(id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, notFound(id)
	}
	return &doc.Value, nil
}

func notFound(id string) error { return fmt.Errorf("case %q: %w", id, store.ErrNotFound) }
