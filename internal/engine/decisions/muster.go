package decisions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/absences"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A bench holds everyone who may approve something, and each deputy once more for each mandate.
type bench []seat

type seat struct {
	who policy.Principal
	// mandate is nil for someone who approves in their own right.
	mandate *absences.Absence
}

func (s *Staff) bench(may func(policy.Principal) bool) (b bench) {
	for _, who := range s.known {
		b = append(b, seat{who: who})
	}
	for _, a := range s.Roll {
		if _, ok := s.find(a.Person.ID); !ok {
			b = append(b, seat{who: a.Person})
		}
		if deputy, ok := s.find(a.Deputy.ID); ok {
			b = append(b, seat{s.standingIn(deputy, a), a})
		}
	}
	return slices.DeleteFunc(b, func(x seat) bool { return !may(x.who) })
}

// short reports whether absences leave fewer than need people, one or two, to approve at some of the
// moments. Without anyone away it never does: Klärfall cannot know who has yet to sign in.
func (s *Staff) short(b bench, need int, moments ...time.Time) bool {
	var present []policy.Principal
	missed := false
	for _, x := range b {
		there := slices.ContainsFunc(moments, func(t time.Time) bool {
			return s.Of(x.who.ID, t) == nil && (x.mandate == nil || x.mandate.Lends(t))
		})
		if !there {
			missed = missed || x.mandate == nil
			continue
		}
		if need == 1 || slices.ContainsFunc(present, x.who.Apart) {
			return false
		}
		present = append(present, x.who)
	}
	return missed
}

// A Shortage is a time in which too few approvers are present for four eyes.
type Shortage struct{ From, Until time.Time }

// Shortages returns those from now on, in order. An agent that sends nothing needs no four eyes.
func (s *Staff) Shortages() (all []Shortage) {
	var benches []bench
	for _, a := range s.desk.Agents.All() {
		for _, tool := range a.Tools {
			if proposals.ModeOf(a, tool.Name) == proposals.Send && tool.Policy == skill.FourEyes && tool.Missing == "" {
				benches = append(benches, s.bench(func(who policy.Principal) bool { return s.desk.approves(who, a, tool) }))
			}
		}
	}
	moments := s.Moments(s.Now)
	for i, from := range moments[:len(moments)-1] { // at the last, everyone is back
		switch n := len(all); {
		case !slices.ContainsFunc(benches, func(b bench) bool { return s.short(b, 2, from) }):
		case n > 0 && all[n-1].Until.Equal(from):
			all[n-1].Until = moments[i+1]
		default:
			all = append(all, Shortage{from, moments[i+1]})
		}
	}
	return all
}

// Shortage returns the one that lasts now, or nil.
func (s *Staff) Shortage() *Shortage {
	if s.Anyone(s.Now) {
		if all := s.Shortages(); len(all) > 0 && all[0].From.Equal(s.Now) {
			return &all[0]
		}
	}
	return nil
}

// NeedsFourEyes reports whether a proposal waits for two people, and would then be sent.
func NeedsFourEyes(p *proposals.Proposal) bool {
	return p.State == proposals.Proposed && p.Mode == proposals.Send && p.People() == 2
}

// Stranded reports whether absences keep a four-eyes proposal from getting its approvals before it expires.
func (s *Staff) Stranded(c *cases.Case, last *proposals.Proposal, ballot Ballot) bool {
	a, err := s.desk.Agents.Get(c.Agent)
	if err != nil || !NeedsFourEyes(last) {
		return false
	}
	p := &proposals.Handle{Proposal: last, Case: &cases.Handle{Case: c}}
	b := s.bench(func(who policy.Principal) bool {
		return s.desk.decides(who) && oneVoice(who, ballot.Approvals) == nil && s.desk.mayDecide(a, p, who, p.Requester, len(ballot.Approvals)) == nil
	})
	moments := slices.DeleteFunc(s.Moments(s.Now), func(t time.Time) bool { return !t.Before(p.ExpiresAt) })
	return len(moments) > 0 && s.short(b, p.People()-len(ballot.Approvals), moments...)
}

var tooFew = cases.Trouble{Agent: cases.System, Kind: "too_few_approvers", Subject: facts.Subject{Type: "people", ID: "approvers"}}

// Muster keeps one case open while a shortage lasts, which is how the channels hear of it once.
func (d *Desk) Muster(ctx context.Context) error {
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		// Each count saves this item, so one that read the absences before a change cannot land last.
		standing, err := cases.GetStanding(ctx, tx, cases.SystemAuthor(), tooFew.Agent, tooFew.Subject)
		if err != nil {
			return err
		}
		standing.Save()
		s, err := d.Staff(ctx)
		if err != nil {
			return err
		}
		shortage := s.Shortage()
		if shortage == nil {
			return tooFew.Resolve(ctx, tx, cases.SystemAuthor(), "Absences no longer stand in the way of four eyes.")
		}
		return tooFew.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
			Score:       50,
			Evidence:    canon.JSON(map[string]time.Time{"until": shortage.Until}),
			Summary:     fmt.Sprintf("Too few approvers are present for four eyes until %s", calendar.Spell(shortage.Until)),
			Explanation: "Absences leave fewer than two people who can approve. A proposal that needs two expires, and nothing is sent for it.",
			Advice:      "Have a deputy named and confirmed, or do such work in the market system. Klärfall closes this case when enough approvers are present.",
		})
	})
}

// Resume has the approvers counted anew, since the agents or the policies may have changed.
func (d *Desk) Resume(ctx context.Context) error {
	return d.DB.Update(ctx, func(tx *store.Tx) error { return recount(ctx, tx) })
}

// recount adds no work where nobody is away.
func recount(ctx context.Context, tx *store.Tx) error {
	roll, err := absences.Read(ctx, tx.DB, tx.Now)
	if roll.Anyone(tx.Now) {
		outbox.Add(tx, outbox.Task{Kind: outbox.Muster})
	}
	return err
}
