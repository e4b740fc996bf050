package skills_test

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/dayahead"
)

// The days are Tuesday 2026-12-15, whose gate is on Monday, and the one before.
var (
	delivery = calendar.Date{Year: 2026, Month: time.December, Day: 15}
	warning  = berlin("2026-12-14 13:30")
	gate     = berlin("2026-12-14 14:30")
)

// dayAhead is a site whose source has told of yesterday's schedules in these Regelzonen.
func dayAhead(t *testing.T, settings dayahead.Settings, zones ...string) *site {
	t.Helper()
	s := siteOf(t, "day-ahead-watch", skills.Settings{DayAhead: settings})
	for _, zone := range zones {
		s.publish(berlin("2026-12-13 10:00"), event.TypeSchedulesSubmitted,
			event.SubmissionData{DayData: event.DayData{DeliveryDay: delivery.AddDays(-1)}, Regelzone: zone, Accepted: new(true)})
	}
	return s
}

func (s *site) submit(at time.Time, zone string, accepted bool, imbalances int) {
	s.t.Helper()
	s.publish(at, event.TypeSchedulesSubmitted, event.SubmissionData{DayData: event.DayData{DeliveryDay: delivery}, Regelzone: zone, Accepted: &accepted, Imbalances: imbalances})
}

func (s *site) warn(at time.Time, eventType string) {
	s.t.Helper()
	s.publish(at, eventType, event.DayData{DeliveryDay: delivery})
}

const atRisk = "day_at_risk : person"

func TestADayWithNoEventIsAFindingOnceTheSourceIsConnected(t *testing.T) {
	unconnected := dayAhead(t, dayahead.Settings{Regelzonen: []string{"TenneT"}})
	unconnected.callFor(monday)
	unconnected.want(gate)

	s := dayAhead(t, dayahead.Settings{}, "TenneT")
	s.callFor(monday)
	f := s.edge(warning, atRisk)
	wantText(t, f.Summary, "Nothing has been heard", "2026-12-15")
	wantTime(t, "the deadline", f.Due, gate)
}

func TestEachRegelzoneNeedsItsSchedule(t *testing.T) {
	for name, s := range map[string]*site{
		"seen":       dayAhead(t, dayahead.Settings{}, "TenneT", "10YDE-RWENET---I"),
		"configured": dayAhead(t, dayahead.Settings{Regelzonen: []string{"tennet", "Amprion"}}, "TenneT", "Amprion", "50Hertz"),
	} {
		s.submit(monday, "TenneT", true, 0)
		wantText(t, name+s.edge(warning, atRisk).Explanation, "TenneT accepted", "Nothing has been submitted to Amprion.")
		s.submit(warning, "Amprion", true, 0)
		s.want(gate)
	}
}

func TestThreeWarningsAreOneFindingThatNamesTheCause(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{CustomerEmail: "plan@customer.example"}, "TenneT")
	s.warn(minute(2), event.TypeGateWarning)
	s.warn(minute(1), event.TypeBackupFailed)
	wantText(t, s.want(minute(3), atRisk).Summary, "backup forecast")
	s.warn(monday, event.TypeForecastSkipped)

	const mailed = "day_at_risk : act notify_customer"
	f := s.want(minute(3), mailed)
	wantText(t, f.Summary, "The customer's forecast for 2026-12-15 is missing")
	if e := f.Explanation; !regexp.MustCompile(`(?s)no forecast could be made.*the backup failed.*warned of the gate`).MatchString(e) {
		t.Errorf("the warnings are not told in their order:\n%s", e)
	}
	wantText(t, s.preview(f.Remedy).Content, "To: plan@customer.example", "15.12.2026", "14:30")

	scores := []int{s.want(warning.Add(-time.Second), mailed).Score, s.want(warning, mailed).Score, s.want(gate.Add(-time.Second), mailed).Score, s.want(gate, atRisk).Score}
	equal(t, "the scores around the warning and the gate", scores, []int{55, 90, 90, 95})
}

func TestTheLastAnswerOfTheUeNBCounts(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{}, "TenneT")
	s.warn(monday, event.TypeForecastWithheld)
	wantText(t, s.want(minute(9), atRisk).Summary, "all zeros")
	s.submit(minute(2), "TenneT", true, 1)
	s.submit(minute(1), "TenneT", false, 0)
	wantText(t, s.want(minute(9), atRisk).Summary, "out of balance")
	s.submit(minute(3), "TenneT", false, 0)
	wantText(t, s.want(minute(9), atRisk).Summary, "has not accepted")
	s.submit(minute(4), "TenneT", true, 0)
	s.want(nextWeek)
}

func TestAScheduleIsInTimeUpToTheGate(t *testing.T) {
	for late, want := range map[time.Duration][]string{0: nil, time.Second: {atRisk}} {
		s := dayAhead(t, dayahead.Settings{}, "TenneT")
		s.submit(gate.Add(late), "TenneT", true, 0)
		s.submit(gate.Add(5*time.Hour), "TenneT", true, 0) // a change within the day
		s.want(nextWeek, want...)
	}
}

