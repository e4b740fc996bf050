package counsel

import (
	"cmp"
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Pose puts a check's question into the agent's queue. It belongs to no case.
func Pose(ctx context.Context, tx *store.Tx, a *agents.Agent, asker facts.Subject, q *skill.Question) error {
	e := entry{Subject: asker, Brief: skill.Brief{Texts: []string{q.Text}, Meanings: q.Meanings}, Guess: q.Guess, Concerns: q.Concerns, At: tx.Now}
	e.add(tx, a, toSort, canon.ID(16, canon.Hash(q.Meanings)))
	return summon(ctx, tx, a)
}

// answer takes a question out of the queue, in the commit that makes its answer a fact.
func (c *conclusion) answer(ctx context.Context, tx *store.Tx, a *agents.Agent, key table.Key) error {
	doc, err := store.Read[entry](ctx, tx.DB, key)
	if err != nil || !doc.Exists() {
		return err
	}
	e := doc.Value
	answer := c.answerTo(e)
	tx.Delete(key)
	// If another worker answers after this read, the commit fails.
	read := facts.NewReader(tx.DB)
	if earlier, err := a.Env(read, tx.Now).Answer(ctx, e.Subject); err != nil || earlier != nil {
		return err
	}
	for _, s := range []facts.Subject{e.Subject, e.Concerns} {
		if s != (facts.Subject{}) {
			outbox.Add(tx, outbox.Task{Kind: outbox.Look, Agent: a.Slug, Subject: s.String()})
		}
	}
	if answer.Meaning != "" && e.Guess != "" && answer.Meaning != e.Guess {
		outbox.Announce(tx, event.Notice{Type: event.ClassifierDisagreement, Data: event.NoticeData{
			Agent: a.Slug, Run: answer.Run, About: e.Subject.String(), Model: answer.Meaning, Pattern: e.Guess,
		}})
	}
	return read.Apply(ctx, tx, []facts.Entry{answer.Fact(e.Subject)})
}

func (c *conclusion) answerTo(e entry) skill.Answer {
	if c == nil {
		return skill.Answer{Setback: string(inquiry.NotPermitted)}
	}
	texts := c.cleared.texts(e.Brief.Texts)
	if len(texts) == 0 {
		return skill.Answer{Run: c.run, Setback: string(cmp.Or(c.Setback, &inquiry.Setback{Cause: inquiry.NotPermitted}).Cause)}
	}
	sense := c.senseOf(texts[0])
	if sense.Setback != nil {
		return skill.Answer{Run: c.run, Setback: string(sense.Setback.Cause)}
	}
	return skill.Answer{Run: c.run, Meaning: sense.Meaning, Confidence: sense.Confidence, Quotation: sense.Quotation}
}
