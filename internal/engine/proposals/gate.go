package proposals

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Barred error means that the agent cannot use the tool for this finding, and
// that trying again will not change that. The case is for a person.
type Barred struct{ Cause error }

func (b *Barred) Error() string { return b.Cause.Error() }
func (b *Barred) Unwrap() error { return b.Cause }

// A Gate makes proposals.
type Gate struct {
	Policy   *policy.Set
	Calendar *calendar.Calendar
}

// Draft validates a call, previews it and asks the guards and policy whether the agent
// may propose it. It sends and stores nothing. An error that is not a [*Barred] may pass.
func (g *Gate) Draft(ctx context.Context, tx *store.Tx, a *agents.Agent, c *cases.Case, call *skill.Call) (*Plan, error) {
	tool := a.Tool(call.Tool)
	switch {
	case tool == nil || tool.Policy == skill.Never:
		return nil, &Barred{fmt.Errorf("the agent may not use %s", call.Tool)}
	case tool.Missing != "":
		return nil, &Barred{fmt.Errorf("no %s is configured", tool.Missing)}
	}
	if err := tool.Validate(call.Arguments); err != nil {
		return nil, &Barred{err}
	}

	if err := guard(ctx, tx, a, c, tool); err != nil {
		return nil, err
	}
	preview, err := tool.Preview(ctx, call.Arguments)
	if errors.Is(err, connector.ErrRefused) {
		return nil, &Barred{err}
	}
	if err != nil {
		return nil, err
	}
	plan := &Plan{Tool: tool.Name, Arguments: call.Arguments, Targets: preview.Targets, Content: preview.Content}
	if err := plan.Check(); err != nil {
		return nil, &Barred{err}
	}
	if err := g.Policy.AllowEffect(a.Principal(), policy.Propose, Effect(a, c, plan, tool.Policy)); err != nil {
		return nil, &Barred{err}
	}
	return plan, nil
}

// Effect describes a plan to policy.
func Effect(a *agents.Agent, c *cases.Case, plan *Plan, toolPolicy skill.Policy) policy.Effect {
	e := policy.Effect{
		Tool: plan.Tool, ToolPolicy: string(toolPolicy), Agent: a.Slug, Autonomy: string(a.Level(plan.Tool)),
		Kind: c.Kind, Risk: c.Finding.Risk(), Partner: c.Finding.Partner, Targets: len(plan.Targets),
	}
	if r := c.Finding.Ruling; r != nil && skill.RiskOf(r.Score) != e.Risk {
		e.RiskFound = skill.RiskOf(r.Score)
	}
	return e
}

// ModeOf returns the mode of the agent's proposals with a tool.
func ModeOf(a *agents.Agent, tool string) Mode {
	switch {
	case a.DryRun:
		return DryRun
	case a.Level(tool) == agents.Propose:
		return Advise
	}
	return Send
}

// Autonomous reports whether the agent needs nobody's approval to use a tool on
// a case. It always does if a model, a rule or an editor has had a say in the remedy (G6).
func Autonomous(a *agents.Agent, tool *skill.Tool, c *cases.Case) bool {
	return a.Level(tool.Name) == agents.Act && tool.Policy == skill.OnePerson && !tool.Attended &&
		!c.Detours(&c.Finding) && !c.Finding.Steered && !c.Edited(&c.Finding) && !c.Finding.Ruling.Binds()
}

// Offer makes a plan from [Gate.Draft] the case's next proposal. earlier is
// the case's last proposal, or nil.
func (g *Gate) Offer(a *agents.Agent, c *cases.Handle, earlier *Handle, plan *Plan) *Proposal {
	earlier.Withdraw("The plan has changed, so any approval of this one is void.")
	c.Proposals++
	tool, now := a.Tool(plan.Tool), c.Tx.Now
	p := Proposal{
		ID: c.ID + "-" + strconv.Itoa(c.Proposals), Plan: *plan, Policy: tool.Policy, Mode: ModeOf(a, plan.Tool),
		ProposedAt: now, ExpiresAt: a.ApprovalWindow.End(g.Calendar, now), Calendar: g.Calendar.Digest(),
		Steered: c.Finding.Steered && c.Finding.Next == skill.Act && !c.Detours(&c.Finding),
	}
	if c.Edited(&c.Finding) && !c.Detours(&c.Finding) {
		p.Editor = c.Edit.By
	}
	if c.Requested(&c.Finding) {
		p.Requester, p.Steered = c.Request.By, p.Steered || c.Request.Steered
	} else {
		p.Autonomous = Autonomous(a, tool, c.Case)
	}
	if earlier != nil {
		p.Difference = plan.difference(&earlier.Plan)
	}
	doc := store.Add(c.Tx, key(c.ID, c.Proposals), p)
	h := &Handle{&doc.Value, c, doc}

	entry := h.Set(Proposed, fmt.Sprintf("Proposed: %s. %s", plan.Tool, h.needs()))
	entry.Plan = canon.JSON(plan)
	c.Move(cases.ToApprove, "proposed", entry)
	if p.Autonomous {
		h.Approve(tool, "Approved by the agent's own autonomy.", "")
	} else {
		outbox.Add(c.Tx, p.expiry())
	}
	return h.Proposal
}

func (p *Proposal) needs() string {
	return [...]string{"It needs no approval.", "One person must approve.", "Two different people must approve."}[p.People()]
}

// Approve records that the last necessary yes has been given, and starts what
// follows from it in the proposal's mode.
func (h *Handle) Approve(tool *skill.Tool, text, reason string) {
	entry := h.Set(Approved, text)
	entry.Reason = reason
	switch h.Mode {
	case Send:
		h.Case.Move(cases.Open, "approved", entry)
		outbox.Add(h.Case.Tx, outbox.Task{Kind: outbox.Execute, Proposal: h.ID})
	case Advise:
		entry.Text += " This agent only proposes, so nothing is sent: carry out the plan yourself. " + h.Case.Finding.Headline()
		h.Case.Action = &cases.Action{Remedy: canon.Hash(h.Plan.Call()), Outcome: h.Outcome(tool)}
		h.Case.HandOver("approved", entry)
	case DryRun:
		entry.Text += " This is a dry run, so nothing is sent."
		h.Case.HandOver("approved", entry)
	}
}

// Outcome returns how the case ends if its finding clears after this proposal was carried out.
func (p *Proposal) Outcome(tool *skill.Tool) cases.Outcome {
	switch {
	case tool != nil && tool.Asks:
		return cases.ResolvedByCounterpart
	case p.Autonomous:
		return cases.FixedByAgent
	}
	return cases.FixedByHumanWithAgent
}
