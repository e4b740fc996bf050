package changes

import (
	"context"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Recommendation is all that the crew can put to people: a rule to add, or one to retire.
// It has no way to name a budget, a level or a tier.
type Recommendation struct {
	For *agents.Agent
	// Rule has an id if it is to be retired.
	Rule                 rules.Rule
	Summary, Explanation string
	Cases                []string
}

// Recommend opens an improvement, and has also add to that commit. It reports false
// if that was done before (G7), or if the change would not fit the agent as it is.
func (w *Workshop) Recommend(ctx context.Context, crew cases.Author, r Recommendation, also func(*cases.Handle)) (opened bool, _ error) {
	d := Draft{Change: withRule(r.For, r.Rule), Origin: Surveyed, Cases: r.Cases}
	if r.Rule.ID != "" {
		d.After.Rules = slices.DeleteFunc(slices.Clone(r.For.Rules), func(own rules.Rule) bool { return own.ID == r.Rule.ID })
	} else if slices.ContainsFunc(r.For.Book(), func(e rules.Entry) bool { return e.Acts() == r.Rule.Acts() }) {
		return false, nil
	}
	if j, err := w.Judge(ctx, d.Change); err != nil || j.refusal("") != nil {
		return false, err
	}
	name := canon.ID(16, string(Surveyed), r.For.Slug, r.Rule.ID, r.Rule.When, string(r.Rule.Effect))
	err := w.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := open(ctx, tx, crew, name, d, skill.Finding{Summary: r.Summary, Explanation: r.Explanation})
		if opened = c != nil; opened {
			also(c)
		}
		return err
	})
	return opened, err
}

// Shared returns the traits that all of some cases have. Those are of one agent and kind.
func Shared(like []*cases.Case) []policy.Clause {
	return slices.DeleteFunc(traitsOf(like[0]), func(t policy.Clause) bool {
		return slices.ContainsFunc(like, func(c *cases.Case) bool { return !Has(c, []policy.Clause{t}) })
	})
}

// Has reports whether a rule made of such traits would meet a case.
func Has(c *cases.Case, traits []policy.Clause) bool {
	values := map[string][]string{"kind": {c.Kind}, "partner": {c.Finding.Partner}, "codes": c.Finding.Codes}
	return !slices.ContainsFunc(traits, func(t policy.Clause) bool { return !slices.Contains(values[t.Field], t.Value) })
}

// Link puts a pull request on an improvement's timeline, once. It changes nothing else.
func (w *Workshop) Link(ctx context.Context, who policy.Principal, id, address string) error {
	return w.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := cases.Get(ctx, tx, cases.Author{By: who}, id)
		if err != nil {
			return err
		}
		doc, err := store.Get[Draft](ctx, tx, draftKey(id))
		switch {
		case err != nil:
			return err
		case !doc.Exists():
			return fmt.Errorf("improvement %q: %w", id, store.ErrNotFound)
		case doc.Value.PullRequest != address:
			doc.Value.PullRequest = address
			store.Save(tx, doc)
			c.Record("linked", cases.Entry{Text: fmt.Sprintf("%s has opened a draft pull request.", who), Reason: address})
		}
		return nil
	})
}
