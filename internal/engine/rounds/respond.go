package rounds

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxProposals is ours. It ends the loop of a preview that differs every time.
const maxProposals = 10

// clear closes the case of a finding that is gone.
func (v *visit) clear(ctx context.Context, verdict agents.Verdict) error {
	c, err := v.standing.Current(ctx, verdict.Check)
	if err != nil {
		return err
	}
	if c != nil {
		p, err := proposals.Last(ctx, c)
		if err != nil {
			return err
		}
		if p != nil && p.State == proposals.Executing {
			v.waiting = true
			return nil // the executor asks for another look once it knows what happened
		}
		p.Withdraw("The finding has cleared, so nothing is sent.")
		c.Close(v.outcome(c, p, verdict), cases.Entry{Text: cmp.Or(verdict.Because, "The check no longer finds the problem.")})
	}
	v.standing.Cleared(verdict.Check)
	return nil
}

func (v *visit) outcome(c *cases.Handle, p *proposals.Handle, verdict agents.Verdict) cases.Outcome {
	switch {
	case p != nil && p.State == proposals.InDoubt:
		return p.Outcome(v.agent.Tool(p.Plan.Tool))
	case c.Action != nil && c.Action.Outcome == cases.ResolvedByCounterpart && verdict.Remedied:
		return cases.FixedByHumanWithAgent // our mail only asked what to correct
	case c.Action != nil:
		return c.Action.Outcome
	case (verdict.Remedied || c.Finding.Ours) && leftToPerson(c, p):
		return cases.FixedByHumanWithAgent // whether or not they have said that they did it
	}
	return cases.NoActionNeeded
}

// leftToPerson reports whether the work was a person's. It was not if it was under way when the case opened.
func leftToPerson(c *cases.Handle, p *proposals.Handle) bool {
	if p != nil {
		return p.Mode != proposals.Send || !c.HandedAt.IsZero()
	}
	return !c.HandedAt.IsZero() || c.MovedAt.After(c.OpenedAt)
}

// instruct returns a finding as its case has it. Where Klärfall sends nothing, the advice is the instruction.
func (v *visit) instruct(ctx context.Context, f skill.Finding) (_ *skill.Finding, err error) {
	if f.Remedy != nil {
		if tool := v.agent.Tool(f.Remedy.Tool); tool != nil && tool.Missing != "" {
			f.Remedy = nil
		}
	}
	if f.Remedy != nil {
		if v.agent, err = trust.Lowered(ctx, v.tx, v.agent, f.Remedy.Tool); err != nil {
			return nil, err
		}
	}
	if f.Remedy == nil || proposals.ModeOf(v.agent, f.Remedy.Tool) != proposals.Send || f.Ruling != nil && f.Ruling.Held {
		f.Advice = cmp.Or(f.Instruction, f.Advice)
	}
	f.Instruction = ""
	return &f, nil
}

// pursue opens or updates the case of a finding, and moves it on if its situation has changed.
func (v *visit) pursue(ctx context.Context, kind string, f *skill.Finding) error {
	found, err := v.instruct(ctx, *f)
	if err != nil {
		return err
	}
	was, err := v.standing.Current(ctx, kind)
	if err != nil {
		return err
	}
	if f = found; was != nil {
		f = was.Heed(found)
	}
	c, err := v.standing.Raise(ctx, kind, f)
	if c == nil {
		return err
	}
	v.waiting = true
	p, err := proposals.Last(ctx, c)
	if err != nil {
		return err
	}
	if p != nil && (p.State == proposals.Executing || p.State == proposals.InDoubt) {
		return nil // nothing new until it is known what was sent
	}
	if v.obey(c, p) {
		return nil
	}
	if waits, err := v.consult(ctx, c, found, was == nil); waits || err != nil {
		return err
	}

	next := c.Next(f)
	if basis := c.Situation(f); basis != c.Basis {
		c.Basis = basis
		err = v.respond(ctx, c, p, next)
	} else if p == nil || !p.Alive() {
		v.awaitAnswer(c, next)
	}
	if err != nil {
		return err
	}
	return trust.Judge(ctx, c, v.agent)
}

