package cases

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// MaxCensus is ours: the most cases that one count reads.
const MaxCensus = 5000

// bare is a case without its sealed part, and so is read without a key.
type bare Case

// ClosedWithin returns the cases that were closed from one time up to another, the latest first,
// and whether those are all. Each has only what stays readable after an erasure.
func ClosedWithin(ctx context.Context, db *store.DB, from, until time.Time) (all []*Case, whole bool, _ error) {
	l := store.Listing{Partitions: onShelf(Done).Partitions(), After: store.Stamp(until), Descending: true}
	return census(ctx, db, l, func(c *Case) bool { return !c.MovedAt.Before(from) })
}

// Unfinished is [ClosedWithin] for the cases that are not done, the most pressing first.
func Unfinished(ctx context.Context, db *store.DB) (all []*Case, whole bool, _ error) {
	var l store.Listing
	for _, shelf := range views["open"] {
		l.Partitions = append(l.Partitions, onShelf(shelf).Partitions()...)
	}
	return census(ctx, db, l, func(*Case) bool { return true })
}

func census(ctx context.Context, db *store.DB, l store.Listing, within func(*Case) bool) (all []*Case, whole bool, _ error) {
	l.Index, l.Limit = table.Index1, 500
	for {
		docs, next, err := store.List[bare](ctx, db, l)
		for _, doc := range docs {
			c := (*Case)(&doc.Value)
			if !within(c) || len(all) == MaxCensus {
				return all, !within(c), nil
			}
			all = append(all, c)
		}
		if l.After = next; err != nil || next == "" {
			return all, true, err
		}
	}
}
