// Package runs holds the stored state of a round: why it started, under which
// definition, how far it has come and how it ended.
package runs

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Status is Running until the run has ended in one of the others.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Done      Status = "done"
	Capped    Status = "capped"
	Skipped   Status = "skipped"
	Cancelled Status = "cancelled"
	// Quarantined means that its record does not verify. Nothing in it is used any more.
	Quarantined Status = "quarantined"
)

// Short reports whether the run has left subjects unchecked.
func (s Status) Short() bool { return s == Capped || s == Cancelled }

// Consult is the kind of trigger of a run that asks a model, and checks nothing.
const Consult = "consult"

// A Trigger says what started a run.
type Trigger struct {
	// Kind is event, deadline, cron, manual, look for a second look, or [Consult].
	Kind string `json:"kind"`
	// Event is the identity of the event, and Digest that of its content.
	Event  string           `json:"event,omitempty"`
	Digest string           `json:"digest,omitempty"`
	By     policy.Principal `json:"by,omitzero"`
}

// A Scope says which subjects a run visits. Without any of its fields, the run
// is a sweep over the agent's usual period.
type Scope struct {
	Subjects []facts.Subject `json:"subjects,omitempty"`
	// Large means the subjects that the fold of the triggering event has listed.
	Large bool `json:"large,omitzero"`
	// Since makes a sweep go back to that day.
	Since time.Time `json:"since,omitzero"`
}

// A Run is one round of one agent.
type Run struct {
	ID      string  `json:"id"`
	Agent   string  `json:"agent"`
	Trigger Trigger `json:"trigger"`
	Scope   Scope   `json:"scope"`
	// Version and Digest name the definition that the run last worked under.
	Version int    `json:"version,omitzero"`
	Digest  string `json:"digest,omitempty"`
	// Shared is the version of the rules for all agents.
	Shared int `json:"shared,omitzero"`

	Status Status `json:"status"`
	Note   string `json:"note,omitempty"`
	// CancelledBy is who has asked the run to stop.
	CancelledBy policy.Principal `json:"cancelled_by,omitzero"`
	// Cursor is the position of the last subject visited.
	Cursor    string    `json:"cursor,omitempty"`
	Checked   int       `json:"checked,omitzero"`
	Unknown   int       `json:"unknown,omitzero"`
	Proposed  int       `json:"proposed,omitzero"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`

	// Failed says that not all of Unknown have merely waited for a large file to be read.
	Failed bool `json:"failed,omitzero"`
	// Gauged is what a sweep has measured so far. It is nil if the sweep leaves something out.
	Gauged *skill.Share `json:"gauged,omitempty"`
	// Steps counts the records of a consultation, and Cost what it has spent or reserved.
	Steps int            `json:"steps,omitzero"`
	Cost  budgets.Amount `json:"cost,omitzero"`

	Chain journal.Head `json:"chain"`
}

// Sweeps reports whether the run visits all recent subjects.
func (r *Run) Sweeps() bool {
	return r.Trigger.Event == "" && len(r.Scope.Subjects) == 0 && r.Trigger.Kind != Consult
}

// ID derives a run's id from its agent and whatever identifies its trigger (G1).
func ID(agent string, trigger ...string) string {
	return canon.ID(20, append([]string{"run", agent}, trigger...)...)
}

// Chain names a run's chain.
func Chain(id string) string { return "run/" + id }

// Key returns the place of a run.
func Key(id string) table.Key { return table.Key{Partition: "run#" + id, Sort: "run"} }

// Create stores a new run, with the record of its trigger.
func Create(tx *store.Tx, r Run) *store.Doc[Run] {
	r.Status, r.StartedAt = Running, tx.Now
	doc := store.Create(tx, Key(r.ID), r)
	Record(tx, doc, "triggered", r.Trigger)
	return doc
}

// Start has a run carried out.
func Start(tx *store.Tx, id string) { outbox.Add(tx, outbox.Task{Kind: outbox.Run, Run: id}) }

// Record appends to a run's chain and saves the run.
func Record(tx *store.Tx, doc *store.Doc[Run], kind string, payload any) {
	r, add := &doc.Value, journal.Append
	if r.Trigger.Kind == Consult {
		add = journal.AppendSealed // a round records only subjects and fingerprints
	}
	add(tx, Chain(r.ID), &r.Chain, kind, payload)
	store.Save(tx, doc)
	if r.Status != Running {
		outbox.CallOut(tx, event.Notice{Type: event.RunConcluded, Data: event.NoticeData{
			Run: r.ID, Agent: r.Agent, Status: string(r.Status), Sequence: r.Chain.Seq, Head: r.Chain.Hash,
		}})
	}
}

// Read returns a run, or an error that wraps [store.ErrNotFound].
func Read(ctx context.Context, db *store.DB, id string) (*Run, error) {
	doc, err := store.Read[Run](ctx, db, Key(id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, fmt.Errorf("run %q: %w", id, store.ErrNotFound)
	}
	return &doc.Value, nil
}
