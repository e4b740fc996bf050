package sheet

import (
	"encoding/csv"
	"errors"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// rows yields those that hold any text.
type rows struct {
	csv *csv.Reader
	// number is that of the last row, and wrapped counts the line breaks in cells up to there.
	number, wrapped int
}

func newRows(text string, separator rune) *rows {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return &rows{csv: r}
}

func (s *rows) next() ([]string, error) {
	for {
		cells, err := s.csv.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			s.number = broken.StartLine - s.wrapped
		}
		if err != nil {
			return nil, err
		}
		line, _ := s.csv.FieldPos(0)
		s.number = line - s.wrapped
		for i, cell := range cells {
			s.wrapped += strings.Count(cell, "\n")
			cells[i] = tidy(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			return cells, nil
		}
	}
}

// tidy leaves a cell as one line of what can be seen.
func tidy(cell string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPrint(r) {
			return r
		}
		return -1
	}, norm.NFC.String(cell))), " ")
}
