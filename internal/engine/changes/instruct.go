package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Drafter queues an instruction for a model, which answers by [Redraft].
type Drafter func(context.Context, *agents.Agent, *cases.Handle, inquiry.Instruction) (bool, error)

// maxCodes is ours. A condition with more would hardly meet another finding.
const maxCodes = 3

// traitsOf returns what makes another finding like that of a case.
func traitsOf(c *cases.Case) []policy.Clause {
	traits := []policy.Clause{{Field: "kind", Value: c.Kind}}
	if c.Finding.Partner != "" {
		traits = append(traits, policy.Clause{Field: "partner", Value: c.Finding.Partner})
	}
	codes := slices.Compact(slices.Sorted(slices.Values(c.Finding.Codes)))
	for _, code := range codes[:min(len(codes), maxCodes)] {
		traits = append(traits, policy.Clause{Field: "codes", Value: code})
	}
	return traits
}

func withRule(a *agents.Agent, r rules.Rule) Change {
	c := Change{Before: a.Definition, After: a.Definition}
	c.After.Rules = append(slices.Clone(a.Rules), r)
	return c
}

// Instruct makes a person's words on a case a proposed rule: to hold findings like that case's, unless a model drafts another.
func (w *Workshop) Instruct(ctx context.Context, who policy.Principal, caseID, words string) (id string, err error) {
	if err := person(who); err != nil {
		return "", err
	}
	err = w.DB.Update(ctx, func(tx *store.Tx) error {
		about, err := cases.Get(ctx, tx, cases.Author{By: who}, caseID)
		if err != nil {
			return err
		}
		a, err := w.Agents.Get(about.Agent)
		if err != nil || !a.Finds(about.Kind) || about.Erased {
			return conflict(decisions.WrongState, "no active check stands behind case %s, so no rule could act on it", caseID)
		}
		rule := rules.Rule{Text: strings.TrimSpace(words), When: policy.Spell(traitsOf(about.Case)), Effect: rules.Hold}
		if _, err := rules.Compile([]rules.Rule{rule}); err != nil {
			return decisions.Invalid(strings.TrimPrefix(err.Error(), "rule 1: "))
		}

		d := Draft{Change: withRule(a, rule), Origin: Instructed, Cases: []string{caseID}}
		c, err := open(ctx, tx, cases.Author{By: who}, canon.ID(16, tx.ID), d, skill.Finding{
			Summary: "A new rule for " + a.Slug, Explanation: fmt.Sprintf("%s has instructed the agent on case %s.", who, caseID),
		})
		if err != nil {
			return err
		}
		id = c.ID
		about.Record("instructed", cases.Entry{Text: fmt.Sprintf("%s has proposed a rule, as case %s.", who, id), Reason: rule.Text})
		asked, err := w.Drafter(ctx, a, c, instruction(a, about.Case, rule.Text))
		if asked && err == nil {
			doc, _ := store.Get[Draft](ctx, tx, draftKey(id)) // tx holds it
			doc.Value.Awaits = d.Digest()
		}
		return err
	})
	return id, err
}

// instruction offers a model no value that a partner could have chosen.
func instruction(a *agents.Agent, c *cases.Case, words string) inquiry.Instruction {
	in := inquiry.Instruction{Words: words, Effects: []skill.Meaning{
		{Name: "hold", About: "propose nothing, and hand the case to a person"},
		{Name: "close", About: "dismiss the case"},
		{Name: "raise high", About: "treat it as urgent"},
		{Name: "none", About: "none of these; only show the words on the case"},
	}}
	about := map[string]string{"kind": "it was found by the check " + c.Kind, "partner": "it is about one market partner", "codes": "it has certain error codes"}
	for _, t := range traitsOf(c) {
		if trait := (skill.Meaning{Name: t.Field, About: about[t.Field]}); !slices.Contains(in.Traits, trait) {
			in.Traits = append(in.Traits, trait)
		}
	}
	for _, role := range slices.Concat(a.Desk.Roles, a.Desk.EscalateTo) {
		in.Effects = append(in.Effects, skill.Meaning{Name: "route " + role, About: "give the case to that desk"})
	}
	for _, tool := range a.Tools {
		if tool.About != "" {
			in.Effects = append(in.Effects, skill.Meaning{Name: "prefer " + tool.Name, About: tool.About})
		}
	}
	return in
}

// Redraft narrows an instruction's rule to what a model has picked, unless a person has come first. pick is nil after a setback.
func Redraft(ctx context.Context, c *cases.Handle, pick *inquiry.Drafted) error {
	doc, err := store.Get[Draft](ctx, c.Tx, draftKey(c.ID))
	if err != nil || doc.Value.Awaits != doc.Value.Digest() {
		return err
	}
	d := &doc.Value
	d.Awaits = ""
	store.Save(c.Tx, doc)
	if pick == nil {
		return nil
	}
	rule := &d.After.Rules[len(d.After.Rules)-1]
	condition, err := policy.Compile(rule.When)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(condition.Clauses), func(t policy.Clause) bool { return !slices.Contains(pick.Traits, t.Field) })
	if len(kept) == 0 {
		kept = condition.Clauses[:1] // a rule for all findings is for a person to write
	}
	effect, value, _ := strings.Cut(pick.Effect, " ")
	switch rule.When, rule.Effect = policy.Spell(kept), rules.Effect(effect); rule.Effect {
	case rules.Route:
		rule.Desk = value
	case rules.Raise:
		rule.Risk = value
	case rules.Prefer:
		rule.Tool = value
	case rules.Hold, rules.Close:
	default:
		rule.Effect = ""
	}
	d.Modelled = true
	c.Record("counselled", drafted(c, d, "A model has drafted the rule's condition and its effect."))
	return nil
}
