// Package merkle keeps one Merkle tree (RFC 6962) over the records of all
// chains. A chain shows that a record was changed; only the tree shows that a
// chain has gone, or lost its end. It grows from the journal's feed, so no
// commit of a case waits for it.
package merkle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Leaf stands for one record. What is hashed is its canonical JSON.
type Leaf struct {
	Chain string `json:"chain"`
	Seq   int    `json:"seq"`
	// Time and Hash are those of the record's header.
	Time time.Time `json:"time"`
	Hash string    `json:"hash"`
	// Logged is never before Time, and never falls from one leaf to the next.
	// So a reader who begins at a leaf knows that none before it is about a later time.
	Logged time.Time `json:"logged"`
}

// A Page is a run of leaves.
type Page struct {
	From uint64 `json:"from"`
	// Before holds the roots of the perfect subtrees that the earlier leaves make up, the largest first.
	Before [][]byte `json:"before"`
	Leaves []string `json:"leaves"`
}

// End is the number of the leaf after the last.
func (p *Page) End() uint64 { return p.From + uint64(len(p.Leaves)) }

// A Frontier is enough of a tree to add leaves and to know its root.
type Frontier struct{ *compact.Range }

var ranges = &compact.RangeFactory{Hash: rfc6962.DefaultHasher.HashChildren}

// Resume returns the frontier of a tree of that size.
func Resume(size uint64, hashes [][]byte) (Frontier, error) {
	r, err := ranges.NewRange(0, size, append([][]byte{}, hashes...))
	return Frontier{r}, err
}

// Add appends a leaf.
func (f Frontier) Add(leaf []byte) { f.visit(leaf, nil) }

func (f Frontier) visit(leaf []byte, see compact.VisitFn) {
	_ = f.Append(rfc6962.DefaultHasher.HashLeaf(leaf), see) // Resume has checked all that can be wrong
}

// Root returns the tree's hash.
func (f Frontier) Root() []byte {
	root, _ := f.GetRootHash(nil) // the range begins at 0
	if root == nil {
		return rfc6962.DefaultHasher.EmptyRoot()
	}
	return root
}

const pages = "log#pages"

func pagePlace(from uint64) table.Key {
	return table.Key{Partition: pages, Sort: fmt.Sprintf("%016d", from)}
}

// ErrBroken means that the stored leaves are not those of the tree.
var ErrBroken = errors.New("the log's leaves are not as they were written")

// PageWith returns the page that has a leaf.
func PageWith(ctx context.Context, db *store.DB, leaf uint64) (*Page, error) {
	for doc, err := range store.All[Page](ctx, db, table.Query{Partition: pages, After: pagePlace(leaf + 1).Sort, Descending: true, Limit: 1}) {
		if err != nil {
			return nil, err
		}
		if page := &doc.Value; page.From <= leaf && leaf < page.End() {
			return page, nil
		}
		break
	}
	return nil, fmt.Errorf("%w: leaf %d is missing", ErrBroken, leaf)
}

// PageBefore returns the last page of a tree that began before a time, or else its first.
func PageBefore(ctx context.Context, db *store.DB, size uint64, t time.Time) (*Page, error) {
	found, err := PageWith(ctx, db, 0)
	for high := size; err == nil && found.End() < high; {
		var page *Page
		if page, err = PageWith(ctx, db, (found.End()+high)/2); err != nil {
			break
		}
		var first Leaf
		if first, err = ParseLeaf([]byte(page.Leaves[0])); first.Logged.Before(t) {
			found = page
		} else {
			high = page.From
		}
	}
	return found, err
}

// Prove returns the proof that the tree of one size continues that of a smaller one.
func Prove(ctx context.Context, db *store.DB, old, size uint64) ([][]byte, error) {
	nodes, err := proof.Consistency(old, size)
	if err != nil {
		return nil, err
	}
	// A node comes into being with its last leaf, so going over that leaf's page finds it.
	seen := map[compact.NodeID][]byte{}
	hashes := make([][]byte, len(nodes.IDs))
	for i, id := range nodes.IDs {
		if seen[id] == nil {
			_, end := id.Coverage()
			page, err := PageWith(ctx, db, end-1)
			if err != nil {
				return nil, err
			}
			f, err := Resume(page.From, page.Before)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", ErrBroken, err)
			}
			for _, leaf := range page.Leaves {
				f.visit([]byte(leaf), func(id compact.NodeID, hash []byte) { seen[id] = hash })
			}
		}
		hashes[i] = seen[id]
	}
	return nodes.Rehash(hashes, rfc6962.DefaultHasher.HashChildren)
}