func (v *visit) respond(ctx context.Context, c *cases.Handle, p *proposals.Handle, next skill.Next) error {
	const changed = "The situation has changed, so this plan no longer applies."
	f := &c.Finding
	unasked := !c.Requested(f)
	editWasSent := p != nil && p.State == proposals.Executed && (p.Editor.ID != "" || p.Steered)
	switch {
	case next == skill.Wait:
		p.Withdraw(changed)
		c.Move(cases.Open, "waiting", cases.Entry{Text: f.Headline()})
		v.awaitAnswer(c, next)
	case next == skill.Person, unasked && c.Declined == f.Fingerprint():
		p.Withdraw(changed)
		c.Move(cases.ForPerson, "handed_over", cases.Entry{Text: f.Headline()})
	case unasked && c.Action != nil && (c.Action.Remedy == canon.Hash(c.Remedy(f)) || editWasSent && v.tx.Now.Before(c.Action.AnswerDue)):
		// This remedy has had its turn, and is not tried again unasked (G8).
		p.Withdraw(changed)
		c.Move(cases.Open, "waiting", cases.Entry{Text: "The remedy has already been carried out."})
		v.awaitAnswer(c, next)
	case unasked && editWasSent:
		// What is left may be what an editor or a model left out (G7).
		c.HandOver("handed_over", cases.Entry{Text: f.Headline()})
	case unasked && c.Proposals >= maxProposals:
		p.Withdraw(changed)
		c.HandOver("handed_over", cases.Entry{Text: fmt.Sprintf("The plan has changed %d times, so the agent proposes no more. %s", c.Proposals, f.Headline())})
	default:
		return v.propose(ctx, c, p)
	}
	return nil
}

func (v *visit) propose(ctx context.Context, c *cases.Handle, p *proposals.Handle) error {
	f := &c.Finding
	call := c.Remedy(f)
	var err error
	if v.agent, err = trust.Lowered(ctx, v.tx, v.agent, call.Tool); err != nil {
		return err
	}
	plan, err := v.gate.Draft(ctx, v.tx, v.agent, c.Case, call)
	var (
		barred *proposals.Barred
		held   *proposals.Held
	)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &held):
		p.Withdraw(held.Why)
		c.Basis = ""
		if text := fmt.Sprintf("%s Klärfall does not propose %s before %s.", held.Why, call.Tool, calendar.Spell(held.Until)); text != c.Note {
			c.Move(cases.ForPerson, "held", cases.Entry{Text: text})
		}
		v.look.Read.Include(held.Read)
		v.wakeAt(held.Until)
	case errors.As(err, &barred) && f.Steered && !c.Edited(f):
		p.Withdraw("The tool can no longer be used.")
		c.Disregard()
		c.Move(cases.Open, "counselled", cases.Entry{Text: fmt.Sprintf("The model's choice cannot be proposed: %v. The default remedy stands.", err)})
		c.LookAgain()
	case errors.As(err, &barred):
		p.Withdraw("The tool can no longer be used.")
		c.Move(cases.ForPerson, "handed_over", cases.Entry{Text: fmt.Sprintf("Klärfall cannot %s here: %v. %s", call.Tool, err, f.Headline())})
	case err != nil:
		p.Withdraw("The plan could not be previewed again.")
		c.Basis = ""
		if c.Status != cases.Failed {
			c.Move(cases.Failed, "failed", cases.Entry{Text: fmt.Sprintf(
				"All checks ran, but the preview of %s failed: %v. Nothing was sent, and Klärfall keeps trying.", call.Tool, err)})
		}
		v.retry(c.MovedAt)
	case p != nil && p.Alive() && p.Plan.Hash() == plan.Hash():
		c.Record("confirmed", cases.Entry{Text: "The plan is unchanged, and its approvals stand.", Proposal: p.ID, PlanHash: plan.Hash()})
	default:
		v.gate.Offer(v.agent, c, p, plan)
		v.proposed++
	}
	return nil
}

// awaitAnswer is the second look at a finding that an action has not cleared:
// it stays open until the answer is due, and then goes to a person (G8).
func (v *visit) awaitAnswer(c *cases.Handle, next skill.Next) {
	if c.Status != cases.Open || c.Action == nil {
		return
	}
	due := c.Action.AnswerDue
	if next == skill.Wait && (due.IsZero() || c.Finding.Timed) {
		return // the check knows the deadline, and will say when it has passed
	}
	if v.tx.Now.Before(due) {
		v.wakeAt(due)
		return
	}
	text := "The problem is still there after the action"
	if !due.IsZero() {
		text += ", and an answer was due " + calendar.Spell(due)
	}
	c.HandOver("handed_over", cases.Entry{Text: text + ". It is not tried again by itself. " + c.Finding.Headline()})
}
