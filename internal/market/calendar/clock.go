package calendar

import (
	"fmt"
	"time"
)

// A TimeOfDay is what clocks in Berlin show, in minutes after midnight.
type TimeOfDay int

// On returns that moment of a day, in UTC.
func (t TimeOfDay) On(d Date) time.Time { return d.At(int(t)/60, int(t)%60).UTC() }

// String returns the time as 14:30.
func (t TimeOfDay) String() string { return fmt.Sprintf("%02d:%02d", t/60, t%60) }

// MarshalText is the inverse of UnmarshalText.
func (t TimeOfDay) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a time such as 14:30.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	parsed, err := time.Parse("15:04", string(text))
	if err != nil {
		return fmt.Errorf("%.40q is no time of day; write it as 14:30", text)
	}
	*t = TimeOfDay(parsed.Hour()*60 + parsed.Minute())
	return nil
}
