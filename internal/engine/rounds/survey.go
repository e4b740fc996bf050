package rounds

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Survey is the crew's pass, which looks at cases and not at subjects. It makes commits of its own, and is
// safe to repeat. It counts in run what it has examined and proposed, and returns how much its cap has left over.
type Survey func(ctx context.Context, crew *agents.Agent, run *runs.Run) (left int, _ error)

func (r *Rounds) survey(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run) error {
	doc, err := getSweeping(ctx, tx, a)
	if err != nil {
		return err
	}
	store.Save(tx, doc)
	s := &doc.Value
	if quiet, err := s.quiet(ctx, tx, run); quiet || err != nil {
		end(tx, run, runs.Done, "No case has changed since the last pass, so none was examined.")
		s.note(tx, run, Unchanged)
		return err
	}
	left, err := r.Survey(ctx, a, run)
	if err != nil {
		return err
	}
	if left > 0 {
		s.Whole = time.Time{}
		s.note(tx, run, Incomplete)
		return reportShort(ctx, tx, a, run, left, runs.Capped)
	}
	end(tx, run, runs.Done, fmt.Sprintf("%d cases examined.", run.Checked))
	s.Whole = run.StartedAt
	s.note(tx, run, Checked)
	return shortfall(a, runs.Capped).Resolve(ctx, tx, cases.Author{By: a.Principal(), Run: run.ID}, "A later sweep has checked what was left.")
}

// quiet is [sweeping.unchanged] for a survey. The first of each week is made anyway, since its period has moved on.
func (s *sweeping) quiet(ctx context.Context, tx *store.Tx, run *runs.Run) (bool, error) {
	if run.Trigger.Kind != "cron" || s.Whole.Before(tally.Monday(tx.Now)) {
		return false, nil
	}
	since := store.Listing{Index: table.Index1, Partitions: journal.CaseFeed.Partitions(), After: store.Stamp(s.Whole.Add(-facts.Skew)), Limit: 1}
	records, _, err := store.List[struct{}](ctx, tx.DB, since)
	return err == nil && len(records) == 0, err
}
