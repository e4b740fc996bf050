package decisions

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// begin commits to sending an approved proposal, if nothing stands in the way.
func (x *execution) begin(ctx context.Context) (*call, error) {
	look, obstacle, err := x.recheck(ctx)
	if obstacle != nil {
		x.yield(obstacle)
	}
	if look == nil {
		return nil, err
	}

	repeat := x.c.Repeat
	if x.c.Detours(&x.c.Finding) {
		repeat = -x.c.Request.Number
	}
	key := idempotencyKey(&x.p.Plan, look.Verdict(x.c.Kind).Finding.Fingerprint(), repeat)
	claims, holder, err := claimTargets(ctx, x.p)
	if err != nil {
		return nil, err
	}
	approvals, err := spend(ctx, x.p, key)
	if err != nil {
		return nil, err
	}
	doc, err := store.Get[intent](ctx, x.tx, intentKey(key))
	switch {
	case err != nil:
		return nil, err
	case approvals == nil:
		x.yield(lasting("Its approvals have been used for an earlier call."))
		return nil, nil
	case holder != "":
		x.yield(queued("Case %s has used %s on the same target, and waits for the answer.", holder, x.tool.Name))
		return nil, nil
	case doc.Exists() && !doc.Value.Unsent:
		x.c.HandOver("superseded", x.p.Set(proposals.Superseded, fmt.Sprintf(
			"The same action was already taken on the same evidence, as proposal %s, so it is not sent again. Have it proposed again if it should be.", doc.Value.Proposal)))
		return nil, nil
	}
	earlier, obstacle, err := x.recollect(ctx, key)
	if obstacle != nil || err != nil {
		if err == nil {
			x.yield(obstacle)
		}
		return nil, err
	}
	if within, err := trust.Spend(ctx, x.c, x.agent, x.tool.Name, x.p.Autonomous); !within {
		if err == nil {
			x.yield(changed("The agent's autonomy has been narrowed."))
		}
		return nil, err
	}
	for _, claim := range claims {
		store.Save(x.tx, claim)
	}
	store.Save(x.tx, approvals)
	if earlier.Status != connector.NotDone {
		return nil, x.remember(ctx, key, doc, earlier)
	}
	return x.intend(key, doc, look), nil
}

// intend adds the intent for one call to the transaction, on condition that the
// facts and the agent are still those that the last look saw (G10).
func (x *execution) intend(key string, doc *store.Doc[intent], look *agents.Look) *call {
	doc.Value = intent{Proposal: x.p.ID, Owner: x.Instance, NotAfter: x.tx.Now.Add(callWindow), Attempt: rand.Text()}
	store.Save(x.tx, doc)
	look.Read.Require(x.tx)
	x.Agents.Require(x.tx, x.agent)
	x.p.Key = key
	entry := x.p.Set(proposals.Executing, "The check and the preview still give the approved plan. Sending it.")
	entry.Key = key
	x.c.Move(cases.Open, "executing", entry)
	return &call{
		tool: x.tool, key: key, attempt: doc.Value.Attempt,
		request: connector.ExecuteRequest{Arguments: x.p.Plan.Arguments, Plan: x.p.Plan.Preview(), NotAfter: doc.Value.NotAfter},
	}
}

