package proposals

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Held error means that a guard keeps the call back. Try again at Until, or
// when the facts that Read has seen change.
type Held struct {
	skill.Hold
	Read *facts.Reader
}

func (h *Held) Error() string { return h.Why }

// guard returns a [*Held] unless the tool may be used on the case now.
func guard(ctx context.Context, tx *store.Tx, a *agents.Agent, c *cases.Case, tool *skill.Tool) error {
	read := facts.NewReader(tx.DB)
	if g := a.Guard(c.Kind); g != nil {
		hold, err := g(ctx, a.Env(read, tx.Now), &c.Finding, tool)
		if err != nil {
			return err
		}
		if hold != nil {
			return &Held{*hold, read}
		}
	}
	// A case has one partner, so this is one mail for each partner, case and day.
	if today := calendar.DateOf(tx.Now); tool.Mails && c.Mailed == today {
		return &Held{skill.Hold{Why: "A mail has gone out for this case today, and one a day is the limit.", Until: today.At(24, 0).UTC()}, read}
	}
	return nil
}
