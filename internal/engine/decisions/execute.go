package decisions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Executor carries out approved proposals: never twice, and never silently
// not at all (G4). It is safe for concurrent use, also across processes.
type Executor struct {
	*Desk
	// Instance tells this executor from every other, past or present.
	Instance string
	// Alone says that no other executor can be running, because this process
	// holds the store's lock. Another's unfinished call is then taken over at once.
	Alone bool
}

// An execution is one transaction's work on a proposal. Its agent and tool are
// nil if the configuration no longer has them.
type execution struct {
	*Executor
	p     *proposals.Handle
	c     *cases.Handle
	tx    *store.Tx
	agent *agents.Agent
	tool  *skill.Tool
}

// A call is what a committed intent allows.
type call struct {
	tool    *skill.Tool
	key     string
	attempt string
	request connector.ExecuteRequest
	// repeated means that an earlier call under this key may still take effect.
	repeated bool
}

// Execute moves a proposal one step on, from whatever state a crash left it in.
func (e *Executor) Execute(ctx context.Context, id string) error {
	var next *call
	err := e.update(ctx, id, func(x *execution) (err error) {
		next, err = x.prepare(ctx)
		return err
	})
	if next == nil || err != nil && !e.intended(ctx, next) {
		return err
	}

	// The intent is durable. If we stop from here on, this task is delivered
	// again and asks the other system what happened. A shutdown waits instead.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*callWindow)
	defer cancel()
	receipt, callErr := next.make(ctx, e.DB.Now())

	// Only this process knows the result, so it is worth a few tries to keep it.
	for range 3 {
		if err = e.update(ctx, id, func(x *execution) error { return x.conclude(ctx, next, receipt, callErr) }); err == nil {
			break
		}
	}
	return err
}

// make keeps to not_after itself, since a mail server knows nothing of it.
func (c *call) make(ctx context.Context, now time.Time) (connector.Receipt, error) {
	left := c.request.NotAfter.Sub(now)
	if left <= 0 {
		return connector.Receipt{}, fmt.Errorf("%w: its time had passed before it could be made", connector.ErrNotSent)
	}
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	return c.tool.Execute(ctx, c.key, c.request)
}

func (e *Executor) update(ctx context.Context, id string, change func(*execution) error) error {
	stale := false
	return e.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := proposals.Get(ctx, tx, cases.Author{}, id)
		if err != nil {
			return err
		}
		actAsAgent(p.Case)
		if stale { // the race may have been lost to a change of the agent
			if err := e.Agents.Refresh(ctx); err != nil {
				return err
			}
		}
		stale = true
		x := &execution{Executor: e, p: p, c: p.Case, tx: tx}
		if a, err := e.Agents.Get(p.Case.Agent); err == nil {
			x.agent, x.tool = a, a.Tool(p.Plan.Tool)
		}
		return change(x)
	})
}

// intended reports whether a commit that reported failure has stored the call's intent after all.
func (e *Executor) intended(ctx context.Context, c *call) bool {
	doc, err := store.Read[intent](ctx, e.DB, intentKey(c.key))
	return err == nil && doc.Value.Attempt == c.attempt
}

// prepare returns a call if it has added the call's intent to the transaction.
func (x *execution) prepare(ctx context.Context) (*call, error) {
	switch {
	case x.p.State == proposals.InDoubt:
		return nil, x.obey(ctx)
	case x.tx.Now.Before(x.p.RetryAt):
		return nil, nil // a later task is waiting
	case x.p.State == proposals.Executing:
		return x.resume(ctx)
	case x.p.State == proposals.Approved && x.p.Mode == proposals.Send:
		return x.begin(ctx)
	}
	return nil, nil
}

// conclude records how a call ended: it landed, it did not happen, or it is in doubt.
func (x *execution) conclude(ctx context.Context, c *call, receipt connector.Receipt, callErr error) error {
	if callErr == nil {
		if x.p.State == proposals.Executed {
			return nil
		}
		return x.received(ctx, receipt)
	}
	doc, err := store.Get[intent](ctx, x.tx, intentKey(c.key))
	if err != nil || x.p.State != proposals.Executing || doc.Value.Attempt != c.attempt {
		return err // someone else has taken over
	}

	var obstacle *obstacle
	switch {
	case c.repeated:
	case errors.Is(callErr, connector.ErrNotSent):
		obstacle = passing("The call did not go through: %v.", callErr)
	case errors.Is(callErr, connector.ErrPlanChanged):
		obstacle = changed("The market system would no longer send exactly this plan.")
	case errors.Is(callErr, connector.ErrRefused):
		obstacle = lasting("The call was refused: %v.", callErr)
	}
	if obstacle == nil {
		x.c.Record("unanswered_call", cases.Entry{Text: fmt.Sprintf("The call ended without a clear answer: %v.", callErr), Proposal: x.p.ID, Key: c.key})
		return x.inquire(ctx, doc)
	}
	doc.Value.Unsent = true
	store.Save(x.tx, doc)
	x.yield(obstacle)
	return nil
}
