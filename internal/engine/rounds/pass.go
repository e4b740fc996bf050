package rounds

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Pass is a sweep as the roster shows it.
type Pass struct {
	Run     string    `json:"run,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Result  Result    `json:"result"`
	Checked int       `json:"checked,omitzero"`
}

// A Result says what a pass is worth.
type Result string

// The results.
const (
	Checked    Result = "checked"
	Unchanged  Result = "unchanged"  // it asked, and there was nothing to check
	Incomplete Result = "incomplete" // it was capped or cancelled, or a check could not run
	Unknown    Result = "unknown"    // it has not happened
)

// passGrace is ours: how long after its time a pass may end.
const passGrace = time.Hour

func (s *sweeping) note(tx *store.Tx, run *runs.Run, result Result) {
	s.Last = Pass{run.ID, tx.Now, result, run.Checked}
	if result != Unknown {
		outbox.Add(tx, outbox.Task{Kind: outbox.Reflect, Agent: run.Agent})
	}
}

// routine reports whether a sweep is a scheduled one, and not the first of its week. That one is made
// even if nothing has changed: it takes the reading of the agent's figure, and a survey's period has moved on.
func (s *sweeping) routine(run *runs.Run, now time.Time) bool {
	return run.Trigger.Kind == "cron" && !s.Missed && !s.Whole.Before(tally.Monday(now))
}

// unchanged reports whether a sweep can be spared. Timers see to what time alone changes.
func (s *sweeping) unchanged(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run) (bool, error) {
	if !s.routine(run, tx.Now) {
		return false, nil
	}
	changed, _, err := facts.List(ctx, tx.DB, a.SubjectTypes(), facts.ChangedSince(s.Whole.Add(-facts.Skew)), 1)
	return err == nil && len(changed) == 0, err
}

func forgetPass(ctx context.Context, tx *store.Tx, a *agents.Agent) error {
	doc, err := getSweeping(ctx, tx, a)
	if err == nil && !doc.Value.Whole.IsZero() {
		doc.Value.Whole = time.Time{}
		store.Save(tx, doc)
	}
	return err
}

// haltSweep ends one whose agent is halted. The next begins from the start.
func haltSweep(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run) error {
	doc, err := getSweeping(ctx, tx, a)
	if err != nil {
		return err
	}
	end(tx, run, runs.Skipped, "The agent is halted.")
	doc.Value.note(tx, run, Unknown)
	store.Save(tx, doc)
	return nil
}

// LastPass returns an agent's last sweep, or the one that should have been made since.
func LastPass(ctx context.Context, db *store.DB, a *agents.Agent) (Pass, error) {
	doc, err := store.Read[sweeping](ctx, db, sweepKey(a))
	if err != nil {
		return Pass{}, err
	}
	last := doc.Value.Last
	if last.Result == "" {
		return Pass{Result: Unknown}, nil
	}
	if due := a.NextSweep(last.At); !due.IsZero() && db.Now().Sub(due) > passGrace {
		return Pass{At: due, Result: Unknown}, nil
	}
	return last, nil
}
