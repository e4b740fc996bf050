package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Layout says what a kind of list looks like.
type Layout struct {
	// Headers holds, for each column, what it may be called, as [Fold] spells it.
	Headers map[string][]string
	// Key is the column that every such list has. KeyName is its usual header, and Example a whole row of them.
	Key, KeyName, Example string
	MaxRows               int
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

// Fold keeps the letters and digits of a text, in lower case and with umlauts
// written out, so that E-Mail matches email, and Müller matches MUELLER.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, umlauts.Replace(strings.ToLower(norm.NFC.String(text))))
}

// columnOf ignores a remark in brackets, as in "MP-ID (13-stellig)".
func (l Layout) columnOf(header string) string {
	header, _, _ = strings.Cut(header, "(")
	header = Fold(header)
	for column, names := range l.Headers {
		if slices.Contains(names, header) {
			return column
		}
	}
	return ""
}

// knownColumns is 0 for a row that cannot be the header.
func (l Layout) knownColumns(cells []string) (known int) {
	if len(cells) > maxColumns || !slices.ContainsFunc(cells, func(cell string) bool { return l.columnOf(cell) == l.Key }) {
		return 0
	}
	for _, cell := range cells {
		if l.columnOf(cell) != "" {
			known++
		}
	}
	return known
}

// findHeader takes the row and separator that give the most known columns, one
// of them the key. It returns rows that stand after that one.
func (l Layout) findHeader(text string) (*rows, []string) {
	var separator rune
	var most, skip int
	for _, candidate := range ";,\t|" {
		s := newRows(text, candidate)
		for i := range maxTitleRows + 1 {
			cells, _ := s.next() // a title need not be CSV
			if known := l.knownColumns(cells); known > most {
				separator, most, skip = candidate, known, i
			}
		}
	}
	if most == 0 {
		return nil, nil
	}
	s := newRows(text, separator)
	var header []string
	for range skip + 1 {
		header, _ = s.next()
	}
	return s, header
}

func (l Layout) readHeader(header []string) (*Table, error) {
	t := &Table{header: header, columns: map[string]int{}, marks: map[string]marks{}}
	for i, cell := range header {
		column := l.columnOf(cell)
		first, taken := t.columns[column]
		switch {
		case cell == "":
		case column == "":
			t.Ignored = append(t.Ignored, Excerpt(cell))
		case taken:
			return nil, Faultf("two_columns", "the columns %q and %q mean the same; remove or rename one", Excerpt(header[first]), Excerpt(cell))
		default:
			t.columns[column] = i
		}
	}
	return t, nil
}
