package edifact

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/ident"
)

// standardReference is the most characters that EDIFACT allows a UNB reference.
const standardReference = 14

// header reads the UNB. Its parties and reference identify the exchange, so
// they are refused when too long: cutting them could make two exchanges one.
func (r *reader) header(unb segment) (err error) {
	if string(unb.tag()) != "UNB" {
		return r.errorf("the interchange does not begin with a UNB in the separators that apply: check the UNA, or %s", askSender)
	}
	ic := &r.result
	if ic.Sender, err = r.party(unb, 2, "sender"); err != nil {
		return err
	}
	if ic.Receiver, err = r.party(unb, 3, "receiver"); err != nil {
		return err
	}
	var ok bool
	if ic.Prepared, ok = parseTime(string(unb.raw(4, 0)), string(unb.raw(4, 1))); !ok {
		return r.errorf("the UNB time %q is not a valid YYMMDD:HHMM or CCYYMMDD:HHMM: %s", unb.joined(4, ":", maxKey), askSender)
	}
	if ic.Reference, err = r.key(unb, 5, "reference"); err != nil {
		return err
	}
	if n := utf8.RuneCountInString(ic.Reference); n > standardReference {
		r.warn("the UNB reference has %d characters, and only %d are allowed", n, standardReference)
	}
	ic.Test = string(unb.raw(11, 0)) == "1"
	return nil
}

func (r *reader) party(unb segment, element int, role string) (Party, error) {
	id, err := r.key(unb, element, role)
	if err != nil {
		return Party{}, err
	}
	if err := ident.CheckMPID(id); err != nil {
		r.warn("the %s %s is not a valid MP-ID: %v", role, id, err)
	}
	return Party{ID: id, Qualifier: unb.value(element, 1, maxCode)}, nil
}

func (r *reader) key(unb segment, element int, name string) (string, error) {
	value := unb.value(element, 0, maxSegment)
	switch n := utf8.RuneCountInString(value); {
	case n == 0:
		return "", r.errorf("the UNB has no %s: %s", name, askSender)
	case n > maxKey:
		return "", r.errorf("the UNB %s has %d characters, more than the limit of %d: %s", name, n, maxKey, askSender)
	}
	return value, nil
}

// parseTime reads a UNB date and time as UTC.
func parseTime(date, clock string) (time.Time, bool) {
	if len(clock) != 4 || strings.Trim(date+clock, "0123456789") != "" {
		return time.Time{}, false
	}
	layout := "060102 1504"
	if len(date) == 8 {
		layout = "20060102 1504"
	}
	t, err := time.Parse(layout, date+" "+clock)
	return t, err == nil && plausible(t)
}

// plausible keeps out absurd centuries, whose deadlines could not be stored.
func plausible(t time.Time) bool { return 1900 <= t.Year() && t.Year() < 3000 }

// checkTrailer compares a UNT or UNZ with what was read since its header.
func (r *reader) checkTrailer(trailer segment, count int, unit, reference string) {
	stated := trailer.value(1, 0, maxKey)
	if n, err := strconv.Atoi(stated); err != nil || n != count {
		r.warnSyntax("the %s gives the number of %s as %q, but it is %d", trailer.tag(), unit, stated, count)
	}
	if got := trailer.value(2, 0, maxReference); got != reference {
		r.warnSyntax("the %s has the reference %q, but its header has %q", trailer.tag(), got, reference)
	}
}
