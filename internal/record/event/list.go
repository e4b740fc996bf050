package event

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

var byTime = store.Shards{Name: "events", Count: 16}

// between lists the files of two parties, whichever of them is the sender.
func between(a, b string) store.Shards {
	return store.Shards{Name: "files#" + min(a, b) + ":" + max(a, b), Count: 8}
}

// Indexes lists the event by its time of admission and, if it is a file that
// is no answer, between its two parties by its time of receipt.
func (e *Event) Indexes() [3]table.Key {
	id := e.Identity()
	keys := [3]table.Key{{Partition: byTime.For(id), Sort: store.Stamp(e.AdmittedAt) + "#" + id}}
	if ic := &e.Interchange; ic.Type != "" && !edifact.IsAnswer(ic.Type) {
		keys[1] = table.Key{Partition: between(ic.Sender.ID, ic.Receiver.ID).For(id), Sort: store.Stamp(e.Time) + "#" + id}
	}
	return keys
}

// Between returns a page of the files between any of our MP-IDs and a partner, the newest first.
func Between(ctx context.Context, db *store.DB, self []string, partner, cursor string, limit int) ([]*store.Doc[Event], string, error) {
	l := store.Listing{Index: table.Index2, After: cursor, Descending: true, Limit: limit}
	for _, ours := range self {
		l.Partitions = append(l.Partitions, between(ours, partner).Partitions()...)
	}
	return store.List[Event](ctx, db, l)
}

// List returns a page of events, the newest first.
func List(ctx context.Context, db *store.DB, cursor string, limit int) ([]*store.Doc[Event], string, error) {
	return store.List[Event](ctx, db, store.Listing{
		Index: table.Index1, Partitions: byTime.Partitions(), After: cursor, Descending: true, Limit: limit,
	})
}

// AdmittedBefore returns a page of the events that were admitted before t, the oldest first.
// The sort key of an event's first index is the position after it.
func AdmittedBefore(ctx context.Context, db *store.DB, t time.Time, after string, limit int) ([]*store.Doc[Event], string, error) {
	return store.List[Event](ctx, db, store.Listing{Index: table.Index1, Partitions: byTime.Partitions(), After: after, Before: store.Stamp(t), Limit: limit})
}
