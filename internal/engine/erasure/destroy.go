package erasure

import (
	"context"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// DestructionPrefix begins the name of a chain whose one record is a [Destruction].
const DestructionPrefix = "destruction/"

// A Destruction lists keys that are gone.
type Destruction struct {
	// Erasure is the request that it serves. Without one, it is by retention.
	Erasure string   `json:"erasure,omitempty"`
	Keys    []string `json:"keys"`
}

// destroy erases all of r that is not kept. It can be repeated after a failure.
func (e *Eraser) destroy(ctx context.Context, r *reach, kept *kept, erasure string) error {
	why := "Its content is past the time for which it is kept, and has been erased."
	if erasure != "" {
		why = "Its content has been erased, by erasure " + erasure + "."
	}
	for _, c := range r.cases {
		if err := kept.update(ctx, e.DB, func(tx *store.Tx) error { return mark(ctx, tx, c.ID, why) }); err != nil {
			return err
		}
	}
	for _, s := range r.subjects {
		for done := false; !done; {
			err := kept.update(ctx, e.DB, func(tx *store.Tx) (err error) {
				if done, err = facts.Wipe(ctx, tx, s); !done || err != nil {
					return err
				}
				unsure, err := cases.Unsure(ctx, e.DB, s)
				for _, agent := range unsure { // or its outage would wait for this subject for good
					outbox.Add(tx, outbox.Task{Kind: outbox.Look, Agent: agent, Subject: s.String()})
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	keys := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.keys()))), kept.has)
	for batch := range slices.Chunk(keys, 50) {
		if err := kept.update(ctx, e.DB, func(tx *store.Tx) error { return destroyKeys(ctx, tx, batch, erasure) }); err != nil {
			return err
		}
	}
	return e.deleteBlobs(ctx, keys)
}

// mark also closes a case that a restore has opened again.
func mark(ctx context.Context, tx *store.Tx, id, why string) error {
	c, err := cases.Get(ctx, tx, cases.SystemAuthor(), id)
	if err != nil || c.Erased && c.Status == cases.Done {
		return err
	}
	if c.Status != cases.Done {
		p, err := proposals.Last(ctx, c)
		if err != nil {
			return err
		}
		p.Withdraw("The case is being erased, so nothing is sent.")
		c.Close(cases.Dismissed, cases.Entry{Text: "It had been closed and erased in the time that a restore has lost."})
	}
	c.MarkErased(why)
	return nil
}

func destroyKeys(ctx context.Context, tx *store.Tx, names []string, erasure string) error {
	chain, d := DestructionPrefix+canon.ID(20, tx.ID), Destruction{Erasure: erasure}
	for _, name := range names {
		pending, err := toDestroy(ctx, tx.DB, name)
		if err == nil && pending {
			d.Keys, err = append(d.Keys, name), store.Destroy(ctx, tx, name, chain)
		}
		if err != nil {
			return err
		}
	}
	if d.Keys != nil {
		journal.Append(tx, chain, &journal.Head{}, "destroyed", d)
	}
	return nil
}

// toDestroy is also true of a key that is gone, if a restore has lost the record of that.
func toDestroy(ctx context.Context, db *store.DB, name string) (bool, error) {
	key, err := store.ReadKey(ctx, db, name)
	if err != nil || len(key.Wrapped) > 0 || key.DestroyedIn == "" {
		return len(key.Wrapped) > 0, err
	}
	recorded, err := journal.Began(ctx, db, key.DestroyedIn)
	return recorded.IsZero(), err
}

// deleteBlobs only saves storage: without its key, a blob is noise.
func (e *Eraser) deleteBlobs(ctx context.Context, keys []string) error {
	for _, name := range keys {
		id, isEvent := strings.CutPrefix(name, event.KeyPrefix)
		if !isEvent {
			continue
		}
		doc, err := store.Read[event.Event](ctx, e.DB, event.Key(id))
		if err == nil && doc.Value.Blob != "" {
			err = e.Door.Blobs.Delete(ctx, doc.Value.Blob)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
