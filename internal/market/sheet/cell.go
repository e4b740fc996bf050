package sheet

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/ident"
)

var (
	scientific = regexp.MustCompile(`^(\d)(?:[.,](\d*))?[eE]\+?(\d+)$`)
	// formatted is a whole number as a spreadsheet shows it, with or without groups and decimals.
	formatted = regexp.MustCompile(`^(\d{1,3}(?:[.,'’]\d{3})+|\d+)(?:[.,]0{1,2})?$`)
)

// Rounded reports whether a spreadsheet has written a cell with an exponent.
func Rounded(cell string) bool { return scientific.MatchString(cell) }

// Excerpt shortens a cell for a message.
func Excerpt(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return string([]rune(text)[:most]) + "…"
	}
	return text
}

// Unwrap drops the two marks by which people keep a spreadsheet from reading a number.
func Unwrap(cell string) string {
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(inner, `"`)
	}
	return strings.TrimPrefix(cell, "'")
}

// MPID undoes what a spreadsheet has done to an MP-ID if no digit was lost. It never guesses one.
func MPID(cell string) (string, *Fault) {
	id := strings.ReplaceAll(Unwrap(cell), " ", "")
	if m := scientific.FindStringSubmatch(id); m != nil {
		if id = m[1] + m[2]; len(id) != 13 || m[3] != "12" {
			return "", Faultf("id_rounded", "a spreadsheet has rounded the MP-ID to %q, and its digits are lost; format the column as text, and enter it again", Excerpt(cell))
		}
	} else if m := formatted.FindStringSubmatch(id); m != nil {
		id = Fold(m[1])
	}
	switch err := ident.CheckMPID(id); {
	case err == nil:
		return id, nil
	case id == "":
		return "", Faultf("id_missing", "the row has no MP-ID; enter it, or delete the row")
	case errors.Is(err, ident.ErrCheckDigit):
		return "", Faultf("id_check_digit", "the check digit of the MP-ID %s is wrong; look for a typing error, or for rounding by a spreadsheet", id)
	case ident.CheckMPID("0"+id) == nil:
		// One in ten MP-IDs that lack any other digit passes too.
		return "", Faultf("id_leading_zero", "the MP-ID %s has 12 digits, and may have lost a leading zero; format the column as text, and enter it again", id)
	}
	return "", Faultf("id_form", "%q is no MP-ID; write its 13 digits", Excerpt(cell))
}
