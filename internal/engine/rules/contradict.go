package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/port/policy"
)

// Contradiction says why a rule of the book can never act, or returns nil. It compares the
// clauses of conditions, and so misses what takes more logic. Those meet by precedence.
func (b Book) Contradiction(i int) error {
	e := b[i]
	if e.Condition == nil {
		return nil
	}
	for _, x := range e.Condition.Clauses {
		for _, y := range e.Condition.Clauses {
			if x.Field == y.Field && x.Field != "" && x.Field != "codes" && x.Value != y.Value {
				return fmt.Errorf("when: no finding has both %.40q and %.40q as its %s; join the two with ||", x.Value, y.Value, x.Field)
			}
		}
	}
	for j, other := range b {
		overruled := other.Effect == Hold && (e.Effect == Close || e.Effect == Prefer) ||
			other.Effect == Close && e.Effect == Prefer || other.Effect == Prefer && e.Effect == Prefer && j < i
		if overruled && within(e.Condition, other.Condition) {
			return fmt.Errorf("effect %s contradicts %s, whose effect %s comes first for all these findings; narrow or retire one of the two",
				e.Effect, cmp.Or(other.ID, "another"), other.Effect)
		}
	}
	return nil
}

// within reports whether every finding that meets narrow also meets wide.
func within(narrow, wide *policy.Condition) bool {
	return !slices.ContainsFunc(wide.Clauses, func(c policy.Clause) bool { return !slices.Contains(narrow.Clauses, c) })
}
