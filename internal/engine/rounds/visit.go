package rounds

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A visit is a round's work on one subject. It adds to tx whatever brings the
// subject's cases in line with its findings, and nothing if they already are.
type visit struct {
	tx       *store.Tx
	gate     *proposals.Gate
	agent    *agents.Agent
	author   cases.Author
	look     *agents.Look
	standing *cases.Standing

	wake     time.Time
	waiting  bool // the subject has an open case, or a check is on alert
	acted    bool // a case was changed
	reading  bool // a check is unknown for a file that is being read
	failed   bool // one is for any other reason
	proposed int
}

func (v *visit) unknown() bool { return v.reading || v.failed }

func (r *Rounds) visit(ctx context.Context, tx *store.Tx, a *agents.Agent, run string, subject facts.Subject) (*visit, error) {
	v := &visit{tx: tx, gate: r.Gate, agent: a, author: cases.Author{By: a.Principal(), Run: run}}
	var err error
	if v.standing, err = cases.GetStanding(ctx, tx, v.author, a.Slug, subject); err != nil {
		return nil, err
	}
	if v.look, err = a.Look(ctx, r.DB, subject, v.standing.Now()); err != nil {
		return nil, err
	}
	v.wake = v.look.Wake

	before := tx.Len()
	for _, verdict := range v.look.Verdicts {
		if err := v.take(ctx, verdict); err != nil {
			return nil, err
		}
	}
	if err := v.recovered(ctx); err != nil {
		return nil, err
	}
	if v.acted = tx.Len() > before; v.acted {
		// Saving also fails the commit if another round has changed what this one went by.
		v.standing.Acted = v.standing.Now()
		v.standing.Save()
	}
	if err := v.watch(ctx); err != nil {
		return nil, err
	}
	if tx.Len() > before {
		v.look.Read.Require(tx)
	}
	v.awaitFile()
	v.setTimer()
	return v, nil
}

func (v *visit) take(ctx context.Context, verdict agents.Verdict) error {
	if verdict.Unknown != nil {
		return v.outage(ctx, verdict)
	}
	v.waiting = v.waiting || verdict.Alert
	if verdict.Ask != nil && !v.standing.Asked {
		v.standing.Asked = true
		if err := counsel.Pose(ctx, v.tx, v.agent, v.look.Subject, verdict.Ask); err != nil {
			return err
		}
	}
	if verdict.Finding != nil {
		return v.pursue(ctx, verdict.Check, verdict.Finding)
	}
	if verdict.Instead != (facts.Subject{}) {
		outbox.Add(v.tx, outbox.Task{Kind: outbox.Look, Agent: v.agent.Slug, Subject: verdict.Instead.String()})
	}
	return v.clear(ctx, verdict)
}

// watch keeps an open case awake to the other subjects that its checks read.
// Most of those never change again, so a watch that has ended is left for [Rounds.Rouse] to remove.
func (v *visit) watch(ctx context.Context) error {
	if v.unknown() {
		return nil // what the failing check would have read is not known
	}
	var wanted []facts.Subject
	if v.waiting {
		wanted = slices.DeleteFunc(v.look.Read.Seen(), func(s facts.Subject) bool { return s == v.look.Subject })
	}
	if slices.Equal(wanted, v.standing.Watches) {
		return nil
	}
	watcher := facts.Watcher{Agent: v.agent.Slug, Subject: v.look.Subject}
	for _, s := range wanted {
		if !slices.Contains(v.standing.Watches, s) {
			if err := facts.Watch(ctx, v.tx, s, watcher); err != nil {
				return err
			}
		}
	}
	v.standing.Watches = wanted
	v.standing.Save()
	return nil
}

// firstRetry is ours.
const firstRetry = 15 * time.Second

// retry looks again after as long as a failure has lasted, within our bounds. After a day, the upper one grows with it.
func (v *visit) retry(failingSince time.Time) {
	lasted := v.tx.Now.Sub(failingSince)
	v.wakeAt(v.tx.Now.Add(min(max(lasted, firstRetry), max(15*time.Minute, lasted/96))))
}

func (v *visit) wakeAt(t time.Time) {
	if v.wake.IsZero() || t.Before(v.wake) {
		v.wake = t
	}
}

// clockSkew is how far the clock of another worker may be ahead. The number is ours.
const clockSkew = 5 * time.Second

// setTimer never cancels one: a timer only prompts a look, which sets the next.
// It leaves that to an earlier timer only if its look is sure to come after this
// visit: it may have fired already on another's clock, or fire before we commit.
func (v *visit) setTimer() {
	margin := clockSkew
	if v.acted {
		margin = facts.Skew
	}
	pending := v.standing.Timer.After(v.tx.Now.Add(margin))
	if v.wake.IsZero() || pending && !v.standing.Timer.After(v.wake) {
		return
	}
	v.standing.Timer = v.wake
	v.standing.Save()
	outbox.Add(v.tx, outbox.Task{Kind: outbox.Timer, Agent: v.agent.Slug, Subject: v.look.Subject.String(), Due: v.wake})
}
