package rules

import (
	"cmp"
	"slices"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Unnumbered is how a rule is cited that is only being tried.
const Unnumbered = "new"

// Apply changes a finding as the rules say. prepared returns the check's call of a tool, or nil.
// A condition that cannot be evaluated holds the finding, whatever its rule's effect (G12).
func (b Book) Apply(about policy.Finding, f *skill.Finding, prepared func(tool string) (*skill.Call, error)) error {
	var met []Rule
	for _, e := range b {
		if e.Condition == nil {
			continue
		}
		if holds, err := e.Condition.Holds(about); err != nil {
			met = append(met, Rule{ID: e.ID, Effect: Hold})
		} else if holds {
			met = append(met, e.Rule)
		}
	}
	has := func(effect Effect) bool {
		return slices.ContainsFunc(met, func(r Rule) bool { return r.Effect == effect })
	}
	ruling := &skill.Ruling{Held: has(Hold), Closed: has(Close) && !has(Hold), Score: f.Score, Next: f.Next, Tool: about.Tool}
	for _, r := range met {
		acts := true
		switch r.Effect {
		case Hold:
		case Close:
			acts = ruling.Closed
		case Route:
			if !slices.Contains(ruling.Desks, r.Desk) {
				ruling.Desks = append(ruling.Desks, r.Desk)
			}
		case Raise:
			acts, f.Score = skill.LeastScore[r.Risk] > ruling.Score, max(f.Score, skill.LeastScore[r.Risk])
		case Prefer:
			if ruling.Binds() || f.Next == skill.Wait || f.Next == skill.Act && about.Tool == r.Tool {
				continue
			}
			call, err := prepared(r.Tool)
			if err != nil {
				return err
			}
			if acts = call != nil; acts {
				f.Remedy, f.Next, ruling.Preferred = call, skill.Act, true
			}
		}
		if acts {
			ruling.Cited = append(ruling.Cited, cmp.Or(r.ID, Unnumbered))
		}
	}
	if (ruling.Held || ruling.Closed) && f.Next == skill.Act {
		f.Next = skill.Person
	}
	if ruling.Cited != nil {
		f.Ruling = ruling
	}
	return nil
}
