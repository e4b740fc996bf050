package facts

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

const (
	// smallSubject is the size up to which all items of a subject are read at once, for one read unit.
	smallSubject = 3 << 10
	// cacheLimit is the largest result, in bytes, that a Reader keeps for the next check.
	cacheLimit = 64 << 10
)

// head comes before any item: whatever changes after this read fails the commit.
func (r *Reader) head(ctx context.Context, s Subject) (*store.Doc[head], error) {
	if h, ok := r.heads[s]; ok {
		return h, nil
	}
	r.first, r.complete = cmp.Or(r.first, s), nil
	h, err := store.Read[head](ctx, r.db, s.key(headKey))
	if err == nil {
		r.heads[s] = h
	}
	return h, err
}

func (in Range) has(key string) bool {
	rest, ok := strings.CutPrefix(key, in.Prefix)
	return ok && (in.After == "" || rest > in.After)
}

// entries merges those in the head with those that have items.
func (r *Reader) entries(ctx context.Context, in Range) iter.Seq2[stored, error] {
	return func(yield func(stored, error) bool) {
		h, err := r.head(ctx, in.Subject)
		if err != nil {
			yield(stored{}, err)
			return
		}
		inline := slices.DeleteFunc(slices.Clone(h.Value.Inline), func(s stored) bool { return !in.has(s.Key) })
		for item, err := range r.items(ctx, in, h.Value.Size) {
			// One key is in both only if its entry has outgrown the head since that was read.
			for ; err == nil && len(inline) > 0 && inline[0].Key <= item.Key; inline = inline[1:] {
				if inline[0].Key < item.Key && !yield(inline[0], nil) {
					return
				}
			}
			if !yield(item, err) || err != nil {
				return
			}
		}
		for _, s := range inline {
			if !yield(s, nil) {
				return
			}
		}
	}
}

func (r *Reader) items(ctx context.Context, in Range, size int) iter.Seq2[stored, error] {
	q := table.Query{Partition: in.Subject.key("").Partition, Prefix: entryPrefix}
	if size > smallSubject {
		if q.Prefix += in.Prefix; in.After != "" {
			q.After = q.Prefix + in.After
		}
	}
	return func(yield func(stored, error) bool) {
		for more := size > 0; more; more = q.After != "" {
			page, err := r.query(ctx, q)
			if err != nil {
				yield(stored{}, err)
				return
			}
			for _, item := range page.Items {
				key := strings.TrimPrefix(item.Key.Sort, entryPrefix)
				if !in.has(key) {
					continue
				}
				doc, err := store.Open[stored](ctx, r.db, item)
				if err != nil {
					yield(stored{}, err)
					return
				}
				if doc.Value.Key = key; doc.Value.Value != nil && !yield(doc.Value, nil) {
					return
				}
			}
			q.After = page.Next
		}
	}
}

func (r *Reader) query(ctx context.Context, q table.Query) (table.Page, error) {
	if items, ok := r.cache[q]; ok {
		return table.Page{Items: items}, nil
	}
	r.complete = nil
	page, err := r.db.Table.Query(ctx, q)
	size := 0
	for _, item := range page.Items {
		size += len(item.Data)
	}
	if err == nil && page.Next == "" && size <= cacheLimit {
		r.cache[q] = page.Items
	}
	return page, err
}
