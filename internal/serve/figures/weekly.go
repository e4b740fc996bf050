package figures

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// Weekly returns the figures of the last weeks, of one agent or, without a slug, of all.
func (r Reader) Weekly(ctx context.Context, agent string, weeks int) (client.Analytics, error) {
	view, chain := client.Analytics{Agent: agent}, journal.Deployment
	var own *agents.Figure
	if agent != "" {
		a, err := r.Agents.Now().Catalog.Get(agent)
		if err != nil {
			return view, err
		}
		own, chain = &a.Figure, agents.Chain(a.Slug)
		view.Own = &client.OwnFigure{Name: own.Name, Measure: string(own.Measure), Baseline: own.Baseline}
		if own.Measure == agents.Share && own.Baseline == nil {
			first, err := tally.Baseline(ctx, r.DB, a.Slug)
			if err != nil {
				return view, err
			}
			view.Own.Baseline, view.Own.BaselineAt = percent(first), first.At
		}
	}
	now := r.DB.Now()
	monday := tally.Monday(now).AddDate(0, 0, -7*(weeks-1))
	sum, err := tally.Read(ctx, r.DB, agent, monday)
	if err != nil {
		return view, err
	}
	if view.Since, err = journal.Began(ctx, r.DB, chain); err != nil {
		return view, err
	}
	view.Open = cases.InView("open", sum)
	view.Stale = min(max(view.Open-sum.Young, 0), view.Open)

	var total tally.Figures
	covered := 0
	for ; !monday.After(now); monday = monday.AddDate(0, 0, 7) {
		week := client.Week{Monday: tally.Day(monday), Coverage: coverage(monday, view.Since, now)}
		if week.Coverage != "none" {
			f := sum.Weeks[week.Monday]
			week.Figures = new(figuresView(&f, own, 1))
			total.Add(f)
			covered++
		}
		view.Weeks = append(view.Weeks, week)
	}
	view.Total = figuresView(&total, own, covered)
	return view, nil
}

func coverage(monday, since, now time.Time) string {
	switch end := monday.AddDate(0, 0, 7); {
	case since.IsZero() || !since.Before(end):
		return "none"
	case since.After(monday) || now.Before(end):
		return "partial"
	}
	return "full"
}

func figuresView(f *tally.Figures, own *agents.Figure, weeks int) client.Figures {
	ended := func(o cases.Outcome) int { return f.Outcomes[string(o)] }
	view := client.Figures{
		Opened: f.Opened.Total(), Closed: f.Outcomes.Total(),
		Outcomes: client.Outcomes{
			FixedByAgent: ended(cases.FixedByAgent), FixedByHumanWithAgent: ended(cases.FixedByHumanWithAgent),
			ResolvedByCounterpart: ended(cases.ResolvedByCounterpart), NoActionNeeded: ended(cases.NoActionNeeded), Dismissed: ended(cases.Dismissed),
		},
		Unchanged: f.Decisions[tally.Unchanged], Edited: f.Decisions[tally.Edited], Rejected: f.Decisions[tally.Rejected], Expired: f.Decisions[tally.Expired],
		RunsFailed: f.Runs[tally.Failed], RunsCapped: f.Runs[tally.Capped], RunsCancelled: f.Runs[tally.Cancelled],
	}
	approved := view.Unchanged + view.Edited
	view.ApprovalRate = ratio(float64(approved), approved+view.Rejected)
	view.MedianHours, view.Resolved = medianHours(f)
	switch {
	case own == nil:
	case own.Measure == agents.MedianHours:
		view.Own, view.OwnCases = medianHours(f, own.Kinds...)
	case own.Measure == agents.Share:
		view.Own, view.OwnCases = percent(f.Gauge), f.Gauge.Whole
	default:
		for kind, n := range f.Opened {
			if len(own.Kinds) == 0 || slices.Contains(own.Kinds, kind) {
				view.OwnCases += n
			}
		}
		view.Own = ratio(float64(view.OwnCases), weeks)
	}
	return view
}

func percent(r tally.Reading) *float64 { return ratio(100*float64(r.Part), r.Whole) }

func medianHours(f *tally.Figures, kinds ...string) (*float64, int) {
	median, n := f.Median(kinds...)
	return ratio(median.Hours(), min(n, 1)), n
}

// ratio is unknown, and not zero, if there is nothing to divide by.
func ratio(amount float64, by int) *float64 {
	if by == 0 {
		return nil
	}
	return new(math.Round(amount/float64(by)*1e4) / 1e4)
}
