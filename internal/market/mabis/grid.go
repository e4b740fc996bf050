package mabis

import (
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

const quarter = 15 * time.Minute

// maxDays is ours: how many incomplete days a [Coverage] names.
const maxDays = 5

// A Grid lays values over the quarter-hours of some days. It counts in elapsed
// time, so a day has 92, 96 or 100 of them.
type Grid struct {
	first      calendar.Date
	start      time.Time
	slots      []slot
	total      decimal.Decimal
	unreadable int
}

// A slot says what has been laid on one quarter-hour.
type slot uint8

const (
	filled slot = 1 << iota
	valueless
	overlaid
)

// NewGrid returns an empty grid from one day up to and including another.
func NewGrid(first, last calendar.Date) *Grid {
	return &Grid{first: first, start: first.At(0, 0), slots: make([]slot, QuarterHours(first, last))}
}

// amountForm leaves no doubt about the mark, since EDIFACT groups no digits.
var amountForm = regexp.MustCompile(`^-?\d+([.,]\d+)?$`)

// Add lays a value on its quarter-hour. One that is for any other interval, or is no number of kWh, counts as unreadable.
func (g *Grid) Add(v edifact.Value) {
	offset := v.From.Sub(g.start)
	i := int(offset / quarter)
	if v.Until.Sub(v.From) != quarter || offset < 0 || offset%quarter != 0 || i >= len(g.slots) {
		g.unreadable++
		return
	}
	mark := valueless
	if !v.Missing {
		if !amountForm.MatchString(v.Amount) || v.Unit != "" && v.Unit != "KWH" {
			g.unreadable++
			return
		}
		mark, g.total = filled, g.total.Add(decimal.RequireFromString(strings.Replace(v.Amount, ",", ".", 1)))
	}
	if g.slots[i] != 0 {
		mark |= overlaid
	}
	g.slots[i] |= mark
}

// Filled returns a bit for each quarter-hour, which is set if that has a value.
func (g *Grid) Filled() []byte {
	bits := make([]byte, (len(g.slots)+7)/8)
	for i, s := range g.slots {
		bits[i/8] |= byte(s&filled) << (i % 8)
	}
	return bits
}

// Fill takes the quarter-hours of another grid over the same days as having values.
func (g *Grid) Fill(bits []byte) {
	for i := range min(len(g.slots), 8*len(bits)) {
		g.slots[i] |= slot(bits[i/8]>>(i%8)) & filled
	}
}

// Coverage says how well values cover their period.
type Coverage struct {
	Expected int `json:"expected"`
	// Have counts the quarter-hours with a value, Gaps those with nothing, Valueless those that
	// are marked as missing, and Overlaps those that were given more than once.
	Have      int `json:"have"`
	Gaps      int `json:"gaps,omitzero"`
	Valueless int `json:"valueless,omitzero"`
	Overlaps  int `json:"overlaps,omitzero"`
	// Unreadable counts the values that could not be laid anywhere.
	Unreadable int `json:"unreadable,omitzero"`
	// Days holds the first that lack a value.
	Days []Day `json:"days,omitempty"`
	// Total is in kWh. It means nothing unless the coverage is sound.
	Total decimal.Decimal `json:"total"`
}

// A Day is one that has fewer values than quarter-hours.
type Day struct {
	Day      calendar.Date `json:"day"`
	Have     int           `json:"have"`
	Expected int           `json:"expected"`
}

// Sound reports whether each quarter-hour has exactly one value, and there is nothing else.
func (c Coverage) Sound() bool { return c.Have == c.Expected && c.Overlaps+c.Unreadable == 0 }

// Coverage sums the grid up.
func (g *Grid) Coverage() Coverage {
	c, rest := Coverage{Expected: len(g.slots), Unreadable: g.unreadable, Total: g.total}, g.slots
	for d := g.first; len(rest) > 0; d = d.AddDays(1) {
		day := Day{Day: d, Expected: QuarterHours(d, d)}
		for _, s := range rest[:day.Expected] {
			switch {
			case s&filled != 0:
				day.Have++
			case s&valueless != 0:
				c.Valueless++
			default:
				c.Gaps++
			}
			if s&overlaid != 0 {
				c.Overlaps++
			}
		}
		if c.Have, rest = c.Have+day.Have, rest[day.Expected:]; day.Have < day.Expected && len(c.Days) < maxDays {
			c.Days = append(c.Days, day)
		}
	}
	return c
}

// QuarterHours counts those from one day up to and including another.
func QuarterHours(first, last calendar.Date) int {
	return int(last.At(24, 0).Sub(first.At(0, 0)) / quarter)
}
