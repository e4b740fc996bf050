package erasure

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

const pageSize = 40

// progress holds the positions up to which closed cases, events and readings have been dealt with.
type progress struct {
	Cases    string `json:"cases"`
	Events   string `json:"events"`
	Readings string `json:"readings,omitempty"`
}

var progressPlace = table.Key{Partition: "erasure#", Sort: "retention"}

// Resume sets the daily timer of retention.
func (e *Eraser) Resume(ctx context.Context) error {
	if e.DB.Ring == nil || e.Retention == 0 {
		return nil
	}
	return outbox.Recur(ctx, e.DB, outbox.Retain, 24*time.Hour)
}

// An expiry is one pass of retention.
type expiry struct {
	*Eraser
	kept    *kept
	passing []string
	// cutoff is the time before which content is no longer kept.
	cutoff time.Time
}

// Retain erases what is past its time, or only what is about the task's subject.
func (e *Eraser) Retain(ctx context.Context, task outbox.Task) error {
	if e.DB.Ring == nil || e.Retention == 0 {
		return nil
	}
	began := e.DB.Now()
	kept, err := e.kept(ctx)
	if err != nil {
		return err
	}
	x := expiry{e, kept, e.Passing(), began.Add(-e.Retention)}
	if task.Subject != "" {
		return x.subject(ctx, facts.ParseSubject(task.Subject))
	}
	for more := true; more; {
		if e.DB.Now().Sub(began) >= outbox.Shift {
			return outbox.Continue(ctx, e.DB, outbox.Task{Kind: outbox.Retain})
		}
		if more, err = x.page(ctx); err != nil {
			return err
		}
	}
	return e.Resume(ctx)
}

// page deals with the next cases, events and readings. What must wait for a
// case or a hold is passed over, and is come back to when that has gone.
func (x expiry) page(ctx context.Context) (more bool, _ error) {
	doc, err := store.Read[progress](ctx, x.DB, progressPlace)
	if err != nil {
		return false, err
	}
	at := doc.Value
	closed, _, err := cases.ClosedBefore(ctx, x.DB, x.cutoff, at.Cases, pageSize)
	if err != nil {
		return false, err
	}
	for _, c := range closed {
		at.Cases = c.Value.Indexes()[0].Sort
		if err = x.oneCase(ctx, &c.Value); err == nil && slices.Contains(x.passing, c.Value.Subject.Type) {
			err = x.files(ctx, c.Value.Subject)
		}
		if err != nil {
			return false, err
		}
	}
	events, _, err := event.AdmittedBefore(ctx, x.DB, x.cutoff, at.Events, pageSize)
	if err != nil {
		return false, err
	}
	read, _, err := runs.ReadBefore(ctx, x.DB, x.cutoff, at.Readings, pageSize)
	if err != nil || len(closed)+len(events)+len(read) == 0 {
		return false, err
	}
	var r reach
	for _, mark := range read {
		at.Readings, r.shared = mark.Value.Indexes()[0].Sort, append(r.shared, runs.Chain(mark.Value.Run))
	}
	for _, e := range events {
		at.Events = e.Value.Indexes()[0].Sort
		if err := x.oneEvent(ctx, &e.Value, &r); err != nil {
			return false, err
		}
	}
	if err := x.destroy(ctx, &r, x.kept, ""); err != nil {
		return false, err
	}
	return true, x.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[progress](ctx, tx, progressPlace)
		if err == nil {
			doc.Value = at
			store.Save(tx, doc)
		}
		return err
	})
}

func (x expiry) subject(ctx context.Context, s facts.Subject) error {
	about, err := cases.About(ctx, x.DB, s)
	for i := 0; i < len(about) && err == nil; i++ {
		err = x.oneCase(ctx, about[i])
	}
	if err != nil {
		return err
	}
	return x.files(ctx, s)
}

func (x expiry) oneCase(ctx context.Context, c *cases.Case) error {
	if c.Status != cases.Done || !c.MovedAt.Before(x.cutoff) || x.kept.has(cases.Chain(c.ID)) {
		return nil
	}
	r, err := x.reach(ctx, Target{Case: c.ID})
	if err != nil {
		return err
	}
	return x.destroy(ctx, r, x.kept, "")
}

// files erases those that a subject has its facts from, if their time has come.
func (x expiry) files(ctx context.Context, s facts.Subject) error {
	tied, err := store.Tied(ctx, x.DB, s.String())
	if err != nil {
		return err
	}
	var r reach
	for _, name := range tied {
		id, isEvent := strings.CutPrefix(name, event.KeyPrefix)
		if !isEvent {
			continue
		}
		doc, err := store.Read[event.Event](ctx, x.DB, event.Key(id))
		if err == nil {
			err = x.oneEvent(ctx, &doc.Value, &r)
		}
		if err != nil {
			return err
		}
	}
	return x.destroy(ctx, &r, x.kept, "")
}

// oneEvent adds an event to r, with the passing subjects that have had nothing newer.
// An event stays for as long as a case on one of those has its content.
func (x expiry) oneEvent(ctx context.Context, e *event.Event, r *reach) error {
	if !e.AdmittedAt.Before(x.cutoff) {
		return nil
	}
	subjects, err := x.Door.Subjects(ctx, e)
	if err != nil {
		return err
	}
	needed := false
	for _, s := range subjects {
		if !slices.Contains(x.passing, s.Type) || slices.Contains(r.subjects, s) {
			continue
		}
		about, err := cases.About(ctx, x.DB, s)
		if err != nil {
			return err
		}
		if x.kept.has(s.String()) || slices.ContainsFunc(about, func(c *cases.Case) bool { return !c.Erased }) {
			needed = true
		} else if err := x.oneSubject(ctx, s, r); err != nil {
			return err
		}
	}
	if !needed {
		r.shared = append(r.shared, event.KeyPrefix+e.Identity())
	}
	return nil
}

func (x expiry) oneSubject(ctx context.Context, s facts.Subject, r *reach) error {
	if old, err := facts.SealedBefore(ctx, x.DB, s, x.cutoff); !old {
		return err
	}
	tied, err := store.Tied(ctx, x.DB, s.String())
	r.subjects, r.own = append(r.subjects, s), append(r.own, s.String())
	r.shared = append(r.shared, slices.DeleteFunc(tied, func(name string) bool { return strings.HasPrefix(name, event.KeyPrefix) })...)
	return err
}
