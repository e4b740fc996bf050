// Package sheet reads lists as people save them from a spreadsheet.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// These limits are ours.
const (
	MaxBytes = 1 << 20
	// maxTitleRows is how many rows with text may stand above the header.
	maxTitleRows = 20
	maxColumns   = 200
)

// A Table is a list whose columns have been recognised.
type Table struct {
	Rows []Row
	// Ignored holds the headers of the other columns.
	Ignored []string

	header  []string
	columns map[string]int
	marks   map[string]marks
}

// Has reports whether the list has a column.
func (t *Table) Has(column string) bool {
	_, ok := t.columns[column]
	return ok
}

// Header returns what the list calls a column that it has.
func (t *Table) Header(column string) string { return t.header[t.columns[column]] }

// A Row has either a Fault or Cells.
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int
	// Cells holds those that are not blank, by column.
	Cells map[string]string
	Fault *Fault
}

// A Fault is why a row, or a whole file, cannot be imported.
type Fault struct {
	// Reason is a stable name, for scripts.
	Reason string
	// Text names the cause and the remedy.
	Text string
}

func (f *Fault) Error() string { return f.Text }

// Faultf formats a fault's text.
func Faultf(reason, format string, args ...any) *Fault {
	return &Fault{reason, fmt.Sprintf(format, args...)}
}

// ErrTooLarge is the fault of a file with more than [MaxBytes].
var ErrTooLarge = Faultf("too_large", "the file has more than %d MB; split it, or drop the columns that are not imported", MaxBytes>>20)

// Read reads CSV with semicolons, commas, tabs or bars between its cells.
// An error is a [*Fault] of the whole file.
//
// The encoding is settled by the first 1,024 bytes, as in a browser: a byte order
// mark or UTF-8 letters there mean Unicode, and anything else means Windows-1252.
func Read(file []byte, l Layout) (*Table, error) {
	switch {
	case len(file) > MaxBytes:
		return nil, ErrTooLarge
	case len(bytes.TrimSpace(file)) == 0:
		return nil, Faultf("empty", "the file is empty; save the list as CSV again")
	case bytes.HasPrefix(file, []byte("PK\x03\x04")), bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")):
		return nil, Faultf("workbook", "this is a workbook and not CSV; in Excel choose Save As and CSV UTF-8")
	}
	encoding, _, _ := charset.DetermineEncoding(file, "text/csv")
	decoded, _ := encoding.NewDecoder().Bytes(file) // what is invalid becomes U+FFFD
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x1a", "").Replace(string(decoded))
	s, header := l.findHeader(text)
	if s == nil {
		return nil, Faultf("no_header", "none of the first %d rows has a column headed %s; add a header such as %s", maxTitleRows+1, l.KeyName, l.Example)
	}
	t, err := l.readHeader(header)
	if err != nil {
		return nil, err
	}
	return t, t.readRows(s, l.MaxRows)
}

func (t *Table) readRows(s *rows, limit int) error {
	for {
		cells, err := s.next()
		var row Row
		switch {
		case errors.Is(err, io.EOF) && len(t.Rows) == 0:
			return Faultf("no_rows", "the file has a header and no row below it")
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, csv.ErrBareQuote):
			row.Fault = Faultf("quote", "a quotation mark stands in a cell that is not quoted; remove it, or save the list from a spreadsheet")
		case err != nil:
			return Faultf("open_quote", "row %d has a quotation mark that is not closed at the end of its cell; close it, or remove it", s.number)
		case slices.Equal(cells, t.header):
			continue
		default:
			row = t.readRow(cells)
		}
		if len(t.Rows) == limit {
			return Faultf("too_many_rows", "the file has more than %d rows; split it", limit)
		}
		row.Number = s.number
		t.Rows = append(t.Rows, row)
	}
}

// blanks stand for no value.
var blanks = []string{"", "-", "–", "—", "n/a", "#n/a", "#nv", "null", "k.a.", "k. a."}

func (t *Table) readRow(cells []string) Row {
	if len(cells) > len(t.header) {
		return Row{Fault: Faultf("extra_cells",
			"the row has %d cells and the header %d; put a cell that holds the separator in quotation marks, or give the column a header", len(cells), len(t.header))}
	}
	row := Row{Cells: map[string]string{}}
	for column, i := range t.columns {
		if i < len(cells) && !slices.Contains(blanks, strings.ToLower(cells[i])) {
			row.Cells[column] = cells[i]
		}
	}
	return row
}
