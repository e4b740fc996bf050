package rules

import (
	"fmt"
	"slices"
	"strconv"
)

// An agent's own rules are P31 to P1000. The shared ones are P1 to P30, and go on after those.
const firstOwn, lastOwn = 31, 1000

// Own reports whether a number is that of an agent's own rule.
func Own(number int) bool { return number >= firstOwn && number <= lastOwn }

// Assign gives each rule that has no id the next number, and sorts them. highest is the
// greatest that its owner has ever used, so that no number comes to mean another rule.
func Assign(all []Rule, highest int, shared bool) (_ []Rule, newHighest int, _ error) {
	all = slices.Clone(all)
	for i, r := range all {
		if r.ID != "" && Own(r.Number()) == shared {
			return nil, 0, fmt.Errorf("rule %d: id %s is not this owner's, since an agent has P%d to P%d and the shared rules have the rest; leave it out", i+1, r.ID, firstOwn, lastOwn)
		}
		highest = max(highest, r.Number())
	}
	for i := range all {
		if all[i].ID != "" {
			continue
		}
		switch highest++; {
		case shared && Own(highest):
			highest = lastOwn + 1
		case !shared && highest > lastOwn:
			return nil, 0, fmt.Errorf("rule %d: the agent has used all its numbers; change an existing rule", i+1)
		case !shared:
			highest = max(highest, firstOwn)
		}
		all[i].ID = "P" + strconv.Itoa(highest)
	}
	slices.SortFunc(all, func(a, b Rule) int { return a.Number() - b.Number() })
	return all, highest, nil
}
