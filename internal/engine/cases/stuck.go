package cases

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// System stands where a case has no agent.
const System = "klaerfall"

// SystemAuthor writes the records of such a case.
func SystemAuthor() Author { return Author{By: policy.Principal{ID: policy.AgentPrefix + System}} }

const stuckKind = "work_stuck"

// stuck is one case for each kind of task, so that an outage is not one for each event.
func stuck(kind outbox.Kind) Trouble {
	return Trouble{Agent: System, Kind: stuckKind, Subject: facts.Subject{Type: "task", ID: string(kind)}}
}

// Stuck opens a case for a task that keeps failing (G9). The runtime goes on delivering it.
func Stuck(ctx context.Context, db *store.DB, task outbox.Task, cause error) error {
	author := SystemAuthor()
	author.Run = task.Run
	trouble := stuck(task.Kind)
	trouble.Since = task.Due
	return db.Update(ctx, func(tx *store.Tx) error {
		return trouble.Report(ctx, tx, author, skill.Finding{
			Score:       80,
			Evidence:    canon.JSON(map[string]outbox.Kind{"task": task.Kind}),
			Summary:     fmt.Sprintf("Work of the kind %q keeps failing", task.Kind),
			Explanation: fmt.Sprintf("The task %s has failed several times: %.1000v. What was committed before stands, and the rest is still to do.", canon.JSON(task), cause),
			Advice:      "Remove the cause. Klärfall keeps trying, and closes this case when the work goes through.",
		})
	})
}

// Unstuck closes that case. A runtime calls it when no task of the kind is failing any more.
func Unstuck(ctx context.Context, db *store.DB, kind outbox.Kind) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		return stuck(kind).Resolve(ctx, tx, SystemAuthor(), "The work has gone through.")
	})
}
