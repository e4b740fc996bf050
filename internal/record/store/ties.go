package store

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// Tie notes that what is sealed under a name is also within what is sealed under
// others, so that an erasure can follow it there. A commit ties a name once.
func Tie(tx *Tx, name string, others ...string) {
	if tx.DB.Ring != nil {
		Add(tx, table.Key{Partition: "tie#" + name, Sort: tx.ID}, others)
	}
}

// TieAll is [Tie] for more names than fit a commit.
func TieAll(ctx context.Context, db *DB, names []string, others ...string) error {
	for batch := range slices.Chunk(names, table.MaxWrites) {
		err := db.Update(ctx, func(tx *Tx) error {
			for _, name := range batch {
				Tie(tx, name, others...)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Tied returns all that a name is tied to.
func Tied(ctx context.Context, db *DB, name string) (others []string, _ error) {
	for doc, err := range All[[]string](ctx, db, table.Query{Partition: "tie#" + name}) {
		if err != nil {
			return nil, err
		}
		others = append(others, doc.Value...)
	}
	slices.Sort(others)
	return slices.Compact(others), nil
}
