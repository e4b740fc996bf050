// Package backtest shows what a change to an agent would have done. It takes
// each finding as its case has recorded it, and puts it through the rules and
// the gate twice: under the agents as they are, and as they would be. It
// previews and sends nothing, and writes only its own result.
package backtest

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These numbers are ours.
const (
	// Weeks is how many whole ones a backtest takes, before the present one.
	Weeks = 5
	// pageSize is how many records one commit covers, and maxListed how many differences are listed.
	pageSize  = 1000
	maxListed = 200
)

// Begin returns the start of the period.
func Begin(now time.Time) time.Time { return tally.Monday(now).AddDate(0, 0, -7*Weeks) }

// A Result is as far as a backtest has come.
type Result struct {
	// Digest is that of the change.
	Digest string    `json:"digest"`
	From   time.Time `json:"from"`
	Until  time.Time `json:"until"`
	Cursor string    `json:"cursor,omitempty"`
	Done   bool      `json:"done,omitzero"`

	// Total is how many cases were opened in the period, by the sums. Examined counts those that differ and are unknown too.
	Total    int `json:"total"`
	Examined int `json:"examined"`
	Differ   int `json:"differ"`
	Unknown  int `json:"unknown"`

	Differences []Difference `json:"differences,omitempty"`
	// Untested names the changed keys whose effect no recorded finding can show.
	Untested []string `json:"untested,omitempty"`
}

// A Difference is the first finding of a case that would have been treated otherwise.
type Difference struct {
	Case      string    `json:"case"`
	Kind      string    `json:"kind"`
	Partner   string    `json:"partner,omitempty"`
	Reference string    `json:"reference,omitempty"`
	Now       Treatment `json:"now"`
	Then      Treatment `json:"then"`
}

func place(id string) table.Key { return table.Key{Partition: cases.Partition(id), Sort: "backtest"} }

// Read returns the backtest of an improvement's change. It is zero until that has begun.
func Read(ctx context.Context, db *store.DB, id, digest string) (Result, error) {
	doc, err := store.Read[Result](ctx, db, place(id))
	if err != nil || doc.Value.Digest != digest {
		return Result{}, err
	}
	return doc.Value, nil
}

// Run takes the backtest one page on. The commit that moves its cursor has the task for the next.
func Run(ctx context.Context, w *changes.Workshop, task outbox.Task) error {
	draft, err := changes.Read(ctx, w.DB, task.Case)
	if err != nil {
		return err
	}
	j, err := w.Judge(ctx, draft.Change)
	if err != nil {
		return err
	}
	t := newTrial(w, j)
	return w.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Result](ctx, tx, place(task.Case))
		if err != nil {
			return err
		}
		r := &doc.Value
		if r.Digest != draft.Digest() {
			*r = Result{Digest: draft.Digest(), From: Begin(tx.Now).UTC(), Until: tx.Now.Add(time.Millisecond), Untested: t.untested()}
			r.Total, err = t.total(ctx, r.From)
		} else if r.Done || r.Cursor != task.Cursor {
			return nil // another task has it
		}
		if err == nil {
			err = t.page(ctx, r)
		}
		if store.Save(tx, doc); !r.Done {
			outbox.Add(tx, outbox.Task{Kind: outbox.Backtest, Case: task.Case, Cursor: r.Cursor})
		}
		return err
	})
}

// headed is as much of a record as can be read without its key.
type headed struct {
	Header journal.Header `json:"header"`
}

// page goes by the feed of records, in which no case moves.
func (t *trial) page(ctx context.Context, r *Result) error {
	docs, next, err := store.List[headed](ctx, t.db, store.Listing{
		Index: table.Index1, Partitions: journal.CaseFeed.Partitions(), After: max(r.Cursor, store.Stamp(r.From)), Before: store.Stamp(r.Until), Limit: pageSize,
	})
	if err != nil {
		return err
	}
	differences, faults := make([]*Difference, len(docs)), make([]error, len(docs))
	var group errgroup.Group
	group.SetLimit(8)
	for i, doc := range docs {
		if faults[i] = errOutside; doc.Value.Header.Seq == 1 {
			group.Go(func() error {
				differences[i], faults[i] = t.try(ctx, strings.TrimPrefix(doc.Value.Header.Chain, "case/"))
				return nil
			})
		}
	}
	_ = group.Wait() // the errors are in faults
	for i, d := range differences {
		switch err := faults[i]; {
		case errors.Is(err, errOutside):
			continue
		case errors.Is(err, errUnknown):
			r.Unknown++
		case err != nil:
			return err
		case d != nil:
			if r.Differ++; len(r.Differences) < maxListed {
				r.Differences = append(r.Differences, *d)
			}
		}
		r.Examined++
	}
	if r.Cursor, r.Done = next, next == ""; r.Done || r.Examined > r.Total {
		r.Total = r.Examined
	}
	return nil
}
