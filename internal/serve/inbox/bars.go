package inbox

import (
	"cmp"
	"slices"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const rankingPath = "/inbox/analytics/ranking"

var rankings = []string{"partner", "kind", "code", "agent"}

func showRanking(v *visit) error {
	c, err := client.Get[client.Chart](v.ctx(), v.api, link("/v1/analytics/ranking", v.pick("by", "month")))
	if err != nil {
		return err
	}
	v.nameBars(c)
	return v.show(frame{Title: v.t("ranking.title"), Section: "analytics"}, rankingPage(v, &c))
}

// nameBars is [visit.findNames] for charts.
func (v *visit) nameBars(charts ...client.Chart) {
	var ids []string
	for _, c := range charts {
		for _, b := range c.Bars {
			if c.Name == "partner" {
				ids = append(ids, b.Label)
			}
		}
	}
	v.findNames(ids...)
}

func (v *visit) barLabel(c *client.Chart, b client.Bar) string {
	switch {
	case b.Label == "":
		return v.t("ranking.others")
	case c.Name == "partner":
		return cmp.Or(v.names[b.Label], b.Label)
	case slices.Contains(rankings, c.Name):
		return b.Label
	}
	return v.day(b.Label)
}

func (v *visit) inUnit(c *client.Chart, value *float64) string {
	return v.known(value, func(value float64) string {
		switch c.Unit {
		case "hours":
			return v.hours(value)
		case "percent":
			return v.t("analytics.percent", "Value", v.decimal(value))
		}
		return v.decimal(value)
	})
}

// barWidth is on a scale from zero to the longest bar, or to 100 %.
func barWidth(c *client.Chart, value float64) string {
	top := 1e-9
	if c.Unit == "percent" {
		top = 100
	}
	for _, b := range c.Bars {
		if b.Value != nil {
			top = max(top, *b.Value)
		}
	}
	return percent(value / top)
}
