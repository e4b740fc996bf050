package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// monthLayouts hold what people type, and what a spreadsheet makes of it.
var monthLayouts = []string{
	"2006-01", "2006-01-02", "2006-01-02 15:04:05", "2006/01", "2006/01/02", "200601", "1.2006", "1/2006", "1-2006",
	"2.1.2006", "2.1.06", "2.1.2006 15:04", "Jan 06", "Jan-06", "Jan 2006", "Jan-2006",
}

// monthName finds a name in German or English by its first letters.
var monthName = regexp.MustCompile(`^(\pL{3})\pL*\.?`)

var german = map[string]string{"mär": "mar", "mrz": "mar", "mai": "may", "okt": "oct", "dez": "dec"}

// Month reads a month, or a day for its month. An empty cell is the zero Month.
func Month(cell string) (calendar.Month, error) {
	text := strings.ToLower(Unwrap(cell))
	if text == "" {
		return calendar.Month{}, nil
	}
	if m := monthName.FindStringSubmatch(text); m != nil {
		text = cmp.Or(german[m[1]], m[1]) + text[len(m[0]):]
	}
	var found []calendar.Month
	for _, layout := range slices.Concat(monthLayouts, []string{"1/2/2006", "2/1/2006"}) {
		if t, err := time.Parse(layout, text); err == nil && t.Year() >= 2000 {
			found = append(found, calendar.Month{Year: t.Year(), Month: t.Month()})
		}
	}
	switch found = slices.Compact(found); len(found) {
	case 0:
		return calendar.Month{}, fmt.Errorf("%q is not a month; write it as 2026-11", Excerpt(cell))
	case 1:
		return found[0], nil
	}
	return calendar.Month{}, fmt.Errorf("%q may have its day or its month first; write it as 2026-11", cell)
}
