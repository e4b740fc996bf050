package inbox

import (
	"net/url"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// maxLinked is ours: how many of a run's cases its page links to.
const maxLinked = 20

func runLink(id string) string { return "/inbox/runs/" + url.PathEscape(id) }

// advisedBy leads to the unfinished cases whose explanation comes from a run.
func advisedBy(run string) string { return listing{View: "open", Filter: client.Filter{Q: run}}.link() }

func showRun(v *visit) error {
	run, err := v.api.Steps(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.show(frame{Title: v.word("trigger", run.Trigger), Section: "runs"}, runPage(v, &run))
}

var stepTones = map[string]string{"asking": "accent", "answered": "good", "reused": "good", "postponed": "warn", "unanswered": "bad", "read": "plain"}

func clockReading(s client.Step) string { return s.At.In(calendar.Berlin).Format("15:04:05") }

// cost names no money for a model without a price.
func (v *visit) cost(c client.Cost) string {
	text := v.t("cost.tokens", "N", v.number(c.Tokens))
	if c.USD > 0 {
		text += ", " + v.t("cost.usd", "N", v.dollars(c.USD))
	}
	return text
}
