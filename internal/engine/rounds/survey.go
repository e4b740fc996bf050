package rounds

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Survey is the crew's pass, which looks at cases and not at subjects. It makes commits of its own, and is
// safe to repeat. It counts in run what it has examined and proposed.
type Survey func(ctx context.Context, crew *agents.Agent, run *runs.Run) (Surveyed, error)

// Surveyed says whether there are cases that it has not read, and findings that its cap has left over.
type Surveyed struct{ Unread, Capped bool }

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
	found, err := r.Survey(ctx, a, run)
	if err != nil {
		return err
	}
	note, result := fmt.Sprintf("%d cases examined.", run.Checked), Checked
	if found.Unread {
		note, result = note+" There are more than one pass reads.", Incomplete
	}
	author := cases.Author{By: a.Principal(), Run: run.ID}
	if s.Whole = run.StartedAt; !found.Capped {
		end(tx, run, runs.Done, note)
		s.note(tx, run, result)
		return shortfall(a, runs.Capped).Resolve(ctx, tx, author, "A later sweep has checked what was left.")
	}
	end(tx, run, runs.Capped, note)
	s.Whole = time.Time{}
	s.note(tx, run, Incomplete)
	return shortfall(a, runs.Capped).Report(ctx, tx, author, skill.Finding{
		Score: 40, Evidence: canon.JSON(run.ID),
		Summary:     fmt.Sprintf("The crew stopped at its cap of %d proposals", a.Caps.Proposals),
		Explanation: note + " It has found more, and has not proposed that yet.",
		Advice:      "The next sweep checks what was left. Retry this case to start one now.",
	})
}

// quiet is [sweeping.unchanged] for a survey.
func (s *sweeping) quiet(ctx context.Context, tx *store.Tx, run *runs.Run) (bool, error) {
	if !s.routine(run, tx.Now) {
		return false, nil
	}
	since := store.Listing{Index: table.Index1, Partitions: journal.CaseFeed.Partitions(), After: store.Stamp(s.Whole.Add(-facts.Skew)), Limit: 1}
	records, _, err := store.List[struct{}](ctx, tx.DB, since)
	return err == nil && len(records) == 0, err
}
