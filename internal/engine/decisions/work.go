package decisions

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// work changes an open case on a person's behalf, unless something is being
// sent for it or may have been.
func (d *Desk) work(ctx context.Context, who policy.Principal, id string, change func(*cases.Handle, *proposals.Handle) error) error {
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		p, err := proposals.Last(ctx, c)
		if err == nil {
			err = sending(p)
		}
		if err != nil {
			return err
		}
		c.LookAgain()
		approved := p != nil && p.State == proposals.Approved
		if err := change(c, p); err != nil || !approved {
			return err
		}
		// The executor goes by the ballot, so that is where the approvals must end.
		ballot, err := store.Get[Ballot](ctx, c.Tx, ballotKey(p.ID))
		if err == nil && p.State != proposals.Approved {
			ballot.Value.Withdrawn = true
			store.Save(c.Tx, ballot)
		}
		return err
	})
}

func sending(p *proposals.Handle) error {
	switch {
	case p != nil && p.State == proposals.Executing:
		return conflict(WrongState, "proposal %s is being sent; wait for the result", p.ID)
	case p != nil && p.State == proposals.InDoubt:
		return conflict(WrongState, "it is not known whether proposal %s was sent; settle that first", p.ID)
	}
	return nil
}

// Dismiss closes a case that needs nothing.
func (d *Desk) Dismiss(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.Close(ctx, who, id, cases.Dismissed, reason)
}

// Close ends a case on a person's word. It is not raised again while its evidence stays the same.
func (d *Desk) Close(ctx context.Context, who policy.Principal, id string, outcome cases.Outcome, reason string) error {
	return d.work(ctx, who, id, func(c *cases.Handle, p *proposals.Handle) error {
		if p != nil && awaitsAnswer(p) {
			c.ClaimsUntil = d.answerDue(p)
		}
		withdrawn, closed := "The case was closed, so nothing is sent.", fmt.Sprintf("Closed by %s.", who)
		if outcome == cases.Dismissed {
			withdrawn, closed = "The case was dismissed, so nothing is sent.", fmt.Sprintf("Dismissed by %s.", who)
		}
		p.Withdraw(withdrawn)
		c.Close(outcome, cases.Entry{Text: closed, Reason: reason})
		return nil
	})
}

// answerDue is how long an executed proposal awaits its answer once no check
// follows it any more. The agent's window stands in where the tool names no time.
func (d *Desk) answerDue(p *proposals.Handle) time.Time {
	// There is no action if the send was recorded between the two reads. The commit then fails, and is made again.
	if action := p.Case.Action; action != nil && !action.AnswerDue.IsZero() {
		return action.AnswerDue
	}
	if a, err := d.Agents.Get(p.Case.Agent); err == nil {
		return a.AnswerWindow.End(d.Gate.Calendar, p.Receipt.SentAt)
	}
	return p.ExpiresAt
}

// Did records that a person has done what the case said, and starts the second look.
func (d *Desk) Did(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.work(ctx, who, id, func(c *cases.Handle, p *proposals.Handle) error {
		a, err := d.checking(c.Case)
		if err != nil {
			return err
		}
		p.Withdraw("A person has dealt with it, so nothing is sent.")
		due := a.AnswerWindow.End(d.Gate.Calendar, c.Tx.Now)
		c.Request, c.Declined = nil, ""
		c.Action = &cases.Action{Remedy: canon.Hash(c.Remedy(&c.Finding)), Outcome: cases.FixedByHumanWithAgent, AnswerDue: due}
		c.Move(cases.Open, "did", cases.Entry{Reason: reason, Text: fmt.Sprintf(
			"%s has dealt with it. The case closes when the files show that, and comes back if they do not by %s.", who, calendar.Spell(due))})
		return nil
	})
}

// ProposeAgain has the agent check, preview and propose the case's remedy once more.
func (d *Desk) ProposeAgain(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.work(ctx, who, id, func(c *cases.Handle, p *proposals.Handle) error {
		if remedy := c.Finding.Remedy; remedy != nil {
			if err := d.admitAgent(ctx, who, c, p, remedy); err != nil {
				return err
			}
		}
		return d.proposeAgain(who, c, p, reason)
	})
}

func (d *Desk) proposeAgain(who policy.Principal, c *cases.Handle, p *proposals.Handle, reason string) error {
	if err := d.mayProposeAgain(c, p); err != nil {
		return err
	}
	request, renewal := &cases.Request{By: who.ID, Fingerprint: c.Finding.Fingerprint()}, renews(c, p)
	if !renewal || p == nil {
		c.Disregard() // what a model picked was refused, has had its turn, or was to propose nothing
	}
	if renewal {
		request.By = ""
		if p != nil {
			request.By = p.Requester
		}
	} else {
		if c.Edit = nil; !who.IsAgent() { // only a person raises the repeat number (G4)
			c.Repeat++
		}
		if c.RequestedFor = ""; who.For != nil {
			c.RequestedFor = who.Holder().ID
		}
	}
	if who.IsAgent() && request.By == "" {
		request.By = who.ID
	}
	c.Request, c.Basis = request, ""
	c.Move(cases.Open, "requested", cases.Entry{Text: fmt.Sprintf("%s asked for the remedy to be proposed.", who), Reason: reason})
	return nil
}

func (d *Desk) mayProposeAgain(c *cases.Handle, p *proposals.Handle) error {
	switch _, err := d.checking(c.Case); {
	case err != nil:
		return err
	case c.Finding.Remedy == nil:
		return conflict(WrongState, "case %s has no remedy that a tool could carry out", c.ID)
	case p != nil && p.Alive():
		return conflict(WrongState, "proposal %s is still alive; decide on that one", p.ID)
	case p != nil && awaitsAnswer(p):
		return conflict(WrongState, "proposal %s has been sent, and case %s is still waiting; it comes to a person if the answer is negative or overdue", p.ID, c.ID)
	}
	return nil
}

// renews reports whether proposing again only repeats the last proposal,
// which nobody refused and for which nothing was sent. Such a request does not
// make its author the requester, or two operators could never recover from an expiry.
func renews(c *cases.Handle, p *proposals.Handle) bool {
	if p == nil {
		due := c.Finding.Next == skill.Act
		if c.Finding.Steered {
			due = !due // a model has held the check's remedy back, or picked another where the check may have proposed none
		}
		return due && c.Action == nil
	}
	stillAskedFor := p.Requester != "" && c.Declined == c.Finding.Fingerprint()
	return (c.Finding.Next == skill.Act || stillAskedFor) && (p.State == proposals.Expired || p.State == proposals.Failed)
}

// checking returns the agent whose check stands behind the case, so that a look can move it on.
func (d *Desk) checking(c *cases.Case) (*agents.Agent, error) {
	a, err := d.Agents.Get(c.Agent)
	if err != nil || !a.Finds(c.Kind) {
		return nil, conflict(WrongState, "no active check stands behind case %s; it can only be dismissed", c.ID)
	}
	return a, nil
}
