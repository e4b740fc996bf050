package inbox

import (
	"cmp"
	"math"
	"net/url"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *server) analyticsRoutes() {
	s.handle("GET /inbox/analytics", func(v *visit) error {
		a, err := v.analytics()
		if err != nil {
			return err
		}
		agents, err := client.Get[client.Page[client.Agent]](v.ctx(), v.api, "/v1/agents")
		if err != nil {
			return err
		}
		return v.show(frame{Title: v.t("nav.analytics"), Section: "analytics"}, analyticsPage(v, &a, agents.Items))
	})
	s.handle("GET "+rankingPath, showRanking)
	s.handle("GET /inbox/analytics.csv", func(v *visit) error {
		a, err := v.analytics()
		if err == nil {
			v.download(cmp.Or(a.Agent, "all"), a.WriteCSV)
		}
		return err
	})
}

func (v *visit) analyticsQuery() string {
	query := v.r.URL.Query()
	return url.Values{"agent": {query.Get("agent")}, "weeks": {cmp.Or(query.Get("weeks"), "12")}}.Encode()
}

func (v *visit) analytics() (client.Analytics, error) {
	return client.Get[client.Analytics](v.ctx(), v.api, "/v1/analytics?"+v.analyticsQuery())
}

func (v *visit) charts(a *client.Analytics) []*chart {
	total := &a.Total
	outcomes := v.stacked(a, "outcomes", "fixed_by_agent fixed_by_human_with_agent resolved_by_counterpart no_action_needed dismissed", func(f *client.Figures) []int {
		o := f.Outcomes
		return []int{o.FixedByAgent, o.FixedByHumanWithAgent, o.ResolvedByCounterpart, o.NoActionNeeded, o.Dismissed}
	})
	decisions := v.stacked(a, "decisions", "unchanged edited rejected expired", func(f *client.Figures) []int {
		return []int{f.Unchanged, f.Edited, f.Rejected, f.Expired}
	})
	decisions.Headline = v.known(total.ApprovalRate, func(rate float64) string { return v.t("analytics.percent", "Value", v.decimal(100*rate)) })
	median := v.plain(a, v.t("analytics.median"), total.Resolved, v.hours, func(f *client.Figures) *float64 { return f.MedianHours })
	runs := v.stacked(a, "runs", "failed capped cancelled", func(f *client.Figures) []int { return []int{f.RunsFailed, f.RunsCapped, f.RunsCancelled} })

	all := []*chart{outcomes, decisions, median, runs}
	if a.Own == nil {
		return all
	}
	spell := v.decimal
	switch a.Own.Measure {
	case "median_hours":
		spell = v.hours
	case "share":
		// Rounded down, so that 100 means all.
		spell = func(value float64) string {
			return v.t("analytics.percent", "Value", v.decimal(math.Floor(10*value+1e-9)/10))
		}
	}
	own := v.plain(a, v.prose(a.Own.Name), total.OwnCases, spell, func(f *client.Figures) *float64 { return f.Own })
	own.Baseline, own.Remark = a.Own.Baseline, v.t("analytics.no_baseline")
	if own.Baseline != nil {
		own.Remark = v.t("analytics.baseline", "Value", spell(*own.Baseline))
	}
	if a.Own.Measure == "share" {
		own.Total = v.t("analytics.share_total", "N", v.number(total.OwnCases))
	}
	if !a.Own.BaselineAt.IsZero() {
		own.Remark = v.t("analytics.first_reading", "Value", spell(*own.Baseline), "Date", v.date(a.Own.BaselineAt))
	}
	return append([]*chart{own}, all...)
}

// stacked is a chart of counts. parts names them, in the order of counts.
func (v *visit) stacked(a *client.Analytics, name, parts string, counts func(*client.Figures) []int) *chart {
	c := newChart(a, v.t("analytics."+name), v.decimal, func(f *client.Figures) (values []float64) {
		for _, n := range counts(f) {
			values = append(values, float64(n))
		}
		return values
	})
	total := 0
	for i, part := range strings.Fields(parts) {
		n := counts(&a.Total)[i]
		c.Series, total = append(c.Series, series{part, v.t("analytics.part." + part), v.number(n)}), total+n
	}
	c.Headline, c.Total = v.number(total), v.t("analytics."+name+"_total", "Count", total, "N", v.number(total))
	return c
}

// plain is a chart of one figure, which rests on some cases and may be unknown.
func (v *visit) plain(a *client.Analytics, title string, cases int, spell func(float64) string, figure func(*client.Figures) *float64) *chart {
	c := newChart(a, title, spell, func(f *client.Figures) []float64 {
		if value := figure(f); value != nil {
			return []float64{*value}
		}
		return nil
	})
	c.Headline = v.known(figure(&a.Total), spell)
	c.Series, c.Total = []series{{"figure", title, c.Headline}}, v.t("analytics.cases_total", "Count", cases, "N", v.number(cases))
	return c
}

func (v *visit) known(value *float64, spell func(float64) string) string {
	if value == nil {
		return v.t("analytics.unknown")
	}
	return spell(*value)
}
