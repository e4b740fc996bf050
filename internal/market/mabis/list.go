package mabis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/sheet"
)

// maxFaults is ours: how many faulty rows an error names.
const maxFaults = 10

// A List is a file of expected series, or one of own sums.
type List struct {
	Expected []Expected
	Sums     []Sum
}

var layout = sheet.Layout{
	Key: "point", KeyName: "Zählpunkt", Example: "Zählpunkt;Bilanzierungsgebiet;MP-ID;Von", MaxRows: 5000,
	Headers: map[string][]string{
		"point":       {"zaehlpunkt", "mabiszaehlpunkt", "mabiszp", "zp", "zaehlpunktbezeichnung", "meteringpoint"},
		"gebiet":      {"bilanzierungsgebiet", "bg", "bgeic", "gebiet"},
		"bilanzkreis": {"bilanzkreis", "bk", "bkeic", "balancinggroup"},
		"kind":        {"art", "zeitreihe", "zeitreihenart", "summenzeitreihe", "kind"},
		"category":    {"kategorie", "kat", "category"},
		"partner":     {"mpid", "netzbetreiber", "nb", "nbmpid", "mpidnb", "marktpartner", "marktpartnerid", "partner"},
		"from":        {"von", "ab", "gueltigab", "gueltigvon", "beginn", "from"},
		"until":       {"bis", "gueltigbis", "ende", "until"},
		"month":       {"monat", "liefermonat", "bilanzierungsmonat", "month"},
		"amount":      {"kwh", "mwh", "menge", "mengekwh", "mengemwh", "summe", "summekwh", "summemwh", "energie", "amount"},
	},
}

// ReadList tells the two lists apart by their columns. It takes a file whole or not at all.
func ReadList(file []byte) (*List, error) {
	table, err := sheet.Read(file, layout)
	if err != nil {
		return nil, err
	}
	r := listReader{table: table, seen: map[string]int{}}
	read, needs := r.expected, []string{"gebiet", "partner", "from"}
	if table.Has("amount") {
		read, needs = r.sum, []string{"month"}
	}
	if slices.ContainsFunc(needs, func(column string) bool { return !table.Has(column) }) {
		return nil, errors.New("a column is missing; expected series need Zählpunkt, Bilanzierungsgebiet, MP-ID and Von, and own sums need Zählpunkt, Monat and kWh")
	}
	var faults []error
	for _, row := range table.Rows {
		if row.Fault != nil {
			err = row.Fault
		} else {
			err = read(row)
		}
		if err != nil && len(faults) < maxFaults {
			faults = append(faults, fmt.Errorf("row %d: %w", row.Number, err))
		}
	}
	return &r.list, errors.Join(faults...)
}

type listReader struct {
	table *sheet.Table
	list  List
	// seen holds the row in which each series, or each sum, stands.
	seen map[string]int
}

func code(cell string) string {
	return strings.ToUpper(strings.ReplaceAll(sheet.Unwrap(cell), " ", ""))
}

func (r *listReader) once(key string, row sheet.Row) error {
	if first, twice := r.seen[key]; twice {
		return fmt.Errorf("row %d is about the same; keep one of them", first)
	}
	r.seen[key] = row.Number
	return nil
}

func (r *listReader) expected(row sheet.Row) error {
	e := Expected{
		Point: code(row.Cells["point"]), Gebiet: code(row.Cells["gebiet"]), Bilanzkreis: code(row.Cells["bilanzkreis"]),
		Kind: Kind(code(row.Cells["kind"])), Category: code(row.Cells["category"]),
	}
	var fault *sheet.Fault
	if e.Partner, fault = sheet.MPID(row.Cells["partner"]); fault != nil {
		return fault
	}
	var errFrom, errUntil error
	e.From, errFrom = sheet.Month(row.Cells["from"])
	e.Until, errUntil = sheet.Month(row.Cells["until"])
	r.list.Expected = append(r.list.Expected, e)
	return cmp.Or(errFrom, errUntil, e.Check(), r.once(e.Point, row))
}

func (r *listReader) sum(row sheet.Row) error {
	s := Sum{Point: code(row.Cells["point"])}
	var errMonth, errAmount error
	s.Month, errMonth = sheet.Month(row.Cells["month"])
	s.KWh, errAmount = r.table.Number("amount", row)
	if strings.Contains(sheet.Fold(r.table.Header("amount")), "mwh") {
		s.KWh = s.KWh.Shift(3)
	}
	r.list.Sums = append(r.list.Sums, s)
	return cmp.Or(errMonth, errAmount, s.Check(), r.once(s.Point+s.Month.String(), row))
}
