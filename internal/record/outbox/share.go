package outbox

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Share adds a task unless one with its ID and Due is there. Of many who want
// the same task, all but the first only read.
func Share(ctx context.Context, db *store.DB, t Task) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		_, err := Join(ctx, tx, t)
		return err
	})
}

// Join is [Share] within tx, and reports whether the task was there. If so, it may
// run before tx has landed, and then does not see what tx writes.
func Join(ctx context.Context, tx *store.Tx, t Task) (found bool, _ error) {
	doc, err := store.Get[Task](ctx, tx, t.key())
	if err != nil {
		return false, err
	}
	if !doc.Exists() {
		store.Create(tx, t.key(), t)
	}
	return doc.Exists(), nil
}

// Recur makes sure of a task of the kind at the next multiple of a period. All who ask share it.
func Recur(ctx context.Context, db *store.DB, kind Kind, every time.Duration) error {
	due := db.Now().Add(time.Minute).Truncate(every).Add(every)
	return Share(ctx, db, Task{ID: canon.ID(26, string(kind), store.Stamp(due)), Kind: kind, Due: due})
}
