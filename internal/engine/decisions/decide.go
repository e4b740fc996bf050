package decisions

import (
	"context"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Decision is a yes or no to the plan with that hash.
type Decision struct {
	Approve  bool
	PlanHash string
	Reason   string
}

// Decide records one person's decision, and returns the proposal and its ballot
// as they then stand. who comes from a verified token (G5).
func (d *Desk) Decide(ctx context.Context, who policy.Principal, id string, decision Decision) (*proposals.Proposal, Ballot, error) {
	var (
		p      *proposals.Handle
		ballot *store.Doc[Ballot]
	)
	err := d.DB.Update(ctx, func(tx *store.Tx) (err error) {
		if p, err = proposals.Get(ctx, tx, cases.Author{By: who}, id); err != nil {
			return err
		}
		if ballot, err = store.Get[Ballot](ctx, tx, ballotKey(id)); err != nil {
			return err
		}
		a, err := d.deciding(p, decision.PlanHash)
		if err == nil {
			err = d.meet(ctx, tx, who)
		}
		if err != nil {
			return err
		}
		lapsed, err := ballot.Value.lapse(ctx, d.DB, tx.Now)
		if err != nil {
			return err
		}
		for _, vote := range lapsed {
			p.Case.Record("lapsed", cases.Entry{Text: vote.lapsed(), Proposal: p.ID, PlanHash: vote.PlanHash})
		}
		store.Save(tx, ballot)
		vote := Vote{By: who, At: tx.Now, PlanHash: decision.PlanHash, Advisory: p.Mode != proposals.Send}
		if decision.Approve {
			return d.approve(a, p, &ballot.Value, vote, decision.Reason)
		}
		return d.reject(a, p, &ballot.Value, vote, decision.Reason)
	})
	if err != nil {
		return nil, Ballot{}, err
	}
	return p.Proposal, ballot.Value, nil
}

// deciding returns the agent of a proposal that can be decided on.
func (d *Desk) deciding(p *proposals.Handle, planHash string) (*agents.Agent, error) {
	if err := stillOpen(p, planHash); err != nil {
		return nil, err
	}
	a, err := d.Agents.Get(p.Case.Agent)
	if err != nil {
		return nil, conflict(WrongState, "the agent %s is no longer active; dismiss the case", p.Case.Agent)
	}
	return a, nil
}

// stillOpen goes by the clock as well as the state, since the timer may be late.
func stillOpen(p *proposals.Handle, planHash string) error {
	switch {
	case p.State == proposals.Superseded:
		return conflict(Stale, "proposal %s is stale: it has been superseded; open case %s again", p.ID, p.Case.ID)
	case p.State == proposals.Expired, p.State == proposals.Proposed && !p.Case.Tx.Now.Before(p.ExpiresAt):
		return conflict(Expired, "proposal %s expired on %s; have it proposed again", p.ID, calendar.Spell(p.ExpiresAt))
	case p.State != proposals.Proposed:
		return conflict(Decided, "proposal %s is already decided: it is %s", p.ID, p.State)
	case planHash != p.Plan.Hash():
		return conflict(Stale, "the plan hash is stale: it is not that of proposal %s; open case %s and decide on the plan shown there", p.ID, p.Case.ID)
	}
	return nil
}

func (d *Desk) approve(a *agents.Agent, p *proposals.Handle, ballot *Ballot, vote Vote, reason string) error {
	if err := d.mayDecide(a, p, vote.By, p.Requester, len(ballot.Approvals)); err != nil {
		return err
	}
	if slices.ContainsFunc(ballot.Approvals, func(v Vote) bool { return v.By.ID == vote.By.ID }) {
		return conflict(Decided, "you have already decided on proposal %s; it needs the approval of a different person", p.ID)
	}
	if err := oneVoice(vote.By, ballot.Approvals); err != nil {
		return err
	}
	ballot.Approvals = append(ballot.Approvals, vote)
	text := fmt.Sprintf("Approved by %s (%d of %d).", vote.By, len(ballot.Approvals), p.People())
	if len(ballot.Approvals) >= p.People() {
		p.Approve(a.Tool(p.Plan.Tool), text, reason)
		return nil
	}
	p.Case.Move(cases.ToApprove, "approved", cases.Entry{
		Text: text + " A second person must approve.", Proposal: p.ID, PlanHash: vote.PlanHash, Reason: reason,
	})
	return nil
}

func (d *Desk) reject(a *agents.Agent, p *proposals.Handle, ballot *Ballot, vote Vote, reason string) error {
	// Saying no is open to the requester too.
	if err := d.mayDecide(a, p, vote.By, "", len(ballot.Approvals)); err != nil {
		return err
	}
	ballot.Rejection, p.Case.Edit = &vote, nil
	entry := p.Set(proposals.Rejected, fmt.Sprintf("Rejected by %s, so nothing is sent. %s", vote.By, p.Case.Finding.Headline()))
	entry.Reason = reason
	p.Case.HandOver("rejected", entry)
	outbox.Add(p.Case.Tx, outbox.Task{Kind: outbox.Reflect, Case: p.Case.ID})
	return nil
}

// mayDecide holds G5 in code as well, so that no policy can grant it away.
func (d *Desk) mayDecide(a *agents.Agent, p *proposals.Handle, who policy.Principal, requester string, approvals int) error {
	switch {
	case who.ID == "" || who.IsAgent():
		return fmt.Errorf("%w: only people decide", policy.ErrDenied)
	case who.ID == requester:
		return &Refusal{Requester, fmt.Errorf("%w: you asked for this action, so others must approve it", policy.ErrDenied)}
	case who.Speaks(requester), requester != "" && who.Speaks(p.Case.RequestedFor):
		return &Refusal{OneVoice, fmt.Errorf("%w: this action was asked for by or for %s, so others must approve it", policy.ErrDenied, who.Holder())}
	}
	if err := atEveryDesk(who, a, p.Case.Case); err != nil {
		return err
	}
	effect := proposals.Effect(a, p.Case.Case, &p.Plan, p.Policy)
	effect.Approvals, effect.Requester = approvals, requester
	return d.Gate.Policy.AllowEffect(who, policy.Approve, effect)
}

// Expire ends a proposal that nobody decided in time. It races with the last
// approval on the version of the case, so exactly one of them wins.
func (d *Desk) Expire(ctx context.Context, id string) error {
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		p, err := proposals.Get(ctx, tx, cases.Author{}, id)
		if err == nil && p.State == proposals.Proposed && !tx.Now.Before(p.ExpiresAt) {
			actAsAgent(p.Case)
			p.Case.HandOver("expired", p.Set(proposals.Expired,
				"The proposal expired without enough approvals, and nothing was sent. Have it proposed again, or deal with it yourself."))
		}
		return err
	})
}

func actAsAgent(c *cases.Handle) { c.As(policy.Principal{ID: policy.AgentPrefix + c.Agent}) }
