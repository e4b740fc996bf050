package calendar

import (
	"fmt"
	"time"
)

// A Month is a month in Germany. Months can be compared with ==.
type Month struct {
	Year  int
	Month time.Month
}

// ParseMonth reads a month written as 2026-11.
func ParseMonth(s string) (Month, error) {
	t, err := time.Parse("2006-01", s)
	if err != nil {
		return Month{}, fmt.Errorf("%.40q is not a month; write it as 2026-11", s)
	}
	return Month{t.Year(), t.Month()}, nil
}

// MonthOf returns the month of a day.
func MonthOf(d Date) Month { return Month{d.Year, d.Month} }

// String returns the month as YYYY-MM, which sorts as months do.
func (m Month) String() string { return fmt.Sprintf("%04d-%02d", m.Year, m.Month) }

// IsZero reports whether m is the zero Month, which stands for none.
func (m Month) IsZero() bool { return m == Month{} }

// Before reports whether m comes before other.
func (m Month) Before(other Month) bool { return m.First().Before(other.First()) }

// Add returns the month n later, or earlier if n is negative.
func (m Month) Add(n int) Month { return MonthOf(dateIn(m.First().utc().AddDate(0, n, 0))) }

// First returns the month's first day.
func (m Month) First() Date { return Date{m.Year, m.Month, 1} }

// Last returns the month's last day.
func (m Month) Last() Date { return m.Add(1).First().AddDays(-1) }

// MarshalText writes YYYY-MM, or nothing for the zero Month.
func (m Month) MarshalText() ([]byte, error) {
	if m.IsZero() {
		return []byte{}, nil
	}
	return []byte(m.String()), nil
}

// UnmarshalText is the inverse of MarshalText.
func (m *Month) UnmarshalText(text []byte) (err error) {
	if *m = (Month{}); len(text) > 0 {
		*m, err = ParseMonth(string(text))
	}
	return err
}
