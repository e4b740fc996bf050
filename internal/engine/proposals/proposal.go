// Package proposals is the one gate between a finding and an action: nothing
// can be approved or sent that has not been validated, previewed and allowed here.
package proposals

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A State is where a proposal stands.
type State string

// The states.
const (
	Proposed   State = "proposed"
	Approved   State = "approved"
	Executing  State = "executing"
	Executed   State = "executed"
	Rejected   State = "rejected"
	Expired    State = "expired"
	Superseded State = "superseded"
	Failed     State = "failed"
	InDoubt    State = "in_doubt"
)

// A Mode says what a yes leads to. It is fixed when the proposal is made, so
// that nobody approves a rehearsal and gets the real thing.
type Mode string

// The modes.
const (
	Send   Mode = "send"
	Advise Mode = "advise" // the person does the work
	DryRun Mode = "dry_run"
)

// A Proposal is a plan that waits for a decision, or what became of it.
type Proposal struct {
	ID     string       `json:"id"`
	Plan   Plan         `json:"plan"`
	Policy skill.Policy `json:"policy"`
	Mode   Mode         `json:"mode"`
	State  State        `json:"state"`
	// Difference shows how the plan departs from the one that it replaced.
	Difference string `json:"difference,omitempty"`
	// Requester is the person who asked for it, and therefore cannot approve it.
	Requester string `json:"requester,omitempty"`
	// Editor is the person whose edit it is, who may approve it.
	Editor policy.Principal `json:"editor,omitzero"`
	// Steered means that a model has picked the plan, or drafted part of it.
	Steered bool `json:"steered,omitzero"`
	// Autonomous means that the agent's own autonomy stands in for an approval.
	Autonomous bool      `json:"autonomous,omitzero"`
	ProposedAt time.Time `json:"proposed_at"`
	ExpiresAt  time.Time `json:"expires_at"`
	// Calendar is the digest of the calendar that gave ExpiresAt.
	Calendar string `json:"calendar"`

	// Key is the idempotency key of its execution.
	Key string `json:"key,omitempty"`
	// Setbacks counts how often the execution was put off, last until RetryAt.
	Setbacks int                `json:"setbacks,omitzero"`
	RetryAt  time.Time          `json:"retry_at,omitzero"`
	Receipt  *connector.Receipt `json:"receipt,omitempty"`
	// Erased says that only the plan's tool is left.
	Erased bool `json:"erased,omitzero"`
}

// Split implements [store.Sealed], with the key of the proposal's case.
func (p *Proposal) Split() (key string, open, content any) {
	rest := *p
	rest.Plan, rest.Difference = Plan{Tool: p.Plan.Tool}, ""
	caseID, _, _ := strings.Cut(p.ID, "-")
	return cases.Chain(caseID), &rest, struct {
		Plan       *Plan  `json:"plan"`
		Difference string `json:"difference,omitempty"`
	}{&p.Plan, p.Difference}
}

// Erase implements [store.Sealed].
func (p *Proposal) Erase() {
	p.Erased, p.Plan.Arguments, p.Plan.Content = true, json.RawMessage("{}"), cases.ErasedText
}

// People returns how many different people must say yes.
func (p *Proposal) People() int {
	switch {
	case p.Autonomous:
		return 0
	case p.Mode == Advise:
		return 1
	}
	return p.Policy.People()
}

// Alive reports whether the proposal may yet be sent and can still be withdrawn.
func (p *Proposal) Alive() bool {
	return p.State == Proposed || p.State == Approved && p.Mode == Send
}

// A Handle is a proposal and its case, as one transaction holds them.
type Handle struct {
	*Proposal
	Case *cases.Handle

	doc *store.Doc[Proposal]
}

