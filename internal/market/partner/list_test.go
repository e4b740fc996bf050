package partner_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
)

const (
	grid  = "9900000000029"
	plain = "MP-ID;Name;Rolle;E-Mail\n" + grid + ";Müller Netz;ÜNB;mako@netz.example\n"
)

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	text, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func read(t *testing.T, file string) *partner.List {
	t.Helper()
	list, err := partner.ReadList([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// outline gives each row's number with its fault's reason, or else its MP-ID.
func outline(list *partner.List) (rows []string) {
	for _, row := range list.Rows {
		if row.Fault != nil {
			row.ID = row.Fault.Reason
		}
		rows = append(rows, fmt.Sprint(row.Number, " ", row.ID))
	}
	return rows
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, c := range map[string]struct {
		file string
		row  int
	}{
		"plain":           {plain, 2},
		"German Excel":    {encoded(t, charmap.Windows1252, "Marktpartner;;;\r\n;;;\r\n"+strings.ReplaceAll(plain, "\n", "\r\n;;;\r\n")), 5},
		"byte order mark": {"\uFEFF" + plain, 2},
		"Unicode text":    {encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(plain, ";", "\t")), 2},
		"old Mac":         {strings.ReplaceAll(plain, "\n", "\r"), 2},
		"separator hint":  {"sep=;\n" + plain, 3},
		"wrapped title":   {"\"Partner\nStand heute\"\n\n" + plain, 4},
		"title on MP-IDs": {"MP-ID\n" + plain, 3},
		"header again":    {plain + "MP-ID;Name;Rolle;E-Mail\n", 2},
		"decomposed":      {strings.ReplaceAll(plain, "ü", "u\u0308"), 2},
		"English":         {"EMAIL ADDRESS, Market role, company, mp_id\nmailto:mako@netz.example, tso, \"Müller\nNetz\", " + grid, 2},
		"empty column":    {";BDEW-Code (13-stellig);Firma;Marktrolle;Mail;Notiz\n;" + grid + "; Müller\u00a0Netz\u200b;Übertragungsnetzbetreiber;mako@netz.example;x", 2},
	} {
		t.Run(name, func(t *testing.T) {
			card := partner.Card{partner.Name: "Müller Netz", partner.Role: "ÜNB", partner.Email: "mako@netz.example"}
			equal(t, read(t, c.file).Rows, []partner.Row{{Number: c.row, ID: grid, Card: card}})
		})
	}
}

func TestAnMPIDIsRestoredOnlyIfNoDigitWasLost(t *testing.T) {
	for cell, want := range map[string]string{
		"'" + grid: grid, `"=""` + grid + `"""`: grid, "9.900.000.000.029": grid, grid + ",00": grid, "99 00000 00002 9": grid,
		"9,900000000029E+12": grid, "0123456789012": "0123456789012",
		"9,90E+12": "id_rounded", "9.9e12": "id_rounded", "9,900000000029E+11": "id_rounded",
		"123456789012": "id_leading_zero", "9900000000000": "id_check_digit", "99000": "id_form", "Summe": "id_form", "": "id_missing",
	} {
		equal(t, outline(read(t, "MP-ID;Name\n"+cell+";Netz")), []string{"2 " + want})
	}
}

func TestAFaultyRowIsNamedAndTheRestIsRead(t *testing.T) {
	for row, want := range map[string]string{
		"Netz;a@netz.example, b@netz.example;": "email",
		"Netz;Mako <a@netz.example>;":          "email",
		"Netz;;4,93023E+11":                    "phone_rounded",
		"Netz;Süd;a@netz.example;030":          "extra_cells",
		`Netz "Süd";;`:                         "quote",
		"KovaÄ\u008d;;":                        "garbled",
		"NetzÂ\u00a0GmbH;;":                    "garbled",
		"#BEZUG!;;":                            "formula",
		"MÃ¼ller;;":                            "garbled",
		strings.Repeat("ä", 176):               "too_long",
		strings.Repeat("ä", 175):               grid,
	} {
		list := read(t, "MP-ID;Name;E-Mail;Telefon\n\n"+grid+";"+row+"\n9900000000037;Anderes Netz\n")
		equal(t, outline(list), []string{"3 " + want, "4 9900000000037"})
	}
}

func TestLateUTF8WithoutAMarkIsNeverStoredGarbled(t *testing.T) {
	for _, letter := range "äöüÄÖÜßé–" {
		equal(t, outline(read(t, "MP-ID;Name"+strings.Repeat("\n", 1100)+grid+";"+string(letter))), []string{"1101 garbled"})
	}
}

func TestRowsThatDisagreeAreAllFaulty(t *testing.T) {
	list := read(t, "MP-ID;Name\n"+grid+";A\n9900000000037;B\n"+grid+";C\n9900000000037;B\n")
	equal(t, outline(list), []string{"2 repeated", "3 9900000000037", "4 repeated", "5 9900000000037"})
	equal(t, list.Rows[0].Fault.Text, "row 4 has the same MP-ID with other values; keep one of them")
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	rows := func(n int) string { return "MP-ID\n" + strings.Repeat(grid+"\n", n) }
	equal(t, len(read(t, rows(partner.MaxRows)).Rows), partner.MaxRows)
	for want, file := range map[string]string{
		"empty": " \n", "workbook": "PK\x03\x04", "no_header": grid + ";Netz", "no_rows": "MP-ID;Name\n;\n",
		"two_columns": "MP-ID;Name;Firma\n", "open_quote": "MP-ID;Name;Notiz\n" + grid + ";Netz;\"offen\n9900000000037;B\n",
		"too_many_rows": rows(partner.MaxRows + 1), "too_large": plain + strings.Repeat("\n", sheet.MaxBytes),
	} {
		_, err := partner.ReadList([]byte(file))
		if fault, ok := errors.AsType[*sheet.Fault](err); !ok || fault.Reason != want {
			t.Errorf("got %v, want the fault %s", err, want)
		}
	}
}

func FuzzReadList(f *testing.F) {
	f.Add([]byte(plain))
	f.Add([]byte("Titel\r\n\"MP-ID\",Tel\r\n9,90E+12,\"\xfc\n\"\r\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		list, err := partner.ReadList(file)
		if err != nil {
			return
		}
		for _, row := range list.Rows {
			email := row.Card[partner.Email]
			if row.Fault == nil && (ident.CheckMPID(row.ID) != nil || email != "" && ident.CheckEmail(email) != nil) {
				t.Errorf("%+v has no fault", row)
			}
			for _, value := range row.Card {
				if !utf8.ValidString(value) || strings.ContainsAny(value, "\r\n\x1b") {
					t.Errorf("%q is not one line of text", value)
				}
			}
		}
	})
}