func TestAWarningFromMidnightIsNotTakenForTheDefault(t *testing.T) {
	var settings dayahead.Settings
	must(t, yaml.Unmarshal([]byte(`warn_from: "00:00"`), &settings))
	s := dayAhead(t, settings, "TenneT")
	s.callFor(monday)
	s.edge(berlin("2026-12-14 00:00"), atRisk)
}

func TestTheTradersFileIsOwedOnceOneHasBeenSeenOrItsDeadlineIsSet(t *testing.T) {
	seen, set := dayAhead(t, dayahead.Settings{}, "TenneT"), dayAhead(t, dayahead.Settings{TraderDeadline: new(calendar.TimeOfDay(12 * 60))})
	seen.publish(berlin("2026-12-13 10:00"), event.TypeTraderFile, event.DayData{DeliveryDay: delivery.AddDays(-1)})
	for s, due := range map[*site]string{seen: "2026-12-14 11:00", set: "2026-12-14 12:00"} {
		s.submit(monday, "TenneT", true, 0)
		wantText(t, s.edge(berlin(due), atRisk).Summary, "trader's file")
		s.warn(gate, event.TypeTraderFile)
		s.want(nextWeek)
	}
}

func TestTheGateFollowsTheClockChange(t *testing.T) {
	s := siteOf(t, "day-ahead-watch", skills.Settings{})
	s.publish(berlin("2027-03-28 09:00"), event.TypeBackupFailed, `{"delivery_day": "2027-03-29"}`)
	wantTime(t, "the gate", s.want(berlin("2027-03-28 09:00"), atRisk).Due, time.Date(2027, time.March, 28, 12, 30, 0, 0, time.UTC))
}

func TestAContractLimitIsNearFromNinetyPercent(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{})
	for i, c := range []struct {
		used  string
		score int
	}{{"44.999", 0}, {"45", 45}, {"50", 45}, {"50.001", 85}, {"-51", 85}, {"10", 0}} {
		s.publish(minute(i), event.TypeContractLimit, `{"delivery_day": "2026-12-15", "bilanzkreis": "11XBEISPIEL-BK-Q", "unit": "MW", "limit": 50, "used": `+c.used+`}`)
		if c.score == 0 {
			s.want(minute(i))
		} else {
			equal(t, "the score at "+c.used, s.want(minute(i), "contract_limit : person").Score, c.score)
		}
	}
}

func TestAChangeByTheUeNBStandsUntilItIsNoted(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{}, "TenneT")
	s.submit(monday, "TenneT", true, 0)
	for i := range 2 {
		s.publish(minute(i), event.TypeScheduleChanged, `{"delivery_day": "2026-12-15", "regelzone": "TenneT", "quarter_hours": 4, "mwh": "-2.5"}`)
		f := s.want(minute(i), "schedule_changed : act log_note")
		wantText(t, f.Explanation, "-2.5 MWh in 4")
		s.executed(f.Remedy, "", minute(i))
		s.want(minute(i))
	}
}

func TestTheGateWindowLetsOnlyANoteAndTheCustomersMailThrough(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{})
	for at, want := range map[time.Time][]string{
		warning.Add(-time.Second): nil, warning: {"stop_service", "set_contract_state"}, gate.Add(-time.Second): {"stop_service", "set_contract_state"}, gate: nil,
	} {
		var held []string
		for _, tool := range s.agent.Tools {
			hold, err := s.agent.Guard("day_at_risk")(t.Context(), s.agent.Env(facts.NewReader(s.db), at), &skill.Finding{}, tool)
			if must(t, err); hold != nil {
				held = append(held, tool.Name)
				wantTime(t, "the end of the hold", hold.Until, gate)
			}
		}
		equal(t, "held at "+at.String(), held, want)
	}
}

func TestTheDayAheadFigureCountsDaysThatWereFinalByTheWarning(t *testing.T) {
	for late, want := range map[time.Duration]int{0: 2, time.Second: 1} {
		s := dayAhead(t, dayahead.Settings{}, "TenneT")
		s.submit(warning.Add(late), "TenneT", true, 0)
		equal(t, "the share", s.share(gate), skill.Share{Part: want, Whole: 2})
	}
}

func TestAFaultyDayAheadEventIsRefusedWithItsRemedy(t *testing.T) {
	s := dayAhead(t, dayahead.Settings{})
	for data, want := range map[string]string{
		`{"regelzone": "TenneT", "accepted": true}`:                                                             "delivery_day is missing",
		`{"delivery_day": "tomorrow"}`:                                                                          "YYYY-MM-DD",
		`{"delivery_day": "2026-12-15", "regelzone": "EON", "accepted": true}`:                                  "write TenneT, Amprion",
		`{"delivery_day": "2026-12-15", "regelzone": "TenneT"}`:                                                 "accepted is missing",
		`{"delivery_day": "2026-12-15", "regelzone": "TenneT", "accepted": true, "at": "2036-12-14T08:00:00Z"}`: "after now",
	} {
		wantText(t, fmt.Sprint(s.fold(monday, event.TypeSchedulesSubmitted, data)), want)
	}
	wantText(t, fmt.Sprint(s.fold(monday, event.TypeScheduleChanged, `{"delivery_day": "2026-12-15", "regelzone": "TenneT", "mwh": 1e9999}`)), "too large")
}
