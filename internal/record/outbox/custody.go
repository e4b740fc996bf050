package outbox

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// The kinds that look after the record, each with the fields that it uses.
const (
	Notarize Kind = "notarize" // grow the log, sign it, and have that cosigned
	Erase    Kind = "erase"    // Erasure: carry it out; without one, all that a restore has undone
	Retain   Kind = "retain"   // erase what is past its time; Subject: only about that
	Hook     Kind = "hook"     // Notices: fan out to the receivers; Channel, Time, Attempt: deliver one
)

// Custodial reports whether the kind is one of those. No case may wait for them.
func (k Kind) Custodial() bool { return k == Notarize || k == Erase || k == Retain || k == Hook }

// Recur makes sure of a task of the kind at the next multiple of a period. All who ask share it.
func Recur(ctx context.Context, db *store.DB, kind Kind, every time.Duration) error {
	due := db.Now().Add(time.Minute).Truncate(every).Add(every)
	return Share(ctx, db, Task{ID: canon.ID(26, string(kind), store.Stamp(due)), Kind: kind, Due: due})
}

// CallOut adds one of our own events to tx, for the webhooks that take its type. Those of one commit share a task.
func CallOut(tx *store.Tx, n event.Notice) {
	if hooked := tx.DB.Hooked; hooked != nil && hooked(string(n.Type)) {
		t := Task{ID: tx.ID + "H", Kind: Hook, Due: tx.Now}
		doc := store.Ensure(tx, t.key(), t)
		doc.Value.Notices = append(doc.Value.Notices, n)
	}
}
