// Package store keeps typed documents in the table and changes them in
// optimistic transactions.
package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// format is the first byte of an item that is not sealed. The rest is JSON.
const format = 1

// ErrNotFound means that a caller named something that does not exist.
var ErrNotFound = errors.New("not found")

// ErrDamaged means that an item is not what Klärfall has written. Trying again cannot help.
var ErrDamaged = errors.New("damaged")

// A DB is the table together with what every change is stamped with.
type DB struct {
	Table table.Table
	Clock func() time.Time
	// Writer names the workload in the journal, such as "local".
	Writer string
	// Relayed says that the runtime has a bus and approval workflows, so that
	// commits add the tasks which feed them.
	Relayed bool
	// Notifies says that people get notices of cases that wait for them, and
	// NotifiesAll of every record, so that commits add the task for that.
	Notifies, NotifiesAll bool
	// Withholds says that the journal may hold no more than market data.
	Withholds bool
	// Hooked, unless nil, reports whether a webhook takes our own events of a type.
	Hooked func(eventType string) bool
	// Ring is nil if content is stored in the clear.
	Ring *Ring
	// Sign, unless nil, signs as Writer, and names the certificate of its key.
	Sign func(ctx context.Context, at time.Time, message []byte) (certificate string, signature []byte, _ error)

	// busy has a bit for each shard of the sums that a commit is writing.
	busy atomic.Uint32
}

// Now reads the clock, in UTC and to the millisecond.
func (db *DB) Now() time.Time { return db.Clock().UTC().Truncate(time.Millisecond) }

// A Doc is a value as it was read. One that does not exist has the zero value
// and can be saved like any other.
type Doc[T any] struct {
	Key     table.Key
	Version int64
	Value   T

	// partial says that the sealed part was not read.
	partial bool
}

// Exists reports whether the document was in the table when it was read.
func (d *Doc[T]) Exists() bool { return d.Version > 0 }

// Read returns the document under key, outside any transaction.
func Read[T any](ctx context.Context, db *DB, key table.Key) (*Doc[T], error) {
	item, err := db.Table.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", key.Partition, err)
	}
	return Open[T](ctx, db, item)
}

// All yields the documents that q selects, over all pages.
func All[T any](ctx context.Context, db *DB, q table.Query) iter.Seq2[*Doc[T], error] {
	return func(yield func(*Doc[T], error) bool) {
		for item, err := range table.All(ctx, db.Table, q) {
			if err != nil {
				yield(nil, fmt.Errorf("query %s: %w", q.Partition, err))
				return
			}
			if doc, err := Open[T](ctx, db, item); !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

// Decode turns an item that is never sealed into a document.
func Decode[T any](item table.Item) (*Doc[T], error) {
	doc := &Doc[T]{Key: item.Key, Version: item.Version}
	if item.Version == 0 {
		return doc, nil
	}
	if len(item.Data) == 0 || item.Data[0] != format {
		return nil, fmt.Errorf("item %s is in a format that this version cannot read; upgrade Klärfall", item.Key.Partition)
	}
	if err := json.Unmarshal(item.Data[1:], &doc.Value, own); err != nil {
		return nil, fmt.Errorf("item %s is %w: %w", item.Key.Partition, ErrDamaged, err)
	}
	return doc, nil
}

// Marshal returns v as the JSON that the store would keep.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(v, own)
}

// own skips the search for repeated names, which whoever takes JSON from outside has made.
var own = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
