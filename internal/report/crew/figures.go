package crew

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// maxFates is ours: how many of the crew's latest proposals its figures are of.
const maxFates = 200

const entries = "agent#" + agents.Crew + "#proposals"

// An entry notes that an improvement is the crew's.
type entry struct {
	Case    string  `json:"case"`
	Pattern Pattern `json:"pattern"`
}

func enter(c *cases.Handle, p Pattern) {
	store.Add(c.Tx, table.Key{Partition: entries, Sort: store.Stamp(c.Tx.Now) + "#" + c.ID}, entry{c.ID, p})
}

// A Fate is what people have made of one proposal.
type Fate struct {
	Case    *cases.Case
	Pattern Pattern
	// State is waiting, ignored once the case is stale, signed or declined.
	State string
	// By holds those who have signed or declined it, unless that has been erased.
	By []policy.Principal
	// Took is until it was decided, or until now.
	Took time.Duration
}

// Fates returns those of the latest proposals, the newest first, and whether there are no others.
func Fates(ctx context.Context, db *store.DB) (all []Fate, whole bool, _ error) {
	docs, next, err := store.List[entry](ctx, db, store.Listing{Partitions: []string{entries}, Descending: true, Limit: maxFates})
	if err != nil {
		return nil, false, err
	}
	all = make([]Fate, len(docs))
	var group errgroup.Group
	group.SetLimit(16)
	for i, doc := range docs {
		group.Go(func() (err error) {
			all[i], err = fateOf(ctx, db, doc.Value)
			return err
		})
	}
	return all, next == "", group.Wait()
}

func fateOf(ctx context.Context, db *store.DB, e entry) (Fate, error) {
	c, err := cases.Read(ctx, db, e.Case)
	if err != nil {
		return Fate{}, err
	}
	f := Fate{Case: c, Pattern: e.Pattern, State: "declined", Took: c.MovedAt.Sub(c.OpenedAt)}
	switch now := db.Now(); {
	case c.Status != cases.Done:
		if f.State, f.Took = "waiting", now.Sub(c.OpenedAt); c.Stale(now) {
			f.State = "ignored"
		}
		return f, nil
	case c.Outcome == cases.FixedByHumanWithAgent:
		f.State = "signed"
	}
	records, err := journal.Read(ctx, db, cases.Chain(c.ID), c.Chain)
	var first []policy.Principal
	for i := 0; i < len(records) && err == nil; i++ {
		var line cases.Entry
		switch line, err = cases.EntryOf(&records[i]); {
		case line.By.ID == "":
		case records[i].Header.Kind == "revised":
			first = nil
		case records[i].Header.Kind == "signed" && f.State == "signed":
			first = []policy.Principal{line.By}
		case records[i].Header.Kind == "closed":
			f.By = append(first, line.By) //nolint:gocritic // a case closes once
		}
	}
	return f, err
}
