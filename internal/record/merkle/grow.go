package merkle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These numbers are ours.
const (
	// Overlap is how far a pass goes back behind the last. A record bears the time at which its
	// commit began, and the feed may lag. Once a day, a pass goes back a day further.
	Overlap = 15 * time.Minute
	day     = 24 * time.Hour
	// ahead is how far another writer's clock may be ahead of ours.
	ahead    = 5 * time.Minute
	pageSize = 500
)

// A Tree is the state of the log.
type Tree struct {
	Size   uint64    `json:"size"`
	Hashes [][]byte  `json:"hashes"`
	Logged time.Time `json:"logged,omitzero"`
	// Looked is when the last finished pass began, and Combed the last that went back a day.
	Looked time.Time `json:"looked,omitzero"`
	Combed time.Time `json:"combed,omitzero"`
	Pass   *pass     `json:"pass,omitempty"`
}

// A pass goes once through the end of the feed.
type pass struct {
	Began time.Time `json:"began"`
	Since time.Time `json:"since"`
	// Base is the size of the tree when it began, and After its place in the feed.
	Base  uint64 `json:"base"`
	After string `json:"after"`
}

// headed is as much of a record as can be read without a key.
type headed struct {
	Header journal.Header `json:"header"`
}

var treePlace = table.Key{Partition: "log#", Sort: "tree"}

// Read returns the tree as it is.
func Read(ctx context.Context, db *store.DB) (Tree, error) {
	doc, err := store.Read[Tree](ctx, db, treePlace)
	if err != nil {
		return Tree{}, err
	}
	return doc.Value, nil
}

// ParseLeaf is the inverse of a leaf's canonical JSON.
func ParseLeaf(text []byte) (leaf Leaf, _ error) {
	if err := json.Unmarshal(text, &leaf); err != nil {
		return leaf, fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return leaf, nil
}

var errOvertaken = errors.New("another process has grown the tree")

// Grow adds each record that the feed has and the tree lacks. If that takes
// longer than patience, it reports false, and the next call goes on.
func Grow(ctx context.Context, db *store.DB, patience time.Duration) (done bool, _ error) {
	for until := db.Now().Add(patience); !done && db.Now().Before(until); {
		doc, err := store.Read[Tree](ctx, db, treePlace)
		if err != nil {
			return false, err
		}
		resumed := doc.Value.Pass != nil // it began too long ago to be the last
		if !resumed {
			doc.Value.begin(db.Now())
		}
		if err = advance(ctx, db, doc, until); err != nil && !errors.Is(err, errOvertaken) {
			return false, err
		}
		done = err == nil && !resumed && doc.Value.Pass == nil
	}
	return done, nil
}

func (t *Tree) begin(now time.Time) {
	p := &pass{Began: now, Base: t.Size}
	if !t.Looked.IsZero() {
		p.Since = slices.MinFunc([]time.Time{t.Looked, now}, time.Time.Compare).Add(-Overlap)
	}
	if now.Sub(t.Combed) >= day {
		if t.Combed = now; !p.Since.IsZero() {
			p.Since = p.Since.Add(-day)
		}
	}
	p.After, t.Pass = store.Stamp(p.Since), p
}

// advance carries the tree's pass on, a page in each commit.
func advance(ctx context.Context, db *store.DB, doc *store.Doc[Tree], until time.Time) error {
	t, p := &doc.Value, doc.Value.Pass
	known, err := loggedSince(ctx, db, p.Base, p.Since)
	for err == nil && t.Pass != nil && db.Now().Before(until) {
		var headers []*store.Doc[headed]
		headers, p.After, err = store.List[headed](ctx, db, store.Listing{
			Index: table.Index1, Partitions: journal.Everything(), After: p.After, Before: store.Stamp(p.Began.Add(ahead)), Limit: pageSize,
		})
		if err != nil {
			break
		}
		var fresh []Leaf
		for _, doc := range headers {
			h := doc.Value.Header
			if hash := h.Hash(); !known[hash] {
				fresh = append(fresh, Leaf{Chain: h.Chain, Seq: h.Seq, Time: h.Time, Hash: hash})
			}
		}
		if p.After == "" {
			t.Looked, t.Pass = p.Began, nil
		}
		err = extend(ctx, db, doc, fresh)
	}
	return err
}

// extend commits the tree with more leaves, unless another process has changed it.
func extend(ctx context.Context, db *store.DB, doc *store.Doc[Tree], leaves []Leaf) error {
	t := &doc.Value
	page := Page{From: t.Size, Before: t.Hashes}
	f, err := Resume(t.Size, t.Hashes)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBroken, err)
	}
	now := db.Now()
	for _, leaf := range leaves {
		t.Logged = slices.MaxFunc([]time.Time{t.Logged, now, leaf.Time}, time.Time.Compare)
		leaf.Logged = t.Logged
		text := canon.JSON(leaf)
		f.Add(text)
		page.Leaves = append(page.Leaves, string(text))
	}
	t.Size, t.Hashes = f.End(), f.Hashes()
	err = db.Update(ctx, func(tx *store.Tx) error {
		stored, err := store.Get[Tree](ctx, tx, treePlace)
		if err != nil {
			return err
		}
		if stored.Version != doc.Version {
			return errOvertaken
		}
		stored.Value = *t
		store.Save(tx, stored)
		if len(leaves) > 0 {
			store.Add(tx, pagePlace(page.From), page)
		}
		return nil
	})
	doc.Version++
	return err
}

// loggedSince returns the hashes of all records in the tree that are from that time or later, and perhaps more.
func loggedSince(ctx context.Context, db *store.DB, size uint64, since time.Time) (map[string]bool, error) {
	known := map[string]bool{}
	for size > 0 {
		page, err := PageWith(ctx, db, size-1)
		if err != nil {
			return nil, err
		}
		size = page.From
		for _, text := range page.Leaves {
			leaf, err := ParseLeaf([]byte(text))
			if err != nil {
				return nil, err
			}
			if known[leaf.Hash] = true; leaf.Logged.Before(since) {
				size = 0
			}
		}
	}
	return known, nil
}
