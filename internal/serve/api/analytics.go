package api

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type analyticsInput struct {
	Agent string `query:"agent" maxLength:"64" doc:"A slug. By default all agents, with the cases about Klärfall itself."`
	Weeks int    `query:"weeks" minimum:"1" maximum:"106" default:"12"`
}

func (s *Server) analytics(ctx context.Context, _ policy.Principal, in *analyticsInput) (*body[client.Analytics], error) {
	view, chain := client.Analytics{Agent: in.Agent}, journal.Deployment
	var own *agents.Figure
	if in.Agent != "" {
		a, err := s.Agents.Now().Catalog.Get(in.Agent)
		if err != nil {
			return nil, err
		}
		own, chain = &a.Figure, agents.Chain(a.Slug)
		view.Own = &client.Own{Name: own.Name, Measure: string(own.Measure), Baseline: own.Baseline}
		if own.Measure == agents.Share && own.Baseline == nil {
			first, err := tally.Baseline(ctx, s.DB, a.Slug)
			if err != nil {
				return nil, err
			}
			view.Own.Baseline, view.Own.BaselineAt = percent(first), first.At
		}
	}
	now := s.DB.Now()
	monday := tally.Monday(now).AddDate(0, 0, -7*(in.Weeks-1))
	sum, err := tally.Read(ctx, s.DB, in.Agent, monday)
	if err != nil {
		return nil, err
	}
	if view.Since, err = journal.Began(ctx, s.DB, chain); err != nil {
		return nil, err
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
	return answer(view, nil)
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
