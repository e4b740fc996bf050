package simulation

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/blob"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/tabletest"
)

func TestMemoryIsATable(t *testing.T) {
	tabletest.Run(t, func(*testing.T) table.Table { return newMemory() })
}

const pageBytes = 1 << 20

// memory is a table without faults.
type memory struct {
	mu    sync.Mutex
	items map[table.Key]table.Item
	// lists holds each partition of the table and of its indexes, in order.
	lists map[list][]table.Item
}

type list struct {
	index     table.Index
	partition string
}

func newMemory() *memory {
	return &memory{items: map[table.Key]table.Item{}, lists: map[list][]table.Item{}}
}

func (m *memory) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if err := cmp.Or(ctx.Err(), table.ValidateKey(key)); err != nil {
		return table.Item{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	item := m.items[key]
	item.Key, item.Data = key, bytes.Clone(item.Data)
	return item, nil
}

func (m *memory) Query(ctx context.Context, q table.Query) (page table.Page, _ error) {
	if err := cmp.Or(ctx.Err(), table.ValidateQuery(q)); err != nil {
		return page, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	walk, direction := slices.All[[]table.Item], 1
	if q.Descending {
		walk, direction = slices.Backward, -1
	}
	size := 0
	for _, item := range walk(m.lists[list{q.Index, q.Partition}]) {
		sort := item.KeyIn(q.Index).Sort
		if !strings.HasPrefix(sort, q.Prefix) || q.After != "" && strings.Compare(sort, q.After) != direction {
			continue
		}
		if n := len(page.Items); n > 0 && (n == q.Limit || size >= pageBytes) {
			page.Next = page.Items[n-1].KeyIn(q.Index).Sort
			break
		}
		item.Data = bytes.Clone(item.Data)
		page.Items, size = append(page.Items, item), size+item.Size()
	}
	return page, nil
}

func (m *memory) Commit(ctx context.Context, writes []table.Write) error {
	if err := cmp.Or(ctx.Err(), table.ValidateCommit(writes)); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, w := range writes {
		if w.Op != table.OpDelete && m.items[w.Item.Key].Version != w.Item.Version {
			return table.ErrConflict
		}
	}
	for _, w := range writes {
		if w.Op != table.OpCheck {
			m.remove(w.Item.Key)
		}
		if w.Op == table.OpPut {
			m.insert(w.Item)
		}
	}
	return nil
}

func (m *memory) insert(item table.Item) {
	item.Version, item.Data = item.Version+1, append([]byte(nil), item.Data...)
	m.items[item.Key] = item
	m.places(item, func(l list, i int) { m.lists[l] = slices.Insert(m.lists[l], i, item) })
}

func (m *memory) remove(key table.Key) {
	m.places(m.items[key], func(l list, i int) { m.lists[l] = slices.Delete(m.lists[l], i, i+1) })
	delete(m.items, key)
}

// places visits the position of item in each list that it belongs to.
func (m *memory) places(item table.Item, visit func(list, int)) {
	for index := table.Primary; index <= table.Index3; index++ {
		key := item.KeyIn(index)
		if key.IsZero() {
			continue
		}
		l := list{index, key.Partition}
		i, _ := slices.BinarySearchFunc(m.lists[l], item, func(a, b table.Item) int {
			return cmp.Or(strings.Compare(a.KeyIn(index).Sort, b.KeyIn(index).Sort), compareKeys(a.Key, b.Key))
		})
		visit(l, i)
	}
}

// scan returns the items whose partition and sort key have these prefixes, in order.
func (m *memory) scan(partition, sort string) []table.Item {
	all := slices.DeleteFunc(slices.Collect(maps.Values(m.items)), func(item table.Item) bool {
		return !strings.HasPrefix(item.Key.Partition, partition) || !strings.HasPrefix(item.Key.Sort, sort)
	})
	slices.SortFunc(all, func(a, b table.Item) int { return compareKeys(a.Key, b.Key) })
	return all
}

func compareKeys(a, b table.Key) int {
	return cmp.Or(strings.Compare(a.Partition, b.Partition), strings.Compare(a.Sort, b.Sort))
}

// blobs is a blob store for one goroutine at a time.
type blobs map[string][]byte

func (b blobs) Put(_ context.Context, key string, content io.ReadSeeker) (err error) {
	b[key], err = io.ReadAll(content)
	return err
}

func (b blobs) Open(_ context.Context, key string) (io.ReadCloser, error) {
	content, ok := b[key]
	if !ok {
		return nil, blob.ErrNotFound
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (b blobs) Delete(_ context.Context, key string) error {
	delete(b, key)
	return nil
}

func (b blobs) List(_ context.Context, prefix string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b)), func(key string) bool { return !strings.HasPrefix(key, prefix) }), nil
}
