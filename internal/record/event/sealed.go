package event

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// KeyPrefix and an event's identity name the key of its content.
const KeyPrefix = "event/"

// Split implements [store.Sealed]. A warning may quote the file.
func (e *Event) Split() (key string, open, content any) {
	type warnings struct {
		Warnings []edifact.Warning `json:"warnings,omitempty"`
	}
	rest := *e
	rest.Content, rest.Interchange.Warnings = nil, nil
	return KeyPrefix + e.Identity(), &rest, struct {
		Content     []byte   `json:"content,omitempty"`
		Interchange warnings `json:"interchange,omitzero"`
	}{e.Content, warnings{e.Interchange.Warnings}}
}

// Erase implements [store.Sealed].
func (e *Event) Erase() { e.Erased = true }

// AdmittedBefore returns a page of the events that were, the oldest first.
// The sort key of an event's first index is the position after it.
func AdmittedBefore(ctx context.Context, db *store.DB, t time.Time, after string, limit int) ([]*store.Doc[Event], string, error) {
	return store.List[Event](ctx, db, store.Listing{Index: table.Index1, Partitions: byTime.Partitions(), After: after, Before: store.Stamp(t), Limit: limit})
}
