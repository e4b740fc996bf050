package rounds

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// sweeping lets an agent have one sweep at a time. It needs no lease: the
// sweep that holds it has a task in the outbox until it ends.
type sweeping struct {
	Run string `json:"run,omitempty"`
	// Resume is where a capped or cancelled sweep stopped, and the next one begins.
	Resume string `json:"resume,omitempty"`
	// Partial means that the running sweep began past the point where the next
	// one should, so it makes up for no round that was capped.
	Partial bool `json:"partial,omitzero"`
	// Missed means that a round of another kind was capped, whose subjects may lie
	// anywhere. Only sweeps that then start from the beginning make up for it.
	Missed bool `json:"missed,omitzero"`
	// Whole is when the last sweep began that has judged every subject.
	Whole time.Time `json:"whole,omitzero"`
	Last  Pass      `json:"last,omitzero"`
}

func getSweeping(ctx context.Context, tx *store.Tx, a *agents.Agent) (*store.Doc[sweeping], error) {
	return store.Get[sweeping](ctx, tx, sweepKey(a))
}

func sweepKey(a *agents.Agent) table.Key {
	return table.Key{Partition: "agent#" + a.Slug, Sort: "sweep"}
}

func beginSweep(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run) error {
	doc, err := getSweeping(ctx, tx, a)
	if err != nil {
		return err
	}
	s := &doc.Value
	if s.Run != "" {
		holder, err := runs.Read(ctx, tx.DB, s.Run)
		if err != nil {
			return err
		}
		if holder.Status == runs.Running {
			end(tx, run, runs.Skipped, fmt.Sprintf("The sweep %s is still running.", s.Run))
			return nil
		}
	}
	if same, err := s.unchanged(ctx, tx, a, run); same || err != nil {
		end(tx, run, runs.Done, "Nothing has changed since the last sweep, so no subject was checked.")
		s.note(tx, run, Unchanged)
		store.Save(tx, doc)
		return err
	}
	from := cmp.Or(s.Resume, facts.ChangedSince(tx.Now.AddDate(0, 0, 1-a.SweepDays)))
	if run.Cursor = from; !run.Scope.Since.IsZero() {
		run.Cursor = facts.ChangedSince(run.Scope.Since)
	}
	s.Run, s.Partial = run.ID, run.Cursor > from
	if s.Resume == "" && run.Scope.Since.IsZero() && a.Figure.Measure == agents.Share {
		run.Gauged = &skill.Share{}
	}
	s.Missed = s.Missed && (s.Partial || s.Resume != "")
	store.Save(tx, doc)
	return nil
}

// gauge adds a subject to what a sweep measures. A sweep that cannot judge one gives no reading.
func gauge(ctx context.Context, a *agents.Agent, run *runs.Run, v *visit) error {
	if run.Gauged == nil {
		return nil
	}
	share, err := a.Gauge(ctx, v.look)
	if *run.Gauged = run.Gauged.Plus(share); v.unknown() || err != nil {
		run.Gauged = nil
	}
	return ctx.Err()
}

// endSweep lets the next sweep begin. Of another kind of run it only notes that it fell short.
func endSweep(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run) error {
	if !run.Sweeps() && !run.Status.Short() {
		return nil
	}
	doc, err := getSweeping(ctx, tx, a)
	if err != nil {
		return err
	}
	store.Save(tx, doc)
	if !run.Sweeps() {
		doc.Value.Missed = true
		return nil
	}
	if g := run.Gauged; g != nil && g.Whole > 0 && run.Status == runs.Done {
		if err := tally.Measure(ctx, tx, a.Slug, *g); err != nil {
			return err
		}
	}
	was := doc.Value
	doc.Value = sweeping{Missed: was.Missed}
	if whole := run.Status == runs.Done && run.Unknown == 0; !whole {
		doc.Value.note(tx, run, Incomplete)
	} else if doc.Value.note(tx, run, Checked); !was.Partial && was.Resume == "" {
		doc.Value.Whole = run.StartedAt
	}
	if run.Status.Short() {
		doc.Value.Resume = run.Cursor
	}
	if was.Partial {
		doc.Value.Resume = cmp.Or(was.Resume, doc.Value.Resume)
	}
	if was.Partial || was.Missed || run.Status.Short() {
		return nil
	}
	for _, status := range []runs.Status{runs.Capped, runs.Cancelled} {
		if err := shortfall(a, status).Resolve(ctx, tx, cases.Author{By: a.Principal(), Run: run.ID}, "A later sweep has checked what was left."); err != nil {
			return err
		}
	}
	return nil
}
