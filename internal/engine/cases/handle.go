package cases

import (
	"context"
	"encoding/json"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Handle is a case as one transaction holds it. The only way to save it is to
// record what happened, so no change goes unrecorded (G10).
type Handle struct {
	*Case
	Tx *store.Tx

	author Author
	doc    *store.Doc[Case]
}

// An Author is who the records of a transaction are attributed to.
type Author struct {
	By  policy.Principal `json:"by"`
	Run string           `json:"run,omitempty"`
}

// An Entry is the payload of a record in a case's chain, and a line of its timeline.
type Entry struct {
	Author
	Text    string  `json:"text"`
	Status  Status  `json:"status"`
	Outcome Outcome `json:"outcome,omitempty"`

	Finding  *skill.Finding     `json:"finding,omitempty"`
	Proposal string             `json:"proposal,omitempty"`
	PlanHash string             `json:"plan_hash,omitempty"`
	Plan     json.RawMessage    `json:"plan,omitempty"`
	Key      string             `json:"key,omitempty"`
	Receipt  *connector.Receipt `json:"receipt,omitempty"`
	Counsel  *Counsel           `json:"counsel,omitempty"`
	// Reason is a person's own words.
	Reason string `json:"reason,omitempty"`

	// minor marks a change that other systems need not be told of.
	minor bool
}

// Get takes hold of a case, or returns an error that wraps [store.ErrNotFound].
func Get(ctx context.Context, tx *store.Tx, author Author, id string) (*Handle, error) {
	doc, err := store.Get[Case](ctx, tx, key(id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, notFound(id)
	}
	return &Handle{&doc.Value, tx, author, doc}, nil
}

// As attributes further records to another principal.
func (h *Handle) As(who policy.Principal) { h.author = Author{By: who} }

// RecordFor is [Handle.Record] for one record by another author.
func (h *Handle) RecordFor(author Author, kind string, e Entry) {
	own := h.author
	h.author = author
	h.Record(kind, e)
	h.author = own
}

// Record appends to the timeline and saves the case.
func (h *Handle) Record(kind string, e Entry) {
	e.Author, e.Status, e.Outcome = h.author, h.Status, h.Outcome
	h.count()
	if h.Tx.DB.Withholds {
		e = e.withheld()
	}
	add := journal.AppendSealed
	if !h.sealed() || kind == erasedKind {
		add = journal.Append
	}
	add(h.Tx, Chain(h.ID), &h.Chain, kind, e)
	store.Save(h.Tx, h.doc)
	h.announce(h.eventOf(kind, e), e)
}

// Move gives the case a status, with the entry's text as the reason, and ends
// any snooze. A closed case stays closed, and only gains the record.
func (h *Handle) Move(to Status, kind string, e Entry) {
	from := h.Status
	if from != Done {
		h.Status, h.Note, h.MovedAt, h.SnoozedUntil = to, e.Text, h.Tx.Now, time.Time{}
	}
	if h.Status == ForPerson && from != ForPerson {
		h.HandedAt = h.Tx.Now
		h.AttendAt(h.Tx.Now)
	}
	h.Record(kind, e)
	if h.Status != from {
		h.announce(arrivals[to], e)
	}
}

// HandOver gives the case to a person. Nothing more is proposed for this
// evidence unless a person asks for it.
func (h *Handle) HandOver(kind string, e Entry) {
	h.Declined, h.Request = h.Finding.Fingerprint(), nil
	h.Move(ForPerson, kind, e)
}

// Close ends the case.
func (h *Handle) Close(outcome Outcome, e Entry) {
	h.Outcome = outcome
	h.Move(Done, "closed", e)
}

// AttendAt has the case's snooze and desk seen to at a time.
func (h *Handle) AttendAt(t time.Time) {
	outbox.Add(h.Tx, outbox.Task{Kind: outbox.Attend, Case: h.ID, Due: t})
}

// LookAgain has the case's agent run its checks on the subject once more.
func (h *Handle) LookAgain() {
	outbox.Add(h.Tx, outbox.Task{Kind: outbox.Look, Agent: h.Agent, Subject: h.Subject.String()})
}
