package partner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
)

// maxLength is the most characters of each field, as in a PARTIN.
var maxLength = map[Field]int{Name: 175, Role: 70, Email: 254, Contact: 70, Phone: 35}

// roles gives the market's abbreviation for other ways to write a role. One that is not here stays as written.
var roles = map[string][]string{
	"NB":   {"nb", "vnb", "netzbetreiber", "verteilnetzbetreiber", "verteilernetzbetreiber", "gridoperator", "dso"},
	"ÜNB":  {"uenb", "uebertragungsnetzbetreiber", "transmissionsystemoperator", "tso"},
	"BIKO": {"biko", "bilanzkoordinator"},
	"BKV":  {"bkv", "bilanzkreisverantwortlicher", "balanceresponsibleparty", "brp"},
	"LF":   {"lf", "lieferant", "supplier"},
	"MSB":  {"msb", "messstellenbetreiber", "meteringpointoperator"},
}

var (
	// misread is what UTF-8 letters become in Windows-1252, and what is no letter in UTF-8.
	misread       = regexp.MustCompile(`\x{FFFD}|[ÂÃÅ][\x{A1}-\x{BF}‚„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ€]|\p{Ll}[ÂÃÄÅ](\P{Ll}|$)|â[€‚„]`)
	failedFormula = regexp.MustCompile(`^#[A-ZÄÖÜ/0]+[!?]$`)
)

func readRow(read sheet.Row) Row {
	row := Row{Number: read.Number, Fault: read.Fault}
	if row.Fault != nil {
		return row
	}
	row.Card = Card{}
	row.ID, row.Fault = sheet.MPID(read.Cells[mpid])
	for _, f := range Fields {
		value, fault := readValue(f, read.Cells[string(f)])
		row.Card.Set(f, value)
		row.Fault = cmp.Or(row.Fault, fault)
	}
	return row
}

func readValue(f Field, cell string) (string, *sheet.Fault) {
	switch {
	case cell == "":
		return "", nil
	case misread.MatchString(cell):
		return "", sheet.Faultf("garbled", "letters in %q are garbled; save the list as CSV UTF-8, with a byte order mark", sheet.Excerpt(cell))
	case failedFormula.MatchString(cell):
		return "", sheet.Faultf("formula", "%q is the error of a formula; enter the value itself", sheet.Excerpt(cell))
	case utf8.RuneCountInString(cell) > maxLength[f]:
		return "", sheet.Faultf("too_long", "%q has more than %d characters; shorten it", sheet.Excerpt(cell), maxLength[f])
	}
	switch f {
	case Role:
		for role, spellings := range roles {
			if slices.Contains(spellings, sheet.Fold(cell)) {
				return role, nil
			}
		}
	case Email:
		if cell = strings.TrimPrefix(cell, "mailto:"); ident.CheckEmail(cell) != nil {
			return "", sheet.Faultf("email", "%q is not one mail address; write a single one, without a name", sheet.Excerpt(cell))
		}
	case Phone:
		if cell = sheet.Unwrap(cell); sheet.Rounded(cell) {
			return "", sheet.Faultf("phone_rounded", "a spreadsheet has rounded the phone number to %q; format the column as text, and enter it again", cell)
		}
	}
	return cell, nil
}
