package crew

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
)

// A Pattern names what the crew looks for.
type Pattern string

// The patterns.
const (
	IdleRule        Pattern = "idle_rule"
	SameEdit        Pattern = "same_edit"
	Noise           Pattern = "noise"
	Bounces         Pattern = "bounces"
	MissedDeadlines Pattern = "missed_deadlines"
)

// These numbers are ours: how many cases make a pattern, and how many of them an improvement names.
const (
	leastBounces = 2
	leastMissed  = 3
	leastEdits   = 3
	leastNoise   = 5
	leastIdle    = 5
	maxNamed     = 10
)

// groups returns the cases by their key, in the order of the keys. It leaves out those whose key is empty.
func (s *survey) groups(key func(*cases.Case) string) (all [][]*cases.Case) {
	byKey := map[string][]*cases.Case{}
	for _, c := range s.cases {
		if k := key(c); k != "" {
			byKey[k] = append(byKey[k], c)
		}
	}
	for _, k := range slices.Sorted(maps.Keys(byKey)) {
		all = append(all, byKey[k])
	}
	return all
}

func those(all []*cases.Case, keep func(*cases.Case) bool) []*cases.Case {
	return slices.DeleteFunc(slices.Clone(all), func(c *cases.Case) bool { return !keep(c) })
}

func named(all []*cases.Case) (ids []string) {
	for _, c := range all[:min(len(all), maxNamed)] {
		ids = append(ids, c.ID)
	}
	return ids
}

func ofKind(c *cases.Case) string {
	return policy.Spell([]policy.Clause{{Field: "kind", Value: c.Kind}})
}

// noise finds like cases of which people dismiss nine in ten, counting all that its rule would have closed.
func (s *survey) noise(context.Context) (found []finding, _ error) {
	judged := func(c *cases.Case) bool {
		return c.Status == cases.Done && (c.Finding.Ruling == nil || !c.Finding.Ruling.Closed)
	}
	isDismissed := func(c *cases.Case) bool { return judged(c) && c.Outcome == cases.Dismissed }
	for _, seed := range s.groups(func(c *cases.Case) string {
		if !isDismissed(c) {
			return ""
		}
		return fmt.Sprintln(c.Agent, c.Kind, slices.Sorted(slices.Values(c.Finding.Codes)))
	}) {
		if len(seed) < leastNoise {
			continue
		}
		traits := changes.Shared(seed)
		like := those(s.cases, func(c *cases.Case) bool { return judged(c) && c.Agent == seed[0].Agent && changes.Has(c, traits) })
		dismissed := those(like, isDismissed)
		if 10*len(dismissed) < 9*len(like) {
			continue
		}
		found = append(found, finding{Noise, changes.Recommendation{
			For: s.agent(like[0]), Cases: named(dismissed),
			Rule:        rules.Rule{Text: "People nearly always dismiss these findings.", When: policy.Spell(traits), Effect: rules.Close},
			Summary:     fmt.Sprintf("The check %s is noisy", like[0].Kind),
			Explanation: fmt.Sprintf("People have dismissed %d of %d like cases.", len(dismissed), len(like)),
		}})
	}
	return found, nil
}

// missedDeadlines finds kinds of which half were still open at a deadline that lay ahead when they were found.
func (s *survey) missedDeadlines(context.Context) (found []finding, _ error) {
	for _, like := range s.groups(func(c *cases.Case) string {
		if due := c.Finding.Due; !due.After(c.OpenedAt) || c.Outcome == cases.Dismissed || c.Status != cases.Done && !s.now.After(due) {
			return ""
		}
		return c.Agent + " " + c.Kind
	}) {
		missed := those(like, func(c *cases.Case) bool { return c.Status != cases.Done || c.MovedAt.After(c.Finding.Due) })
		if len(missed) < leastMissed || 2*len(missed) < len(like) {
			continue
		}
		a := s.agent(like[0])
		rule := rules.Rule{Text: "The deadline of these findings is often missed.", When: ofKind(like[0]), Effect: rules.Raise, Risk: "high"}
		if urgent := those(missed, func(c *cases.Case) bool { return c.Finding.Risk() == "high" }); len(urgent) == len(missed) {
			rule.Effect, rule.Risk = "", "" // nothing is left to raise, so the rule only warns
		}
		found = append(found, finding{MissedDeadlines, changes.Recommendation{
			For: a, Rule: rule, Cases: named(missed),
			Summary:     fmt.Sprintf("The deadline of %s is often missed", like[0].Kind),
			Explanation: fmt.Sprintf("%d of %d such cases were still open when their deadline passed.", len(missed), len(like)),
		}})
	}
	return found, nil
}

// bounces finds partners to whom our mail has come back, and would hold the mails of each agent that has had other cases with them.
func (s *survey) bounces(ctx context.Context) (found []finding, _ error) {
	for _, own := range s.groups(func(c *cases.Case) string { return c.Finding.Partner }) {
		bounced, err := s.bounced(ctx, own)
		if err != nil {
			return nil, err
		}
		// A corrected address closes them all.
		if len(bounced) < leastBounces || !slices.ContainsFunc(bounced, func(c *cases.Case) bool { return c.Status != cases.Done }) {
			continue
		}
		others, partner := those(own, func(c *cases.Case) bool { return !slices.Contains(bounced, c) }), own[0].Finding.Partner
		if len(others) == 0 {
			others = bounced
		}
		for _, a := range s.agents.Active {
			if mails := mailTools(a); mails != "" && slices.ContainsFunc(others, func(c *cases.Case) bool { return c.Agent == a.Slug }) {
				found = append(found, finding{Bounces, changes.Recommendation{
					For: a, Cases: named(bounced),
					Rule: rules.Rule{
						Text:   "Mail to this partner bounces, so a person finds another way. Retire this rule when the address is corrected.",
						When:   fmt.Sprintf("%s && [%s].contains(context.tool)", policy.Spell([]policy.Clause{{Field: "partner", Value: partner}}), mails),
						Effect: rules.Hold,
					},
					Summary:     fmt.Sprintf("The contact address of %s bounces", partner),
					Explanation: fmt.Sprintf("%d of our mails have come back, and %s would go on writing to that address.", len(bounced), a.Slug),
				}})
			}
		}
	}
	return found, nil
}

// bounced leaves out the reports that a corrected address has settled.
func (s *survey) bounced(ctx context.Context, own []*cases.Case) (bounced []*cases.Case, _ error) {
	for _, c := range own {
		if c.Kind != onboarding.ReplyKind || c.Status == cases.Done && c.Outcome != cases.Dismissed {
			continue
		}
		whole, err := cases.Read(ctx, s.db, c.ID)
		if err != nil {
			return nil, err
		}
		if onboarding.Bounced(&whole.Finding) {
			bounced = append(bounced, c)
		}
	}
	return bounced, nil
}

func mailTools(a *agents.Agent) string {
	var names []string
	for _, tool := range a.Tools {
		if tool.Mails && tool.Missing == "" {
			names = append(names, `"`+tool.Name+`"`)
		}
	}
	return strings.Join(names, ", ")
}
