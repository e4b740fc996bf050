package admission

import (
	"context"
	"fmt"
	"iter"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Reread has a stored event's facts rebuilt, and reports whether that is needed:
// a small event that this version reads as the last one did is left alone.
func (d *Door) Reread(ctx context.Context, source, id string) (rebuilds bool, err error) {
	identity := (&event.Event{Source: source, ID: id}).Identity()
	err = d.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[event.Event](ctx, tx, event.Key(identity))
		if err != nil {
			return err
		}
		e := &doc.Value
		if !doc.Exists() {
			return fmt.Errorf("event %.100q of %.100q: %w", id, source, store.ErrNotFound)
		}
		if e.Erased {
			return nil
		}
		if rebuilds = true; e.Outdated || !e.Folded {
			return nil // it is being read
		}
		if e.Marks != nil {
			if rebuilds, err = d.readsOtherwise(ctx, *e); !rebuilds {
				return err
			}
		}
		e.Outdated = true
		store.Save(tx, doc)
		outbox.Add(tx, outbox.Task{Kind: outbox.Fold, Event: identity})
		return nil
	})
	return rebuilds, err
}

func (d *Door) readsOtherwise(ctx context.Context, e event.Event) (_ bool, err error) {
	if e.Interchange, err = d.envelope(ctx, &e); err != nil {
		return false, fmt.Errorf("the stored file %w: %w", ErrUnusable, err)
	}
	entries, small, err := d.foldSmall(&e, e.Content)
	if err != nil || !small {
		return err == nil, err
	}
	marks, err := facts.MarksOf(entries)
	return err == nil && canon.Hash(marks) != canon.Hash(e.Marks), err
}

// envelope returns what this version makes of a stored file as a whole.
func (d *Door) envelope(ctx context.Context, e *event.Event) (edifact.Interchange, error) {
	if e.Type != event.TypeInterchange || e.Erased {
		return e.Interchange, nil
	}
	content, err := d.content(ctx, e)
	if err != nil {
		return edifact.Interchange{}, err
	}
	defer content.Close()
	return edifact.Read(content, edifact.Visitor{})
}

func marksKey(id string, rereads, cursor int) table.Key {
	return table.Key{Partition: event.Key(id).Partition, Sort: fmt.Sprintf("marks#%d#%010d", rereads, cursor)}
}

// marks yields those of the event's last reading that are still to be taken back.
func (d *Door) marks(ctx context.Context, id string, e *event.Event) iter.Seq2[*store.Doc[facts.Marks], error] {
	if e.Marks != nil {
		return func(yield func(*store.Doc[facts.Marks], error) bool) {
			yield(&store.Doc[facts.Marks]{Value: e.Marks}, nil)
		}
	}
	return store.All[facts.Marks](ctx, d.DB, table.Query{
		Partition: event.Key(id).Partition, Prefix: fmt.Sprintf("marks#%d#", e.Rereads), After: e.Retracted,
	})
}

// Subjects returns those that an event has given facts about.
func (d *Door) Subjects(ctx context.Context, e *event.Event) (subjects []facts.Subject, _ error) {
	for page, err := range d.marks(ctx, e.Identity(), e) {
		if err != nil {
			return nil, err
		}
		for name := range page.Value {
			subjects = append(subjects, facts.ParseSubject(name))
		}
	}
	return subjects, nil
}

// retract takes an outdated event's facts back, and leaves it as one that has yet to be folded. From
// its first commit until that fold has ended, the source counts as being read, so no check sees the gap (G2).
func (d *Door) retract(ctx context.Context, id string, was *event.Event) error {
	envelope, err := d.envelope(ctx, was) // first, so that a file which cannot be read keeps its facts
	if err != nil {
		return err
	}
	step := func(change func(*store.Tx, *event.Event) error) error {
		return d.DB.Update(ctx, func(tx *store.Tx) error {
			doc, err := store.Get[event.Event](ctx, tx, event.Key(id))
			if err != nil {
				return err
			}
			e := &doc.Value
			if !e.Outdated || e.Rereads != was.Rereads {
				return nil // another worker was faster
			}
			store.Save(tx, doc)
			if e.Folded {
				e.Folded = false
				if err := d.mark(ctx, tx, e, facts.BeginReading); err != nil {
					return err
				}
			}
			return change(tx, e)
		})
	}

	began := d.DB.Now()
	for page, err := range d.marks(ctx, id, was) {
		if err != nil {
			return err
		}
		if d.DB.Now().Sub(began) >= outbox.Shift {
			return errShiftOver
		}
		err := step(func(tx *store.Tx, e *event.Event) error {
			e.Retracted = page.Key.Sort
			return facts.Retract(ctx, tx, page.Value, d.WatchFrom)
		})
		if err != nil {
			return err
		}
	}
	return step(func(_ *store.Tx, e *event.Event) error {
		e.Interchange, e.Marks, e.Cursor = envelope, nil, 0
		e.Outdated, e.Retracted, e.Rereads = false, "", e.Rereads+1
		return nil
	})
}

// mark begins or ends the reading of an event, for the source of each of its folds.
func (d *Door) mark(ctx context.Context, tx *store.Tx, e *event.Event, as func(context.Context, *store.Tx, facts.Subject, string) error) error {
	for _, f := range skill.Folds(d.Skills, e.Type) {
		if f.Source == nil || f.Source(e) == (facts.Subject{}) {
			continue
		}
		if err := as(ctx, tx, f.Source(e), e.Identity()); err != nil {
			return err
		}
	}
	return nil
}
