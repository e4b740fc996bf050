package tally

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Sum is all sheets of one agent, or of all agents.
type Sum struct {
	Shelves Counts[string]
	// Young counts the cases that are not done, and were opened today or on one of the seven days before.
	Young int
	// Weeks holds the figures under the day of each Monday.
	Weeks map[string]Figures
}

// Since adds up the weeks that begin at a time or later.
func (s Sum) Since(t time.Time) (all Figures) {
	first := Day(t)
	if t.After(Monday(t)) {
		first = Day(Monday(t).AddDate(0, 0, 7))
	}
	for monday, week := range s.Weeks {
		if monday >= first {
			all.Add(week)
		}
	}
	return all
}

// Read adds up the sheets of an agent, or of all if it is "". With a zero since,
// it leaves out the weeks that are filed.
func Read(ctx context.Context, db *store.DB, agent string, since time.Time) (Sum, error) {
	// In this order, a week that is filed meanwhile is seen twice, and never missed.
	now, err := sheets(ctx, db, "now", "")
	var past []*store.Doc[Sheet]
	if err == nil && !since.IsZero() {
		past, err = sheets(ctx, db, "past", Day(Monday(since)))
	}
	sum, filed, first := Sum{Weeks: map[string]Figures{}}, map[string]bool{}, firstYoung(db.Now())
	for _, doc := range slices.Concat(past, now) {
		sheet := &doc.Value
		if agent != "" && sheet.Agent != agent {
			continue
		}
		sum.Shelves.merge(sheet.Shelves)
		for day, n := range sheet.Young {
			if day >= first {
				sum.Young += n
			}
		}
		if filed[doc.Key.Sort] = true; !filed[sheet.Monday+"#"+doc.Key.Sort] {
			week := sum.Weeks[sheet.Monday]
			week.Add(sheet.Figures)
			sum.Weeks[sheet.Monday] = week
		}
	}
	return sum, err
}

func sheets(ctx context.Context, db *store.DB, of, after string) ([]*store.Doc[Sheet], error) {
	var found [partitions][]*store.Doc[Sheet]
	var group errgroup.Group
	for i := range found {
		group.Go(func() error {
			for doc, err := range store.All[Sheet](ctx, db, table.Query{Partition: partition(of, i), After: after}) {
				if err != nil {
					return err
				}
				found[i] = append(found[i], doc)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(found[:]...), err
}
