package facts

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/record/store"
)

// inlineBytes is the room for entries in a head. Most subjects are then one
// item, which is one write unit once it is deflated.
const inlineBytes = 1536

// stored is an entry, in its subject's head or in an item of its own.
type stored struct {
	// Key is empty in an item, whose own key ends with it.
	Key   string          `json:"key,omitempty"`
	Rank  int64           `json:"rank,omitzero"`
	Value json.RawMessage `json:"value"`

	// sealedUnder is set for an item that is to be saved.
	sealedUnder string
}

func (e Entry) stored() (stored, error) {
	value, err := store.Marshal(e.Value)
	if err != nil {
		return stored{}, fmt.Errorf("encode fact %s of %s: %w", e.Key, e.Subject, err)
	}
	return stored{Key: e.Key, Rank: e.Rank, Value: value}, nil
}

func (s stored) beats(old stored) bool {
	return old.Value == nil || cmp.Or(cmp.Compare(s.Rank, old.Rank), bytes.Compare(s.Value, old.Value)) > 0
}

func (s stored) size() int { return len(s.Key) + len(s.Value) }

// join stores e unless a greater entry has its key. An entry that has once had
// an item of its own keeps it. If anything changed, the caller saves the head.
func join(ctx context.Context, tx *store.Tx, h *head, e Entry) (changed bool, err error) {
	entry, err := e.stored()
	if err != nil {
		return false, err
	}
	item := &store.Doc[stored]{Key: e.Subject.key(entryPrefix + e.Key)}

	i, inline := slices.BinarySearchFunc(h.Inline, e.Key, func(s stored, key string) int { return strings.Compare(s.Key, key) })
	switch {
	case inline && !entry.beats(h.Inline[i]):
		return false, nil
	case inline:
		h.Inline = slices.Delete(h.Inline, i, i+1)
	case h.Size > 0:
		if item, err = store.Get[stored](ctx, tx, item.Key); err != nil || !entry.beats(item.Value) {
			return false, err
		}
	}

	if !item.Exists() && item.Value.Value == nil {
		if entry.size() <= h.room() {
			h.Inline = slices.Insert(h.Inline, i, entry)
			return true, nil
		}
		item = store.Add(tx, item.Key, stored{})
		h.Size += len(item.Key.Partition) + len(item.Key.Sort)
	}
	h.Size += len(entry.Value) - len(item.Value.Value)
	item.Value = stored{Rank: e.Rank, Value: entry.Value}
	if !e.Bare {
		item.Value.sealedUnder = e.Subject.String()
	}
	store.Save(tx, item)
	return true, nil
}

func (h *head) room() int {
	room := inlineBytes
	for _, s := range h.Inline {
		room -= s.size()
	}
	return room
}
