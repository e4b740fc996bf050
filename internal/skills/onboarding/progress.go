package onboarding

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// maxReplies is ours: how many of a partner's replies count, the latest first.
const maxReplies = 10

// Progress says how far one grid operator has come.
type Progress struct {
	Partner string
	// Supply is the first day of supply in its grid, or zero.
	Supply calendar.Date
	// Sent is in the order of time, and Replies in the reverse.
	Sent    []Sent
	Replies []*Reply
	// PARTIN and ZOE are ours, and Theirs is its PARTIN. Each is zero if none has been seen.
	PARTIN, ZOE Delivery
	Theirs      mako.Sent
	// Knows says that it has confirmed by mail, or shown by a file that it has set us up.
	Knows   bool
	profile *mako.Profile
	// forgotten says that a reply has been erased. Whatever it said, the partner is not written to as if it had been silent.
	forgotten bool
}

// A Delivery is a file of ours, and whether the partner has it.
type Delivery struct {
	mako.Sent
	Accepted bool
}

// ReadProgress reads a grid operator's progress.
func ReadProgress(ctx context.Context, env *skill.Env, site *mako.Site, mpid string) (*Progress, error) {
	p, in, link := &Progress{Partner: mpid}, onboardingOf(mpid), mako.Link{Sender: site.Strom(), Receiver: mpid}
	var (
		accepted time.Time
		errs     [9]error
	)
	p.Supply, errs[0] = facts.First[calendar.Date](ctx, env.Facts, facts.Range{Subject: in, Prefix: supplyKey})
	p.Sent, errs[1] = facts.Collect[Sent](ctx, env.Facts, facts.Range{Subject: in, Prefix: mailPrefix})
	p.profile, errs[2] = site.Profile(ctx, env.Facts, mpid)
	p.PARTIN.Sent, p.Theirs, errs[3] = mako.PARTINs(ctx, env.Facts, link)
	p.ZOE.Sent, errs[4] = mako.ZOE(ctx, env.Facts, link)
	accepted, errs[5] = mako.LastAcceptance(ctx, env, link)
	errs[6] = p.PARTIN.judge(ctx, env, site, link, accepted)
	errs[7] = p.ZOE.judge(ctx, env, site, link, accepted)
	errs[8] = p.readReplies(ctx, env)
	p.Knows = !accepted.IsZero() || !p.Theirs.At.IsZero() ||
		slices.ContainsFunc(p.Replies, func(r *Reply) bool { return r.Sorted() && r.Verdict.Name == Confirmed })
	return p, cmp.Or(errs[:]...)
}

func (p *Progress) readReplies(ctx context.Context, env *skill.Env) error {
	read := 0
	for id, err := range facts.Scan[string](ctx, env.Facts, facts.Range{Subject: onboardingOf(p.Partner), Prefix: replyPrefix}) {
		if read++; err != nil || read > maxReplies {
			return err
		}
		r, err := ReadReply(ctx, env, id)
		if errors.Is(err, store.ErrNotFound) {
			p.forgotten = true
			continue
		}
		if err != nil {
			return err
		}
		if r.Partner == p.Partner { // a person may have given it to another
			p.Replies = append(p.Replies, r)
		}
	}
	return nil
}

// judge goes by any later acceptance where only the receipt of the file is known.
func (d *Delivery) judge(ctx context.Context, env *skill.Env, site *mako.Site, link mako.Link, accepted time.Time) error {
	if d.At.IsZero() {
		return nil
	}
	x, err := site.Exchange(ctx, env, mako.Ref{Link: link, Reference: d.Reference})
	if err != nil {
		return err
	}
	o, err := x.Outcome(ctx)
	switch o.Result {
	case edifact.Accepted:
		d.Accepted = true
	case mako.Unknown:
		d.Accepted = !accepted.Before(d.At.Truncate(time.Minute))
	case mako.Pending:
		d.Accepted = o.Due.IsZero() // before positive answers were owed, silence was acceptance
	}
	return err
}

// Address is where mail to the partner goes, or "".
func (p *Progress) Address() string { return p.profile.Value(partner.Email).Text }

// Name is the partner's, or "".
func (p *Progress) Name() string { return p.profile.Value(partner.Name).Text }

// inTouch reports whether mail has done its part, and EDIFACT has taken over.
func (p *Progress) inTouch() bool { return p.Knows || p.forgotten || !p.PARTIN.At.IsZero() }

// awaited returns the last mail to the current address that starts a wait for an answer, or zero.
func (p *Progress) awaited() (last Sent) {
	for _, s := range p.Sent {
		if s.Kind != reminder && (s.To == "" || p.Address() == "" || strings.EqualFold(s.To, p.Address())) {
			last = s
		}
	}
	return last
}

// The stages of a [Progress].
const (
	StageNew      = "new"
	StageWritten  = "written"
	StageAnswered = "answered"
	StageKnown    = "known"
	StagePARTIN   = "has_partin"
	StageDone     = "done"
)

// Stage sums the progress up in one word.
func (p *Progress) Stage() string {
	switch {
	case p.PARTIN.Accepted && p.ZOE.Accepted:
		return StageDone
	case p.PARTIN.Accepted:
		return StagePARTIN
	case p.Knows:
		return StageKnown
	case slices.ContainsFunc(p.Replies, func(r *Reply) bool { return r.Verdict.Name != OutOfOffice && r.Verdict.Name != Bounce }):
		return StageAnswered
	case len(p.Sent) > 0:
		return StageWritten
	}
	return StageNew
}
