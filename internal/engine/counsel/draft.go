package counsel

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
)

// Draft has the agent's planning model draft the rule of an improvement. It reports false if there is none to ask.
func (o *Office) Draft(ctx context.Context, a *agents.Agent, improvement *cases.Handle, in inquiry.Instruction) (bool, error) {
	if !o.clearance(a).asks(inquiry.Planning) {
		return false, nil
	}
	tx := improvement.Tx
	in.Words = Masked(in.Words)
	entry{Case: improvement.ID, Instruction: &in, At: tx.Now}.add(tx, a, toDraft, improvement.ID)
	return true, summon(ctx, tx, a)
}

func (o *Office) drafted(ctx context.Context, h *cases.Handle, c *conclusion) error {
	if c == nil {
		return o.Redraft(ctx, h, nil)
	}
	if c.Setback != nil {
		h.Record("counselled", cases.Entry{Text: c.Setback.Cause.Sentence() + " The rule stays as the case has filled it in."})
	}
	return o.Redraft(ctx, h, c.Rule)
}
