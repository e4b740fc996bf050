package trust

import (
	"context"
	"math"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Weeks is ours: how many count, with the present one.
const Weeks = 13

// thresholds are ours: the bound that earns each level. Without any objection, that takes 35 and 73 approvals.
var thresholds = map[agents.Autonomy]float64{agents.ActWithApproval: 0.90, agents.Act: 0.95}

// A Record is what people have made of an agent's proposals with one tool, at its present level.
type Record struct {
	Tool  string
	Level agents.Autonomy
	// Dropped says that Level is lower than the definition's.
	Dropped            bool
	Unchanged, Decided int
	// Next is empty at the highest level that the tool can use.
	Next      agents.Autonomy
	Threshold float64
	Since     time.Time
}

// Bound is the lower end of Wilson's 95 % interval for the share that people approve unchanged.
func (r Record) Bound() float64 {
	const z = 1.96
	if r.Decided == 0 {
		return 0
	}
	n, p := float64(r.Decided), float64(r.Unchanged)/float64(r.Decided)
	return max(0, (p+z*z/(2*n)-z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)))/(1+z*z/n))
}

// Earned reports whether the next level is to be proposed.
func (r Record) Earned() bool { return r.Next != "" && r.Bound() >= r.Threshold }

// Begin returns the start of the weeks that count.
func Begin(now time.Time) time.Time { return tally.Monday(now).AddDate(0, 0, -7*(Weeks-1)) }

// Records returns one for each of the agent's tools, from its sum since [Begin].
func Records(ctx context.Context, db *store.DB, a *agents.Agent, sum tally.Sum) (all []Record, _ error) {
	for _, tool := range a.Tools {
		doc, err := store.Read[standing](ctx, db, place(a.Slug, tool.Name))
		if err != nil {
			return nil, err
		}
		r := Record{Tool: tool.Name, Level: a.Level(tool.Name), Since: doc.Value.Since}
		if level := doc.Value.limit(r.Level); level != r.Level && AtStake(a, tool.Name, r.Level == agents.Act) {
			r.Level, r.Dropped = level, true
		}
		decisions := sum.Since(r.Since).Tools[tool.Name]
		r.Unchanged = decisions[tally.Unchanged]
		r.Decided = r.Unchanged + decisions[tally.Edited] + decisions[tally.Rejected]
		unattended := tool.Policy == skill.OnePerson && !tool.Attended
		if next := r.Level.Step(+1); next != r.Level && tool.Missing == "" && !a.DryRun && (next != agents.Act || unattended) {
			r.Next, r.Threshold = next, thresholds[next]
		}
		all = append(all, r)
	}
	return all, nil
}
