package specialist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Verdict is the result of one check. The zero value is clean.
type Verdict struct {
	found     bool
	figures   string
	mark      string
	due       time.Time
	lacks     string
	arguments any
}

// When is a hit if found is true. The figures are names and values in turn. They
// become evidence, so none may be a clock reading.
func When(found bool, figures ...any) Verdict {
	if !found {
		return Verdict{}
	}
	var parts []string
	for pair := range slices.Chunk(figures, 2) {
		if t, ok := pair[1].(time.Time); ok {
			pair[1] = t.In(calendar.Berlin).Format("2006-01-02 15:04")
		}
		parts = append(parts, fmt.Sprint(pair[0], " = ", pair[1]))
	}
	return Verdict{found: true, figures: strings.Join(parts, ", ")}
}

// Among is a hit if any item is at fault. Its figures say how many are, and the place of the first, from 1.
func Among[T any](name string, items []T, faulty func(T) bool) Verdict {
	var found []T
	first := 0
	for i, item := range items {
		if faulty(item) {
			found, first = append(found, item), cmp.Or(first, i+1)
		}
	}
	v := When(first > 0, name, fmt.Sprintf("%d/%d", len(found), len(items)), "first", first)
	v.mark = "#" + canon.Hash(found)[:6]
	return v
}

// Lacks makes a check unknown, for want of a field that is not always needed.
func Lacks(field string) Verdict { return Verdict{lacks: field} }

// Clean reports whether the check has run, and has no hit.
func (v Verdict) Clean() bool { return !v.found && v.lacks == "" }

// By names the deadline at stake.
func (v Verdict) By(due time.Time) Verdict {
	v.due = due.UTC()
	return v
}

// Send has the specialist's dispatch proposed with these arguments.
func (v Verdict) Send(arguments any) Verdict {
	v.arguments = arguments
	return v
}

func (b *Builder[R]) run(text json.RawMessage, now Clock) (j Judgement, _ error) {
	var record R
	if err := b.Record.decode(text, &record); err != nil {
		return j, err
	}
	for i, test := range b.tests {
		switch v := test(&record, now); {
		case v.lacks != "":
			j.Lacking = append(j.Lacking, Lack{b.Codes[i].Name, b.Record.Name + "." + v.lacks})
		case v.found:
			j.Hits = append(j.Hits, Hit{b.Codes[i], v.figures, v.mark})
			if !v.due.IsZero() && (j.Due.IsZero() || v.due.Before(j.Due)) {
				j.Due = v.due
			}
			if v.arguments != nil {
				j.Arguments = v.arguments
			}
		}
	}
	if len(j.Hits) == 0 && len(j.Lacking) > 0 {
		return j, fmt.Errorf("%w: %s needs %s", skill.ErrLacking, j.Lacking[0].Code, j.Lacking[0].Field)
	}
	slices.SortStableFunc(j.Hits, func(a, b Hit) int { return b.Code.Score - a.Code.Score })
	return j, nil
}
