package onboarding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// These numbers are ours.
const (
	// replyWerktage is how long a partner has to answer a mail, and patientWerktage how
	// long once it has said that it is on it, or to send its PARTIN after ours.
	replyWerktage   = 5
	patientWerktage = 10
	// pressingDays is how long before supply begins the risk of each step is high.
	pressingDays = 10
)

// step makes the check for one step of a grid operator in whose grid we have, or will have, a customer.
func (o *onboarding) step(name, because string, awaits feed.Direction, find func(context.Context, *skill.Env, *Progress) (*skill.Finding, error)) skill.Check {
	return mako.Exceptable(skill.Check{Name: name, Subject: SubjectOnboarding, Awaits: awaits, Run: func(ctx context.Context, env *skill.Env, mpid string) (skill.Result, error) {
		p, err := ReadProgress(ctx, env, &o.Site, mpid)
		if err != nil || p.Supply.IsZero() {
			return skill.Result{}, err
		}
		f, err := find(ctx, env, p)
		if f == nil {
			return skill.Result{Because: because, Alert: p.Stage() != StageDone}, err
		}
		f.Explanation += fmt.Sprintf(" Supply in its grid begins on %s.", p.Supply)
		if f.Due = p.Supply.At(0, 0).UTC(); env.Passed(f.Due.AddDate(0, 0, -pressingDays)) {
			f.Score = 75
		}
		return skill.Result{Finding: f}, cmp.Or(err, env.Facts.Complete(ctx, o.link(mpid).Source()))
	}})
}

type stepEvidence struct {
	Partner string    `json:"partner"`
	To      string    `json:"to,omitempty"`
	SentAt  time.Time `json:"sent_at,omitzero"`
}

func (o *onboarding) notContacted(ctx context.Context, env *skill.Env, p *Progress) (*skill.Finding, error) {
	if p.inTouch() || !p.awaited().At.IsZero() || len(p.Sent) == 0 && len(p.Replies) > 0 {
		return nil, nil
	}
	f := &skill.Finding{
		Category: "onboarding", Score: 35, Partner: p.Partner, Ours: true, Evidence: canon.JSON(stepEvidence{Partner: p.Partner, To: p.Address()}),
		Summary:     fmt.Sprintf("%s has not been written to", p.Partner),
		Explanation: "Partners must have been in contact before they exchange EDIFACT.",
		Advice:      "Introduce us, and ask the partner to set us up.",
	}
	const closing = "The case closes by itself once the partner has replied, or an event says that it was contacted."
	return f, o.MailOrHandOver(ctx, env, f, o.contact, closing, func(to string) mako.Mail { return Contact{Introduction: o.introduce(to, p.Partner)} })
}

// noReply leaves alone a partner whose reply has a case of its own.
func (o *onboarding) noReply(ctx context.Context, env *skill.Env, p *Progress) (*skill.Finding, error) {
	sent := p.awaited()
	if p.inTouch() || sent.At.IsZero() {
		return nil, nil
	}
	due := o.AfterWerktage(sent.At, replyWerktage)
	for _, r := range slices.Backward(p.Replies) {
		switch {
		case r.Date.Before(sent.At.Truncate(time.Second)) || sent.Kind == information && !r.Date.After(sent.At), r.Sorted() && r.Verdict.Name == OutOfOffice:
		case r.Sorted() && slices.Contains([]string{InProgress, NeedsContract, Other}, r.Verdict.Name):
			due = o.AfterWerktage(r.Date, patientWerktage)
		default:
			return nil, nil
		}
	}
	if !env.Passed(due) {
		return nil, nil
	}
	f := &skill.Finding{
		Category: "counterpart_silent", Score: 40, Partner: p.Partner, Evidence: canon.JSON(stepEvidence{p.Partner, sent.To, sent.At}),
		Summary:     fmt.Sprintf("%s has not confirmed that it has set us up", p.Partner),
		Explanation: fmt.Sprintf("We wrote on %s, and have waited until %s.", calendar.Spell(sent.At), calendar.Spell(due)),
		Advice:      "Remind the partner. If that does not help, call it.",
	}
	const closing = "The case closes by itself once the partner has replied."
	return f, o.MailOrHandOver(ctx, env, f, o.remind, closing, func(to string) mako.Mail { return Reminder{o.introduce(to, p.Partner), sent.At} })
}

// partinMissing leaves a partner whose own PARTIN has come to the check partin_unanswered.
func (o *onboarding) partinMissing(_ context.Context, _ *skill.Env, p *Progress) (*skill.Finding, error) {
	if !p.Knows || !p.PARTIN.At.IsZero() || !p.Theirs.At.IsZero() && o.Watched(p.Theirs.At) {
		return nil, nil
	}
	f := o.PARTINOwed(o.link(p.Partner))
	f.Summary, f.Explanation = fmt.Sprintf("%s lacks our PARTIN", p.Partner), "The partner has set us up, and no PARTIN of ours has been seen."
	return f, nil
}

func (o *onboarding) zoeMissing(_ context.Context, _ *skill.Env, p *Progress) (*skill.Finding, error) {
	if !p.PARTIN.Accepted || !p.ZOE.At.IsZero() {
		return nil, nil
	}
	const advice = "Have the market system send the Zuordnungsermächtigung."
	parties := connector.Parties(o.link(p.Partner))
	return &skill.Finding{
		Category: "onboarding", Score: 50, Partner: p.Partner, Evidence: canon.JSON(parties), Next: skill.Act, Ours: true, Remedy: o.assign.Call(parties),
		Summary:     fmt.Sprintf("%s lacks our Zuordnungsermächtigung", p.Partner),
		Explanation: "The partner has our PARTIN. Without a Zuordnungsermächtigung, it cannot assign the customer to our Bilanzkreis.",
		Advice:      advice,
		Instruction: advice + "\nThe case closes by itself once Klärfall has seen that file. If it went out before the files that Klärfall has, dismiss the case.",
	}, nil
}

func (o *onboarding) masterDataMissing(ctx context.Context, env *skill.Env, p *Progress) (*skill.Finding, error) {
	if !p.PARTIN.Accepted || !p.Theirs.At.IsZero() || !o.Watched(p.PARTIN.At) || !env.Passed(o.AfterWerktage(p.PARTIN.At, patientWerktage)) {
		return nil, nil
	}
	f := &skill.Finding{
		Category: "counterpart_silent", Score: 25, Partner: p.Partner, Evidence: canon.JSON(stepEvidence{Partner: p.Partner}),
		Summary:     fmt.Sprintf("%s has not sent its PARTIN", p.Partner),
		Explanation: fmt.Sprintf("It has had ours since %s.", calendar.Spell(p.PARTIN.At)),
		Advice:      "Ask the partner for its PARTIN.",
	}
	const closing = "The case closes by itself once its PARTIN has arrived."
	return f, o.MailOrHandOver(ctx, env, f, o.request, closing, func(to string) mako.Mail { return MasterDataRequest{o.introduce(to, p.Partner)} })
}
