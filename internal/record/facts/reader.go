package facts

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Reader reads facts for one look at a subject, and remembers which versions
// it saw. It is not safe for concurrent use.
type Reader struct {
	db    *store.DB
	heads map[Subject]*store.Doc[head]
	cache map[table.Query][]table.Item
	// first is the subject that was read first. It spreads readers over the copies of a mark.
	first Subject
	// complete holds the sources that were found so after the last read of any fact.
	complete []Subject
}

// NewReader returns a Reader that has seen nothing yet.
func NewReader(db *store.DB) *Reader {
	return &Reader{db: db, heads: map[Subject]*store.Doc[head]{}, cache: map[table.Query][]table.Item{}}
}

// A Range selects entries of a subject by their keys.
type Range struct {
	Subject Subject
	Prefix  string
	// After skips the keys up to and including Prefix+After.
	After string
	// Before, if not empty, ends a [Scan] at the first key that does not sort before Prefix+Before.
	Before string
}

// Scan yields the values in a range, in the order of their keys, and holds
// only a page of them at a time. It ends after the first error.
func Scan[T any](ctx context.Context, r *Reader, in Range) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for entry, err := range r.entries(ctx, in) {
			if err == nil && in.Before != "" && entry.Key >= in.Prefix+in.Before {
				return
			}
			var value T
			if err == nil {
				err = json.Unmarshal(entry.Value, &value)
			}
			if err != nil {
				yield(*new(T), fmt.Errorf("read the facts of %s: %w", in.Subject, err))
				return
			}
			if !yield(value, nil) {
				return
			}
		}
	}
}

// A Raw fact is an entry as it is stored.
type Raw struct {
	Key   string
	Value stdjson.RawMessage
}

// Raw is [Scan] for a reader that does not know the skills' types.
func (r *Reader) Raw(ctx context.Context, in Range) iter.Seq2[Raw, error] {
	return func(yield func(Raw, error) bool) {
		for entry, err := range r.entries(ctx, in) {
			if !yield(Raw{entry.Key, entry.Value}, err) {
				return
			}
		}
	}
}

// Collect returns all values in a range that is known to be small.
func Collect[T any](ctx context.Context, r *Reader, in Range) ([]T, error) {
	var values []T
	for value, err := range Scan[T](ctx, r, in) {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// First returns the first value in a range, or the zero value.
func First[T any](ctx context.Context, r *Reader, in Range) (T, error) {
	for value, err := range Scan[T](ctx, r, in) {
		return value, err
	}
	return *new(T), nil
}

// Include makes what other has read count as read by r.
func (r *Reader) Include(other *Reader) {
	for s, h := range other.heads {
		if r.heads[s] == nil {
			r.heads[s] = h
		}
	}
}

// Seen returns the subjects that were read, in a fixed order.
func (r *Reader) Seen() []Subject {
	return slices.SortedFunc(maps.Keys(r.heads), func(a, b Subject) int { return strings.Compare(a.String(), b.String()) })
}

// Versions returns the version of each subject that was read, for the record.
func (r *Reader) Versions() map[string]int64 {
	versions := make(map[string]int64, len(r.heads))
	for s, h := range r.heads {
		versions[s.String()] = h.Version
	}
	return versions
}

// Changed reports whether a subject that r has read may have other facts than at those
// [Reader.Versions]. A first watch raises a version too, often of a subject that has no facts.
func (r *Reader) Changed(versions map[string]int64) bool {
	for s, h := range r.heads {
		if was, ok := versions[s.String()]; ok && was != h.Version && !h.Value.empty() {
			return true
		}
	}
	return false
}

// Require makes tx fail if any fact that r read has changed since.
func (r *Reader) Require(tx *store.Tx) {
	for _, s := range r.Seen() {
		tx.Require(s.key(headKey), r.heads[s].Version)
	}
}
