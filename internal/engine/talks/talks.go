// Package talks keeps people's conversations with the analyst and with their own agent.
//
// A conversation is a list of runs, one for each question, which only the API can write. A question
// is stored before any model is asked, so no request waits for one, and the answer is read from the run's record.
package talks

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Parlour is safe for concurrent use, also across processes.
type Parlour struct {
	DB      *store.DB
	Counsel *counsel.Office
	Desk    *decisions.Desk
}

// A Conversation is one person's, with one agent.
type Conversation struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	// Title is the first question, until that is erased.
	Title string    `json:"title,omitempty"`
	At    time.Time `json:"at"`
	// Cases are those that it is about.
	Cases []string `json:"cases,omitempty"`
	Turns []Turn   `json:"turns"`
}

// A Turn is one question.
type Turn struct {
	Run string `json:"run"`
	// Requested says that the person has had what it prepared proposed.
	Requested bool `json:"requested,omitzero"`
}

// Split implements [store.Sealed], with the key of the first run.
func (c *Conversation) Split() (key string, open, content any) {
	if c.Title == "" {
		return "", nil, nil
	}
	rest := *c
	rest.Title = ""
	return runs.Chain(c.Turns[0].Run), &rest, struct {
		Title string `json:"title"`
	}{c.Title}
}

// Erase implements [store.Sealed].
func (c *Conversation) Erase() {}

// owner stands for a person in keys. Nothing is found without it, so nobody reaches another's.
func (p *Parlour) owner(who policy.Principal) string {
	return canon.ID(26, canon.Hash([]any{p.Counsel.Key, who.ID}))
}

func (p *Parlour) key(who policy.Principal, id string) table.Key {
	return table.Key{Partition: "talk#" + p.owner(who), Sort: id}
}

// newID sorts by time.
func newID(tx *store.Tx) string {
	return strconv.FormatInt(tx.Now.UnixMilli(), 36) + canon.ID(8, tx.ID)
}

func notFound(id string) error { return fmt.Errorf("conversation %q: %w", id, store.ErrNotFound) }

// Read returns one of a person's own, or an error that wraps [store.ErrNotFound].
func (p *Parlour) Read(ctx context.Context, who policy.Principal, id string) (*Conversation, error) {
	doc, err := store.Read[Conversation](ctx, p.DB, p.key(who, id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, notFound(id)
	}
	return &doc.Value, nil
}

// List returns a page of a person's conversations with an agent, the newest first.
func (p *Parlour) List(ctx context.Context, who policy.Principal, agent, cursor string, limit int) ([]*store.Doc[Conversation], string, error) {
	l := store.Listing{Partitions: []string{p.key(who, "").Partition}, After: cursor, Descending: true, Limit: limit}
	return store.Sift(ctx, p.DB, l, func(c *Conversation) bool { return c.Agent == agent })
}

// Record returns a turn's run and its transcript. That is nil if it has been erased, or does not verify.
func (p *Parlour) Record(ctx context.Context, t Turn) (*runs.Run, *counsel.Transcript, error) {
	run, records, err := counsel.Verified(ctx, p.DB, t.Run)
	var transcript *counsel.Transcript
	if err == nil {
		transcript, err = counsel.Transcribe(records)
	}
	if errors.Is(err, counsel.ErrQuarantined) || errors.Is(err, store.ErrErased) {
		err = nil
	}
	return run, transcript, err
}

func conflict(format string, args ...any) error {
	return &decisions.Conflict{Reason: decisions.WrongState, Detail: fmt.Sprintf(format, args...)}
}
