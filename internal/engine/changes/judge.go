package changes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
)

// A Judgement says what a change would come to now.
type Judgement struct {
	// Was is nil for a new agent, and Is if the result does not assemble.
	Was, Is *agents.Agent
	// Clashes names the keys and rules that someone else has changed in another way.
	Clashes []string
	// Faults are those that the change would bring in. Each begins with its key.
	Faults    []string
	Widenings []string
	// Idle says that nothing would change.
	Idle bool
}

// From returns the change to after from a version of the agent or, without one, from what it is now.
func (w *Workshop) From(ctx context.Context, after agents.Definition, base *int) (Change, error) {
	c := Change{After: after}
	switch now := w.Agents.Now().Find(after.Slug); {
	case now == nil:
	case base == nil, *base == now.Version:
		c.Before = now.Definition
	case *base > 0:
		v, err := agents.ReadVersion(ctx, w.DB, after.Slug, *base)
		if c.Before = v.Definition; err != nil {
			return c, err
		}
	case after.Slug == agents.Shared:
		seed, _ := w.Agents.Seed(agents.Shared)
		c.Before = seed.Definition
	}
	c.After.Rules = recognise(after.Rules, c.Before.Rules)
	// Whoever lowers an agent's autonomy means all its tools.
	if c.Before.Autonomy.Above(after.Autonomy) && maps.Equal(after.Levels, c.Before.Levels) {
		c.After.Levels = maps.Clone(after.Levels)
		maps.DeleteFunc(c.After.Levels, func(_ string, level agents.Autonomy) bool { return level.Above(after.Autonomy) })
	}
	return c, nil
}

// recognise gives a rule without an id that of its twin, so that applying a file twice changes nothing.
func recognise(all, known []rules.Rule) []rules.Rule {
	all = slices.Clone(all)
	for i := range all {
		for _, k := range known {
			if all[i].ID == "" && all[i].Text == k.Text && all[i].Acts() == k.Acts() && rules.Find(all, k.ID) < 0 {
				all[i].ID = k.ID
			}
		}
	}
	return all
}

// Revert returns the change back to a version. Version 0 is the agent without anything saved.
func (w *Workshop) Revert(ctx context.Context, slug string, version int) (Change, error) {
	now := w.Agents.Now().Find(slug)
	if seed, _ := w.Agents.Seed(slug); seed != nil && version == 0 {
		return Change{Before: now.Definition, After: seed.Definition, Reverts: true}, nil
	}
	v, err := agents.ReadVersion(ctx, w.DB, slug, version)
	if err != nil || now == nil {
		return Change{}, cmp.Or[error](err, errGone)
	}
	return Change{Before: now.Definition, After: v.Definition, Reverts: true}, nil
}

var errGone = decisions.Invalid("the configuration no longer has this agent; create it anew")

// Judge writes nothing.
func (w *Workshop) Judge(ctx context.Context, c Change) (j Judgement, err error) {
	slug, state := c.After.Slug, w.Agents.Now()
	merged := c.After
	switch j.Was = state.Find(slug); {
	case (j.Was == nil) != (c.Before.Slug == ""):
		j.Clashes = []string{"slug"}
		return j, nil
	case j.Was != nil:
		if merged, j.Clashes, err = agents.Merge(c.Before, c.After, j.Was.Definition); err != nil {
			return j, err
		}
		j.Idle = len(agents.Changed(merged, j.Was.Definition)) == 0 && c.Restores == ""
	}
	built, err := w.Agents.Build(merged)
	if err != nil {
		j.Faults = []string{err.Error()}
		return j, nil //nolint:nilerr // it is the judgement
	}
	j.Is = built.Under(state.Shared)
	if j.Widenings = agents.Widenings(j.Was, j.Is); c.Restores != "" {
		j.Widenings = append(j.Widenings, "levels")
	}
	j.Widenings = slices.Compact(slices.Sorted(slices.Values(j.Widenings)))

	people, err := w.Desk.Known(ctx)
	if err != nil {
		return j, err
	}
	inspector := agents.Inspector{Policy: w.Desk.Gate.Policy, People: people, Others: state.Catalog}
	// A fault that the agent has already must not keep anyone from narrowing it.
	if j.Faults = inspector.Inspect(j.Is); j.Was != nil && j.Was.Fault == nil {
		old := inspector.Inspect(j.Was)
		j.Faults = slices.DeleteFunc(j.Faults, func(fault string) bool { return slices.Contains(old, fault) })
	}
	if j.Is.Line().Display == agents.Apply && (j.Was == nil || j.Was.Line().Display == agents.Off) {
		j.Faults = append(j.Faults, "tiers.display cannot go from off to apply; use warn first, and read what the crew would do")
	}
	if _, off := w.Agents.Seed(slug); off {
		j.Faults = append(j.Faults, "slug names an agent that the configuration has switched off; take it out of disabled_agents first")
	}
	return j, w.judgeNumbers(ctx, c, &j)
}

func (w *Workshop) judgeNumbers(ctx context.Context, c Change, j *Judgement) error {
	highest, err := agents.Highest(ctx, w.DB, c.After.Slug)
	if err != nil {
		return err
	}
	if _, _, err := rules.Assign(j.Is.Rules, highest, c.After.Slug == agents.Shared); err != nil {
		j.Faults = append(j.Faults, err.Error())
	}
	for i, r := range j.Is.Rules {
		if n := r.Number(); n > 0 && n <= highest && !c.Reverts && (j.Was == nil || rules.Find(j.Was.Rules, r.ID) < 0) {
			j.Faults = append(j.Faults, fmt.Sprintf("rule %d: id %s has been retired, and no number is used again; leave it out, or revert to a version that has it", i+1, r.ID))
		}
	}
	return nil
}

// Located returns the faults with their lines in the text that the change was read from.
func (j *Judgement) Located(text string) []string {
	located := make([]string, len(j.Faults))
	for i, fault := range j.Faults {
		located[i] = agents.Locate(fault, text)
	}
	return located
}

func (j *Judgement) refusal(text string) error {
	switch {
	case len(j.Clashes) > 0:
		return conflict(decisions.WrongState, "someone else has changed %s meanwhile, and nothing was saved; make your change again on the present version", strings.Join(j.Clashes, ", "))
	case len(j.Faults) > 0:
		return decisions.Invalid(strings.Join(j.Located(text), "\n"))
	case j.Idle:
		return decisions.Invalid("the agent is already so, and there is nothing to change")
	}
	return nil
}
