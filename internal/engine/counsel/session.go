package counsel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A conclusion is a run's verdict, with what is needed to apply it.
type conclusion struct {
	inquiry.Verdict
	run   string
	model string
	// reused means that the last answer is an earlier run's.
	reused  bool
	dossier inquiry.Dossier
	cleared clearance
}

// conduct carries the sitting's run on from its record to its verdict.
func (o *Office) conduct(ctx context.Context, a *agents.Agent, s sitting, shiftEnd time.Time) (*conclusion, error) {
	t, err := o.transcript(ctx, s.Run)
	if errors.Is(err, ErrQuarantined) {
		return &conclusion{Verdict: inquiry.Verdict{Setback: &inquiry.Setback{Cause: inquiry.Quarantined}}, run: s.Run}, nil
	}
	if err != nil {
		return nil, err
	}
	if t.Verdict == nil {
		live := &session{Office: o, agent: a, sitting: s, cleared: t.cleared, spent: t.Spent, tape: tape{steps: t.Steps}, shiftEnd: shiftEnd}
		if t.Verdict, err = live.conclude(ctx, t.Dossier); err != nil {
			return nil, err
		}
		t.Steps = live.tape.steps
	}
	c := &conclusion{Verdict: *t.Verdict, run: s.Run, dossier: *t.Dossier, cleared: t.cleared}
	if n := len(t.Steps); n > 0 {
		c.model, c.reused = t.Steps[0].Model, t.Steps[n-1].Kind == Reused
	}
	return c, nil
}

// A session is an [inquiry.World] that plays the record, and at its end takes new steps and records them.
type session struct {
	*Office
	agent    *agents.Agent
	sitting  sitting
	cleared  clearance
	spent    budgets.Amount
	tape     tape
	shiftEnd time.Time
}

func (s *session) conclude(ctx context.Context, d *inquiry.Dossier) (*inquiry.Verdict, error) {
	verdict, err := inquiry.Verdict{}, error(divergence("what may go to the models has changed"))
	if canon.Hash(s.cleared) == canon.Hash(s.clearance(s.agent)) {
		verdict, err = inquiry.Conduct(ctx, s, d)
	}
	if departure, ok := errors.AsType[divergence](err); ok {
		// A conversation cannot be taken up with other instructions, and is not paid for again.
		verdict, err = inquiry.Verdict{Setback: &inquiry.Setback{Cause: inquiry.Changed, Detail: string(departure)}}, nil
	}
	if err != nil {
		return nil, err
	}
	return &verdict, s.update(ctx, func(tx *store.Tx, doc *store.Doc[runs.Run]) error {
		run := &doc.Value
		run.Status, run.EndedAt, run.Note = runs.Done, tx.Now, "The model has answered."
		if setback := firstSetback(verdict); setback != nil {
			run.Note = setback.Error()
		}
		runs.Record(tx, doc, concluded, verdict)
		return s.report(ctx, tx)
	})
}

func firstSetback(v inquiry.Verdict) *inquiry.Setback {
	if i := slices.IndexFunc(v.Readings, func(r inquiry.Sense) bool { return r.Setback != nil }); i >= 0 {
		return v.Readings[i].Setback
	}
	return v.Setback
}

// update changes the run, provided that it is where this session has left it.
func (s *session) update(ctx context.Context, change func(*store.Tx, *store.Doc[runs.Run]) error) error {
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[runs.Run](ctx, tx, runs.Key(s.sitting.Run))
		switch {
		case err != nil:
			return err
		case doc.Value.Status != runs.Running || doc.Value.Steps != len(s.tape.steps):
			// The other worker may have the same task, which is about to be removed. So there must be another.
			return &postponement{tx.Now.Add(firstPause)}
		}
		return change(tx, doc)
	})
}

// take records the step that decide returns, together with whatever that adds to tx.
func (s *session) take(ctx context.Context, decide func(*store.Tx, *runs.Run) (Step, error)) (step Step, err error) {
	err = s.update(ctx, func(tx *store.Tx, doc *store.Doc[runs.Run]) (err error) {
		if step, err = decide(tx, &doc.Value); err == nil {
			step.At = tx.Now
			doc.Value.Steps++
			runs.Record(tx, doc, step.Kind, step)
		}
		return err
	})
	if err == nil {
		s.tape.steps, s.tape.played = append(s.tape.steps, step), s.tape.played+1
	}
	return step, err
}

func (s *session) Read(ctx context.Context, tool, subject string) (string, error) {
	if result, err := s.tape.Read(ctx, tool, subject); !errors.Is(err, errTapeEnded) {
		return result, err
	}
	step, err := s.take(ctx, func(tx *store.Tx, _ *runs.Run) (Step, error) {
		result := s.look(ctx, tx.Now, tool, facts.ParseSubject(subject))
		return Step{Kind: Looked, Digest: readDigest(tool, subject), Tool: tool, Subject: subject, Result: result}, ctx.Err()
	})
	return step.Result, err
}

// look quotes no error, which could hold anything.
func (s *session) look(ctx context.Context, now time.Time, tool string, subject facts.Subject) string {
	i := slices.IndexFunc(s.agent.Reads, func(r *skill.Read) bool { return r.Name == tool })
	if i < 0 {
		return "There is no such tool."
	}
	values, err := s.agent.Reads[i].Run(ctx, skill.NewEnv(facts.NewReader(s.DB), now, nil), subject.ID)
	if err != nil {
		return "The tool has failed."
	}
	lines := []string{"What is known:"}
	for _, v := range s.cleared.values(s.agent, values) {
		lines = append(lines, fmt.Sprintf("%s: %s", s.agent.Field(v.Field).About, v.Text))
	}
	return strings.Join(lines, "\n")
}
