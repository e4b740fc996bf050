package facts

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Split implements [store.Sealed]. A subject's key has the subject's name.
func (h *head) Split() (key string, open, content any) {
	if !h.Sealed {
		return "", nil, nil
	}
	rest := *h
	rest.Inline = nil
	return h.Subject.String(), &rest, struct {
		Inline []stored `json:"inline,omitempty"`
	}{h.Inline}
}

// Erase implements [store.Sealed].
func (h *head) Erase() {}

// Split implements [store.Sealed].
func (s *stored) Split() (key string, open, content any) { return s.sealedUnder, struct{}{}, s }

// Erase implements [store.Sealed]. An entry without a value counts as absent.
func (s *stored) Erase() {}

// Tie notes, for an erasure, that the subjects of entries have them from what is sealed under a key.
func Tie(tx *store.Tx, entries []Entry, key string) {
	for _, e := range entries {
		if !e.Bare || !e.Auxiliary {
			store.Tie(tx, e.Subject.String(), key)
		}
	}
}

// SealedBefore reports whether a subject has sealed facts, and none has changed since the day of t.
func SealedBefore(ctx context.Context, db *store.DB, s Subject, t time.Time) (bool, error) {
	h, err := store.Read[head](ctx, db, s.key(headKey))
	return err == nil && h.Value.Sealed && !h.Value.Changed.After(t), err
}

// Wipe removes as many of a subject's facts as fit half a commit, and reports whether that was all.
func Wipe(ctx context.Context, tx *store.Tx, s Subject) (done bool, _ error) {
	doc, err := getHead(ctx, tx, s)
	if err != nil || !doc.Exists() {
		return true, err
	}
	page, err := tx.DB.Table.Query(ctx, table.Query{Partition: doc.Key.Partition, Prefix: entryPrefix, Limit: table.MaxWrites / 2})
	if err != nil {
		return false, err
	}
	for _, item := range page.Items {
		tx.Delete(item.Key)
	}
	if done = page.Next == ""; done {
		doc.Value = head{Subject: s, Watched: doc.Value.Watched, Anchored: doc.Value.Anchored, Reading: doc.Value.Reading}
	}
	store.Save(tx, doc)
	return done, nil
}
