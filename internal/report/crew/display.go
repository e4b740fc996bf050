package crew

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A setting changes how the inbox looks, and nothing that a record means or a person may do.
type setting struct {
	name string
	// values are all that it can have. The first is the default.
	values []string
	// wanted returns the value that the cases speak for, or "", and why.
	wanted func(all []*cases.Case) (value, why string)
}

// settings is the whole of tier (a). No configuration adds to it.
var settings = []setting{
	{"start_view", []string{"to_approve", "for_person"}, startView},
	{"page_size", []string{"50", "100"}, pageSize},
}

// leastForDisplay is ours.
const leastForDisplay = 10

func startView(all []*cases.Case) (value, why string) {
	byHand := those(all, func(c *cases.Case) bool { return c.Proposals == 0 && !c.HandedAt.IsZero() })
	proposed := those(all, func(c *cases.Case) bool { return c.Proposals > 0 })
	why = fmt.Sprintf("%d cases came to a person with no proposal, and %d had one.", len(byHand), len(proposed))
	switch {
	case len(byHand)+len(proposed) < leastForDisplay:
	case len(byHand) >= 4*len(proposed):
		value = "for_person"
	case len(byHand) <= len(proposed):
		value = "to_approve"
	}
	return value, why
}

func pageSize(all []*cases.Case) (value, why string) {
	const page = 50
	waiting := those(all, func(c *cases.Case) bool { return c.Shelf() == cases.ToApprove || c.Shelf() == cases.ForPerson })
	if len(waiting) > 2*page {
		value = strconv.Itoa(2 * page)
	}
	return value, fmt.Sprintf("%d cases wait for people.", len(waiting))
}

// DisplayChain has a record of each [Adjustment].
const DisplayChain = "display"

// An Adjustment is the last thing that has happened to a setting.
type Adjustment struct {
	cases.Author
	Setting string `json:"setting"`
	Step    Step   `json:"step"`
	// Value is what was or would have been applied, in place of Was.
	Value string    `json:"value"`
	Was   string    `json:"was"`
	Why   string    `json:"why"`
	At    time.Time `json:"at"`
}

// A Step is also the kind of its record.
type Step string

// The steps.
const (
	Warned  Step = "warned"
	Applied Step = "applied"
	Undone  Step = "undone"
)

type display struct {
	Last  map[string]Adjustment `json:"last"`
	Chain journal.Head          `json:"chain"`
}

var displayKey = table.Key{Partition: "agent#" + agents.Crew, Sort: "display"}

// value trusts nothing that is stored, since a process that reads hostile text can write there.
func (s setting) value(last Adjustment, grant agents.Grant) string {
	value := last.Was
	if last.Step == Applied {
		value = last.Value
	}
	if grant != agents.Apply || !slices.Contains(s.values, value) {
		return s.values[0]
	}
	return value
}

func note(tx *store.Tx, doc *store.Doc[display], a Adjustment) {
	if a.At = tx.Now; doc.Value.Last == nil {
		doc.Value.Last = map[string]Adjustment{}
	}
	doc.Value.Last[a.Setting] = a
	journal.Append(tx, DisplayChain, &doc.Value.Chain, string(a.Step), a)
	store.Save(tx, doc)
}

// adjust leaves a setting alone once a person has undone that value.
func (s *survey) adjust(ctx context.Context, crew *agents.Agent, author cases.Author) error {
	grant := crew.Line().Display
	step, granted := map[agents.Grant]Step{agents.Warn: Warned, agents.Apply: Applied}[grant]
	if !granted {
		return nil
	}
	return s.db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[display](ctx, tx, displayKey)
		if err != nil {
			return err
		}
		for _, set := range settings {
			last := doc.Value.Last[set.name]
			value, why := set.wanted(s.cases)
			if is := set.value(last, grant); value != "" && value != is && (value != last.Value || last.Step != Undone && last.Step != step) {
				note(tx, doc, Adjustment{Author: author, Setting: set.name, Step: step, Value: value, Was: is, Why: why})
			}
		}
		return nil
	})
}

// A Setting is one of tier (a), as it is in force.
type Setting struct {
	Name, Value string
	// Last is zero if the crew has never had anything to say about it.
	Last Adjustment
}

// Display returns them all, and the end of their chain. Without the grant to apply, each has its default.
func Display(ctx context.Context, db *store.DB, grant agents.Grant) (all []Setting, _ journal.Head, _ error) {
	doc, err := store.Read[display](ctx, db, displayKey)
	if err != nil {
		return nil, journal.Head{}, err
	}
	for _, set := range settings {
		last := doc.Value.Last[set.name]
		all = append(all, Setting{set.name, set.value(last, grant), last})
	}
	return all, doc.Value.Chain, nil
}

// Undo gives a setting the value that it had before the crew applied one.
func Undo(ctx context.Context, db *store.DB, who policy.Principal, name string) error {
	if who.IsAgent() {
		return fmt.Errorf("%w: only people change an agent", policy.ErrDenied)
	}
	return db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[display](ctx, tx, displayKey)
		if err != nil {
			return err
		}
		last := doc.Value.Last[name]
		if last.Step != Applied {
			return &decisions.Conflict{Reason: decisions.WrongState, Detail: "the crew has not changed that setting, so there is nothing to undo"}
		}
		last.Author, last.Step = cases.Author{By: policy.Principal{ID: who.ID, Name: who.Name}}, Undone
		note(tx, doc, last)
		return nil
	})
}
