package mabis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
)

const (
	point = "DE0000000000000000000000000000011"
	head  = "Zählpunkt;Bilanzierungsgebiet;MP-ID;Von;Bis\n"
	row   = point + ";11YBEISPIEL-BG-O;9900000000029;"
)

func TestAListOfSeriesAsExcelSavesItImports(t *testing.T) {
	want := []mabis.Expected{{Point: point, Gebiet: "11YBEISPIEL-BG-O", Partner: "9900000000029", From: calendar.Month{Year: 2026, Month: time.October}}}
	files := []string{
		"\uFEFFErwartete Zeitreihen;;\r\n;;\r\n" + strings.ReplaceAll(head+row+"2026-10;-\n;;;;\n", "\n", "\r\n"),
		strings.ReplaceAll(head+row+"2026-10", "ä", "\xe4"),
		strings.ToLower(strings.ReplaceAll(head+row+"2026-10", ";", "\t")),
		head + point + ";11YBEISPIEL-BG-O;9,900000000029E+12;2026-10",
	}
	for _, month := range []string{"01.10.2026", "1.10.26", "10.2026", "10/2026", "Okt 26", "Oct-26", "Oktober 2026", "2026-10-01", "202610", "10/31/2026"} {
		files = append(files, head+row+month)
	}
	for _, file := range files {
		if list, err := mabis.ReadList([]byte(file)); err != nil || !slices.Equal(list.Expected, want) {
			t.Errorf("%q gives %+v, %v", file, list, err)
		}
	}
}

func TestOwnSumsAreReadWithTheMarkThatTheirColumnShows(t *testing.T) {
	for file, want := range map[string]string{
		"kWh\n1.234,5": "1234.5", "kWh\n1,234.5": "1234.5", "kWh\n1.234\n0,5": "1234", "kWh\n1.234\n0.5": "1.234", "kWh\n1 234 567": "1234567",
		"Menge (MWh)\n0,125": "125", "MWh\n-2,5": "-2500",
	} {
		lines := strings.Split(file, "\n")
		text := []byte("Zählpunkt;Monat;" + lines[0])
		for i, amount := range lines[1:] {
			text = fmt.Appendf(text, "\n%s;2026-0%d;%s", point, i+1, amount)
		}
		if list, err := mabis.ReadList(text); err != nil || list.Sums[0].KWh.String() != want {
			t.Errorf("%q gives %+v, %v", file, list, err)
		}
	}
}

func TestAFaultyListNamesTheRow(t *testing.T) {
	for file, want := range map[string]string{
		head + "\n" + point + ";11YBEISPIEL-BG-O;9,9E+12;2026-10": "row 3: a spreadsheet has rounded the MP-ID",
		head + point + ";11YBEISPIEL-BG-X;9900000000029;2026-10":  `row 2: "11YBEISPIEL-BG-X" is no EIC`,
		head + row + "10/01/2026":                                 "row 2: \"10/01/2026\" may have its day or its month first",
		head + row + "46296":                                      `row 2: "46296" is not a month`,
		head + row:                                                "row 2: the first month is missing",
		head + row + "2026-10;2026-08":                            "row 2: the last month is before the first",
		head + row + "2026-10\n" + row + "2026-11":                "row 3: row 2 is about the same",
		"Zählpunkt;Monat;kWh\n" + point + ";2026-10;1.234":        "row 2: \"1.234\" may have a decimal mark or a thousands separator",
		"Zählpunkt;Monat;kWh\n" + point + ";2026-10;1,2E+07":      "is no number",
		"Zählpunkt;Von\n" + point + ";2026-10":                    "a column is missing",
	} {
		if _, err := mabis.ReadList([]byte(file)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}
