package acceptance

import (
	"net/http"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

func (w *world) tomorrow() event.DayData {
	return event.DayData{DeliveryDay: calendar.DateOf(w.Now()).AddDays(1)}
}

func (w *world) submit(zone string, accepted bool) {
	w.Helper()
	w.emit(event.TypeSchedulesSubmitted, event.SubmissionData{DayData: w.tomorrow(), Regelzone: zone, Accepted: &accepted})
}

func TestThreeWarningsAboutADayAreOneCaseAndOneMail(t *testing.T) {
	run(t, func(w *world) {
		for _, warning := range []string{event.TypeForecastSkipped, event.TypeBackupFailed, event.TypeGateWarning} {
			w.emit(warning, w.tomorrow())
			w.Advance(time.Minute)
		}
		c := w.want("day_at_risk", "to_approve")
		w.equal("the summary", c.Summary, "The customer's forecast for 2026-11-11 is missing")
		w.approve(c)
		w.want("day_at_risk", "open")
		w.emit(event.TypeBackupUsed, w.tomorrow())
		w.want("day_at_risk", "open")

		w.until(0, 13, 30)
		w.equal("the risk from the warning on", w.want("day_at_risk", "for_person").Risk, "high")
		w.submit("TenneT", true)
		w.want("day_at_risk", "resolved_by_counterpart")
		w.equal("mails", len(w.allMail()), 1)
	}, acting)
}

func TestADayOnWhichNothingArrivesIsACase(t *testing.T) {
	run(t, func(w *world) {
		w.submit("TenneT", true)
		w.until(1, 13, 29)
		w.want("day_at_risk")
		w.Advance(time.Minute)
		w.contains("the summary", w.want("day_at_risk", "for_person").Summary, "Nothing has been heard about the schedule for 2026-11-12")
		w.submit("TenneT", true)
		w.want("day_at_risk", fixed)

		w.until(1, 6, 1)
		now, baseline := w.figure(dayAheadWatch)
		w.equal("the figure and its baseline", []*float64{now, baseline}, []*float64{new(100.0), new(100.0)})
	}, acting)
}

func TestTheGateWindowHoldsEveryWriteButANoteAndAnApprovedMail(t *testing.T) {
	run(t, func(w *world) {
		w.submit("TenneT", false)
		w.until(0, 13, 29)
		c, err := w.request("operator-1", w.want("day_at_risk", "for_person"), "stop_service", nil)
		w.check(err)
		w.Advance(time.Minute)
		w.check(w.decide("operator-2", last(c), true))
		c = w.want("day_at_risk", "for_person")
		w.contains("the note", c.Note, "gate window")
		_, err = w.request("operator-1", c, "stop_service", nil)
		w.contains("the refusal", w.refused(err, http.StatusConflict).Detail, "Ask again after Tue 2026-11-10 14:30")

		owed := w.theirs("UTILMD", "DE01")
		owed.At = owed.At.Add(-30 * time.Minute)
		w.ingest(owed.Bytes())
		w.approve(w.want("ack_due", "to_approve"))
		w.wantSent("acknowledge")

		w.until(0, 14, 30)
		w.check(w.decide("operator-2", last(w.want("day_at_risk", "to_approve")), true))
		w.equal("the proposals", proposalStates(w.want("day_at_risk", "for_person")), []string{"superseded", "executed"})

		w.until(1, 14, 0)
		w.emit(event.TypeScheduleChanged, event.ChangeData{DayData: w.tomorrow(), Regelzone: "TenneT"})
		w.approve(w.want("schedule_changed", "to_approve"))
		w.equal("the note in the next window", proposalStates(w.want("schedule_changed", fixed)), []string{"executed"})
		w.emit(event.TypeForecastWithheld, w.tomorrow())
		w.approveAll()
		w.equal("mails in it", len(w.allMail()), 1)
	}, acting)
}

func TestTheCustomersMailWaitsForAPersonUnderAnyAutonomy(t *testing.T) {
	run(t, func(w *world) {
		w.until(0, 14, 0)
		w.emit(event.TypeScheduleChanged, event.ChangeData{DayData: w.tomorrow(), Regelzone: "TenneT"})
		w.want("schedule_changed", "fixed_by_agent")
		w.emit(event.TypeForecastWithheld, w.tomorrow())
		c := w.want("day_at_risk", "to_approve")
		w.equal("mails", len(w.allMail()), 0)
		w.approve(c)
		w.contains("the mail", w.allMail()[0].Body, "nur Nullwerte")
	}, acting, func(c *app.Config) { c.Agents[dayAheadWatch] = yaml.RawMessage("autonomy: act") })
}