// recheck runs the checks, the preview and policy once more (G3, G12). It
// returns a look if the approved plan is still what should be sent, and
// otherwise an obstacle or an error.
func (x *execution) recheck(ctx context.Context) (*agents.Look, *obstacle, error) {
	if obstacle, err := x.entitled(ctx); obstacle != nil || err != nil {
		return nil, obstacle, err
	}

	look, err := x.agent.Look(ctx, x.DB, x.c.Subject, x.tx.Now)
	if err != nil {
		return nil, nil, err
	}
	verdict := look.Verdict(x.c.Kind)
	f := x.c.Heed(verdict.Finding)
	switch {
	case verdict.Unknown != nil:
		return nil, passing("The check could not run again: %v.", verdict.Unknown), nil //nolint:nilerr // it is the obstacle
	case f == nil:
		return nil, changed("The finding has cleared, so nothing is sent."), nil
	case x.c.Next(f) != skill.Act:
		return nil, changed("The situation has changed, so this plan no longer applies."), nil
	}

	current := *x.c.Case
	current.Finding = *f
	plan, err := x.Gate.Draft(ctx, x.tx, x.agent, &current, current.Remedy(f))
	var (
		barred *proposals.Barred
		held   *proposals.Held
	)
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case errors.As(err, &held):
		return nil, changed(held.Why + " Nothing was sent."), nil
	case errors.As(err, &barred):
		return nil, lasting("The plan can no longer be carried out: %v.", err), nil
	case err != nil:
		return nil, passing("The preview failed: %v.", err), nil
	case plan.Hash() != x.p.Plan.Hash():
		return nil, changed("The plan is no longer the one that was approved, so its approvals are void."), nil
	}

	ballot, err := store.Get[Ballot](ctx, x.tx, ballotKey(x.p.ID))
	if err != nil {
		return nil, nil, err
	}
	for _, vote := range ballot.Value.Approvals {
		if err := holdMandate(ctx, x.tx, vote.By); errors.Is(err, policy.ErrDenied) {
			return nil, changed(vote.lapsed() + " Nothing was sent."), nil
		} else if err != nil {
			return nil, nil, err
		}
	}
	if err := x.authorised(&current, ballot.Value, plan); err != nil {
		return nil, lasting("The plan may not be sent: %v.", err), nil
	}
	return look, nil, nil
}

// entitled judges the agent as it is now, which may not be as it was when it proposed.
func (x *execution) entitled(ctx context.Context) (_ *obstacle, err error) {
	if x.tool == nil {
		return lasting("The agent or its tool %s is no longer active.", x.p.Plan.Tool), nil
	}
	switch x.agent, err = trust.Lowered(ctx, x.tx, x.agent, x.tool.Name); {
	case err != nil:
		return nil, err
	case proposals.ModeOf(x.agent, x.tool.Name) != proposals.Send, x.p.Autonomous && !proposals.Autonomous(x.agent, x.tool, x.c.Case):
		return changed("The agent's autonomy has been narrowed."), nil
	case x.agent.Halted != nil:
		return queued("The agent is halted."), nil
	}
	return nil, nil
}

// authorised counts the approvals of the plan that is about to be sent, by the
// tool's own policy, whatever the proposal says of itself.
func (x *execution) authorised(c *cases.Case, ballot Ballot, plan *proposals.Plan) error {
	var people []Vote
	current := &proposals.Handle{Proposal: x.p.Proposal, Case: &cases.Handle{Case: c}}
	for _, vote := range ballot.Approvals {
		if err := x.mayDecide(x.agent, current, vote.By, x.p.Requester, len(people)); err != nil {
			return fmt.Errorf("the approval of %s no longer counts: %w", vote.By, err)
		}
		if vote.PlanHash == plan.Hash() && !vote.Advisory && oneVoice(vote.By, people) == nil {
			people = append(people, vote)
		}
	}
	switch need := x.tool.Policy.People(); {
	case ballot.Rejection != nil:
		return fmt.Errorf("%s rejected it", ballot.Rejection.By)
	case ballot.Withdrawn || ballot.Ruling != nil:
		return errors.New("a person has ended it")
	case len(people) < need && !proposals.Autonomous(x.agent, x.tool, c):
		return fmt.Errorf("it has %d of the %d approvals that it needs", len(people), need)
	}
	effect := proposals.Effect(x.agent, c, plan, x.tool.Policy)
	effect.Approvals = len(people)
	return x.Gate.Policy.AllowEffect(x.agent.Principal(), policy.Execute, effect)
}
