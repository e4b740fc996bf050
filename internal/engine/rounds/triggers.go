package rounds

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// ErrParameters means that a run cannot be started as asked. Change the request.
var ErrParameters = errors.New("cannot start the run")

// RunNow starts a run by hand. The same caller and idempotency key get the first run again.
func (r *Rounds) RunNow(ctx context.Context, who policy.Principal, slug, key string, scope runs.Scope) (*runs.Run, error) {
	a, err := r.Agents.Get(slug)
	if err != nil {
		return nil, err
	}
	if a.Halted != nil {
		return nil, fmt.Errorf("%w: %s has halted the agent; let it go on first", ErrParameters, a.Halted.By)
	}
	if a.Converses() {
		return nil, fmt.Errorf("%w: this agent has no rounds; ask it a question", ErrParameters)
	}
	for _, s := range scope.Subjects {
		if !a.Covers(s.Type) {
			return nil, fmt.Errorf("%w: the agent has no check for a subject of type %q; use one of %v", ErrParameters, s.Type, a.SubjectTypes())
		}
		known, err := facts.Known(ctx, r.DB, s)
		if err != nil {
			return nil, err
		}
		if !known {
			return nil, fmt.Errorf("%w: nothing is known about the %s %.100q; copy the subject from a case, or ingest its files first", ErrParameters, s.Type, s.ID)
		}
	}
	if key == "" {
		key = rand.Text()
	}
	id := runs.ID(slug, "manual", who.ID, key)
	var doc *store.Doc[runs.Run]
	err = r.DB.Update(ctx, func(tx *store.Tx) error {
		if doc, err = store.Get[runs.Run](ctx, tx, runs.Key(id)); err != nil {
			return err
		}
		if !doc.Exists() {
			doc = runs.Create(tx, runs.Run{ID: id, Agent: slug, Trigger: runs.Trigger{Kind: "manual", By: who}, Scope: scope})
			runs.Start(tx, id)
		} else if canon.Hash(doc.Value.Scope) != canon.Hash(scope) {
			return fmt.Errorf("%w: this Idempotency-Key was used with other parameters; use a new key", ErrParameters)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &doc.Value, nil
}

// scheduled is an agent's next cron firing, under the definition with that digest.
type scheduled struct {
	Digest string    `json:"digest"`
	Next   time.Time `json:"next,omitzero"`
}

func getScheduled(ctx context.Context, tx *store.Tx, a *agents.Agent) (*store.Doc[scheduled], error) {
	return store.Get[scheduled](ctx, tx, table.Key{Partition: "agent#" + a.Slug, Sort: "schedule"})
}

// Schedule sets the timer of an agent's cron triggers, unless it is already
// set under this definition. The next pass is a whole one, since more than facts may have changed.
func (r *Rounds) Schedule(ctx context.Context, a *agents.Agent) error {
	return r.DB.Update(ctx, func(tx *store.Tx) error {
		if err := forgetPass(ctx, tx, a); err != nil {
			return err
		}
		doc, err := getScheduled(ctx, tx, a)
		if err == nil && (doc.Value.Digest != a.Digest || doc.Value.Next.Before(tx.Now)) {
			err = fire(ctx, tx, a, doc)
		}
		return err
	})
}

// Cron handles that timer.
func (r *Rounds) Cron(ctx context.Context, task outbox.Task) error {
	a, err := r.Agents.Get(task.Agent)
	if err != nil {
		return nil //nolint:nilerr // an agent that was switched off has no schedule
	}
	return r.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := getScheduled(ctx, tx, a)
		if err == nil && doc.Value.Next.Equal(task.Due) {
			err = fire(ctx, tx, a, doc)
		}
		return err
	})
}

// fire starts the sweep that is due, if one is, and sets the timer for the next.
// Any number of firings that were missed become one sweep.
func fire(ctx context.Context, tx *store.Tx, a *agents.Agent, doc *store.Doc[scheduled]) error {
	connected, err := a.Connected(ctx, tx.DB)
	if err != nil {
		return err
	}
	if due := doc.Value.Next; connected && !due.IsZero() && !due.After(tx.Now) {
		id := runs.ID(a.Slug, "cron", store.Stamp(due))
		runs.Create(tx, runs.Run{ID: id, Agent: a.Slug, Trigger: runs.Trigger{Kind: "cron"}})
		runs.Start(tx, id)
	}
	doc.Value = scheduled{Digest: a.Digest, Next: a.NextSweep(tx.Now)}
	store.Save(tx, doc)
	if next := doc.Value.Next; !next.IsZero() {
		outbox.Add(tx, outbox.Task{Kind: outbox.Cron, Agent: a.Slug, Due: next})
	}
	return nil
}
