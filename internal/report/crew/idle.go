package crew

import (
	"context"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/report/backtest"
)

// idleRules finds rules with a condition that have stood through the whole period, and have met none of its cases.
func (s *survey) idleRules(ctx context.Context) (found []finding, _ error) {
	for _, a := range append(slices.Clone(s.agents.Active), s.agents.Shared) {
		slug := a.Slug
		if slug == agents.Shared {
			slug = ""
		}
		own := those(s.cases, func(c *cases.Case) bool { return slug == "" || c.Agent == slug })
		if len(a.Rules) == 0 || len(own) < leastIdle {
			continue
		}
		old, err := s.rulesAtStart(ctx, a)
		if err != nil {
			return nil, err
		}
		sum, err := tally.Read(ctx, s.db, slug, s.from) // it also knows of the cases that were not read
		if err != nil {
			return nil, err
		}
		cited := sum.Since(s.from).Rules
		for _, r := range a.Rules {
			if r.When == "" || !slices.Contains(old, r) || cited[r.ID] > 0 || slices.ContainsFunc(own, func(c *cases.Case) bool { return slices.Contains(c.Rules, r.ID) }) {
				continue
			}
			found = append(found, finding{IdleRule, changes.Recommendation{
				For: a, Rule: r,
				Summary:     fmt.Sprintf("The rule %s of %s never acts", r.ID, a.Slug),
				Explanation: fmt.Sprintf("It has met none of %d cases in %d weeks. Keep it if it is meant for something rare.", len(own), backtest.Weeks),
			}})
		}
	}
	return found, nil
}

func (s *survey) rulesAtStart(ctx context.Context, a *agents.Agent) ([]rules.Rule, error) {
	for n := a.Version; n > 0; n-- {
		if v, err := agents.ReadVersion(ctx, s.db, a.Slug, n); err != nil || !v.At.After(s.from) {
			return v.Definition.Rules, err
		}
	}
	return nil, nil
}
