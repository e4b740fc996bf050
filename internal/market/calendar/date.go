package calendar

import (
	"fmt"
	"time"
	_ "time/tzdata" // Lambda images and Windows have no zone database.
)

// Berlin is the zone in which the market states its days and hours.
var Berlin = func() *time.Location {
	loc, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		panic(err) // unreachable: the zone is compiled in
	}
	return loc
}()

// A Date is a day in Germany. Dates can be compared with ==.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// ParseDate reads a date written as 2026-12-24 or as 24.12.2026. The German
// form may leave out leading zeros.
func ParseDate(s string) (Date, error) {
	for _, layout := range []string{time.DateOnly, "2.1.2006"} {
		if t, err := time.Parse(layout, s); err == nil {
			return dateIn(t), nil
		}
	}
	return Date{}, fmt.Errorf("%q is not a date: write an existing day as YYYY-MM-DD or D.M.YYYY, such as 2026-12-24", s)
}

// DateOf returns the day that it is in Berlin at t.
func DateOf(t time.Time) Date { return dateIn(t.In(Berlin)) }

// dateIn returns the day of t in t's own zone.
func dateIn(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

// String returns the date as YYYY-MM-DD.
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

// IsZero reports whether d is the zero Date, which stands for no date.
func (d Date) IsZero() bool { return d == Date{} }

// Before reports whether d comes before other.
func (d Date) Before(other Date) bool { return d.utc().Before(other.utc()) }

// At returns the moment at which clocks in Berlin show the given time on d.
// Hour 24 is the end of the day.
func (d Date) At(hour, minute int) time.Time {
	return time.Date(d.Year, d.Month, d.Day, hour, minute, 0, 0, Berlin)
}

// AddDays returns the date n calendar days later, or earlier if n is negative.
func (d Date) AddDays(n int) Date { return dateIn(d.utc().AddDate(0, 0, n)) }

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday { return d.utc().Weekday() }

// utc places d in a zone where all days are equally long.
func (d Date) utc() time.Time { return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, time.UTC) }

// MarshalText writes YYYY-MM-DD, or nothing for the zero Date.
func (d Date) MarshalText() ([]byte, error) {
	if d.IsZero() {
		return []byte{}, nil
	}
	return []byte(d.String()), nil
}

// UnmarshalText reads what [ParseDate] does, and empty text as the zero Date.
func (d *Date) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*d = Date{}
		return nil
	}
	parsed, err := ParseDate(string(text))
	if err != nil {
		return err
	}
	*d = parsed
	return nil
}

// Spell writes a moment as people read it here: in Berlin time, to the minute.
func Spell(t time.Time) string { return t.In(Berlin).Format("Mon 2006-01-02 15:04") }
