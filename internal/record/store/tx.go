package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// attempts bounds how often Update starts again. Every lost race is another
// writer's progress, so only a crowd on one item can exhaust it.
const attempts = 32

// A Tx collects the writes of one commit. Reading a key twice gives the same
// document, and documents are encoded only when the commit is made, so code
// may save a document and go on changing it.
type Tx struct {
	DB *DB
	// Now is the one clock reading that the whole commit uses.
	Now time.Time
	// ID tells this commit from every other.
	ID string

	docs   map[table.Key]any
	writes []write
	place  map[table.Key]int
	sums   []func(ctx context.Context, shard int) error
	last   []func(context.Context) error
	// made and destroyed are data keys.
	made      map[string]heldKey
	destroyed []string
	// broken says why the writes cannot be one commit.
	broken error
}

type write struct {
	table.Write
	value any
}

// Indexed is implemented by documents that appear in listings.
type Indexed interface {
	Indexes() [3]table.Key
}

// Update runs change and commits what it wrote. When another writer gets there
// first, it runs change again on fresh reads, so change must have no other
// lasting effect. An error from change leaves the table as it was.
func (db *DB) Update(ctx context.Context, change func(*Tx) error) error {
	for range attempts {
		tx := &Tx{DB: db, Now: db.Now(), ID: rand.Text(), docs: map[table.Key]any{}, place: map[table.Key]int{}}
		if err := change(tx); err != nil {
			return err
		}
		if err := tx.commit(ctx); !errors.Is(err, table.ErrConflict) {
			return err
		}
	}
	return fmt.Errorf("lost %d races in a row: %w", attempts, table.ErrBusy)
}

// Get returns the document under key. Reading alone sets no condition; see
// [Save] and [Tx.Require].
func Get[T any](ctx context.Context, tx *Tx, key table.Key) (*Doc[T], error) {
	if doc, ok := tx.docs[key].(*Doc[T]); ok {
		return doc, nil
	}
	doc, err := Read[T](ctx, tx.DB, key)
	if err == nil {
		tx.docs[key] = doc
	}
	return doc, err
}

// Create saves a document that must not exist yet.
func Create[T any](tx *Tx, key table.Key, value T) *Doc[T] {
	doc := &Doc[T]{Key: key, Value: value}
	tx.docs[key] = doc
	Save(tx, doc)
	return doc
}

// Add is [Create] for a key that nobody else can have taken: it has a random
// part, or a number from a document that tx saves too.
func Add[T any](tx *Tx, key table.Key, value T) *Doc[T] {
	doc := Create(tx, key, value)
	tx.writes[tx.place[key]].Vouched = true
	return doc
}

// Ensure returns the document that tx already holds under key, or else creates it.
func Ensure[T any](tx *Tx, key table.Key, value T) *Doc[T] {
	if doc, ok := tx.docs[key].(*Doc[T]); ok {
		return doc
	}
	return Create(tx, key, value)
}

// Save stores doc, provided that nobody has changed it since it was read.
func Save[T any](tx *Tx, doc *Doc[T]) {
	if doc.partial {
		tx.broken = fmt.Errorf("%w: item %s is sealed, and this process has no keys", table.ErrRefused, doc.Key.Partition)
	}
	tx.add(write{table.Put(table.Item{Key: doc.Key, Version: doc.Version}), &doc.Value})
}

// Require makes the commit conditional on the version of an item.
func (tx *Tx) Require(key table.Key, version int64) {
	tx.add(write{Write: table.Check(key, version)})
}

// Delete removes an item that is not [Indexed], whatever its version. The same
// commit can therefore neither save nor require that item.
func (tx *Tx) Delete(key table.Key) {
	w := table.Delete(key)
	w.Vouched = true
	tx.add(write{Write: w})
}

// Finally has finish run just before the commit. It may change saved documents, and save no others.
func (tx *Tx) Finally(finish func(context.Context) error) { tx.last = append(tx.last, finish) }

// Len returns the number of items in the commit so far.
func (tx *Tx) Len() int { return len(tx.writes) }

// add keeps one write for each item, as DynamoDB demands. A put carries the
// same condition as a check, so it replaces one.
func (tx *Tx) add(w write) {
	i, known := tx.place[w.Item.Key]
	if !known {
		tx.place[w.Item.Key] = len(tx.writes)
		tx.writes = append(tx.writes, w)
		return
	}
	switch earlier := tx.writes[i]; {
	case (earlier.Op == table.OpDelete) != (w.Op == table.OpDelete):
		tx.broken = fmt.Errorf("%w: item %s is both deleted and relied on", table.ErrRefused, w.Item.Key.Partition)
	case earlier.Item.Version != w.Item.Version:
		tx.broken = table.ErrConflict // it changed between two reads
	}
	if w.Op != table.OpCheck {
		w.Vouched = tx.writes[i].Vouched
		tx.writes[i] = w
	}
}

func (tx *Tx) commit(ctx context.Context) error {
	if len(tx.sums) > 0 {
		shard, release := tx.DB.takeShard(tx.ID)
		defer release()
		for _, add := range tx.sums {
			if err := add(ctx, shard); err != nil {
				return err
			}
		}
	}
	if tx.broken != nil {
		return tx.broken
	}
	if !slices.ContainsFunc(tx.writes, func(w write) bool { return w.Op != table.OpCheck }) {
		return nil
	}
	for _, finish := range tx.last {
		if err := finish(ctx); err != nil {
			return err
		}
	}
	own := len(tx.writes)
	writes, err := tx.encodeAll(ctx)
	if err == nil && own <= table.MaxWrites && len(writes) > table.MaxWrites {
		// New keys that do not fit go first. One that nothing uses does no harm.
		writes, err = writes[:own], tx.DB.Table.Commit(ctx, writes[own:])
	}
	if err == nil {
		err = tx.DB.Table.Commit(ctx, writes)
	}
	tx.settleKeys(err == nil)
	return err
}

// encodeAll returns the writes, followed by those of the keys that sealing them has made.
func (tx *Tx) encodeAll(ctx context.Context) (writes []table.Write, err error) {
	writes = make([]table.Write, 0, len(tx.writes)+1)
	for len(writes) < len(tx.writes) {
		w := tx.writes[len(writes)]
		if w.Op == table.OpPut {
			if w.Item.Data, err = tx.encode(ctx, w.Item.Key, w.value); err != nil {
				return nil, fmt.Errorf("encode %s: %w", w.Item.Key.Partition, err)
			}
			if listed, ok := w.value.(Indexed); ok {
				w.Item.Indexes = listed.Indexes()
			}
		}
		writes = append(writes, w.Write)
	}
	return writes, nil
}
