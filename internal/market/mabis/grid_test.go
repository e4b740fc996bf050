package mabis_test

import (
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
)

func TestADayHas92Or96Or100QuarterHours(t *testing.T) {
	for text, want := range map[string]int{"2026-03-29": 92, "2026-03-30": 96, "2026-10-25": 100, "2027-03-28": 92, "2027-10-31": 100} {
		day, _ := calendar.ParseDate(text)
		// A sender who knows no clock change writes 96, which is right on one of these days.
		grid := mabis.NewGrid(day, day)
		for i := range time.Duration(96) {
			from := day.At(0, 0).Add(i * 15 * time.Minute)
			grid.Add(edifact.Value{Amount: "0,1", From: from, Until: from.Add(15 * time.Minute)})
		}
		if c := grid.Coverage(); c.Expected != want || c.Sound() != (want == 96) || c.Gaps-c.Unreadable != want-96 || want >= 96 && c.Total.String() != "9.6" {
			t.Errorf("%s has %+v", text, c)
		}
	}
}

func TestAValueThatIsNotOneQuarterHoursKWhIsUnreadable(t *testing.T) {
	day := calendar.Date{Year: 2026, Month: time.November, Day: 2}
	at := func(minute int) time.Time { return day.At(0, minute) }
	for name, v := range map[string]edifact.Value{
		"an hour":        {Amount: "1", From: at(0), Until: at(60)},
		"off the grid":   {Amount: "1", From: at(5), Until: at(20)},
		"the day before": {Amount: "1", From: at(-15), Until: at(0)},
		"no interval":    {Amount: "1"},
		"no amount":      {From: at(0), Until: at(15)},
		"an exponent":    {Amount: "1e9", From: at(0), Until: at(15)},
		"another unit":   {Amount: "1", Unit: "KWT", From: at(0), Until: at(15)},
	} {
		grid := mabis.NewGrid(day, day)
		if grid.Add(v); grid.Coverage().Unreadable != 1 || grid.Coverage().Have != 0 {
			t.Errorf("%s gives %+v", name, grid.Coverage())
		}
	}
}
