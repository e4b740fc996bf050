package evidence

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Source is a deployment's record, read at first hand or through its API. Nothing that it says is trusted.
type Source interface {
	// Records returns a page of one chain as it is stored or, without one, of all records in a period.
	Records(ctx context.Context, q Query) (Excerpt, error)
	// Leaves returns the page that has a leaf or, if since is set, the last one that began before then.
	Leaves(ctx context.Context, leaf uint64, since time.Time) (merkle.Page, error)
}

// A Query asks for records.
type Query struct {
	Chain       string
	From, Until time.Time
	Cursor      string
}

func (s Scope) query() Query {
	if s.Case != "" {
		return Query{Chain: cases.Chain(s.Case)}
	}
	return Query{From: s.From, Until: s.Until}
}

// An Excerpt is a page of records, with what it takes to verify them.
type Excerpt struct {
	Items []Stored `json:"items" nullable:"false"`
	// Certificates are in canonical JSON.
	Certificates []string `json:"certificates,omitempty"`
	// Destructions names the chains that record why a payload is missing.
	Destructions []string `json:"destructions,omitempty"`
	Next         string   `json:"next,omitempty"`
}

// Stored is a record in canonical JSON, and its place in the table.
type Stored struct {
	Place  string `json:"place"`
	Record string `json:"record"`
}

// Table is the [Source] at first hand.
type Table struct{ DB *store.DB }

// excerptSize keeps a page within what a function may answer.
const excerptSize = 2 << 20

// Records implements [Source].
func (t Table) Records(ctx context.Context, q Query) (Excerpt, error) {
	l := store.Listing{Partitions: []string{journal.Place(q.Chain, 0).Partition}, After: q.Cursor, Limit: 200}
	if q.Chain == "" {
		l.Index, l.Partitions, l.After, l.Before = table.Index1, journal.Everything(), max(q.Cursor, store.Stamp(q.From)), store.Stamp(q.Until)
	}
	docs, next, err := store.List[journal.Record](ctx, t.DB, l)
	x, size, seen := Excerpt{Items: []Stored{}, Next: next}, 0, []string{""}
	for i := 0; i < len(docs) && err == nil; i++ {
		r := &docs[i].Value
		x.Items = append(x.Items, Stored{docs[i].Key.Partition + " " + docs[i].Key.Sort, string(canon.JSON(r))})
		if id := r.Signature.Certificate; !slices.Contains(seen, id) {
			var c *attest.Certificate
			if c, err = attest.Read(ctx, t.DB, id); c != nil {
				seen, x.Certificates = append(seen, id), append(x.Certificates, string(canon.JSON(c)))
			}
		}
		if r.Payload.Erased && err == nil {
			var key store.DataKey
			if key, err = store.ReadKey(ctx, t.DB, r.Header.Chain); key.DestroyedIn != "" && !slices.Contains(x.Destructions, key.DestroyedIn) {
				x.Destructions = append(x.Destructions, key.DestroyedIn)
			}
		}
		if size += len(x.Items[i].Record); size > excerptSize {
			if x.Next = docs[i].Key.Sort; q.Chain == "" {
				x.Next = r.Indexes()[0].Sort
			}
			break
		}
	}
	return x, err
}

// Leaves implements [Source].
func (t Table) Leaves(ctx context.Context, leaf uint64, since time.Time) (merkle.Page, error) {
	tree, err := merkle.Read(ctx, t.DB)
	var page *merkle.Page
	switch {
	case err != nil:
	case leaf >= tree.Size:
		err = store.ErrNotFound
	case since.IsZero():
		page, err = merkle.PageWith(ctx, t.DB, leaf)
	default:
		page, err = merkle.PageBefore(ctx, t.DB, tree.Size, since)
	}
	if err != nil {
		return merkle.Page{}, err
	}
	return *page, nil
}