// Set gives the proposal a state and saves it. It returns the entry that the
// caller then records on the case.
func (h *Handle) Set(state State, text string) cases.Entry {
	waited := h.State == Proposed
	h.State = state
	if waited && !h.Autonomous {
		h.stopWaiting()
		h.countDecision()
	}
	store.Save(h.Case.Tx, h.doc)
	return cases.Entry{Text: text, Proposal: h.ID, PlanHash: h.Plan.Hash()}
}

func (p *Proposal) expiry() outbox.Task {
	return outbox.Task{ID: p.ID, Kind: outbox.Expire, Proposal: p.ID, Due: p.ExpiresAt}
}

func (h *Handle) stopWaiting() {
	switch tx := h.Case.Tx; {
	case !tx.DB.Relayed:
		// One process holds its timers in memory. On AWS, letting one fire costs less than cancelling it.
		outbox.Cancel(tx, h.expiry())
	case !h.Alive():
		// One that stays alive gets a task to execute it, which wakes the workflow.
		outbox.Add(tx, outbox.Task{Kind: outbox.Release, Proposal: h.ID})
	}
}

func (h *Handle) countDecision() {
	decision, decided := map[State]tally.Decision{Approved: tally.Unchanged, Rejected: tally.Rejected, Expired: tally.Expired}[h.State]
	if h.State == Approved && h.Editor.ID != "" {
		decision = tally.Edited
	}
	if decided {
		tally.Count(h.Case.Tx, h.Case.Agent, func(s *tally.Sheet) { s.Figures.Decided(h.Plan.Tool, decision) })
	}
}

// Withdraw supersedes a proposal that is alive, which voids its approvals. It
// does nothing to any other, or to nil.
func (h *Handle) Withdraw(why string) {
	if h != nil && h.Alive() {
		h.Case.Record("superseded", h.Set(Superseded, why))
	}
}

const keyPrefix = "proposal#"

func key(caseID string, number int) table.Key {
	return table.Key{Partition: cases.Partition(caseID), Sort: fmt.Sprintf("%s%06d", keyPrefix, number)}
}

// Last returns the latest proposal of a case, or nil.
func Last(ctx context.Context, c *cases.Handle) (*Handle, error) {
	if c.Proposals == 0 {
		return nil, nil
	}
	return get(ctx, c, c.Proposals)
}

// Get takes hold of a proposal, whose id is its case's and a number. It returns
// an error that wraps [store.ErrNotFound] if there is none.
func Get(ctx context.Context, tx *store.Tx, author cases.Author, id string) (*Handle, error) {
	caseID, suffix, _ := strings.Cut(id, "-")
	c, err := cases.Get(ctx, tx, author, caseID)
	if err != nil {
		return nil, fmt.Errorf("proposal %q: %w", id, err)
	}
	number, _ := strconv.Atoi(suffix)
	if number < 1 || number > c.Proposals || strconv.Itoa(number) != suffix {
		return nil, fmt.Errorf("proposal %q: %w", id, store.ErrNotFound)
	}
	return get(ctx, c, number)
}

func get(ctx context.Context, c *cases.Handle, number int) (*Handle, error) {
	doc, err := store.Get[Proposal](ctx, c.Tx, key(c.ID, number))
	if err != nil {
		return nil, err
	}
	return &Handle{&doc.Value, c, doc}, nil
}

// Read returns the latest proposal of a case that has one, outside any transaction.
func Read(ctx context.Context, db *store.DB, c *cases.Case) (*Proposal, error) {
	doc, err := store.Read[Proposal](ctx, db, key(c.ID, c.Proposals))
	if err != nil {
		return nil, err
	}
	return &doc.Value, nil
}

// List returns all proposals of a case, the oldest first.
func List(ctx context.Context, db *store.DB, caseID string) ([]Proposal, error) {
	var all []Proposal
	for doc, err := range store.All[Proposal](ctx, db, table.Query{Partition: cases.Partition(caseID), Prefix: keyPrefix}) {
		if err != nil {
			return nil, err
		}
		all = append(all, doc.Value)
	}
	return all, nil
}
