package calendar

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// A TimeOfDay is what clocks in Berlin show, in minutes after midnight.
type TimeOfDay int

// TimeOf returns what the clocks show at t.
func TimeOf(t time.Time) TimeOfDay {
	hour, minute, _ := t.In(Berlin).Clock()
	return TimeOfDay(hour*60 + minute)
}

// On returns that moment of a day, in UTC.
func (t TimeOfDay) On(d Date) time.Time { return d.At(int(t)/60, int(t)%60).UTC() }

// String returns the time as 14:30.
func (t TimeOfDay) String() string { return fmt.Sprintf("%02d:%02d", t/60, t%60) }

// MarshalText is the inverse of UnmarshalText.
func (t TimeOfDay) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a time such as 14:30.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	parsed, err := time.Parse("15:04", strings.TrimSpace(string(text)))
	if err != nil {
		return errors.New("write a time of day from 00:00 to 23:59, such as 07:30")
	}
	*t = TimeOfDay(parsed.Hour()*60 + parsed.Minute())
	return nil
}
