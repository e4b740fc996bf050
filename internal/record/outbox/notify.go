package outbox

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Outward reports whether tasks of the kind belong to the one function that may reach the outside, or destroy a key.
func (k Kind) Outward() bool {
	return k == Execute || k == Notify || k == Post || k == BeatSend || k.Custodial()
}

// Note adds to tx that people may have to be told of a case's record. Those of one commit share a task.
func Note(tx *store.Tx, caseID string, seq int) {
	t := Task{ID: tx.ID + "N", Kind: Notify, Due: tx.Now, Records: map[string][]int{}}
	records := store.Ensure(tx, t.key(), t).Value.Records
	if !slices.Contains(records[caseID], seq) {
		records[caseID] = append(records[caseID], seq)
	}
}

// Share adds a task unless one with its ID and Due is there. Of many who want
// the same task, all but the first only read.
func Share(ctx context.Context, db *store.DB, t Task) error {
	return db.Update(ctx, func(tx *store.Tx) error { return Join(ctx, tx, t) })
}

// Join is [Share] within tx. The task must not be due before tx has landed.
func Join(ctx context.Context, tx *store.Tx, t Task) error {
	doc, err := store.Get[Task](ctx, tx, t.key())
	if err == nil && !doc.Exists() {
		store.Create(tx, t.key(), t)
	}
	return err
}
