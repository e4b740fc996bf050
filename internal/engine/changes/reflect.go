package changes

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// These are ours: so many cases with an objection, within so long, suggest a rule.
const (
	repeated = 3
	recent   = 30 * 24 * time.Hour
)

// An objection is a rejection or an edit.
type objection struct {
	Case    string    `json:"case"`
	Partner string    `json:"partner,omitempty"`
	At      time.Time `json:"at"`
}

// Reflect handles a task of that kind. It only ever proposes.
func (w *Workshop) Reflect(ctx context.Context, task outbox.Task) error {
	if task.Case != "" {
		return w.suggest(ctx, task.Case)
	}
	a, err := w.Agents.Get(task.Agent)
	if err != nil {
		return nil //nolint:nilerr // an agent that was switched off earns nothing
	}
	sum, err := tally.Read(ctx, w.DB, a.Slug, trust.Begin(w.DB.Now()))
	if err != nil || len(sum.Since(time.Time{}).Tools) == 0 {
		return err
	}
	records, err := trust.Records(ctx, w.DB, a, sum)
	for i := 0; i < len(records) && err == nil; i++ {
		if records[i].Earned() {
			err = w.promote(ctx, a, records[i])
		}
	}
	return err
}

// promote proposes a level once. If people dismiss that, it is not proposed again until the level has changed (G7).
func (w *Workshop) promote(ctx context.Context, a *agents.Agent, r trust.Record) error {
	d := Draft{Change: Change{Before: a.Definition, After: a.At(r.Tool, r.Next).Definition}, Origin: Earned}
	if r.Dropped {
		d.Restores = r.Tool
	}
	return w.DB.Update(ctx, func(tx *store.Tx) error {
		_, err := open(ctx, tx, cases.Author{By: a.Principal()}, canon.ID(16, a.Slug, r.Tool, string(r.Next), store.Stamp(r.Since)), d, skill.Finding{
			Summary: fmt.Sprintf("%s has earned %s with %s", a.Slug, r.Next, r.Tool),
			Explanation: fmt.Sprintf("People have approved %d of %d proposals unchanged. With 95 %% confidence the rate is at least %d %%, and our threshold is %d %%.",
				r.Unchanged, r.Decided, int(100*r.Bound()), int(math.Round(100*r.Threshold))),
		})
		return err
	})
}

func (w *Workshop) suggest(ctx context.Context, caseID string) error {
	c, err := cases.Read(ctx, w.DB, caseID)
	if err != nil {
		return err
	}
	a, err := w.Agents.Get(c.Agent)
	if err != nil || c.Finding.Ruling.Binds() {
		return nil //nolint:nilerr // there is nobody to teach, or a rule has had its say
	}
	traits := slices.DeleteFunc(traitsOf(c), func(t policy.Clause) bool { return t.Field == "partner" })
	return w.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[[]objection](ctx, tx, table.Key{Partition: "agent#" + a.Slug, Sort: "objections#" + canon.ID(26, policy.Spell(traits))})
		if err != nil || slices.ContainsFunc(doc.Value, func(o objection) bool { return o.Case == c.ID }) {
			return err
		}
		all := slices.DeleteFunc(doc.Value, func(o objection) bool { return tx.Now.Sub(o.At) > recent })
		all = append(all, objection{c.ID, c.Finding.Partner, tx.Now})
		doc.Value = all[max(0, len(all)-repeated):]
		if store.Save(tx, doc); len(all) < repeated {
			return nil
		}
		return suggestion(ctx, tx, a, c, doc.Value, traits)
	})
}

func suggestion(ctx context.Context, tx *store.Tx, a *agents.Agent, c *cases.Case, objections []objection, traits []policy.Clause) error {
	if !slices.ContainsFunc(objections, func(o objection) bool { return o.Partner != c.Finding.Partner }) {
		traits = traitsOf(c)
	}
	var d Draft
	for _, o := range objections {
		d.Cases = append(d.Cases, o.Case)
	}
	rule := rules.Rule{Text: "People have often objected to the remedy for these findings, so a person deals with them.", When: policy.Spell(traits), Effect: rules.Hold}
	if a.Language == "de" {
		rule.Text = germanSuggestion
	}
	d.Change, d.Origin = withRule(a, rule), Suggested
	_, err := open(ctx, tx, cases.Author{By: a.Principal()}, canon.ID(16, a.Slug, rule.When), d, skill.Finding{
		Summary:     "A new rule for " + a.Slug,
		Explanation: fmt.Sprintf("People have rejected or edited its proposals in the like cases %s.", strings.Join(d.Cases, ", ")),
	})
	return err
}

// germanSuggestion becomes a rule's own sentence, which no page translates.
const germanSuggestion = "Die Abhilfe für diese Befunde wurde oft abgelehnt oder geändert, daher klärt sie ein Mensch."
