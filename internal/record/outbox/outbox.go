// Package outbox is the only way that work continues. A task is written in the
// commit that makes it necessary, is delivered at least once when it is due,
// and is removed afterwards. It holds ids only: its handler reads afresh, and
// does nothing if there is nothing left to do.
package outbox

import (
	"context"
	"crypto/rand"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

var shards = store.Shards{Name: "outbox", Count: 32}

// A Task is one piece of pending work.
type Task struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Due is the earliest time of delivery. Zero in [Add] means now.
	Due      time.Time `json:"due"`
	Agent    string    `json:"agent,omitempty"`
	Event    string    `json:"event,omitempty"`
	Run      string    `json:"run,omitempty"`
	Subject  string    `json:"subject,omitempty"`
	Case     string    `json:"case,omitempty"`
	Proposal string    `json:"proposal,omitempty"`
	Source   string    `json:"source,omitempty"`
	Channel  string    `json:"channel,omitempty"`
	Erasure  string    `json:"erasure,omitempty"`
	Cursor   string    `json:"cursor,omitempty"`

	// Time is when the notices came about, and Attempt how often delivering them has failed.
	Time    time.Time `json:"time,omitzero"`
	Attempt int       `json:"attempt,omitzero"`

	Notices []event.Notice `json:"notices,omitempty"`
	// Records holds the numbers of new records, for each case.
	Records map[string][]int `json:"records,omitempty"`

	// Traceparent names the trace that the task continues, in W3C's form. See [Traced].
	Traceparent string `json:"traceparent,omitempty"`
}

func (t Task) key() table.Key {
	return table.Key{Partition: shards.For(t.ID), Sort: store.Stamp(t.Due) + "#" + t.ID}
}

// Add puts a task into tx. It needs an ID only if it is to be cancelled, and no other task may have that.
func Add(tx *store.Tx, t Task) {
	if t.ID == "" {
		t.ID = rand.Text()
	}
	if t.Due.IsZero() {
		t.Due = tx.Now
	}
	store.Add(tx, t.key(), t)
}

// Cancel removes a task that has become pointless. It may be delivered all the same.
func Cancel(tx *store.Tx, t Task) { tx.Delete(t.key()) }

// Removed returns the ids of the tasks that a commit with these writes removes.
func Removed(writes []table.Write) (ids []string) {
	for _, w := range writes {
		if w.Op == table.OpDelete && strings.HasPrefix(w.Item.Key.Partition, shards.Name+"#") {
			_, id, _ := strings.Cut(w.Item.Key.Sort, "#")
			ids = append(ids, id)
		}
	}
	return ids
}

// Shift is how long the handler of a long task works before it calls [Continue].
// That keeps it well within a function's timeout, and a task that stays in the
// outbox much longer is known to be in trouble.
const Shift = 90 * time.Second

// Continue leaves the rest of a handler's work to a new task.
func Continue(ctx context.Context, db *store.DB, rest Task) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		Add(tx, rest)
		return nil
	})
}

// Added returns the tasks that a commit with these writes adds.
func Added(writes []table.Write) ([]Task, error) {
	var tasks []Task
	for _, w := range writes {
		task, added, err := addedBy(w)
		if err != nil {
			return nil, err
		}
		if added {
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

func addedBy(w table.Write) (task Task, added bool, err error) {
	if w.Op != table.OpPut || !strings.HasPrefix(w.Item.Key.Partition, shards.Name+"#") {
		return task, false, nil
	}
	w.Item.Version++
	doc, err := store.Decode[Task](w.Item)
	if err != nil {
		return task, false, err
	}
	return doc.Value, true, nil
}

// Has reports whether a task is in the outbox.
func Has(ctx context.Context, db *store.DB, t Task) (bool, error) {
	doc, err := store.Read[Task](ctx, db, t.key())
	return err == nil && doc.Exists(), err
}

// Pending yields every task that has not been removed, due or not.
func Pending(ctx context.Context, db *store.DB) iter.Seq2[Task, error] {
	return func(yield func(Task, error) bool) {
		for _, partition := range shards.Partitions() {
			for doc, err := range store.All[Task](ctx, db, table.Query{Partition: partition}) {
				if err != nil {
					yield(Task{}, err)
					return
				}
				if !yield(doc.Value, nil) {
					return
				}
			}
		}
	}
}

// Overdue returns the oldest tasks that were due before t, up to limit from each shard.
func Overdue(ctx context.Context, db *store.DB, t time.Time, limit int) ([]Task, error) {
	var tasks []Task
	for _, partition := range shards.Partitions() {
		// A shard may hold many timers, and what is read is paid for. One look tells whether any is late.
		for _, n := range []int{1, limit} {
			late, err := lateIn(ctx, db, table.Query{Partition: partition, Limit: n}, t)
			if err != nil {
				return nil, err
			}
			if len(late) == 0 || n == limit {
				tasks = append(tasks, late...)
				break
			}
		}
	}
	return tasks, nil
}

func lateIn(ctx context.Context, db *store.DB, q table.Query, t time.Time) (late []Task, err error) {
	for doc, err := range store.All[Task](ctx, db, q) {
		if err != nil || !doc.Value.Due.Before(t) {
			return late, err
		}
		if late = append(late, doc.Value); len(late) == q.Limit {
			break
		}
	}
	return late, nil
}

// Remove deletes tasks that were delivered, in as few commits as possible.
func Remove(ctx context.Context, db *store.DB, tasks []Task) error {
	for batch := range slices.Chunk(tasks, table.MaxWrites) {
		err := db.Update(ctx, func(tx *store.Tx) error {
			for _, t := range batch {
				tx.Delete(t.key())
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
