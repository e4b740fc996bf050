package counsel

import (
	"context"
	"errors"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Figures serves one of the analyst's tools: the same result in words for the model, and as a chart.
type Figures func(ctx context.Context, tool string, arguments inquiry.FigureArguments) (Figure, error)

// A Figure is such a result. It is known unless nothing had been counted.
type Figure struct {
	Text  string
	Chart []byte
	Known bool
}

// Put starts a run for a person's question, and returns its id. It joins no queue, so that
// nobody waits for another's answer. spent is what the conversation has cost so far.
func (o *Office) Put(tx *store.Tx, a *agents.Agent, who policy.Principal, x inquiry.Exchange, spent budgets.Amount) string {
	b := briefing{Cleared: o.clearance(a), Dossier: inquiry.Dossier{Task: inquiry.Assist, Goal: goalOf(a), Exchange: &x}, Spent: spent}
	if a.Slug == agents.Analyst {
		b.Dossier.Task = inquiry.Analyse
	}
	id := runs.ID(a.Slug, runs.Consult, tx.ID)
	for _, m := range x.Matters {
		b.Cases = append(b.Cases, m.Case)
		store.Tie(tx, cases.Chain(m.Case), runs.Chain(id))
	}
	trigger := runs.Trigger{Kind: runs.Consult, By: policy.Principal{ID: who.ID, Name: who.Name}}
	run := runs.Create(tx, runs.Run{ID: id, Agent: a.Slug, Version: a.Version, Digest: a.Digest, Trigger: trigger})
	runs.Record(tx, run, briefed, b)
	runs.Perish(tx, &run.Value)
	outbox.Add(tx, outbox.Task{Kind: outbox.Consult, Agent: a.Slug, Run: id})
	return id
}

// Answer carries such a run to its verdict. That stays in its record, and changes nothing else.
func (o *Office) Answer(ctx context.Context, t outbox.Task) error {
	run, err := runs.Read(ctx, o.DB, t.Run)
	if err != nil {
		return err
	}
	a, err := o.Agents.Now().Catalog.Get(run.Agent)
	if err != nil {
		return err
	}
	if _, inactive := o.Agents.Get(a.Slug); inactive != nil || a.Halted != nil {
		a = new(*a)
		a.Mode = agents.Coded // nothing is cleared for it any more, so the run ends
	}
	_, err = o.conduct(ctx, a, sitting{Run: run.ID, Patience: run.StartedAt.Add(a.ModelWait.Elapsed)}, o.DB.Now().Add(outbox.Shift))
	if later, ok := errors.AsType[*postponement](err); ok {
		return outbox.Continue(ctx, o.DB, outbox.Task{Kind: outbox.Consult, Agent: a.Slug, Run: run.ID, Due: later.until})
	}
	if err != nil {
		return err
	}
	return o.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[runs.Run](ctx, tx, runs.Key(run.ID))
		if err == nil && doc.Value.Status == runs.Running { // it was erased before its answer
			doc.Value.Status, doc.Value.EndedAt, doc.Value.Note = runs.Skipped, tx.Now, cases.ErasedText
			runs.Record(tx, doc, concluded, inquiry.Verdict{})
		}
		return err
	})
}

func (s *session) Figures(ctx context.Context, tool string, arguments inquiry.FigureArguments) (string, bool, error) {
	if text, known, err := s.tape.Figures(ctx, tool, arguments); !errors.Is(err, errTapeEnded) {
		return text, known, err
	}
	f, err := s.Office.Figures(ctx, tool, arguments)
	if err != nil {
		return "", false, err
	}
	step, err := s.take(ctx, func(*store.Tx, *runs.Run) (Step, error) {
		return Step{Kind: Looked, Digest: figuresDigest(tool, arguments), Tool: tool, Result: f.Text, Chart: f.Chart, Known: f.Known}, nil
	})
	return step.Result, step.Known, err
}
