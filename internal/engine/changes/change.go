// Package changes is the one way in which an agent or a rule comes to differ.
//
// Anyone's idea, a person's or an agent's, is an improvement: a case with a
// change, and a backtest of it. A person adopts it, and two do if it widens.
// The change may have been written by a process that reads hostile text, so a
// signature names its digest, and only the API can store one.
package changes

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Change leads from one definition to another. What others have changed meanwhile is kept.
type Change struct {
	// Before is zero for a new agent.
	Before agents.Definition `json:"before,omitzero"`
	After  agents.Definition `json:"after"`
	// Restores names a tool that is to lose its ceiling.
	Restores string `json:"restores,omitempty"`
	// Reverts lets retired rules come back under their numbers.
	Reverts bool `json:"reverts,omitzero"`
}

// Digest is what a signature and a backtest name.
func (c *Change) Digest() string { return canon.Hash(c) }

// An Origin says how an improvement came about.
type Origin string

// The origins.
const (
	ByHand     Origin = "person"
	Instructed Origin = "instruction"
	Suggested  Origin = "objections"
	Earned     Origin = "earned"
	Surveyed   Origin = "crew"
)

// A Draft is the stored part of an improvement.
type Draft struct {
	Change
	Origin Origin `json:"origin"`
	// Cases are those that gave rise to it.
	Cases []string `json:"cases,omitempty"`
	// Awaits is the digest that a model may still replace, and Modelled says that one has.
	Awaits   string `json:"awaits,omitempty"`
	Modelled bool   `json:"modelled,omitzero"`
	// PullRequest is the address of one that was made from it.
	PullRequest string `json:"pull_request,omitempty"`
}

func draftKey(id string) table.Key { return table.Key{Partition: cases.Partition(id), Sort: "change"} }

// Read returns the draft of an improvement, or an error that wraps [store.ErrNotFound].
func Read(ctx context.Context, db *store.DB, id string) (*Draft, error) {
	doc, err := store.Read[Draft](ctx, db, draftKey(id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, fmt.Errorf("improvement %q: %w", id, store.ErrNotFound)
	}
	return &doc.Value, nil
}

// A Workshop takes and adopts changes. It is safe for concurrent use, also across processes.
type Workshop struct {
	DB     *store.DB
	Agents *agents.Live
	Desk   *decisions.Desk
	// Drafter puts an instruction to the agent's model, and reports false if there is none.
	Drafter Drafter
}

// open makes an improvement of a draft, unless one with that name has been made before.
func open(ctx context.Context, tx *store.Tx, by cases.Author, name string, d Draft, f skill.Finding) (*cases.Handle, error) {
	s, err := cases.GetStanding(ctx, tx, by, cases.System, facts.Subject{Type: cases.Improvement, ID: name})
	if err != nil || len(s.Kinds) > 0 {
		return nil, err
	}
	f.Category, f.Next, f.Reference = cases.Improvement, skill.Person, d.After.Slug
	f.Evidence = canon.JSON(struct {
		Agent string   `json:"agent"`
		Cases []string `json:"cases,omitempty"`
	}{d.After.Slug, d.Cases})
	f.Advice = "Read the change and its backtest. Then adopt it, or dismiss the case."
	c, err := s.Raise(ctx, cases.Improvement, &f)
	if err != nil {
		return nil, err
	}
	store.Add(tx, draftKey(c.ID), d)
	c.Move(cases.ForPerson, "drafted", drafted(c, &d, f.Advice))
	return c, nil
}

// drafted starts the backtest, and returns the entry that puts the change on record.
func drafted(c *cases.Handle, d *Draft, text string) cases.Entry {
	outbox.Add(c.Tx, outbox.Task{Kind: outbox.Backtest, Case: c.ID})
	return cases.Entry{Text: text, PlanHash: d.Digest(), Plan: canon.JSON(shown{agents.Difference(d.Before, d.After), d.Restores})}
}

// shown has the field in which a bundle's report finds what people saw.
type shown struct {
	Content  string `json:"content"`
	Restores string `json:"restores,omitempty"`
}

func person(who policy.Principal) error {
	if who.ID == "" || who.IsAgent() {
		return fmt.Errorf("%w: only people change an agent", policy.ErrDenied)
	}
	return nil
}

// Propose opens an improvement with a person's change.
func (w *Workshop) Propose(ctx context.Context, who policy.Principal, change Change, text, reason string) (id string, err error) {
	judged, err := w.Judge(ctx, change)
	if err == nil {
		err = cmp.Or(person(who), judged.refusal(text))
	}
	if err != nil {
		return "", err
	}
	f := skill.Finding{Summary: "A change to " + change.After.Slug, Explanation: fmt.Sprintf("%s has proposed it.", who)}
	err = w.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := open(ctx, tx, cases.Author{By: who}, canon.ID(16, tx.ID), Draft{Change: change, Origin: ByHand}, f)
		if err != nil {
			return err
		}
		if id = c.ID; strings.TrimSpace(reason) != "" {
			c.Record("commented", cases.Entry{Text: fmt.Sprintf("%s commented.", who), Reason: reason})
		}
		return nil
	})
	return id, err
}

// Revise puts another definition into the improvement with that digest. Its signatures then name a change that it no longer has.
func (w *Workshop) Revise(ctx context.Context, who policy.Principal, id, digest string, after agents.Definition, text string) error {
	return w.DB.Update(ctx, func(tx *store.Tx) error {
		c, doc, err := take(ctx, tx, who, id, digest)
		if err != nil {
			return err
		}
		d := &doc.Value
		if after.Slug != d.After.Slug {
			return decisions.Invalid(fmt.Sprintf("slug must stay %s; propose another change for another agent", d.After.Slug))
		}
		d.After, d.Awaits, d.Reverts = after, "", false
		judged, err := w.Judge(ctx, d.Change)
		if err == nil {
			err = judged.refusal(text)
		}
		if err == nil {
			store.Save(tx, doc)
			c.Move(cases.ForPerson, "revised", drafted(c, d, fmt.Sprintf("Edited by %s.", who)))
		}
		return err
	})
}

// take returns an open improvement, if it is the one that a person has seen.
func take(ctx context.Context, tx *store.Tx, who policy.Principal, id, digest string) (*cases.Handle, *store.Doc[Draft], error) {
	if err := person(who); err != nil {
		return nil, nil, err
	}
	c, err := cases.Get(ctx, tx, cases.Author{By: who}, id)
	if err != nil {
		return nil, nil, err
	}
	doc, err := store.Get[Draft](ctx, tx, draftKey(id))
	switch {
	case err != nil:
	case !doc.Exists():
		err = fmt.Errorf("improvement %q: %w", id, store.ErrNotFound)
	case c.Status == cases.Done:
		err = conflict(decisions.WrongState, "case %s is already closed, as %s", id, c.Outcome)
	case doc.Value.Digest() != digest:
		err = conflict(decisions.WrongState, "the change has been revised since you read it; read it again")
	}
	return c, doc, err
}

func conflict(reason decisions.Reason, format string, args ...any) error {
	return &decisions.Conflict{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}
