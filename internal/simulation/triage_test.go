package simulation

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// triageCases has people claim, comment on, retry and snooze cases while others decide, send and close.
func triageCases(w *world) {
	patience := 4
	w.watchSteps(func(s *step) {
		if patience == 0 || s.is.Status == s.was.Status || !w.chance(0.3) {
			return
		}
		patience--
		who := pick(w, operators...)
		w.after(w.upTo(time.Minute), who.ID, func() {
			p := w.anyProcess()
			if w.chance(0.4) {
				w.logf("works on %s: %v", s.is.ID, pick(w, p.desk.Claim, p.desk.Comment, p.desk.Wake, p.desk.Retry)(w.Context(), who, s.is.ID, "seen"))
			} else if p.desk.Snooze(w.Context(), who, s.is.ID, p.clock().Add(time.Second+w.upTo(time.Minute)), "") == nil {
				w.reach("a case is snoozed")
			}
		})
	})
}

// editMails has someone add a note to a mail while others decide on it.
func editMails(w *world) {
	w.watchSteps(func(s *step) {
		if !s.has("proposed") || s.has("edited") || s.is.Finding.Remedy.Tool != "chase" || !w.chance(0.3) {
			return
		}
		p, who := s.proposals[len(s.proposals)-1], pick(w, operators...)
		w.after(w.upTo(time.Minute), who.ID, func() {
			edit := decisions.Edit{PlanHash: p.Plan.Hash(), Changes: []byte(`{"note": "Es eilt."}`)}
			if _, err := w.anyProcess().desk.Edit(context.WithValue(w.Context(), deliveryKey{}, &delivery{}), who, p.ID, edit); err == nil {
				w.reach("a mail is edited")
			}
		})
	})
}

func sumsAreExact(w *world) error {
	var shelves, outcomes tally.Counts[string]
	for _, item := range w.table.scan("case#", "case") {
		c := decode[cases.Case](w, item)
		if shelves.Add(string(c.Shelf()), +1); c.Status == cases.Done {
			outcomes.Add(string(c.Outcome), +1)
		}
	}
	sum, err := tally.Read(w.Context(), &store.DB{Table: w.table, Clock: func() time.Time { return w.now }}, "", start)
	w.check(err)
	var weeks tally.Figures
	for _, week := range sum.Weeks {
		weeks.Add(week)
	}
	if !maps.Equal(sum.Shelves, shelves) || !maps.Equal(weeks.Outcomes, outcomes) || weeks.Opened.Total() != shelves.Total() {
		return fmt.Errorf("the cases are %v %v, and the sums say %v %+v", shelves, outcomes, sum.Shelves, weeks)
	}
	return nil
}

func nothingIsForgotten(w *world) error {
	for _, item := range w.table.scan("case#", "case") {
		switch c := decode[cases.Case](w, item); {
		case !c.SnoozedUntil.IsZero():
			return fmt.Errorf("case %s is still snoozed", c.ID)
		case c.Status == cases.ForPerson && !c.Escalated && c.Kind != cases.Improvement: // that is at no desk
			return fmt.Errorf("case %s has waited for a person, and was never escalated", c.ID)
		}
	}
	return nil
}
