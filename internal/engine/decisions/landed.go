package decisions

import (
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxReferenceSize is ours. A reference becomes part of a key.
const maxReferenceSize = 256

// received takes the other system's receipt. One whose facts would not fit a
// commit can never be recorded, so a person has to say what was sent.
func (x *execution) received(ctx context.Context, receipt connector.Receipt) error {
	excess := excessOf(receipt)
	if excess == "" {
		return x.landed(ctx, receipt)
	}
	if x.p.State == proposals.Executing {
		x.doubt(fmt.Sprintf("The market system says that it was, but its receipt has %s.", excess))
	}
	return nil
}

func excessOf(receipt connector.Receipt) string {
	if n := len(receipt.References); n > connector.MaxTargets {
		return fmt.Sprintf("%d references, and the limit is %d", n, connector.MaxTargets)
	}
	for _, reference := range receipt.References {
		if len(reference) > maxReferenceSize {
			return fmt.Sprintf("a reference of %d bytes, and the limit is %d", len(reference), maxReferenceSize)
		}
	}
	return ""
}

// landed records a send, turns its receipt into facts, and starts the second look (G8).
func (x *execution) landed(ctx context.Context, receipt connector.Receipt) error {
	if receipt.SentAt.IsZero() {
		receipt.SentAt = x.tx.Now
	}
	receipt.SentAt = receipt.SentAt.UTC()
	var effect skill.Effect
	if x.tool != nil {
		var err error
		if effect, err = x.tool.Effect(x.p.Plan.Arguments, receipt); err != nil {
			return fmt.Errorf("record what %s did: %w", x.tool.Name, err)
		}
	}
	if err := facts.Apply(ctx, x.tx, effect.Facts); err != nil {
		return err
	}

	text := "Sent: " + x.p.Plan.Tool
	if len(receipt.References) > 0 {
		text += ", with the reference " + strings.Join(receipt.References, ", ")
	}
	if x.tool != nil && x.tool.Inward {
		text = "Entered: " + x.p.Plan.Tool
	}
	x.p.Receipt = &receipt
	entry := x.p.Set(proposals.Executed, text+".")
	entry.Key, entry.Receipt = x.p.Key, &receipt
	if x.tool != nil && x.tool.Mails {
		x.c.Mailed = calendar.DateOf(receipt.SentAt)
	}
	// What a person has asked for on the side leaves the remedy where it was.
	detour := x.c.Detours(&x.c.Finding)
	if x.c.Request = nil; detour {
		x.c.Basis = ""
	}
	if !detour || x.c.Action == nil {
		x.c.Action = &cases.Action{Remedy: canon.Hash(x.p.Plan.Call()), Outcome: x.p.Outcome(x.tool), AnswerDue: effect.AnswerDue}
		if !detour && x.agent != nil && trust.AtStake(x.agent, x.p.Plan.Tool, x.p.Autonomous) {
			x.c.Action.Tool, x.c.Action.Autonomous = x.p.Plan.Tool, x.p.Autonomous
		}
	}
	x.c.Move(cases.Open, "executed", entry)

	look := outbox.Task{Kind: outbox.Look, Agent: x.c.Agent, Subject: x.c.Subject.String()}
	if len(x.Agents.All().Looks(effect.Facts, look)) > 0 {
		// This stands for every other agent and subject, which would not all fit this commit.
		look.Proposal = x.p.ID
	}
	outbox.Add(x.tx, look)
	return nil
}
