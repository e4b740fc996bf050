package erasure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// maxHolds is ours. All are one item, so that one condition keeps an erasure from racing with any.
const maxHolds = 400

// A Hold keeps a target from being erased. One on a case also keeps the facts and files of its subject.
type Hold struct {
	Target
	Reference string           `json:"reference,omitempty"`
	By        policy.Principal `json:"by"`
	At        time.Time        `json:"at"`
}

type holds struct {
	Items []Hold       `json:"items"`
	Chain journal.Head `json:"chain"`
}

var holdsPlace = table.Key{Partition: "decision#holds", Sort: "holds"}

// Holds returns all, the oldest first.
func (e *Eraser) Holds(ctx context.Context) ([]Hold, error) {
	doc, err := store.Read[holds](ctx, e.DB, holdsPlace)
	if err != nil {
		return nil, err
	}
	return doc.Value.Items, nil
}

// Hold places a hold, unless the target has one.
func (e *Eraser) Hold(ctx context.Context, who policy.Principal, t Target, reference string) error {
	if t.Subject.Type == person {
		return decisions.Invalid("a hold is for a case or its subject; one on a case also keeps the questions about it")
	}
	if err := e.known(ctx, t); err != nil {
		return err
	}
	return e.amend(ctx, who, t, func(tx *store.Tx, h *holds, i int) error {
		if i >= 0 {
			return nil
		}
		if len(h.Items) >= maxHolds {
			return conflict(decisions.WrongState, "there are %d holds, which is the limit; lift one, or set retention to forever", maxHolds)
		}
		hold := Hold{t, reference, policy.Principal{ID: who.ID, Name: who.Name}, tx.Now}
		h.Items = append(h.Items, hold)
		journal.Append(tx, "holds", &h.Chain, "placed", hold)
		return nil
	})
}

// Lift ends a hold. What is past its time is then erased.
func (e *Eraser) Lift(ctx context.Context, who policy.Principal, t Target) error {
	return e.amend(ctx, who, t, func(tx *store.Tx, h *holds, i int) error {
		if i < 0 {
			return fmt.Errorf("a hold on %.100q: %w", t, store.ErrNotFound)
		}
		h.Items = slices.Delete(h.Items, i, i+1)
		journal.Append(tx, "holds", &h.Chain, "lifted", Hold{Target: t, By: who, At: tx.Now})
		subject := t.Subject
		if t.Case != "" {
			c, err := cases.Read(ctx, e.DB, t.Case)
			if err != nil {
				return err
			}
			subject = c.Subject
		}
		outbox.Add(tx, outbox.Task{Kind: outbox.Retain, Subject: subject.String()})
		return nil
	})
}

// amend gives change the index of the target's hold, or -1.
func (e *Eraser) amend(ctx context.Context, who policy.Principal, t Target, change func(*store.Tx, *holds, int) error) error {
	if err := byPerson(who); err != nil {
		return err
	}
	return e.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[holds](ctx, tx, holdsPlace)
		if err != nil {
			return err
		}
		store.Save(tx, doc)
		return change(tx, &doc.Value, slices.IndexFunc(doc.Value.Items, func(h Hold) bool { return h.Target == t }))
	})
}

// kept names the keys that one version of the holds protects.
type kept struct {
	version int64
	keys    map[string]bool
}

func (k *kept) has(key string) bool { return k.keys[key] }

func (e *Eraser) kept(ctx context.Context) (*kept, error) {
	doc, err := store.Read[holds](ctx, e.DB, holdsPlace)
	if err != nil {
		return nil, err
	}
	k := &kept{doc.Version, map[string]bool{}}
	for _, h := range doc.Value.Items {
		r, err := e.reach(ctx, h.Target)
		if err != nil {
			return nil, err
		}
		if h.Case != "" {
			subject := r.cases[0].Subject.String()
			files, err := store.Tied(ctx, e.DB, subject)
			if err != nil {
				return nil, err
			}
			r.shared = append(append(r.shared, files...), subject)
		}
		for _, key := range r.keys() {
			k.keys[key] = true
		}
	}
	return k, nil
}

var errHoldsChanged = errors.New("the legal holds have changed during the erasure, which begins again")

// update commits only while the holds are as they were read.
func (k *kept) update(ctx context.Context, db *store.DB, change func(*store.Tx) error) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Read[holds](ctx, db, holdsPlace)
		if err != nil {
			return err
		}
		if doc.Version != k.version {
			return errHoldsChanged
		}
		tx.Require(holdsPlace, k.version)
		return change(tx)
	})
}
