// Package relations is the skill that looks beyond one file: at a partner who
// lacks our PARTIN, at an error that many partners give, and at follow-ups.
package relations

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// ClockPARTIN is the deadline for answering a PARTIN with ours.
const ClockPARTIN = "partin_due"

// These numbers are ours, and so are the scores.
const (
	// partinWerktage is how long the market system has to answer by itself.
	partinWerktage = 2
	// patternPartners is how many partners must give a code on one day.
	patternPartners = 5
	maxNamed        = 10
)

type checks struct {
	*mako.Mako
	ledgers *ledgers.Tools
}

// New returns the skill.
func New(m *mako.Mako, l *ledgers.Tools) skill.Skill {
	c := checks{m, l}
	return skill.Skill{
		Name:  "relations",
		Folds: []*skill.Fold{m.Fold},
		Checks: []skill.Check{
			mako.Exceptable(skill.Check{Name: "partin_unanswered", Subject: mako.SubjectIntroduction, Clock: ClockPARTIN, Awaits: feed.Sent, Run: c.partinUnanswered}),
			{Name: "rejection_pattern", Subject: mako.SubjectPattern, Run: c.pattern},
			{Name: "follow_up_due", Subject: mako.SubjectContact, Awaits: feed.Events, Run: c.followUpDue},
		},
		Tools: append(l.ForPartners(), l.ResendNote, m.SendPARTIN),
		Guard: m.Guard,
	}
}

// partinUnanswered finds a partner that has introduced itself and has never had our PARTIN.
// Whether one that we have sent was accepted is another check's business.
func (c checks) partinUnanswered(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	link := mako.ParseRef(id).Link
	ours, theirs, err := mako.PARTINs(ctx, env.Facts, link)
	if err != nil {
		return skill.Result{}, err
	}
	if !ours.At.IsZero() {
		return skill.Result{Because: fmt.Sprintf("We have sent our PARTIN to %s.", link.Receiver)}, nil
	}
	due := c.AfterWerktage(theirs.At, partinWerktage)
	if theirs.At.IsZero() || !c.Watched(theirs.At) || !env.Near(ClockPARTIN, due) {
		return skill.Result{}, nil
	}
	f := c.PARTINOwed(link)
	f.Reference, f.Due, f.Calendar = theirs.Reference, due, c.Calendar.Digest()
	f.Summary = fmt.Sprintf("We have not answered the PARTIN from %s with ours", link.Receiver)
	f.Explanation = fmt.Sprintf("Its PARTIN arrived on %s, and none of ours has been seen. Without it, the partner lacks our contacts and our bank details.", calendar.Spell(theirs.At))
	return skill.Result{Finding: f}, env.Facts.Complete(ctx, link.Source())
}

type patternEvidence struct {
	Code string `json:"code"`
	Day  string `json:"day"`
}

// pattern leaves the partners out of its evidence, so that one more does not reopen a case that was closed.
func (c checks) pattern(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	code, day, _ := strings.Cut(id, ":")
	rejecters, err := mako.Rejecters(ctx, env.Facts, id)
	if date, _ := calendar.ParseDate(day); len(rejecters) < patternPartners || !c.Watched(date.At(0, 0)) {
		return skill.Result{}, err
	}
	var named []string
	for _, r := range rejecters[:min(len(rejecters), maxNamed)] {
		named = append(named, r.Partner)
	}
	advice := "Find out which field the market system leaves out, and have that corrected before anything is sent again."
	if code == "23" {
		advice = "Check that the market system sends under the right MP-ID, and that this MP-ID has been published."
	}
	return skill.Result{Finding: &skill.Finding{
		Category: "pattern", Score: 80, Codes: []string{code}, Evidence: canon.JSON(patternEvidence{code, day}), Next: skill.Person,
		Summary: fmt.Sprintf("Many partners have answered with %s on %s", code, day),
		Explanation: fmt.Sprintf("The code came from %d partners on one day, so the cause is probably on our side. Among them are %s.",
			len(rejecters), strings.Join(named, ", ")),
		Advice: advice + " Each rejection has a case of its own, so close this one once the cause is removed.",
	}}, nil
}

type followUpEvidence struct {
	Until calendar.Date `json:"until"`
	Text  string        `json:"text"`
	At    time.Time     `json:"at"`
}

func (c checks) followUpDue(ctx context.Context, env *skill.Env, mpid string) (skill.Result, error) {
	e, err := mako.ReadEntry(ctx, env.Facts, mpid, mako.FollowUps, "")
	if !e.Stands() || !env.Passed(e.Until.At(0, 0).UTC()) {
		return skill.Result{Remedied: true, Because: "The follow-up has been closed, or moved to a later day."}, err
	}
	return skill.Result{Finding: &skill.Finding{
		Category: "follow_up", Score: 30, Partner: mpid, Evidence: canon.JSON(followUpEvidence{e.Until, e.Text, e.At}), Next: skill.Person,
		Summary:     fmt.Sprintf("The follow-up on %s is due", mpid),
		Explanation: fmt.Sprintf("It was set on %s, with the words %q.", calendar.Spell(e.At), e.Text),
		Advice:      "Do what it says. Then lift the follow-up on the partner's page, or set it to a later day.",
		Remedy:      c.ledgers.FollowUp.Call(ledgers.Change{About: mpid, Lift: true, After: e.Revision}),
	}}, nil
}
