// Package dayahead is the skill that sees tomorrow's schedules through the gate.
// It never makes or submits one: it says which day is at risk and why. All scores are ours.
package dayahead

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

const kindAtRisk = "day_at_risk"

// lookBack is ours: how many past days are still checked after a standstill.
const lookBack = 3

type watch struct {
	*mako.Mako
	Settings
	ledgers *ledgers.Tools
	notify  *skill.Tool
}

// New returns the skill.
func New(m *mako.Mako, l *ledgers.Tools, s Settings) skill.Skill {
	w := watch{Mako: m, Settings: s, ledgers: l}
	w.notify = w.notifyCustomer()
	return skill.Skill{
		Name:  "day-ahead",
		Folds: folds(),
		Checks: []skill.Check{
			{Name: kindAtRisk, Subject: SubjectDay, Awaits: feed.Events, Run: w.atRisk},
			{Name: "schedule_changed", Subject: SubjectDay, Awaits: feed.Events, Run: w.changed},
			{Name: "contract_limit", Subject: SubjectContract, Awaits: feed.Events, Run: w.nearLimit},
		},
		Tools:  []*skill.Tool{w.notify, w.stopService(), l.ContractState, l.LogNote},
		Source: source, Expects: w.expects, Dates: w.dates, Guard: w.guard,
		Gauge: skill.Gauge{Subject: SubjectDay, Run: w.gauge},
	}
}

// expects returns each day up to tomorrow for which the source was connected in time.
func (w watch) expects(ctx context.Context, r *facts.Reader, today calendar.Date) (days []facts.Subject, _ error) {
	c, err := facts.First[connected](ctx, r, facts.Range{Subject: source, Prefix: anyKey})
	for n := -lookBack; n <= 1 && !c.Since.IsZero(); n++ {
		if day := today.AddDays(n); calendar.DateOf(c.Since).Before(day.AddDays(-1)) {
			days = append(days, dayOf(day))
		}
	}
	return days, err
}

func (w watch) dates(from, until calendar.Date) (dates []skill.Date) {
	for day := from.AddDays(1); !until.AddDays(1).Before(day); day = day.AddDays(1) {
		dates = append(dates, skill.Date{Name: "gate", At: w.gate(day), Title: fmt.Sprintf("The gate closes for %s", day), Page: "day-ahead"})
	}
	return dates
}

// gauge counts the days that are final or should be, and those that were so before the warning.
func (w watch) gauge(ctx context.Context, env *skill.Env, id string) (skill.Share, error) {
	d, err := w.day(ctx, env.Facts, id)
	if err != nil || !d.final() && !env.Passed(w.warning(d.date)) {
		return skill.Share{}, err
	}
	return skill.OneOf(d.finalBy(w.warning(d.date))), nil
}
