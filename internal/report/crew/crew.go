// Package crew is the agent that works on Klärfall itself. It reads the cases of the last weeks,
// finds what keeps costing people time, and proposes a change for each. No model has a part in that.
package crew

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/backtest"
	"github.com/klaerfall/klaerfall/internal/report/german"
)

// A Crew is safe for concurrent use, also across processes.
type Crew struct{ Workshop *changes.Workshop }

// A survey is one pass.
type survey struct {
	db        *store.DB
	agents    *agents.State
	from, now time.Time
	// cases has those that an active agent's check has found, without their content.
	cases []*cases.Case
	whole bool
}

// A finding is a pattern in the cases, with its remedy.
type finding struct {
	pattern Pattern
	changes.Recommendation
}

// Survey is a [rounds.Survey].
func (c Crew) Survey(ctx context.Context, crew *agents.Agent, run *runs.Run) (done rounds.Surveyed, _ error) {
	s, err := c.begin(ctx)
	if err != nil {
		return done, err
	}
	run.Checked, done.Unread = len(s.cases), !s.whole
	var found []finding
	for _, find := range []func(context.Context) ([]finding, error){s.bounces, s.missedDeadlines, s.noise, s.sameEdits, s.idleRules} {
		more, err := find(ctx)
		if err != nil {
			return done, err
		}
		found = append(found, more...)
	}
	author := cases.Author{By: crew.Principal(), Run: run.ID}
	if err := s.adjust(ctx, crew, author); err != nil {
		return done, err
	}
	for _, f := range found {
		if done.Capped = run.Proposed == crew.Caps.Proposals; done.Capped {
			break
		}
		if f.For.Language == "de" {
			f.Rule.Text = german.Text(f.Rule.Text) // no page translates a rule's own sentence
		}
		f.Explanation += " " + s.coverage()
		opened, err := c.Workshop.Recommend(ctx, author, f.Recommendation, func(h *cases.Handle) { enter(h, f.pattern) })
		if err != nil {
			return done, err
		}
		if opened {
			run.Proposed++
		}
	}
	return done, nil
}

func (c Crew) begin(ctx context.Context) (*survey, error) {
	db := c.Workshop.DB
	s := &survey{db: db, agents: c.Workshop.Agents.Now(), now: db.Now()}
	s.from = backtest.Begin(s.now)
	closed, allClosed, err := cases.ClosedWithin(ctx, db, s.from, s.now.Add(time.Millisecond))
	if err != nil {
		return nil, err
	}
	open, allOpen, err := cases.Unfinished(ctx, db)
	seen := map[string]bool{} // an index that lags may have a case on two shelves
	s.whole, s.cases = allClosed && allOpen, slices.DeleteFunc(append(closed, open...), func(c *cases.Case) bool {
		a, twice := s.agent(c), seen[c.ID]
		seen[c.ID] = true
		return twice || a == nil || !a.Finds(c.Kind)
	})
	return s, err
}

// agent returns nil for one that is not active.
func (s *survey) agent(c *cases.Case) *agents.Agent {
	a, _ := s.agents.Active.Get(c.Agent)
	return a
}

func (s *survey) coverage() string {
	if !s.whole {
		return fmt.Sprintf("The crew has read %d cases, the latest and the most pressing, and there are more.", len(s.cases))
	}
	return fmt.Sprintf("The crew has read all %d cases that are open, or were closed since %s.", len(s.cases), calendar.DateOf(s.from))
}
