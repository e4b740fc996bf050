package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Look is what all of an agent's checks say about one subject at one moment.
type Look struct {
	Subject  facts.Subject
	At       time.Time
	Verdicts []Verdict
	// Read knows the facts that the verdicts rest on.
	Read *facts.Reader
	// Readings holds what other systems have answered.
	Readings []skill.Reading
	// Wake is when the clock alone could change a verdict, or zero.
	Wake time.Time
}

// A Verdict is the result of one check.
type Verdict struct {
	Check string
	skill.Result
	// Unknown says why the check has no result.
	Unknown error
}

// Verdict returns the verdict of the named check. It is unknown if the agent has no such check.
func (l *Look) Verdict(check string) Verdict {
	for _, v := range l.Verdicts {
		if v.Check == check {
			return v
		}
	}
	return Verdict{Check: check, Unknown: fmt.Errorf("the agent no longer has the check %s", check)}
}

// Answered reports whether another system has given a result, which must then be recorded.
func (l *Look) Answered() bool {
	return slices.ContainsFunc(l.Readings, func(r skill.Reading) bool { return r.Result != "" })
}

// Env returns the facts and the clock as the agent's skills see them.
func (a *Agent) Env(r *facts.Reader, now time.Time) *skill.Env {
	env := skill.NewEnv(r, now, a.leads)
	env.Asks, env.Reader = a.Mode != Coded, a.Reader
	return env
}

// Look runs every check that the agent has for the subject, whatever the others
// say (G2). It writes nothing. It fails only if it should simply be tried again.
func (a *Agent) Look(ctx context.Context, db *store.DB, subject facts.Subject, now time.Time) (*Look, error) {
	env := a.Env(facts.NewReader(db), now)
	look := &Look{Subject: subject, At: now, Read: env.Facts}
	read := sync.OnceValue(func() error { return a.Feed.Read(ctx, db, now) })
	for _, check := range a.Checks {
		if check.Subject != subject.Type {
			continue
		}
		elapsed := env.Elapsed()
		result, err := a.run(ctx, check, env, subject.ID)
		if err == nil && result.Finding != nil && check.Awaits != feed.Events {
			err = read()
		}
		// An answer that is missing, or a rejection that never came, may only be held up with its source.
		if err == nil && env.Elapsed() > elapsed && (result.Finding != nil || result.Remedied) {
			err = a.Feed.Flowing(ctx, db, now, check.Awaits)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if errors.Is(err, table.ErrBusy) {
			return nil, err
		}
		if err != nil {
			result = skill.Result{}
		}
		look.Verdicts = append(look.Verdicts, Verdict{check.Name, result, err})
	}
	look.Wake, look.Readings = env.Wake(), env.Readings
	return look, nil
}

// Looks returns a task for each agent and subject that new facts concern, besides one that is made already.
func (r Roster) Looks(entries []facts.Entry, besides outbox.Task) (looks []outbox.Task) {
	for _, subject := range facts.Subjects(entries) {
		for _, a := range r {
			if a.Covers(subject.Type) && (a.Slug != besides.Agent || subject.String() != besides.Subject) {
				looks = append(looks, outbox.Task{Kind: outbox.Look, Agent: a.Slug, Subject: subject.String()})
			}
		}
	}
	return looks
}

func (a *Agent) run(ctx context.Context, check skill.Check, env *skill.Env, id string) (_ skill.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the check crashed: %v", cause)
		}
	}()
	result, err := check.Run(ctx, env, id)
	if err != nil || result.Finding == nil {
		return result, err
	}
	err = a.Rule(check.Name, result.Finding, func() ([]skill.Option, error) {
		if result.Brief == nil {
			return nil, nil
		}
		b, err := result.Brief(ctx)
		if err != nil {
			return nil, err
		}
		return b.Options, nil
	})
	if err != nil {
		return result, err
	}
	return result, a.brief(ctx, result)
}
