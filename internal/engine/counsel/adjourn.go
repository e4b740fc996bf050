package counsel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// page is how many entries are fetched at once, to be applied one by one.
const page = 100

// adjourn takes the sitting's entries out of the queue, each in the commit that
// gives its case the outcome, and then ends the sitting. Without a run, outcome is nil.
func (o *Office) adjourn(ctx context.Context, a *agents.Agent, s sitting, outcome *conclusion, shiftEnd time.Time) error {
	for more := true; more; {
		entries, err := o.waiting(ctx, a, s.Prefix, page)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(e *store.Doc[entry]) bool { return e.Key.Sort > s.Last })
		more = len(entries) == page
		for _, e := range entries {
			if err := o.inShift(shiftEnd); err != nil {
				return err
			}
			if err := o.DB.Update(ctx, func(tx *store.Tx) error { return o.apply(ctx, tx, a, s, outcome, e.Key) }); err != nil {
				return err
			}
		}
	}
	return o.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := getSitting(ctx, tx, a)
		if err == nil && doc.Value.Last == s.Last {
			doc.Value = sitting{}
			store.Save(tx, doc)
		}
		return err
	})
}

func (o *Office) apply(ctx context.Context, tx *store.Tx, a *agents.Agent, s sitting, c *conclusion, key table.Key) error {
	if s.sorts() {
		return c.answer(ctx, tx, a, key)
	}
	// The case is read first. If another worker takes the entry after that, the commit fails.
	h, err := cases.Get(ctx, tx, cases.Author{By: a.Principal(), Run: s.Run}, caseOf(key))
	if err != nil {
		return err
	}
	doc, err := store.Read[entry](ctx, tx.DB, key)
	if err != nil || !doc.Exists() {
		return err
	}
	tx.Delete(key)
	switch e := doc.Value; {
	case s.drafts() && e.stands(h.Case):
		return o.drafted(ctx, h, c)
	case c == nil || !e.stands(h.Case):
		return nil
	case s.reads():
		c.addReadings(h, e)
		return nil
	default:
		if len(c.cleared.texts(e.Brief.Texts)) > 0 {
			e.add(tx, a, toRead, canon.ID(16, canon.Hash(e.Brief.Meanings)))
		}
		c.addPlan(h, e)
		return c.remember(ctx, a, h)
	}
}

func (c *conclusion) addPlan(h *cases.Handle, e entry) {
	k, text := h.Counsel, "The model has explained this case."
	k.Run, k.Model, k.Explanation, k.Advice, k.Setback = c.run, c.model, c.Explanation, c.Advice, ""
	switch {
	case c.Setback != nil:
		k.Setback, text = string(c.Setback.Cause), FallBack(c.Setback.Cause)
	case h.AwaitsCounsel() && c.Remedy != "":
		k.Choice, k.Draft = c.Remedy, inquiry.Resolve(c.Draft, e.Brief.References)
		text = fmt.Sprintf("The model has explained this case, and picked the remedy %s.", c.Remedy)
	}
	if c.Setback == nil {
		k.Cases = c.dossier.Group.Cases
	}
	if !k.Until.IsZero() {
		k.Until = time.Time{}
		h.LookAgain()
	}
	h.Record("counselled", cases.Entry{Text: text, Counsel: k})
}

// FallBack says on a timeline why a case goes on without a model.
func FallBack(cause inquiry.Cause) string {
	return cause.Sentence() + " The default remedy and explanation stand."
}

func (c *conclusion) senseOf(text string) inquiry.Sense {
	if i := slices.Index(c.dossier.Texts, text); i >= 0 && i < len(c.Readings) {
		return c.Readings[i]
	}
	return inquiry.Sense{Setback: cmp.Or(c.Setback, &inquiry.Setback{Cause: inquiry.Late})}
}

func (c *conclusion) addReadings(h *cases.Handle, e entry) {
	var readings []cases.Reading
	line := "The model has read the partner's words."
	for _, text := range c.cleared.texts(e.Brief.Texts) {
		sense := c.senseOf(text)
		reading := cases.Reading{Run: c.run, Quotation: sense.Quotation}
		if i := slices.IndexFunc(c.dossier.Meanings, func(m skill.Meaning) bool { return m.Name == sense.Meaning }); i >= 0 {
			reading.Meaning = c.dossier.Meanings[i]
		} else {
			reading.Setback, line = string(sense.Setback.Cause), sense.Setback.Error()+" Read the partner's words in the evidence."
		}
		readings = append(readings, reading)
	}
	if len(readings) > 0 {
		h.Counsel.Readings = readings
		h.Record("read", cases.Entry{Text: line, Counsel: &cases.Counsel{Of: h.Counsel.Of, Group: h.Counsel.Group, Readings: readings}})
	}
}
