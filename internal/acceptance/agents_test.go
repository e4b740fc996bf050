package acceptance

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	dayAheadWatch   = "day-ahead-watch"
	onboardingAgent = "partner-onboarding"
	settlementWatch = "settlement-watch"
)

// acting has the other three agents act with approval, as the handler does.
func acting(c *app.Config) {
	for _, slug := range []string{dayAheadWatch, onboardingAgent, settlementWatch} {
		c.Agents[slug] = yaml.RawMessage("autonomy: act_with_approval")
	}
	c.DayAhead.CustomerEmail = sandbox.Address(sandbox.Customer)
}

func (w *world) emit(eventType string, data any) {
	w.Helper()
	e := sandbox.CloudEvent{SpecVersion: "1.0", ID: w.reference("E"), Source: "market-system", Type: eventType, Data: canon.JSON(data)}
	_, err := w.API("producer").Publish(w.ctx, canon.JSON(e))
	w.check(err)
}

// until advances to a time of day in Berlin, some days from now.
func (w *world) until(days, hour, minute int) {
	w.Advance(calendar.DateOf(w.Now()).AddDays(days).At(hour, minute).Sub(w.Now()))
}

func (w *world) request(account string, c client.CaseDetail, tool string, arguments map[string]string) (client.CaseDetail, error) {
	return w.API(account).Request(w.ctx, c.ID, client.OfferRequest{Tool: tool, Arguments: canon.JSON(arguments)})
}

func (w *world) allMail() []letter {
	w.Helper()
	w.Settle()
	return w.mailbox()
}

func (w *world) figure(slug string) (now, baseline *float64) {
	w.Helper()
	a, err := client.Get[client.Analytics](w.ctx, w.API("auditor"), "/v1/analytics?agent="+slug)
	w.check(err)
	return a.Total.Own, a.Own.Baseline
}

func TestAgentsAreQuietUntilTheirSourceIsConnected(t *testing.T) {
	run(t, func(w *world) {
		w.ingest(w.series("M1", w.Now(), wire.Series{Amount: "1", Gaps: []int{1}})...)
		w.Advance(72 * time.Hour)
		w.equal("cases", len(w.cases()), 0)
		runs, err := client.All[client.Run](w.ctx, w.API("auditor"), "/v1/runs")
		w.check(err)
		agents, err := client.All[client.Agent](w.ctx, w.API("auditor"), "/v1/agents")
		w.check(err)
		for _, a := range agents {
			ran := slices.ContainsFunc(runs, func(r client.Run) bool { return r.Agent == a.Slug })
			w.equal(a.Slug+" is connected, and has run", []bool{a.Connected, ran}, slices.Repeat([]bool{a.Slug == handler || a.Slug == "improvement-crew"}, 2))
			w.equal("the policy of a PARTIN to all", a.Policies["partin_fan_out"], "never")
		}
	}, acting)
}

func TestTheHandlersFigureHasItsFirstReadingAsBaseline(t *testing.T) {
	run(t, func(w *world) {
		sound := w.ours("ORDERS", "DE01")
		w.ingest(sound.Bytes(), w.accepting(sound))
		c, _ := w.rejection()
		w.sweep()
		w.approve(c)
		w.want("rejected", fixed)
		w.until(1, 7, 1)
		now, baseline := w.figure(handler)
		w.equal("the figure and its baseline", []*float64{now, baseline}, []*float64{new(100.0), new(50.0)})
	})
}

func TestTheCalendarHasTheDatesOfConnectedAgentsAndTheFeedNoCase(t *testing.T) {
	run(t, func(w *world) {
		w.expectSeries()
		w.emit(event.TypeBackupFailed, w.tomorrow())
		c := w.want("day_at_risk", "for_person")
		coming, err := client.Get[client.Deadlines](w.ctx, w.API("auditor"), "/v1/calendar?days=7")
		w.check(err)
		var lines []string
		for _, d := range coming.Items {
			if d.Name != "gate" {
				lines = append(lines, d.LastDay().String()+" "+d.Name+" "+d.Case)
			}
		}
		w.equal("the deadlines", lines, []string{"2026-11-10 day_at_risk " + c.ID, "2026-11-11 clearing ", "2026-11-13 erstaufschlag_bg "})

		api := w.API("auditor")
		request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, api.URL+"/calendar.ics?language=de", nil)
		w.check(err)
		response, err := cmp.Or(api.HTTP, http.DefaultClient).Do(request)
		w.check(err)
		defer response.Body.Close()
		w.contains("the type", response.Header.Get("Content-Type"), "text/calendar")
		feed, err := ics.ParseCalendar(response.Body)
		w.check(err)
		starts := map[string]string{}
		for _, e := range feed.Events() {
			starts[e.GetProperty(ics.ComponentPropertySummary).Value] = e.GetProperty(ics.ComponentPropertyDtStart).Value
		}
		w.equal("a day and a moment", []string{starts["Ende des Clearings für 2026-11"], starts["Anmeldeschluss für den 11.11.2026"]}, []string{"20270118", "20261110T133000Z"})
		w.equal("the feed tells of the case", strings.Contains(feed.Serialize(), "Ersatzprognose"), false)
	}, acting)
}
