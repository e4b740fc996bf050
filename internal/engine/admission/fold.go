package admission

import (
	"context"
	"errors"

	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

var errShiftOver = errors.New("the shift is over")

// Fold stores the facts of a large event, or of one that is read again, a chunk at a
// time. Each chunk is committed with the cursor, and the last starts the event's rounds.
// After a crash the file is read from its start, and the stored chunks are skipped.
func (d *Door) Fold(ctx context.Context, id string) error {
	err := d.fold(ctx, id)
	if errors.Is(err, errShiftOver) {
		return outbox.Continue(ctx, d.DB, outbox.Task{Kind: outbox.Fold, Event: id})
	}
	return err
}

func (d *Door) fold(ctx context.Context, id string) error {
	began := d.DB.Now()
	doc, err := store.Read[event.Event](ctx, d.DB, event.Key(id))
	if err == nil && doc.Value.Outdated {
		if err = d.retract(ctx, id, &doc.Value); err == nil {
			doc, err = store.Read[event.Event](ctx, d.DB, event.Key(id))
		}
	}
	if err != nil || doc.Value.Folded {
		return err
	}

	e, seen := &doc.Value, 0
	commit := func(entries []facts.Entry, last bool) error {
		if seen += len(entries); seen <= e.Cursor && !last {
			return nil
		}
		err := d.DB.Update(ctx, func(tx *store.Tx) error { return d.foldChunk(ctx, tx, e, entries, seen, last) })
		if err == nil && !last && d.DB.Now().Sub(began) >= outbox.Shift {
			return errShiftOver
		}
		return err
	}
	if e.Erased {
		return commit(nil, true)
	}
	chunks := facts.Chunker{Full: func(entries []facts.Entry) error { return commit(entries, false) }}
	for _, f := range skill.Folds(d.Skills, e.Type) {
		content, err := d.content(ctx, e)
		if err != nil {
			return err
		}
		err = f.Run(e, content, chunks.Add)
		_ = content.Close()
		if err != nil {
			return err
		}
	}
	return commit(chunks.Rest(), true)
}

func (d *Door) foldChunk(ctx context.Context, tx *store.Tx, was *event.Event, entries []facts.Entry, cursor int, last bool) error {
	id := was.Identity()
	doc, err := store.Get[event.Event](ctx, tx, event.Key(id))
	if err != nil {
		return err
	}
	e := &doc.Value
	if e.Folded || e.Outdated || e.Rereads != was.Rereads || cursor <= e.Cursor && !last {
		return nil // another worker was faster
	}
	whole := last && e.Cursor == 0 && e.Blob == ""
	facts.Tie(tx, entries, event.KeyPrefix+id)
	e.Cursor, e.Folded = cursor, last
	store.Save(tx, doc)
	switch marks, err := facts.MarksOf(entries); {
	case err != nil:
		return err
	case whole:
		e.Marks = marks
	case len(marks) > 0:
		store.Create(tx, marksKey(id, e.Rereads, cursor), marks)
	}
	if last {
		if err := d.mark(ctx, tx, e, facts.EndReading); err != nil {
			return err
		}
	}

	switch {
	case e.Rereads > 0 && !e.History:
		return facts.Backfill(ctx, tx, entries, tx.Now, d.WatchFrom)
	case e.History:
		if e.Rereads == 0 {
			countHistory(tx, History{}, entries)
		}
		return facts.Backfill(ctx, tx, entries, e.Time, d.WatchFrom)
	}
	runs.Touch(tx, id, cursor, facts.Subjects(entries))
	if last {
		start(tx, e)
	}
	return facts.Apply(ctx, tx, entries)
}
