package notices

import (
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

func TestWhenNewsIsRipe(t *testing.T) {
	nights := Hours{18 * 60, 7 * 60}
	twice := []calendar.TimeOfDay{14 * 60, 8 * 60}
	for name, test := range map[string]struct {
		schedule               Schedule
		first, last, now, want string
	}{
		"after a lull":            {Schedule{}, "2026-11-10 10:00:10", "2026-11-10 10:02:10", "2026-11-10 10:02:10", "2026-11-10 10:04:00"},
		"in a steady flow":        {Schedule{}, "2026-11-10 10:00:10", "2026-11-10 10:10:50", "2026-11-10 10:10:50", "2026-11-10 10:11:00"},
		"late":                    {Schedule{}, "2026-11-10 10:00:00", "2026-11-10 10:00:00", "2026-11-10 12:00:07", "2026-11-10 12:00:07"},
		"as the night begins":     {Schedule{Quiet: nights}, "2026-11-10 17:59:00", "2026-11-10 17:59:00", "2026-11-10 17:59:00", "2026-11-11 07:00:00"},
		"late, into the night":    {Schedule{Quiet: nights}, "2026-11-10 10:00:00", "2026-11-10 10:00:00", "2026-11-11 02:00:00", "2026-11-11 07:00:00"},
		"over lunch":              {Schedule{Quiet: Hours{12 * 60, 13 * 60}}, "2026-11-10 12:10:00", "2026-11-10 12:10:00", "2026-11-10 12:10:00", "2026-11-10 13:00:00"},
		"over Christmas":          {Schedule{Quiet: nights, Werktage: calendar.New()}, "2026-12-23 19:00:00", "2026-12-23 19:00:00", "2026-12-23 19:00:00", "2026-12-28 07:00:00"},
		"over a weekend":          {Schedule{Werktage: calendar.New()}, "2026-11-14 10:00:00", "2026-11-14 10:00:00", "2026-11-14 10:00:00", "2026-11-16 00:00:00"},
		"as the clocks go back":   {Schedule{Quiet: nights}, "2027-10-30 19:00:00", "2027-10-30 19:00:00", "2027-10-30 19:00:00", "2027-10-31 07:00:00"},
		"the next digest":         {Schedule{Digest: twice}, "2026-11-10 08:00:00", "2026-11-10 13:59:59", "2026-11-10 13:59:59", "2026-11-10 14:00:00"},
		"a digest that is late":   {Schedule{Digest: twice}, "2026-11-10 09:00:00", "2026-11-10 14:01:00", "2026-11-10 14:01:30", "2026-11-10 14:01:30"},
		"Monday's digest":         {Schedule{Digest: twice, Werktage: calendar.New()}, "2026-11-13 15:00:00", "2026-11-13 15:00:00", "2026-11-13 15:00:00", "2026-11-16 08:00:00"},
		"a digest in a lost hour": {Schedule{Digest: []calendar.TimeOfDay{2*60 + 30}}, "2027-03-27 12:00:00", "2027-03-27 12:00:00", "2027-03-27 12:00:00", "2027-03-28 03:30:00"},
	} {
		at := func(text string) time.Time {
			moment, err := time.ParseInLocation(time.DateTime, text, calendar.Berlin)
			if err != nil {
				t.Fatal(err)
			}
			return moment
		}
		if got := test.schedule.ripe(at(test.first), at(test.last), at(test.now)); !got.Equal(at(test.want)) {
			t.Errorf("%s: got %s, want %s", name, got.In(calendar.Berlin), test.want)
		}
	}
}
