package tally

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Reading is what one whole sweep has measured.
type Reading struct {
	skill.Share
	At time.Time `json:"at"`
}

func baselineKey(agent string) table.Key {
	return table.Key{Partition: "agent#" + agent, Sort: "baseline"}
}

// Measure notes a sweep's reading. A week keeps its last, and the first of all is the baseline.
func Measure(ctx context.Context, tx *store.Tx, agent string, share skill.Share) error {
	reading := Reading{share, tx.Now}
	Count(tx, agent, func(s *Sheet) { s.Figures.Gauge = reading })
	doc, err := store.Get[Reading](ctx, tx, baselineKey(agent))
	if err == nil && !doc.Exists() {
		doc.Value = reading
		store.Save(tx, doc)
	}
	return err
}

// Baseline returns an agent's first reading, or the zero Reading.
func Baseline(ctx context.Context, db *store.DB, agent string) (Reading, error) {
	doc, err := store.Read[Reading](ctx, db, baselineKey(agent))
	if err != nil {
		return Reading{}, err
	}
	return doc.Value, nil
}
