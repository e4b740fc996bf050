package settlement

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// monthly makes a check on the months of expected series. Each finding is about what can still be changed.
func (w *watch) monthly(name, clock string, run func(context.Context, *skill.Env, *Month) (skill.Result, error)) skill.Check {
	return skill.Check{Name: name, Subject: SubjectSeriesMonth, Clock: clock, Awaits: feed.Received, Run: func(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
		m, err := readMonth(ctx, env.Facts, w.Calendar, id)
		if err != nil || !m.Covers(m.Month) {
			return skill.Result{Because: "The series is no longer expected for this month."}, err
		}
		result, err := run(ctx, env, m)
		if err != nil || result.Finding == nil {
			return result, err
		}
		if env.Passed(m.Correction()) {
			return skill.Result{Because: "The last clearing has ended, so nothing can be changed any more."}, nil
		}
		return result, env.Facts.Complete(ctx, intake)
	}}
}

// finding begins one, with the end of the clearing that is open as its deadline.
func (w *watch) finding(env *skill.Env, clock mabis.Clock, score int, evidence any) *skill.Finding {
	f := &skill.Finding{Category: "settlement", Score: score, Evidence: canon.JSON(evidence), Due: clock.Clearing(), Calendar: w.Calendar.Digest()}
	f.Explanation = fmt.Sprintf("Clearing for the settlement ends on %s.", calendar.Spell(f.Due))
	if env.Passed(f.Due) {
		f.Due = clock.Correction()
		f.Explanation = fmt.Sprintf("Clearing for the settlement has ended, and that for the correction ends on %s.", calendar.Spell(f.Due))
	}
	if env.Near(ClockClearing, f.Due) {
		f.Score = 85
	}
	return f
}

// explain puts lines before what the finding says about its deadline.
func explain(f *skill.Finding, lines ...string) {
	f.Explanation = strings.Join(append(lines, f.Explanation), "\n")
}

type seriesEvidence struct {
	Point       string           `json:"zaehlpunkt"`
	Gebiet      string           `json:"bilanzierungsgebiet"`
	Month       calendar.Month   `json:"month"`
	MissingDays []calendar.Date  `json:"missing_days,omitempty"`
	Versions    []Version        `json:"versions,omitempty"`
	Own         *decimal.Decimal `json:"own,omitempty"`
	Status      string           `json:"status,omitempty"`
}

func (m *Month) evidence(versions ...Version) seriesEvidence {
	return seriesEvidence{Point: m.Point, Gebiet: m.Gebiet, Month: m.Month, Versions: versions}
}

const closesWithSeries = "The case closes by itself once a sound version has arrived."

// missing finds a series that has not come. One that is not active is the activation check's.
func (w *watch) missing(ctx context.Context, env *skill.Env, m *Month) (skill.Result, error) {
	evidence, due := m.evidence(), m.Erstaufschlag(m.Kind)
	line := fmt.Sprintf("Its Erstaufschlag ended on %s.", calendar.Spell(due))
	switch {
	case !m.active(m.Month):
		return skill.Result{}, nil
	case m.Daily():
		if evidence.MissingDays = w.missingDays(env, m); len(evidence.MissingDays) == 0 {
			return skill.Result{Because: "The series has arrived."}, nil
		}
		line = fmt.Sprintf("Days without a daily series: %d, from %s on.", len(evidence.MissingDays), evidence.MissingDays[0])
	case len(m.Versions) > 0:
		return skill.Result{Because: "The series has arrived."}, nil
	case !w.Watched(due) || !env.Near(ClockErstaufschlag, due):
		return skill.Result{}, nil
	}
	f := w.finding(env, m.Clock, 60, evidence)
	f.Partner, f.Category = m.biko(), "data_missing"
	f.Summary = fmt.Sprintf("The %s of %s for %s is missing", m.Kind, m.Gebiet, m.Month)
	f.Advice = "Ask the BIKO whether it has the series, and to send it."
	explain(f, fmt.Sprintf("The series is expected under the Zählpunkt %s.", m.Point), line)
	return skill.Result{Finding: f}, w.MailOrHandOver(ctx, env, f, w.enquire, closesWithSeries, func(to string) mako.Mail {
		return Enquiry{About: w.about(to, m), Topic: topicMissing}
	})
}

func (w *watch) missingDays(env *skill.Env, m *Month) (days []calendar.Date) {
	for day := m.Month.First(); calendar.MonthOf(day) == m.Month; day = day.AddDays(1) {
		due := day.AddDays(w.dailyDays()).At(24, 0).UTC()
		if slices.ContainsFunc(m.Versions, func(v Version) bool { return v.Day == day }) || !w.Watched(day.At(0, 0)) {
			continue
		}
		if !env.Passed(due) {
			break
		}
		days = append(days, day)
	}
	return days
}

// maxShown is ours: how many faulty days of a daily series a finding shows.
const maxShown = 5

// faulty finds a series whose latest version does not give each quarter-hour exactly one value.
func (w *watch) faulty(ctx context.Context, env *skill.Env, m *Month) (skill.Result, error) {
	versions := slices.Clone(m.Versions)
	if v := m.Latest(); v != nil {
		versions = []Version{*v}
	}
	if versions = slices.DeleteFunc(versions, func(v Version) bool { return v.Sound() || !w.Watched(v.At) }); len(versions) == 0 {
		return skill.Result{Because: "A version has arrived that has one value for each quarter-hour."}, nil
	}
	versions = versions[:min(len(versions), maxShown)]
	f := w.finding(env, m.Clock, 60, m.evidence(versions...))
	f.Partner, f.Reference = m.Partner, versions[0].Reference
	f.Summary = fmt.Sprintf("The %s of %s for %s is faulty", m.Kind, m.Gebiet, m.Month)
	f.Advice = "Ask the partner who builds the series for a new version."
	var lines []string
	for _, v := range versions {
		lines = append(lines, fmt.Sprintf("The version of %s has values for %d of %d quarter-hours.", calendar.Spell(v.Version), v.Have, v.Expected))
		lines = append(lines, faults(v.Coverage)...)
	}
	explain(f, lines...)
	return skill.Result{Finding: f}, w.MailOrHandOver(ctx, env, f, w.correct, closesWithSeries, func(to string) mako.Mail {
		v := versions[0]
		return Correction{w.about(to, m), v.Version, v.Gaps, v.Valueless, v.Overlaps, v.Unreadable}
	})
}

func faults(c mabis.Coverage) (lines []string) {
	for _, fault := range []struct {
		count int
		line  string
	}{
		{c.Gaps, "Quarter-hours that are left out: %d."},
		{c.Valueless, "Quarter-hours that are marked as having no value: %d."},
		{c.Overlaps, "Quarter-hours that are given more than once: %d."},
		{c.Unreadable, "Values that are no number, or for no quarter-hour of the period: %d."},
	} {
		if fault.count > 0 {
			lines = append(lines, fmt.Sprintf(fault.line, fault.count))
		}
	}
	for _, d := range c.Days {
		lines = append(lines, fmt.Sprintf("%s has %d of its %d values.", d.Day, d.Have, d.Expected))
	}
	return lines
}
