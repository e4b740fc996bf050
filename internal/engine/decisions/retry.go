package decisions

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
)

// Retry has what failed tried again now: the round, the preview or the sending.
// It approves nothing, so a proposal that has ended is only proposed anew.
func (d *Desk) Retry(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.work(ctx, who, id, func(c *cases.Handle, p *proposals.Handle) error {
		if err := d.mayRetry(c); err != nil {
			return err
		}
		entry := cases.Entry{Text: fmt.Sprintf("%s had it tried again.", who), Reason: reason}
		switch _, unchecked := d.checking(c.Case); {
		case unchecked != nil:
			run := runs.Create(c.Tx, runs.Run{ID: runs.ID(c.Agent, "retry", c.Tx.ID), Agent: c.Agent, Trigger: runs.Trigger{Kind: "manual", By: who}})
			runs.Start(c.Tx, run.Value.ID)
		case p != nil && p.Alive():
			p.RetryAt = time.Time{}
			entry = p.Set(p.State, entry.Text)
			entry.Reason = reason
			outbox.Add(c.Tx, outbox.Task{Kind: outbox.Execute, Proposal: p.ID})
		case p != nil && p.State == proposals.Failed && c.Basis != "":
			return d.proposeAgain(who, c, p, reason)
		}
		c.Record("retried", entry)
		return nil
	})
}

func (d *Desk) mayRetry(c *cases.Handle) error {
	if c.Status != cases.Failed {
		return conflict(WrongState, "case %s has not failed, so there is nothing to try again", c.ID)
	}
	if _, err := d.Agents.Get(c.Agent); err != nil {
		return conflict(WrongState, "no active agent stands behind case %s; do what its advice says", c.ID)
	}
	return nil
}
