package outbox

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Note adds to tx that people may have to be told of a case's record. Those of one commit share a task.
func Note(tx *store.Tx, caseID string, seq int) {
	t := Task{ID: tx.ID + "N", Kind: Notify, Due: tx.Now, Records: map[string][]int{}}
	records := store.Ensure(tx, t.key(), t).Value.Records
	if !slices.Contains(records[caseID], seq) {
		records[caseID] = append(records[caseID], seq)
	}
}

// Announce adds one of our own events to tx, for the bus and the webhooks. Those of one commit share a task.
func Announce(tx *store.Tx, n event.Notice) {
	CallOut(tx, n)
	if tx.DB.Relayed {
		t := Task{ID: tx.ID, Kind: Publish, Due: tx.Now}
		doc := store.Ensure(tx, t.key(), t)
		doc.Value.Notices = append(doc.Value.Notices, n)
	}
}

// CallOut adds one of our own events to tx, for the webhooks that take its type. Those of one commit share a task.
func CallOut(tx *store.Tx, n event.Notice) {
	if hooked := tx.DB.Hooked; hooked != nil && hooked(string(n.Type)) {
		t := Task{ID: tx.ID + "H", Kind: Hook, Due: tx.Now}
		doc := store.Ensure(tx, t.key(), t)
		doc.Value.Notices = append(doc.Value.Notices, n)
	}
}
