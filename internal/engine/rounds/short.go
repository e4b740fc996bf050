package rounds

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

func shortfall(a *agents.Agent, status runs.Status) cases.Trouble {
	return cases.Trouble{Agent: a.Slug, Kind: "round_" + string(status), Subject: facts.Subject{Type: "agent", ID: a.Slug}}
}

type shortEvidence struct {
	Run      string      `json:"run"`
	Caps     agents.Caps `json:"caps"`
	Checked  int         `json:"checked"`
	Proposed int         `json:"proposed"`
	Left     int         `json:"left"`
}

// stopShort ends a run that is capped or cancelled, in a case that says what is left (G9).
func (r *Rounds) stopShort(ctx context.Context, tx *store.Tx, a *agents.Agent, run *runs.Run, todo *agenda, status runs.Status) error {
	left, err := todo.left(ctx, r.DB, a, *run)
	if err != nil {
		return err
	}
	done := fmt.Sprintf("%d of %d subjects checked", run.Checked, run.Checked+left)
	end(tx, run, status, done+".")
	if err := endSweep(ctx, tx, a, run); err != nil {
		return err
	}
	f := skill.Finding{
		Score:    70,
		Evidence: canon.JSON(shortEvidence{run.ID, a.Caps, run.Checked, run.Proposed, left}),
		Summary:  "A round reached its cap: " + done,
		Explanation: fmt.Sprintf("The round stopped with %s and %d proposals made; its caps are %d subjects and %d proposals. The other %d subjects were not checked.",
			done, run.Proposed, a.Caps.Subjects, a.Caps.Proposals, left),
		Advice: fmt.Sprintf("See whether so many are plausible. Then go on with `klaerfall run %s`, or raise the agent's caps.", a.Slug),
	}
	if status == runs.Cancelled {
		f.Score, f.Summary = 40, "A round was cancelled: "+done
		f.Explanation = fmt.Sprintf("%s cancelled the round after %d proposals. The other %d subjects were not checked.", run.CancelledBy, run.Proposed, left)
		f.Advice = "The next sweep checks what was left. Retry this case to start one now."
	}
	return shortfall(a, status).Report(ctx, tx, cases.Author{By: a.Principal(), Run: run.ID}, f)
}
