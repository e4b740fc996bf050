package cases

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These are shelves, and never a case's status.
const (
	snoozed      Status = "snoozed"
	improvements Status = "improvements"
)

// Improvement is the kind of a case that proposes a change to an agent.
const Improvement = "improvement"

// Shelf is where the case is listed: under its status, unless it is snoozed or an improvement.
func (c *Case) Shelf() Status {
	switch {
	case !c.SnoozedUntil.IsZero():
		return snoozed
	case c.Kind == Improvement && c.Status != Done:
		return improvements
	}
	return c.Status
}

// views maps each view of the inbox to the shelves that it shows.
var views = map[string][]Status{
	"to_approve":   {ToApprove},
	"for_person":   {ForPerson},
	"improvements": {improvements},
	"failed":       {Failed},
	"snoozed":      {snoozed},
	"open":         {Open, ToApprove, ForPerson, Failed, snoozed, improvements},
	"done":         {Done},
}

// InView returns how many of the cases in a sum a view has.
func InView(view string, sum tally.Sum) (n int) {
	for _, shelf := range views[view] {
		// The shards are not read at one moment, so a case may be seen to leave and not to come.
		n += max(sum.Shelves[string(shelf)], 0)
	}
	return n
}

func onShelf(s Status) store.Shards { return store.Shards{Name: "cases#" + string(s), Count: 8} }

func doneWith(partner string) store.Shards {
	return store.Shards{Name: "done#" + canon.ID(12, partner), Count: 2}
}

func doneAbout(reference string) string { return "done#" + canon.ID(16, strings.ToUpper(reference)) }

// Indexes lists an unfinished case by its deadline, then by its risk and age.
// Closed ones are too many to search, so they are also listed by partner and reference.
func (c *Case) Indexes() (keys [3]table.Key) {
	f := &c.Finding
	keys[0].Partition = onShelf(c.Shelf()).For(c.ID)
	if c.Status != Done {
		due := "~" // after every time
		if !f.Due.IsZero() {
			due = store.Stamp(f.Due)
		}
		keys[0].Sort = fmt.Sprintf("%s#%03d#%s#%s", due, 100-f.Score, store.Stamp(c.OpenedAt), c.ID)
		return keys
	}
	keys[0].Sort = store.Stamp(c.MovedAt) + "#" + c.ID
	if f.Partner != "" {
		keys[1] = table.Key{Partition: doneWith(f.Partner).For(c.ID), Sort: keys[0].Sort}
	}
	if f.Reference != "" {
		keys[2] = table.Key{Partition: doneAbout(f.Reference), Sort: keys[0].Sort}
	}
	return keys
}

// A Search asks for a page of a view.
type Search struct {
	View, Cursor string
	Limit        int
	// Keep, if set, picks among the cases.
	Keep func(*Case) bool
	// Partner or Reference, if set, is that of every case that Keep picks.
	Partner, Reference string
	// DueBefore, if set, ends the listing at the first case without an earlier deadline.
	DueBefore time.Time
}

// List returns a page of a view: unfinished cases with the most pressing first,
// and closed ones with the latest first. On DynamoDB it may lag by a moment.
func List(ctx context.Context, db *store.DB, view, cursor string, limit int) ([]*store.Doc[Case], string, error) {
	return Find(ctx, db, Search{View: view, Cursor: cursor, Limit: limit})
}

// Find is [List] for some of a view's cases, within the bounds of [store.Sift].
func Find(ctx context.Context, db *store.DB, s Search) ([]*store.Doc[Case], string, error) {
	shelves, ok := views[s.View]
	if !ok {
		return nil, "", fmt.Errorf("view %q: %w", s.View, store.ErrNotFound)
	}
	done := s.View == "done"
	l := store.Listing{Index: table.Index1, After: s.Cursor, Descending: done, Limit: s.Limit}
	switch {
	case done && s.Reference != "":
		l.Index, l.Partitions = table.Index3, []string{doneAbout(s.Reference)}
	case done && s.Partner != "":
		l.Index, l.Partitions = table.Index2, doneWith(s.Partner).Partitions()
	default:
		for _, shelf := range shelves {
			l.Partitions = append(l.Partitions, onShelf(shelf).Partitions()...)
		}
	}
	if !s.DueBefore.IsZero() {
		l.Before = store.Stamp(s.DueBefore)
	}
	return store.Sift(ctx, db, l, s.Keep)
}
