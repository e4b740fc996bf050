package skills_test

import (
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// For November 2026, WT 5, 10, 12, 20 and 30 end at these moments, and the last clearing with June.
var (
	november                      = calendar.Month{Year: 2026, Month: time.November}
	wt5, wt10, wt12, wt20, wt30   = berlin("2026-12-08 00:00"), berlin("2026-12-15 00:00"), berlin("2026-12-17 00:00"), berlin("2026-12-31 00:00"), berlin("2027-01-19 00:00")
	listed, made, lastClearingEnd = berlin("2026-12-01 09:00"), berlin("2026-12-09 09:00"), berlin("2027-07-01 00:00")
)

const (
	point = "DE0000000000000000000000000000011"
	biko  = "9900000001019"
)

func expected() mabis.Expected {
	return mabis.Expected{Point: point, Gebiet: "11YBEISPIEL-BG-O", Partner: grid, From: november, Until: november}
}

func expecting(t *testing.T, slug string, e mabis.Expected) *site {
	t.Helper()
	s := siteOf(t, slug, skills.Settings{}, func(site *mako.Site) {
		site.Addresses = map[string]string{biko: "biko@example.com", grid: "nb@example.com"}
	})
	s.publish(listed, event.TypeSeriesExpected, event.ExpectedData{Series: []mabis.Expected{e}})
	return s
}

// settling is the settlement watch with one series that is expected and activated.
func settling(t *testing.T, e mabis.Expected) *site {
	t.Helper()
	s := expecting(t, "settlement-watch", e)
	s.fromBIKO("UTILMD", "55062", listed, wire.Transaction{Object: point})
	return s
}

// fromBIKO also has us acknowledge the file.
func (s *site) fromBIKO(messageType, pid string, at time.Time, t wire.Transaction) {
	s.t.Helper()
	f := wire.File{Sender: biko, Receiver: us, Reference: messageType[:1] + at.Format("0102150405"), At: at, Type: messageType, PID: pid, Transactions: []wire.Transaction{t}}
	s.ingestAt(at, f.Bytes())
	s.ingest(acceptance(f, "APERAK", at))
}

// version returns the reference of its file.
func (s *site) version(at time.Time, series wire.Series) string {
	s.t.Helper()
	series.Version = at
	s.fromBIKO("MSCONS", "13003", at, wire.Transaction{Object: point, Month: "202611", Series: &series})
	return "M" + at.Format("0102150405")
}

func TestASeriesIsMissingADayAfterItsErstaufschlag(t *testing.T) {
	for kind, end := range map[mabis.Kind]time.Time{mabis.BKSZR: wt12, mabis.BGSZR: wt10} {
		e := expected()
		e.Kind = kind
		s := settling(t, e)
		f := s.edge(end.Add(24*time.Hour), "series_missing : act enquire_biko")
		wantText(t, s.preview(f.Remedy).Content, "To: biko@example.com", point, "11/2026")
		equal(t, "the share", s.share(wt20), skill.Share{Whole: 2880})
		s.version(made, wire.Series{Amount: "1"})
		s.want(wt20)
		equal(t, "the share", s.share(wt20), skill.Share{Part: 2880, Whole: 2880})
	}
}

func TestAFindingFollowsTheClearing(t *testing.T) {
	const missing, week = "series_missing : act enquire_biko", 7 * 24 * time.Hour
	s := settling(t, expected())
	for _, c := range []struct {
		at, due time.Time
		score   int
	}{
		{wt30.Add(-week - time.Second), wt30, 60}, {wt30.Add(-week), wt30, 85}, {wt30.Add(-time.Second), wt30, 85},
		{wt30, lastClearingEnd, 60}, {lastClearingEnd.Add(-time.Second), lastClearingEnd, 85},
	} {
		f := s.want(c.at, missing)
		wantTime(t, "the deadline", f.Due, c.due)
		equal(t, "the score on "+c.at.String(), f.Score, c.score)
	}
	s.want(lastClearingEnd)
}

func TestOneBadQuarterHourMakesASeriesFaulty(t *testing.T) {
	for want, series := range map[string]wire.Series{
		"left out: 1.\n2026-11-30 has 95 of its 96": {Amount: "1", Gaps: []int{2879}},
		"having no value: 1":                        {Amount: "1", Valueless: []int{0}},
		"more than once: 1":                         {Amount: "1", Twice: []int{7}},
		"no quarter-hour of the period: 2880":       {Amount: "1.234,5"},
	} {
		s := settling(t, expected())
		s.publish(made, event.TypeOwnSums, `{"sums": [{"zaehlpunkt": "`+point+`", "month": "2026-11", "kwh": 4320}]}`)
		f := s.want(wt20, "series_faulty "+s.version(made, series)+": act request_correction")
		wantText(t, f.Explanation, want)
		wantText(t, s.preview(f.Remedy).Content, "To: nb@example.com")
		s.version(made.Add(time.Hour), wire.Series{Amount: "1,5"}) // a decimal comma, which our own sum bears out
		s.want(wt20)
	}
}

func TestAnAmountDeviatesPastBothItsShareAndTheFloor(t *testing.T) {
	for _, c := range []struct {
		previous, own, latest string
		deviates              bool
	}{
		{"100", "", "105", false}, {"100", "", "105.001", true}, {"100", "", "95", false}, {"100", "", "94.999", true},
		{"", "288000", "101", false}, {"", "288000", "101.001", true},
		{"", "100", "0", false}, {"", "100.001", "0", true},
		{"50", "288000", "100", false}, // a correction
	} {
		s := settling(t, expected())
		if c.previous != "" {
			s.version(made, wire.Series{Amount: c.previous})
			s.version(made.Add(time.Minute), wire.Series{Amount: "7", Gaps: []int{1}}) // a faulty one is no measure
		}
		if c.own != "" {
			s.publish(made, event.TypeOwnSums, `{"sums": [{"zaehlpunkt": "`+point+`", "month": "2026-11", "kwh": "`+c.own+`"}]}`)
		}
		want := []string{"amount_deviates " + s.version(made.Add(time.Hour), wire.Series{Amount: c.latest}) + ": act enquire_biko"}
		if !c.deviates {
			want = nil
		}
		s.want(wt20, want...)
	}
}

func TestALateVersionNeedsItsDatenstatusBeforeClearingEnds(t *testing.T) {
	inTime := settling(t, expected())
	inTime.version(wt12.Add(-time.Second), wire.Series{Amount: "1"})
	inTime.want(wt30)

	s, warn := settling(t, expected()), wt30.AddDate(0, 0, -7)
	reference := s.version(wt12, wire.Series{Amount: "1"})
	s.edge(warn, "version_pending "+reference+": person")
	status := func(at, version time.Time, code string) {
		s.fromBIKO("IFTSTA", "21004", at, wire.Transaction{Object: point, Month: "202611", Series: &wire.Series{Version: version, Status: code}})
	}
	status(wt20, made, "A01") // of another version
	status(wt20.Add(time.Hour), wt12, "A02")
	s.want(warn, "version_pending "+reference+" A02: person")
	status(wt20.Add(2*time.Hour), wt12, "A01")
	s.want(warn)
}

func TestADailySeriesIsOwedTwoDaysLaterAndFollowsTheClockChange(t *testing.T) {
	e, october := expected(), calendar.Month{Year: 2026, Month: time.October}
	e.Category, e.From, e.Until = "C", october, october
	s := settling(t, e)
	day := func(n int, gaps ...int) string {
		d := october.First().AddDays(n - 1)
		return s.version(d.At(30, len(gaps)), wire.Series{Day: d, Amount: "1", Gaps: gaps})
	}
	for n := 1; n <= 25; n++ {
		day(n)
	}
	wantText(t, s.edge(berlin("2026-10-29 00:00"), "series_missing : act enquire_biko").Explanation, "1, from 2026-10-26")
	wantText(t, s.want(berlin("2026-10-27 00:00"), "series_faulty "+day(25, 96, 97, 98, 99)+": act request_correction").Explanation, "96 of its 100")
}

func TestTheReBAPIsOwedWholeOnWerktag20(t *testing.T) {
	s := settling(t, expected())
	s.version(made, wire.Series{Amount: "1"})
	s.callFor(made)
	wantText(t, s.edge(wt20, "price_gaps : person").Summary, "is missing")

	prices := func(at time.Time, series wire.Series) string {
		s.fromBIKO("PRICAT", "27001", at, wire.Transaction{Month: "202611", Series: &series})
		return "price_gaps P" + at.Format("0102150405") + ": act enquire_biko"
	}
	wantText(t, s.edge(wt20, prices(wt12, wire.Series{Amount: "-12,5", Gaps: []int{100}})).Explanation, "2879 of 2880", "2026-11-02 has 95")
	s.want(wt20, prices(wt12.Add(time.Hour), wire.Series{Amount: "80", Twice: []int{5}}))
	prices(wt12.Add(2*time.Hour), wire.Series{Amount: "80", Gaps: []int{200}}) // the earlier lists have that one
	s.want(wt20)
}

func TestAnExpectedSeriesMustBeActivated(t *testing.T) {
	const chased = "activation_missing : act chase_activation"
	e := expected()
	e.Until = calendar.Month{}
	s := expecting(t, "mako-exception-handler", e)
	wantText(t, s.preview(s.edge(wt5, chased).Remedy).Content, "To: nb@example.com", point)
	expecting(t, "settlement-watch", e).want(wt20) // one fault is one case

	s.fromBIKO("UTILMD", "55062", wt5, wire.Transaction{Object: point, Effective: berlin("2026-11-01 00:00")})
	s.want(wt20)
	s.fromBIKO("UTILMD", "55063", wt10, wire.Transaction{Object: point, Effective: berlin("2027-01-01 00:00")})
	wantText(t, s.want(wt10, chased).Summary, "2027-01")
	e.Until = november.Add(1)
	s.publish(wt12, event.TypeSeriesExpected, event.ExpectedData{Series: []mabis.Expected{e}})
	s.want(wt30)
}

func TestASeriesFromWellBeforeTheFirstListCountsAsActivated(t *testing.T) {
	for back, want := range map[int][]string{1: {"activation_missing : act chase_activation"}, 2: nil} {
		e := expected()
		e.From = november.Add(-back)
		expecting(t, "mako-exception-handler", e).want(wt20, want...)
	}
}

func TestASeriesThatTheListLacksIsUnexpectedFromTheFirstListOn(t *testing.T) {
	other := expected()
	other.Point, other.From = "DE0000000000000000000000000000099", calendar.Month{Year: 2025, Month: time.May}
	s := expecting(t, "mako-exception-handler", other)
	s.version(listed, wire.Series{Amount: "1"})
	s.want(wt20)
	s.want(wt20, "series_unexpected "+s.version(listed.Add(time.Second), wire.Series{Amount: "1"})+": person")
	s.publish(made, event.TypeSeriesExpected, event.ExpectedData{Series: []mabis.Expected{expected()}})
	s.want(wt20)
}

func TestADateInAnAbsurdCenturyCountsAsNotGiven(t *testing.T) {
	series := wire.Transaction{Object: point, Month: "202611", Series: &wire.Series{Version: made, Amount: "1"}}
	file := wire.File{Sender: biko, Receiver: us, Reference: "M1", At: made, Type: "MSCONS", PID: "13003", Transactions: []wire.Transaction{series}}.Bytes()
	for sound, absurd := range map[string]string{
		"DTM+293:20261209080000?+00": "DTM+293:99991231235900?-01",
		"DTM+492:202611":             "DTM+492:999912",
	} {
		s := settling(t, expected())
		s.ingest(edited(file, sound, absurd))
		equal(t, "the share with "+absurd, s.share(wt20), skill.Share{Part: 2880, Whole: 2880})
	}
}
