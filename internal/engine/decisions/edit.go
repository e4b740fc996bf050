package decisions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxEdited is ours. It is the number of proposals at which a case takes no more edits.
const maxEdited = 30

// ErrPreview means that an edit could not be previewed. Nothing was changed, and it may work later.
var ErrPreview = errors.New("the preview failed, and nothing was changed")

// An Edit gives new values for some arguments of the plan with that hash.
type Edit struct {
	PlanHash string
	Changes  json.RawMessage
	Reason   string
}

// Edit replaces a waiting proposal by one with other arguments. That passes the
// gate like any other and starts without approvals. The editor may give the first.
func (d *Desk) Edit(ctx context.Context, who policy.Principal, id string, edit Edit) (edited *proposals.Proposal, err error) {
	err = d.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := proposals.Get(ctx, tx, cases.Author{By: who}, id)
		if err != nil {
			return err
		}
		a, err := d.deciding(p, edit.PlanHash)
		if err != nil {
			return err
		}
		if err := d.mayDecide(a, p, who, p.Requester, 0); err != nil {
			return err
		}
		c, tool := p.Case, a.Tool(p.Plan.Tool)
		if tool == nil || c.Proposals >= maxEdited {
			return conflict(WrongState, "proposal %s can no longer be edited; decide on it as it is", p.ID)
		}
		call := skill.Call{Tool: tool.Name}
		if call.Arguments, err = tool.Edit(p.Plan.Arguments, edit.Changes); err != nil {
			return invalid("the edit cannot be used: %v", err)
		}
		plan, err := d.draft(ctx, a, c, &call)
		switch {
		case err != nil:
			return err
		case plan.Hash() == p.Plan.Hash():
			return invalid("the edit changes nothing; approve the plan as it is")
		case c.Detours(&c.Finding):
			c.Request.Call = &call
		default:
			c.SetEdit(who, call)
		}
		c.Record("edited", cases.Entry{Text: fmt.Sprintf("Edited by %s.", who), Proposal: p.ID, PlanHash: edit.PlanHash, Reason: edit.Reason})
		if a, err = trust.Lowered(ctx, tx, a, tool.Name); err != nil {
			return err
		}
		edited = d.Gate.Offer(a, c, p, plan)
		outbox.Add(tx, outbox.Task{Kind: outbox.Reflect, Case: c.ID})
		return d.meet(ctx, tx, who)
	})
	return edited, err
}

// stillFound runs the check again, and makes the commit depend on its facts (G10).
func stillFound(ctx context.Context, a *agents.Agent, c *cases.Handle) error {
	look, err := a.Look(ctx, c.Tx.DB, c.Subject, c.Tx.Now)
	if err != nil {
		return err
	}
	switch verdict := look.Verdict(c.Kind); {
	case verdict.Unknown != nil:
		return fmt.Errorf("%w: %w", ErrPreview, verdict.Unknown)
	case verdict.Finding == nil || verdict.Finding.Fingerprint() != c.Finding.Fingerprint() || c.Next(c.Heed(verdict.Finding)) != skill.Act:
		return conflict(Stale, "The situation has changed, so this plan no longer applies.")
	}
	look.Read.Require(c.Tx)
	return nil
}
