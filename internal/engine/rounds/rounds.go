// Package rounds runs agents. A round visits subjects; at each it runs every
// check, and then opens, moves or closes cases to match what they found.
package rounds

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// stride is the most subjects that a run visits between two commits.
const stride = 100

// Rounds is safe for concurrent use, also across processes.
type Rounds struct {
	DB     *store.DB
	Agents *agents.Live
	Gate   *proposals.Gate
	Survey Survey
}

// Run carries a run on from its cursor to its end. Each commit moves the cursor
// together with what was done, so a crash or a second worker repeats nothing.
func (r *Rounds) Run(ctx context.Context, id string) error {
	var todo agenda
	update := r.updater(ctx)
	for began := r.DB.Now(); r.DB.Now().Sub(began) < outbox.Shift; {
		ended := false
		err := update(func(tx *store.Tx) error {
			doc, err := store.Get[runs.Run](ctx, tx, runs.Key(id))
			if err != nil {
				return err
			}
			if doc.Value.Status == runs.Running {
				err = r.step(ctx, tx, doc, &todo)
			}
			ended = doc.Value.Status != runs.Running
			return err
		})
		if err != nil || ended {
			return err
		}
	}
	return outbox.Continue(ctx, r.DB, outbox.Task{Kind: outbox.Run, Run: id})
}

// updater returns [store.DB.Update] for one task, which has read the agents as it began.
// Each attempt after the first reads them again, so that a long run follows a change.
func (r *Rounds) updater(ctx context.Context) func(func(*store.Tx) error) error {
	stale := false
	return func(change func(*store.Tx) error) error {
		return r.DB.Update(ctx, func(tx *store.Tx) error {
			if stale {
				if err := r.Agents.Refresh(ctx); err != nil {
					return err
				}
			}
			stale = true
			return change(tx)
		})
	}
}

// step visits subjects up to the first that has something to write.
func (r *Rounds) step(ctx context.Context, tx *store.Tx, doc *store.Doc[runs.Run], todo *agenda) error {
	run := &doc.Value
	a, err := r.Agents.Get(run.Agent)
	if err != nil {
		end(tx, run, runs.Skipped, "The agent is no longer active.")
		record(tx, doc, nil)
		return nil //nolint:nilerr // the run has ended, and says why
	}
	run.Version, run.Digest, run.Shared = a.Version, a.Digest, a.SharedVersion
	switch {
	case !run.Sweeps():
	case a.Halted != nil:
		err := haltSweep(ctx, tx, a, run)
		record(tx, doc, nil)
		return err
	case a.Slug == agents.Crew:
		err := r.survey(ctx, tx, a, run)
		record(tx, doc, nil)
		return err
	case run.Cursor == "":
		if err := r.expect(ctx, a); err != nil {
			return err
		}
		if err := beginSweep(ctx, tx, a, run); err != nil {
			return err
		}
	}

	var visited []checked
	for before, n := tx.Len(), 0; run.Status == runs.Running; n++ {
		next, ok, err := todo.next(ctx, r.DB, a, run)
		switch {
		case err != nil:
			return err
		case !ok && (!run.Sweeps() || tx.Len() == before): // a sweep's end might not fit beside a visit
			end(tx, run, runs.Done, fmt.Sprintf("%d subjects checked.", run.Checked))
			err = endSweep(ctx, tx, a, run)
		case n == stride || tx.Len() > before || len(visited) > 0 && visited[len(visited)-1].readings != nil:
			record(tx, doc, visited)
			return nil
		case run.CancelledBy.ID != "":
			err = r.stopShort(ctx, tx, a, run, todo, runs.Cancelled)
		case run.Checked >= a.Caps.Subjects || run.Proposed >= a.Caps.Proposals:
			err = r.stopShort(ctx, tx, a, run, todo, runs.Capped)
		case a.Halted != nil:
			run.Cursor, err = next.Position, r.park(ctx, tx, a, next.Subject)
		default:
			var v *visit
			if v, err = r.visit(ctx, tx, a, run.ID, next.Subject); err == nil {
				run.Cursor = next.Position
				visited = account(run, v, visited)
				err = gauge(ctx, a, run, v)
			}
		}
		if err != nil {
			return err
		}
	}
	record(tx, doc, visited)
	return nil
}

func end(tx *store.Tx, run *runs.Run, status runs.Status, note string) {
	run.Status, run.Note, run.EndedAt = status, note, tx.Now
	count := func(e tally.Ending) { tally.Count(tx, run.Agent, func(s *tally.Sheet) { s.Figures.Runs.Add(e, +1) }) }
	switch {
	case status == runs.Capped:
		count(tally.Capped)
	case status == runs.Cancelled:
		count(tally.Cancelled)
	case run.Failed:
		count(tally.Failed)
	}
}
