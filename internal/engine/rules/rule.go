// Package rules holds what operators have taught an agent, as numbered data.
//
// A rule acts on a finding after its check and before its case. It can keep a
// remedy back, send the case elsewhere or close it, and it can allow nothing
// that was not allowed before. No rule sees what another has done.
package rules

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// These limits are ours.
const (
	maxRules = 100
	// MaxText is in characters.
	MaxText = 500
)

// An Effect is what code does about a finding that meets a rule's condition.
type Effect string

// The effects.
const (
	Hold   Effect = "hold"   // propose nothing unasked
	Route  Effect = "route"  // give the case to Desk
	Raise  Effect = "raise"  // to at least Risk
	Prefer Effect = "prefer" // propose Tool, if the check has prepared a call of it
	Close  Effect = "close"  // dismiss the case, unless another rule holds it
)

// Effects lists them.
var Effects = []Effect{Hold, Route, Raise, Prefer, Close}

// A Rule is a sentence for people and models. With a condition, cases cite it, and with an effect too, code enforces it.
type Rule struct {
	// ID is such as P31. A new rule has none until it is adopted.
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	When   string `json:"when,omitempty"`
	Effect Effect `json:"effect,omitempty"`
	Desk   string `json:"desk,omitempty"`
	Risk   string `json:"risk,omitempty"`
	Tool   string `json:"tool,omitempty"`
}

// Number returns that of the id, or 0.
func (r Rule) Number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(r.ID, "P"))
	if n < 1 || r.ID != "P"+strconv.Itoa(n) {
		return 0
	}
	return n
}

// Acts returns the rule without its id and its sentence.
func (r Rule) Acts() Rule {
	r.ID, r.Text = "", ""
	return r
}

func (r Rule) check() error {
	hidden := func(c rune) bool { return c != '\n' && unicode.In(c, unicode.Cc, unicode.Cf, unicode.Co) }
	switch {
	case r.ID != "" && r.Number() == 0:
		return fmt.Errorf("id is %.20q; write one such as P31, or leave it out for a new rule", r.ID)
	case strings.TrimSpace(r.Text) == "" || utf8.RuneCountInString(r.Text) > MaxText || strings.ContainsFunc(r.Text, hidden):
		return fmt.Errorf("text must say what the rule is for, in up to %d visible characters", MaxText)
	case r.Effect != "" && !slices.Contains(Effects, r.Effect):
		return fmt.Errorf("effect is %.20q; use hold, route, raise, prefer or close", r.Effect)
	case r.Effect != "" && r.When == "":
		return errors.New("effect needs a condition; say under when which findings it is for")
	case (r.Effect == Route) != (r.Desk != ""):
		return errors.New("desk goes with the effect route; give both or neither")
	case (r.Effect == Prefer) != (r.Tool != ""):
		return errors.New("tool goes with the effect prefer; give both or neither")
	case (r.Effect == Raise) != (r.Risk != ""), r.Risk != "" && skill.LeastScore[r.Risk] == 0:
		return errors.New("risk goes with the effect raise, and is medium or high; give both or neither")
	}
	return nil
}

// An Entry is a rule with its condition, which is nil if it has none.
type Entry struct {
	Rule
	Condition *policy.Condition
}

// A Book is immutable.
type Book []Entry

// Compile checks each rule by itself. Its error begins with the rule's place in the list.
func Compile(all []Rule) (Book, error) {
	if len(all) > maxRules {
		return nil, fmt.Errorf("rules: there are %d, and the limit is %d; retire some", len(all), maxRules)
	}
	book := make(Book, len(all))
	for i, r := range all {
		err := r.check()
		if book[i].Rule = r; err == nil && r.When != "" {
			if book[i].Condition, err = policy.Compile(r.When); err != nil {
				err = fmt.Errorf("when: %w", err)
			}
		}
		if err == nil && r.ID != "" && Find(all, r.ID) < i {
			err = fmt.Errorf("id %s is used twice; leave it out for a new rule", r.ID)
		}
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return book, nil
}

// Find returns the index of the rule with an id, or -1.
func Find(all []Rule, id string) int {
	return slices.IndexFunc(all, func(r Rule) bool { return r.ID == id && id != "" })
}
