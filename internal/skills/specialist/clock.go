package specialist

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Clock tells a check whether a moment has come. If not, the check runs again then.
type Clock struct {
	*calendar.Calendar
	Env *skill.Env
}

// Passed reports whether t has come.
func (c Clock) Passed(t time.Time) bool { return c.Env.Passed(t.UTC()) }

// Begun reports whether a day has begun in Berlin.
func (c Clock) Begun(d calendar.Date) bool { return c.Passed(d.At(0, 0)) }

// Over reports whether a day has ended in Berlin.
func (c Clock) Over(d calendar.Date) bool { return c.Passed(End(d)) }

// End returns the moment at which a day is over.
func End(d calendar.Date) time.Time { return d.At(24, 0) }

// Missed is a hit if something was done after its last day, or is not done and that day is over.
func (c Clock) Missed(last, done calendar.Date) Verdict {
	if done.IsZero() {
		return When(c.Over(last), "last_day", last).By(End(last))
	}
	return When(last.Before(done), "last_day", last, "done_on", done)
}

// Covers reports whether a day lies in a period. One without a first day does not exist, and one without a last has no end.
func Covers(first, last, day calendar.Date) bool {
	return !first.IsZero() && !day.Before(first) && (last.IsZero() || !last.Before(day))
}

// DayOf returns a day of a month, or its last if it has fewer.
func DayOf(m calendar.Month, day int) calendar.Date {
	return m.First().AddDays(min(day, m.Last().Day) - 1)
}
