package settlement

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// recentMonths is how many months back the first clearing can still be open.
const recentMonths = 2

// openMonths returns those in which a series can be found missing on a day.
func openMonths(today calendar.Date, e mabis.Expected) (months []calendar.Month) {
	for back := recentMonths; back >= 0; back-- {
		if m := calendar.MonthOf(today).Add(-back); e.Covers(m) && (back > 0 || e.Daily()) {
			months = append(months, m)
		}
	}
	return months
}

// A series is what is known of one over all its months.
type series struct {
	// Expected is zero if no list has the series.
	mabis.Expected
	activation activation
	seen       sighting
	// since is when the first list was made, or zero.
	since time.Time
}

func readSeries(ctx context.Context, r *facts.Reader, point string) (*series, error) {
	var (
		s    series
		errs [4]error
	)
	in := func(key string) facts.Range { return facts.Range{Subject: seriesOf(point), Prefix: key} }
	s.Expected, errs[0] = facts.First[mabis.Expected](ctx, r, in(expectedKey))
	s.activation, errs[1] = facts.First[activation](ctx, r, in(activationKey))
	s.seen, errs[2] = facts.First[sighting](ctx, r, in(sightingKey))
	s.since, errs[3] = facts.First[time.Time](ctx, r, facts.Range{Subject: source, Prefix: sinceKey})
	s.Point = point
	return &s, cmp.Or(errs[:]...)
}

// active reports whether the series can be sent for a month. Its activation need not be among
// our files: one that has been sent, or that began well before the watch, must have had one.
func (s *series) active(m calendar.Month) bool {
	if s.activation.Off {
		return m.First().At(0, 0).Before(s.activation.Effective)
	}
	return !s.activation.At.IsZero() || !s.seen.At.IsZero() || s.From.Before(calendar.MonthOf(calendar.DateOf(s.since)).Add(-recentMonths))
}

// biko is whoever passes the series on to us, as far as a file has shown that.
func (s *series) biko() string { return cmp.Or(s.seen.Sender, s.activation.Sender, s.Partner) }

// A Month is one series in one delivery month.
type Month struct {
	*series
	mabis.Clock
	// Versions holds those of a monthly series in their order, and of a daily one the latest of each day.
	Versions []Version
	// Own is our own sum, if there is one.
	Own      *decimal.Decimal
	statuses []status
}

func readMonth(ctx context.Context, r *facts.Reader, cal *calendar.Calendar, id string) (*Month, error) {
	point, text, _ := strings.Cut(id, ":")
	month, err := calendar.ParseMonth(text)
	if err != nil {
		return nil, err
	}
	m := &Month{Clock: mabis.Clock{Calendar: cal, Month: month}}
	if m.series, err = readSeries(ctx, r, point); err != nil {
		return nil, err
	}
	in := func(prefix string) facts.Range { return facts.Range{Subject: monthOf(point, month), Prefix: prefix} }
	prefix := versionPrefix
	if m.Daily() {
		prefix = dayPrefix
	}
	var errs [3]error
	m.Versions, errs[0] = facts.Collect[Version](ctx, r, in(prefix))
	m.statuses, errs[1] = facts.Collect[status](ctx, r, in(statusPrefix))
	m.Own, errs[2] = facts.First[*decimal.Decimal](ctx, r, in(ownKey))
	if !m.Daily() {
		slices.SortStableFunc(m.Versions, func(a, b Version) int { return cmp.Or(a.Version.Compare(b.Version), a.At.Compare(b.At)) })
	}
	return m, cmp.Or(errs[:]...)
}

// Latest returns the last version of a monthly series, or nil.
func (m *Month) Latest() *Version {
	if m.Daily() || len(m.Versions) == 0 {
		return nil
	}
	return &m.Versions[len(m.Versions)-1]
}

// Previous returns the last sound version before the latest, or nil.
func (m *Month) Previous() *Version {
	for i := len(m.Versions) - 2; i >= 0 && !m.Daily(); i-- {
		if m.Versions[i].Sound() {
			return &m.Versions[i]
		}
	}
	return nil
}

// Status returns the latest Datenstatus of a version, or "".
func (m *Month) Status(v *Version) string {
	if i := slices.IndexFunc(m.statuses, func(s status) bool { return s.Version.Equal(v.Version) }); i >= 0 {
		return m.statuses[i].Code
	}
	return ""
}

// Settles reports whether a version counts: by its Datenstatus or, without one, by having been made in the Erstaufschlag.
func (m *Month) Settles(v *Version) bool {
	if status := m.Status(v); status != "" {
		return mabis.Settles(status)
	}
	return v.Version.Before(m.Erstaufschlag(m.Kind))
}

// Coverage adds up the days of a daily series, and is the latest version's in a monthly one.
func (m *Month) Coverage() mabis.Coverage {
	if v := m.Latest(); v != nil {
		return v.Coverage
	}
	c := mabis.Coverage{Expected: mabis.QuarterHours(m.Month.First(), m.Month.Last())}
	for _, v := range m.Versions {
		c.Have, c.Valueless, c.Total = c.Have+v.Have, c.Valueless+v.Valueless, c.Total.Add(v.Total)
		c.Overlaps, c.Unreadable = c.Overlaps+v.Overlaps, c.Unreadable+v.Unreadable
	}
	c.Gaps = c.Expected - c.Have - c.Valueless
	return c
}
