package figures

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// maxRanked is ours.
const maxRanked = 10

// codeForm keeps out what a partner has written in the place of a code (G6).
var codeForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z]?\d{1,3}$`) })

func codeOf(c *cases.Case) string {
	if i := slices.IndexFunc(c.Finding.Codes, codeForm().MatchString); i >= 0 {
		return c.Finding.Codes[i]
	}
	return ""
}

func labelOf(c *cases.Case, by string) string {
	switch {
	case by == "kind":
		return c.Kind
	case by == "agent":
		return c.Agent
	case by == "code":
		return codeOf(c)
	case ident.CheckMPID(c.Finding.Partner) != nil:
		return ""
	}
	return c.Finding.Partner
}

// A share is the time of some cases.
type share struct {
	cases        int
	open         time.Duration
	kinds, codes map[string]time.Duration
}

func (s *share) add(c *cases.Case) {
	if s.cases++; s.kinds == nil {
		s.kinds, s.codes = map[string]time.Duration{}, map[string]time.Duration{}
	}
	open := c.MovedAt.Sub(c.OpenedAt)
	s.open += open
	s.kinds[c.Kind] += open
	s.codes[codeOf(c)] += open
}

func (s *share) hours() *float64 { return ratio(s.open.Hours(), 1) }

// longest sorts keys by their time, and equal ones by name.
func longest[V any](m map[string]V, time func(V) time.Duration) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(cmp.Compare(time(m[b]), time(m[a])), cmp.Compare(a, b)) })
}

// Ranking adds up how long the cases that were closed in a month had been open: by partner, kind, code or agent.
// The month is such as 2027-01, or empty for the present one.
func (r Reader) Ranking(ctx context.Context, by, month string) (client.Chart, error) {
	now := r.DB.Now().Add(time.Millisecond)
	chart := client.Chart{Name: by, Unit: "hours", Bars: []client.Bar{}}
	from, err := time.ParseInLocation("2006-01", cmp.Or(month, calendar.MonthOf(calendar.DateOf(now)).String()), calendar.Berlin)
	if err != nil {
		return chart, err
	}
	since, err := journal.Began(ctx, r.DB, journal.Deployment)
	if err != nil {
		return chart, err
	}
	closed, whole, err := cases.ClosedWithin(ctx, r.DB, from, from.AddDate(0, 1, 0))
	if !whole {
		since = closed[len(closed)-1].MovedAt
	}
	if cover(&chart, from, from.AddDate(0, 1, 0), since, now); err != nil || chart.Coverage == "none" {
		return chart, err
	}

	total, shares := share{}, map[string]*share{}
	for _, c := range closed {
		if c.Kind == cases.Improvement {
			continue
		}
		total.add(c)
		if label := labelOf(c, by); label != "" {
			shares[label] = cmp.Or(shares[label], &share{})
			shares[label].add(c)
		}
	}
	chart.Total, chart.Cases = total.hours(), total.cases
	itself := func(d time.Duration) time.Duration { return d }
	for _, label := range longest(shares, func(s *share) time.Duration { return s.open })[:min(len(shares), maxRanked)] {
		s := shares[label]
		chart.Bars = append(chart.Bars, client.Bar{Label: label, Value: s.hours(), Cases: s.cases, Kind: longest(s.kinds, itself)[0], Code: longest(s.codes, itself)[0]})
		total.cases, total.open = total.cases-s.cases, total.open-s.open
	}
	if total.cases > 0 {
		chart.Bars = append(chart.Bars, client.Bar{Value: total.hours(), Cases: total.cases})
	}
	return chart, nil
}
