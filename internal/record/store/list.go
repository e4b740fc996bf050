package store

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// Shards spreads one logical list over several partitions, so that none is hot.
// Readers visit every shard, which lets a later version raise Count and never lower it.
type Shards struct {
	Name  string
	Count uint32
}

// For returns the partition that id belongs to.
func (s Shards) For(id string) string {
	h := fnv.New32a()
	h.Write([]byte(id))
	return s.partition(h.Sum32() % s.Count)
}

// Partitions returns all of them.
func (s Shards) Partitions() []string {
	all := make([]string, s.Count)
	for i := range s.Count {
		all[i] = s.partition(i)
	}
	return all
}

func (s Shards) partition(i uint32) string { return s.Name + "#" + strconv.Itoa(int(i)) }

// Stamp spells a time so that keys sort by it.
func Stamp(t time.Time) string { return t.UTC().Format("20060102T150405.000") }

// A Listing asks for one page of several partitions, merged by sort key.
type Listing struct {
	Index      table.Index
	Partitions []string
	After      string
	// Before, if set, ends an ascending listing at the first sort key that is not less.
	Before     string
	Descending bool
	Limit      int
}

// MaxSifted is ours. It is the most documents that one call of [Sift] examines.
const MaxSifted = 1000

// List returns up to l.Limit documents. If more follow, next is the After of the next page.
func List[T any](ctx context.Context, db *DB, l Listing) (docs []*Doc[T], next string, err error) {
	return Sift[T](ctx, db, l, nil)
}

// Sift is [List] for the documents that keep picks, unless it is nil. A page may
// be short, or empty, and still have a next one.
func Sift[T any](ctx context.Context, db *DB, l Listing, keep func(*T) bool) (docs []*Doc[T], next string, err error) {
	// Each partition is asked for twice its share, which mostly suffices.
	share := min(l.Limit+1, 4+2*l.Limit/max(len(l.Partitions), 1))
	cursors := make([]*cursor, len(l.Partitions))
	_, sealed := any(new(T)).(Sealed)
	var group errgroup.Group
	for i, partition := range l.Partitions {
		cursors[i] = &cursor{sealed: sealed, query: table.Query{Index: l.Index, Partition: partition, After: l.After, Descending: l.Descending, Limit: share}}
		group.Go(func() error { return cursors[i].fill(ctx, db) })
	}
	if err := group.Wait(); err != nil {
		return nil, "", err
	}

	for passed := 0; ; {
		cursors = slices.DeleteFunc(cursors, func(c *cursor) bool {
			return len(c.items) == 0 || l.Before != "" && l.sortKey(c.items[0]) >= l.Before
		})
		if len(cursors) == 0 {
			return docs, "", nil
		}
		if len(docs) == l.Limit || passed > 0 && len(docs)+passed >= MaxSifted {
			return docs, next, nil
		}
		first := slices.MinFunc(cursors, l.compare)
		doc, err := Open[T](ctx, db, first.items[0])
		if err != nil {
			return nil, "", err
		}
		if keep == nil || keep(&doc.Value) {
			docs = append(docs, doc)
		} else {
			passed++
			first.query.Limit = max(share, MaxSifted/len(cursors)) // a search goes further than a page
		}
		next, first.items = l.sortKey(first.items[0]), first.items[1:]
		if err := first.fill(ctx, db); err != nil {
			return nil, "", err
		}
	}
}

// A cursor walks one partition.
type cursor struct {
	query table.Query
	items []table.Item
	ended bool
	// sealed says that the items will be opened.
	sealed bool
}

// fill leaves c.items empty only at the end of the partition.
func (c *cursor) fill(ctx context.Context, db *DB) error {
	for len(c.items) == 0 && !c.ended {
		page, err := db.Table.Query(ctx, c.query)
		if err != nil {
			return fmt.Errorf("list %s: %w", c.query.Partition, err)
		}
		c.items, c.query.After, c.ended = page.Items, page.Next, page.Next == ""
		if c.sealed {
			db.fetchKeys(ctx, c.items)
		}
	}
	return nil
}

func (l Listing) compare(a, b *cursor) int {
	if l.Descending {
		a, b = b, a
	}
	return strings.Compare(l.sortKey(a.items[0]), l.sortKey(b.items[0]))
}

func (l Listing) sortKey(item table.Item) string {
	if l.Index == table.Primary {
		return item.Key.Sort
	}
	return item.Indexes[l.Index-table.Index1].Sort
}
