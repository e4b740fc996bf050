package facts

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

func byChange(subjectType string) store.Shards {
	return store.Shards{Name: "subjects#" + subjectType, Count: 16}
}

// Indexes lists the subject by the day of its last change. A subject only ever
// moves towards the end, so a sweep may meet it twice but cannot miss it.
func (h *head) Indexes() (keys [3]table.Key) {
	if !h.Changed.IsZero() {
		keys[0] = table.Key{Partition: byChange(h.Subject.Type).For(h.Subject.ID), Sort: h.position()}
	}
	if !h.Dangling.IsZero() {
		keys[1] = table.Key{Partition: dangling.For(h.Subject.ID), Sort: store.Stamp(h.Dangling) + "#" + h.Subject.String()}
	}
	return keys
}

func (h *head) position() string { return store.Stamp(h.Changed) + "#" + h.Subject.String() }

// ChangedSince returns the position from which [List] finds the subjects that
// changed on the day of t or later.
func ChangedSince(t time.Time) string { return store.Stamp(day(t)) }

// A Listed subject knows its position, after which a listing can resume.
type Listed struct {
	Subject  Subject
	Position string
}

// List returns up to limit subjects of the given types that follow a position.
func List(ctx context.Context, db *store.DB, types []string, after string, limit int) (page []Listed, more bool, err error) {
	l := store.Listing{Index: table.Index1, After: after, Limit: limit}
	for _, t := range types {
		l.Partitions = append(l.Partitions, byChange(t).Partitions()...)
	}
	docs, next, err := store.List[head](ctx, db, l)
	for _, doc := range docs {
		page = append(page, Listed{doc.Value.Subject, doc.Value.position()})
	}
	return page, next != "", err
}

// Known reports whether there is any fact about a subject.
func Known(ctx context.Context, db *store.DB, s Subject) (bool, error) {
	if table.ValidateKey(s.key(headKey)) != nil {
		return false, nil //nolint:nilerr // nothing is stored under a key that the table refuses
	}
	h, err := store.Read[head](ctx, db, s.key(headKey))
	return err == nil && !h.Value.empty(), err
}

// Unknown returns those of the subjects that there is no fact about.
func Unknown(ctx context.Context, db *store.DB, subjects []Subject) ([]Subject, error) {
	r := NewReader(db)
	if err := r.Load(ctx, subjects); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(subjects), func(s Subject) bool { return !r.heads[s].Value.empty() }), nil
}
