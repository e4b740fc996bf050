package rounds

import (
	"context"
	"errors"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// reconsiderPage is how many subjects or cases one commit takes, with up to two items for each.
const reconsiderPage = 40

func parking(a *agents.Agent) store.Shards {
	return store.Shards{Name: "agent#" + a.Slug + "#parked", Count: 4}
}

// park keeps a subject until its agent may work again. That cannot have happened
// unnoticed, or nobody would come for the subject.
func (r *Rounds) park(ctx context.Context, tx *store.Tx, a *agents.Agent, s facts.Subject) error {
	doc, err := store.Get[facts.Subject](ctx, tx, table.Key{Partition: parking(a).For(s.ID), Sort: s.String()})
	if err != nil {
		return err
	}
	doc.Value = s
	store.Save(tx, doc)
	r.Agents.Require(tx, a)
	return nil
}

// Reconsider brings an agent's work in line with its definition: its schedule,
// what it has missed while it was halted, and its open cases.
func (r *Rounds) Reconsider(ctx context.Context, task outbox.Task) error {
	concerned := func(slug string) bool { return task.Agent == "" || task.Agent == slug }
	for _, a := range r.Agents.All() {
		if task.Cursor == "" && concerned(a.Slug) {
			if err := errors.Join(r.Schedule(ctx, a), r.unpark(ctx, a)); err != nil {
				return err
			}
		}
	}
	docs, next, err := cases.Find(ctx, r.DB, cases.Search{View: "open", Cursor: task.Cursor, Limit: reconsiderPage, Keep: func(c *cases.Case) bool {
		a, err := r.Agents.Get(c.Agent)
		return err == nil && concerned(c.Agent) && a.Finds(c.Kind)
	}})
	for i := 0; i < len(docs) && err == nil; i++ {
		err = r.hasten(ctx, &docs[i].Value)
	}
	if err != nil {
		return err
	}
	return r.DB.Update(ctx, func(tx *store.Tx) error {
		for _, doc := range docs {
			outbox.Add(tx, outbox.Task{Kind: outbox.Look, Agent: doc.Value.Agent, Subject: doc.Value.Subject.String()})
		}
		if next != "" {
			outbox.Add(tx, outbox.Task{Kind: outbox.Reconsider, Agent: task.Agent, Cursor: next})
		}
		return nil
	})
}

func (r *Rounds) unpark(ctx context.Context, a *agents.Agent) error {
	for more := a.Halted == nil; more; {
		err := r.DB.Update(ctx, func(tx *store.Tx) error {
			docs, next, err := store.List[facts.Subject](ctx, r.DB, store.Listing{Partitions: parking(a).Partitions(), Limit: reconsiderPage})
			for _, doc := range docs {
				tx.Delete(doc.Key)
				outbox.Add(tx, outbox.Task{Kind: outbox.Look, Agent: a.Slug, Subject: doc.Value.String()})
			}
			more = next != ""
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hasten spares an approved action the rest of its wait. The executor judges it as ever.
func (r *Rounds) hasten(ctx context.Context, listed *cases.Case) error {
	if listed.Status != cases.Open || listed.Proposals == 0 {
		return nil
	}
	return r.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := cases.Get(ctx, tx, cases.SystemAuthor(), listed.ID)
		if err != nil {
			return err
		}
		p, err := proposals.Last(ctx, c)
		if err == nil && p.State == proposals.Approved && p.RetryAt.After(tx.Now) {
			p.RetryAt = time.Time{}
			c.Record("retried", p.Set(p.State, "The agent has changed, so the action is tried again now."))
			outbox.Add(tx, outbox.Task{Kind: outbox.Execute, Proposal: p.ID})
		}
		return err
	})
}
