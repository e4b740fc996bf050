package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// OfflineAgents returns the agents without a store, and so without what people have saved.
func (c *Config) OfflineAgents() (*agents.Live, error) {
	return c.agents(skills.All(mako.New(mako.Site{Self: c.Self, Calendar: calendar.New()}), c.Settings), nil)
}

// agents seeds them from the bundled definitions and the configuration.
func (c *Config) agents(all []skill.Skill, reader skill.Reader) (*agents.Live, error) {
	live := &agents.Live{Skills: all, Fit: func(a *agents.Agent) error {
		a.Feed, a.Reader = c.feed(), reader
		return cmp.Or(withinArms(a), c.serve(a))
	}}
	bundled, err := skills.Definitions(c.Specialists)
	if err != nil {
		return nil, err
	}
	slugs := slices.Concat(slices.Collect(maps.Keys(bundled)), slices.Collect(maps.Keys(c.Agents)))
	slices.Sort(slugs)
	slugs = slices.DeleteFunc(slices.Compact(slugs), func(slug string) bool { return slug == skills.Lead })
	for _, slug := range append([]string{skills.Lead}, slugs...) {
		seed, err := c.seed(live, slug, bundled[slug])
		if err != nil {
			return nil, fmt.Errorf("agents.%s: %w", slug, err)
		}
		live.Seeds = append(live.Seeds, seed)
	}
	for _, slug := range c.Disabled {
		if seed, _ := live.Seed(slug); seed == nil {
			return nil, fmt.Errorf("disabled_agents: there is no agent %q", slug)
		}
	}
	return live, nil
}

// withinArms refuses an agent, or a rule, that would hand cases to a market role which this build does not serve.
func withinArms(a *agents.Agent) error {
	desks := slices.Concat(a.Desk.Roles, a.Desk.EscalateTo)
	for _, rule := range a.Rules {
		desks = append(desks, rule.Desk)
	}
	for _, desk := range desks {
		if arm := specialist.Desk(desk).Arm(); !skills.Has(arm) {
			return fmt.Errorf("desk: %s belongs to the market role %s, and this build is for %s; choose a desk of your own", desk, arm, skills.Role())
		}
	}
	return nil
}

func (c *Config) seed(live *agents.Live, slug string, bundled []byte) (agents.Seed, error) {
	seed := agents.Seed{Configured: map[string]string{}, Off: slices.Contains(c.Disabled, slug)}
	d, err := agents.Parse(bundled, c.Agents[slug])
	if err != nil {
		return seed, err
	}
	if d.Slug = slug; d.Rules != nil || slug == agents.Shared {
		return seed, errors.New("rules have no place in the configuration, since their numbers are kept in the store; save them with `klaerfall agents apply`")
	}
	var set map[string]any
	_ = yaml.Unmarshal(c.Agents[slug], &set) // Parse has read it
	if _, moved := set["tiers"]; moved {
		return seed, errors.New("tiers have no place in the configuration, since two people must sign them; save them with `klaerfall agents apply`")
	}
	for key, value := range set {
		seed.Configured[key] = canon.ID(12, fmt.Sprint(value))
	}
	seed.Agent, err = live.Build(d)
	return seed, err
}

// prepareAgents records their versions, and makes a case of each that was saved and no longer fits (G9).
func (a *App) prepareAgents(ctx context.Context) error {
	if err := a.Agents.Register(ctx); err != nil {
		return err
	}
	for _, agent := range a.Agents.Now().Catalog {
		trouble := cases.Trouble{Agent: cases.System, Kind: "definition_unusable", Subject: facts.Subject{Type: "agent", ID: agent.Slug}}
		err := a.DB.Update(ctx, func(tx *store.Tx) error {
			if agent.Fault == nil {
				return trouble.Resolve(ctx, tx, cases.SystemAuthor(), "The definition fits again.")
			}
			return trouble.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
				Score:       90,
				Evidence:    canon.JSON(agent.Digest),
				Summary:     fmt.Sprintf("The agent %s is not active, since its saved definition no longer fits", agent.Slug),
				Explanation: fmt.Sprintf("An upgrade or the configuration has taken away something that it names: %v.", agent.Fault),
				Advice:      "Correct the configuration, or have two people correct the agent on its page. Then run it, and dismiss this case.",
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
