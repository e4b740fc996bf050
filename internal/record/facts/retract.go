package facts

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Marks says which entries a fold has made, so that they can be taken back when
// a later version reads the same file otherwise. It holds a checksum for each
// subject and key.
type Marks map[string]map[string]uint32

// MarksOf returns the marks of entries that have come out of a [Chunker].
func MarksOf(entries []Entry) (Marks, error) {
	marks := Marks{}
	for _, e := range entries {
		entry, err := e.stored()
		if err != nil {
			return nil, err
		}
		subject := e.Subject.String()
		if marks[subject] == nil {
			marks[subject] = map[string]uint32{}
		}
		marks[subject][e.Key] = entry.sum()
	}
	return marks, nil
}

func (s stored) sum() uint32 { return crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %s", s.Rank, s.Value)) }

// Retract removes the marked entries, except where another has since taken the key.
// It takes as much of a commit as applying them did. For watchFrom, see [Backfill].
func Retract(ctx context.Context, tx *store.Tx, marks Marks, watchFrom time.Time) error {
	for _, subject := range slices.Sorted(maps.Keys(marks)) {
		doc, err := getHead(ctx, tx, ParseSubject(subject))
		if err != nil {
			return err
		}
		h := &doc.Value
		for key, sum := range marks[subject] {
			if err := remove(ctx, tx, h, key, sum); err != nil {
				return err
			}
		}
		if h.empty() {
			h.Dangling = time.Time{}
		}
		store.Save(tx, doc)
		review(tx, h, watchFrom)
	}
	return nil
}

func remove(ctx context.Context, tx *store.Tx, h *head, key string, sum uint32) error {
	h.Inline = slices.DeleteFunc(h.Inline, func(s stored) bool { return s.Key == key && s.sum() == sum })
	if h.Size == 0 {
		return nil
	}
	item, err := store.Get[stored](ctx, tx, h.Subject.key(entryPrefix+key))
	if err == nil && item.Exists() && item.Value.sum() == sum {
		h.Size -= len(item.Key.Partition) + len(item.Key.Sort) + len(item.Value.Value)
		tx.Delete(item.Key)
	}
	return err
}
