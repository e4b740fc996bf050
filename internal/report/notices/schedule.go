package notices

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// These numbers are ours.
const (
	// lull is how long nothing new must come before a burst has ended.
	lull = time.Minute
	// longestBurst is how long a steady flow can put a message off.
	longestBurst = 10 * time.Minute
)

// A Schedule says when a channel's messages go out. Its times are Berlin's.
type Schedule struct {
	// Digest, if not empty, holds the only times at which news is sent.
	Digest []calendar.TimeOfDay
	Quiet  Hours
	// Werktage, if set, makes every other day a quiet one.
	Werktage *calendar.Calendar
	// Lead is how long before a deadline none of that holds any more.
	Lead time.Duration
}

// ripe returns when news that came between first and last may go out. It is a
// full minute, so that many share one timer, or else it is now.
func (s Schedule) ripe(first, last, now time.Time) time.Time {
	var at time.Time
	switch {
	case len(s.Digest) > 0:
		at = s.next(s.Digest, first)
	case last.Add(lull).Before(first.Add(longestBurst)):
		at = fullMinute(last.Add(lull))
	default:
		at = fullMinute(first.Add(longestBurst))
	}
	if at.Before(now) {
		at = now
	}
	switch {
	case !s.quiet(at):
		return at
	case len(s.Digest) > 0:
		return s.next(s.Digest, at)
	}
	return s.next([]calendar.TimeOfDay{0, s.Quiet.Until}, at)
}

// warning returns when a deadline begins to be about to pass.
func (s Schedule) warning(deadline time.Time) time.Time {
	return deadline.Add(-s.Lead).Truncate(time.Minute)
}

// next returns the first of the times after t that is not quiet. One of them must be outside the quiet hours.
func (s Schedule) next(times []calendar.TimeOfDay, t time.Time) time.Time {
	times = slices.Sorted(slices.Values(times))
	for day := calendar.DateOf(t); ; day = day.AddDays(1) {
		for _, clock := range times {
			// Not by the moment's own reading, which differs when the clocks skip an hour.
			if at := clock.On(day); at.After(t) && !s.Quiet.Contain(clock) && !s.rests(day) {
				return at
			}
		}
	}
}

func (s Schedule) quiet(t time.Time) bool {
	return s.Quiet.Contain(calendar.TimeOf(t)) || s.rests(calendar.DateOf(t))
}

func (s Schedule) rests(day calendar.Date) bool {
	return s.Werktage != nil && !s.Werktage.IsWerktag(day)
}

// fullMinute rounds up.
func fullMinute(t time.Time) time.Time { return t.Add(time.Minute - 1).Truncate(time.Minute) }

// Hours are a part of each day, which may span midnight. The zero value is none.
type Hours struct{ From, Until calendar.TimeOfDay }

// Contain counts From in, and Until out.
func (h Hours) Contain(t calendar.TimeOfDay) bool {
	if h.From <= h.Until {
		return h.From <= t && t < h.Until
	}
	return h.From <= t || t < h.Until
}

// MarshalText is the inverse of UnmarshalText.
func (h Hours) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%s-%s", h.From, h.Until), nil }

// UnmarshalText reads hours such as 18:00-07:00.
func (h *Hours) UnmarshalText(text []byte) error {
	from, until, _ := strings.Cut(strings.Replace(string(text), "–", "-", 1), "-")
	if h.From.UnmarshalText([]byte(from)) != nil || h.Until.UnmarshalText([]byte(until)) != nil || h.From == h.Until {
		return errors.New("write two different times of day from 00:00 to 23:59, such as 18:00-07:00")
	}
	return nil
}
