package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// Get implements [table.Table].
func (t *Table) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if err := table.ValidateKey(key); err != nil {
		return table.Item{}, err
	}
	if err := t.enter(ctx); err != nil {
		return table.Item{}, err
	}
	defer t.leave()

	// The older item would do, but its reader would only lose its next commit.
	stored := itemKey(key)
	if err := t.unsynced.awaitKey(ctx, stored); err != nil {
		return table.Item{}, err
	}
	item, epoch, ok := t.recent.get(key)
	if ok {
		item.Data = bytes.Clone(item.Data)
		return item, nil
	}
	item, err := readItem(t.db, key)
	if err != nil {
		return table.Item{}, err
	}
	if err := t.unsynced.awaitKey(ctx, stored); err != nil {
		return table.Item{}, err
	}
	t.recent.learn(item, epoch)
	return item, nil
}

// Query implements [table.Table]. The indexes of this backend never lag.
func (t *Table) Query(ctx context.Context, q table.Query) (table.Page, error) {
	if err := table.ValidateQuery(q); err != nil {
		return table.Page{}, err
	}
	if err := t.enter(ctx); err != nil {
		return table.Page{}, err
	}
	defer t.leave()

	var view pebble.Reader = t.db
	if q.Index != table.Primary {
		// One snapshot keeps index entries and their items in step.
		view = t.db.NewSnapshot()
		defer view.Close()
	}
	lower, upper := bounds(q)
	it, err := view.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err != nil {
		return table.Page{}, fmt.Errorf("query %q: %w", q.Partition, err)
	}
	var page table.Page
	if err = t.unsynced.awaitRange(ctx, lower, upper); err == nil {
		page, err = readPage(view, it, q)
	}
	if err := errors.Join(err, it.Close()); err != nil {
		return table.Page{}, fmt.Errorf("query %q: %w", q.Partition, err)
	}
	return page, nil
}

func readPage(r pebble.Reader, it *pebble.Iterator, q table.Query) (table.Page, error) {
	start, step := it.First, it.Next
	if q.Descending {
		start, step = it.Last, it.Prev
	}
	var page table.Page
	size := 0
	for ok := start(); ok; ok = step() {
		if n := len(page.Items); size >= table.PageSize || (q.Limit > 0 && n == q.Limit) {
			page.Next = page.Items[n-1].KeyIn(q.Index).Sort
			break
		}
		item, err := itemAt(r, it, q.Index)
		if err != nil {
			return table.Page{}, err
		}
		page.Items = append(page.Items, item)
		size += item.Size()
	}
	return page, nil
}

// itemAt returns the item that it stands on, or that its index entry points to.
func itemAt(r pebble.Reader, it *pebble.Iterator, index table.Index) (table.Item, error) {
	value, err := it.ValueAndErr()
	if err != nil {
		return table.Item{}, err
	}
	if index != table.Primary {
		key, err := decodeItemKey(value)
		if err != nil {
			return table.Item{}, err
		}
		return readItem(r, key)
	}
	key, err := decodeItemKey(it.Key())
	if err != nil {
		return table.Item{}, err
	}
	return decodeItem(key, value)
}

// readItem seeks, since Pebble's own Get passes over the filters of the last level.
// Most reads ask for a key that is absent, and each would fetch a block from there.
func readItem(r pebble.Reader, key table.Key) (table.Item, error) {
	it, err := r.NewIter(&pebble.IterOptions{UseL6Filters: true})
	if err != nil {
		return table.Item{}, fmt.Errorf("read item %q: %w", key, err)
	}
	item := table.Item{Key: key}
	if it.SeekPrefixGE(itemKey(key)) { // a key is its own prefix
		item, err = decodeItem(key, it.Value())
	}
	if err := errors.Join(it.Close(), err); err != nil {
		return table.Item{}, fmt.Errorf("read item %q: %w", key, err)
	}
	return item, nil
}
