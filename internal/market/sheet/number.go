package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

var (
	withComma = regexp.MustCompile(`^-?(\d+|\d{1,3}(\.\d{3})+)(,\d+)?$`)
	withPoint = regexp.MustCompile(`^-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$`)
	ungrouped = strings.NewReplacer(" ", "", "'", "", "’", "")
)

// readings returns what a cell is with a decimal comma, and with a decimal point. Each is "" if it is no such number.
func readings(cell string) (comma, point string) {
	cell = ungrouped.Replace(Unwrap(cell))
	grouped := !strings.HasPrefix(strings.TrimPrefix(cell, "-"), "0")
	if withComma.MatchString(cell) && (grouped || !strings.Contains(cell, ".")) {
		comma = strings.NewReplacer(".", "", ",", ".").Replace(cell)
	}
	if withPoint.MatchString(cell) && (grouped || !strings.Contains(cell, ",")) {
		point = strings.ReplaceAll(cell, ",", "")
	}
	return comma, point
}

// marks says which decimal marks a column has shown beyond doubt.
type marks struct{ comma, point bool }

func (t *Table) marksOf(column string) marks {
	m, known := t.marks[column]
	if !known {
		for _, row := range t.Rows {
			comma, point := readings(row.Cells[column])
			m.comma, m.point = m.comma || comma != "" && point == "", m.point || point != "" && comma == ""
		}
		t.marks[column] = m
	}
	return m
}

// Number reads a cell with either decimal mark. One such as 1.234 is read as the
// other rows of its column show, and is an error if they do not.
func (t *Table) Number(column string, row Row) (decimal.Decimal, error) {
	cell := row.Cells[column]
	comma, point := readings(cell)
	text := cmp.Or(comma, point)
	switch m := t.marksOf(column); {
	case text == "" || len(text) > 30:
		return decimal.Zero, fmt.Errorf("%q is no number; write it as 1234,5", Excerpt(cell))
	case comma == "" || point == "" || comma == point:
	case m.comma == m.point:
		return decimal.Zero, fmt.Errorf("%q may have a decimal mark or a thousands separator; write it with two or four decimals", cell)
	case m.point:
		text = point
	}
	return decimal.NewFromString(text)
}
