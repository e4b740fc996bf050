package partner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/sheet"
)

// MaxRows is ours.
const MaxRows = 2000

// A List is a file of partners, one in each row.
type List struct {
	// Fields holds those that the file has a column for, and Ignored the headers of its other columns.
	Fields  []Field
	Ignored []string
	Rows    []Row
}

// A Row has either a Fault or a valid ID.
type Row struct {
	// Number is the one that a spreadsheet shows beside the row.
	Number int
	ID     string
	Card   Card
	Fault  *sheet.Fault
}

// ReadList reads a list as [sheet.Read] does. A row whose letters are garbled has a fault.
func ReadList(file []byte) (*List, error) {
	table, err := sheet.Read(file, layout)
	if err != nil {
		return nil, err
	}
	list := &List{Ignored: table.Ignored}
	for _, field := range Fields {
		if table.Has(string(field)) {
			list.Fields = append(list.Fields, field)
		}
	}
	for _, row := range table.Rows {
		list.Rows = append(list.Rows, readRow(row))
	}
	list.markRepeats()
	return list, nil
}

// markRepeats faults all rows that disagree about one MP-ID, so that their order does not decide.
func (l *List) markRepeats() {
	byID := map[string][]*Row{}
	for i := range l.Rows {
		if row := &l.Rows[i]; row.ID != "" {
			byID[row.ID] = append(byID[row.ID], row)
		}
	}
	for _, rows := range byID {
		i := slices.IndexFunc(rows, func(r *Row) bool { return !maps.Equal(r.Card, rows[0].Card) })
		if i < 0 {
			continue
		}
		for _, row := range rows {
			other := rows[0]
			if maps.Equal(row.Card, other.Card) {
				other = rows[i]
			}
			row.Fault = cmp.Or(row.Fault, sheet.Faultf("repeated", "row %d has the same MP-ID with other values; keep one of them", other.Number))
		}
	}
}
