package german

import (
	"strconv"
	"strings"
	"time"
)

// reach is the most bytes in a hole, quotations aside. The number is ours. With
// it, and with no second try at a hole, the work at each sentence is bounded.
const reach = 4096

// match translates the start of s by the first pattern of a kind that fits.
func match(kind, s string) (german, rest string, ok bool) {
	for _, p := range catalog()[kind] {
		if german, rest, ok := p.match(s); ok {
			return german, rest, true
		}
	}
	return "", s, false
}

// phrase translates all of s, or nothing.
func phrase(kind, s string) (string, bool) {
	german, _, ok := match(kind, s+end)
	return german, ok
}

func (p *pattern) match(s string) (german, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(s, p.english.words[0]); !ok {
		return "", s, false
	}
	var values []string
	for _, next := range p.english.words[1:] {
		n := strings.Index(rest[:min(len(rest), reach+len(next))], next)
		if n <= 0 {
			return "", s, false
		}
		values, rest = append(values, rest[:n]), rest[n+len(next):]
	}
	filled := map[string]string{}
	for i, hole := range p.english.holes {
		if filled[hole], ok = fill(kindOf(hole), values[i]); !ok {
			return "", s, false
		}
	}
	return p.german.with(filled), rest, true
}

// fill returns the German for a hole's value, if a hole of that kind can have it.
func fill(kind, value string) (string, bool) {
	switch kind {
	case "id":
		return value, !strings.Contains(value, " ")
	case "text":
		return value, !strings.Contains(value, ". ") && !strings.Contains(value, ": ")
	case "name":
		return value, true
	case "quote":
		return value, value[0] == '"' && !strings.Contains(value, " ")
	case "number":
		return number(value)
	case "amount":
		return strings.Replace(value, ".", ",", 1), strings.Trim(value, "-.0123456789") == ""
	case "time":
		return moment(value)
	case "date":
		day, err := time.Parse(time.DateOnly, value)
		return day.Format("02.01.2006"), err == nil
	case "error":
		if german, ok := phrase(kind, value); ok {
			return german, true
		}
		return value, true
	}
	return phrase(kind, value)
}

// number groups the digits of a count that has more than four.
func number(digits string) (string, bool) {
	if _, err := strconv.ParseUint(digits, 10, 64); err != nil || len(digits) <= 4 {
		return digits, err == nil
	}
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "." + digits[i:]
	}
	return digits, true
}

var weekdays = [...]string{"So.", "Mo.", "Di.", "Mi.", "Do.", "Fr.", "Sa."}

// moment needs no time zone: the English is in Berlin time already.
func moment(spelled string) (string, bool) {
	t, err := time.Parse("Mon 2006-01-02 15:04", spelled)
	return weekdays[t.Weekday()] + t.Format(", 02.01.2006, 15:04 Uhr"), err == nil
}
