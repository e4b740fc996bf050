package rounds

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Look is a round on one subject, for a timer or a second look. Most find
// nothing new, so it is stored as a run only if it changes a case or reads another system. A task that
// names a proposal also stands for all that its execution touched.
func (r *Rounds) Look(ctx context.Context, task outbox.Task) error {
	err := r.lookAt(ctx, task)
	if task.Proposal != "" {
		err = errors.Join(err, r.lookAround(ctx, task.Proposal))
	}
	return err
}

func (r *Rounds) lookAt(ctx context.Context, task outbox.Task) error {
	subject := facts.ParseSubject(task.Subject)
	run := runs.Run{
		ID: runs.ID(task.Agent, rand.Text()), Agent: task.Agent,
		Trigger: runs.Trigger{Kind: "look"}, Scope: runs.Scope{Subjects: []facts.Subject{subject}},
	}
	if task.Kind == outbox.Timer {
		run.Trigger.Kind = "deadline"
	}
	return r.updater(ctx)(func(tx *store.Tx) error {
		a, err := r.Agents.Get(task.Agent)
		if err != nil {
			return abandon(ctx, tx, task.Agent, subject)
		}
		if needless, err := overtaken(ctx, tx, task); needless || err != nil {
			return err
		}
		run.Version, run.Digest, run.Shared = a.Version, a.Digest, a.SharedVersion
		if a.Halted != nil {
			return r.park(ctx, tx, a, subject)
		}
		v, err := r.visit(ctx, tx, a, run.ID, subject)
		if err != nil || !v.acted && !v.look.Answered() {
			return err
		}
		run.StartedAt = tx.Now
		doc := store.Add(tx, runs.Key(run.ID), run)
		visited := account(&doc.Value, v, nil)
		end(tx, &doc.Value, runs.Done, "")
		record(tx, doc, visited)
		return nil
	})
}

// lookAround has every agent look at the subjects that a proposal's receipt gave
// facts about, except for the proposal's own case.
func (r *Rounds) lookAround(ctx context.Context, proposal string) error {
	var looks []outbox.Task
	err := r.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := proposals.Get(ctx, tx, cases.Author{}, proposal)
		if err != nil {
			return err
		}
		tool := r.Agents.Tool(p.Plan.Tool)
		if tool == nil || p.Receipt == nil {
			return nil
		}
		effect, err := tool.Effect(p.Plan.Arguments, *p.Receipt)
		looks = r.Agents.All().Looks(effect.Facts, outbox.Task{Agent: p.Case.Agent, Subject: p.Case.Subject.String()})
		return err
	})
	if err != nil {
		return err
	}
	return r.queue(ctx, looks)
}

// Review has every agent look at a subject whose facts have changed outside any round.
func (r *Rounds) Review(ctx context.Context, changed facts.Subject) error {
	return errors.Join(r.queue(ctx, r.Agents.All().Looks([]facts.Entry{{Subject: changed}}, outbox.Task{})), r.Rouse(ctx, changed))
}

// Rouse asks for a look at every subject whose open case rests on the facts of this one.
func (r *Rounds) Rouse(ctx context.Context, changed facts.Subject) error {
	var looks []outbox.Task
	for doc, err := range facts.Watchers(ctx, r.DB, changed) {
		if err != nil {
			return err
		}
		ended, err := r.unwatch(ctx, changed, doc.Value)
		if err != nil {
			return err
		}
		if !ended {
			looks = append(looks, outbox.Task{Kind: outbox.Look, Agent: doc.Value.Agent, Subject: doc.Value.Subject.String()})
		}
	}
	return r.queue(ctx, looks)
}

// unwatch removes a watch if it has ended.
func (r *Rounds) unwatch(ctx context.Context, on facts.Subject, w facts.Watcher) (ended bool, err error) {
	err = r.DB.Update(ctx, func(tx *store.Tx) error {
		standing, err := cases.GetStanding(ctx, tx, cases.Author{}, w.Agent, w.Subject)
		if ended = err == nil && !slices.Contains(standing.Watches, on); ended {
			standing.Require()
			facts.Unwatch(tx, on, w)
		}
		return err
	})
	return ended, err
}

func (r *Rounds) queue(ctx context.Context, looks []outbox.Task) error {
	if len(looks) == 1 {
		return r.lookAt(ctx, looks[0]) // the usual case, which is not worth a commit
	}
	for batch := range slices.Chunk(looks, table.MaxWrites) {
		err := r.DB.Update(ctx, func(tx *store.Tx) error {
			for _, look := range batch {
				outbox.Add(tx, look)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// overtaken reports whether a later timer has been set for the same look, and is about to fire or has done so.
// Without that, each timer that is delivered twice while a check keeps failing would begin a series of its own.
func overtaken(ctx context.Context, tx *store.Tx, task outbox.Task) (bool, error) {
	if task.Kind != outbox.Timer {
		return false, nil
	}
	s, err := cases.GetStanding(ctx, tx, cases.Author{}, task.Agent, facts.ParseSubject(task.Subject))
	return err == nil && s.Timer.After(task.Due) && !s.Timer.After(tx.Now.Add(firstRetry)), err
}
