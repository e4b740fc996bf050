package inbox

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const day = 24 * time.Hour

// moment spells a time as it is in Berlin.
func (s *speaker) moment(t time.Time) string {
	return t.In(calendar.Berlin).Format(s.t("format.moment"))
}

// date spells a day as it is in Berlin.
func (s *speaker) date(t time.Time) string { return t.In(calendar.Berlin).Format(s.t("format.date")) }

// day spells a date that the API has written.
func (s *speaker) day(date string) string {
	d, err := calendar.ParseDate(date)
	if err != nil {
		return ""
	}
	return s.date(d.At(0, 0))
}

// number groups the digits of a count.
func (s *speaker) number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + s.t("format.thousands") + digits[i:]
	}
	return digits
}

// amount spells a decimal number with the reader's marks, and all its digits. Any other text stays as it is.
func (s *speaker) amount(text string) string {
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	n, err := strconv.Atoi(whole)
	if err != nil {
		return text
	}
	if text = s.number(n); fraction != "" {
		text += s.t("analytics.point") + fraction
	}
	if negative {
		return "−" + text
	}
	return text
}

// decimal has one place, unless that is a zero.
func (s *speaker) decimal(value float64) string {
	return s.amount(strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0"))
}

// dollars has four places below one dollar, since a call may cost less than a cent.
func (s *speaker) dollars(usd float64) string {
	places := 2
	if usd < 1 {
		places = 4
	}
	return s.amount(strconv.FormatFloat(usd, 'f', places, 64))
}

func (s *speaker) hours(value float64) string {
	if value < 1 {
		return s.t("analytics.minutes", "Value", s.decimal(60*value))
	}
	return s.t("analytics.hours", "Value", s.decimal(value))
}

// span spells a duration, rounded down so that it never promises more time than there is.
func (s *speaker) span(d time.Duration) string {
	switch d = d.Abs(); {
	case d < time.Minute:
		return s.t("span.moment")
	case d < 2*time.Hour:
		return s.t("span.minutes", "Count", int(d/time.Minute))
	case d < 2*day:
		return s.t("span.hours", "Count", int(d/time.Hour))
	}
	return s.t("span.days", "Count", int(d/day))
}

func (v *visit) ago(t time.Time) string {
	if v.now.Sub(t) < time.Minute {
		return v.t("time.now")
	}
	return v.t("time.ago", "Span", v.span(v.now.Sub(t)))
}

func (v *visit) timeLeft(due time.Time) string {
	if due.Before(v.now) {
		return v.t("time.overdue", "Span", v.span(v.now.Sub(due)))
	}
	return v.t("time.left", "Span", v.span(due.Sub(v.now)))
}

// urgency is the tone of a deadline. The four hours are ours.
func (v *visit) urgency(due time.Time) string {
	switch left := due.Sub(v.now); {
	case left < 0:
		return "bad"
	case left < 4*time.Hour:
		return "warn"
	}
	return "plain"
}

// fieldTime is the layout of an input of the type datetime-local.
const fieldTime = "2006-01-02T15:04"

func inField(t time.Time) string { return t.In(calendar.Berlin).Format(fieldTime) }

func fromField(text string) (time.Time, error) {
	t, err := time.ParseInLocation(fieldTime, text, calendar.Berlin)
	if err != nil {
		return t, refused("error.bad_time")
	}
	return t.UTC(), nil
}

// visible spells out the characters that would hide or reorder what is around them.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Cf) && !strings.ContainsRune("\n\r\t", r) {
			fmt.Fprintf(&b, "‹%U›", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// tones colour the API's statuses and states.
var tones = map[string]string{
	"to_approve": "accent", "proposed": "accent", "running": "accent",
	"for_person": "warn", "in_doubt": "warn", "expired": "warn", "capped": "warn", "signed": "warn",
	"done": "good", "approved": "good", "executing": "good", "executed": "good", "adopted": "good",
	"failed": "bad", "rejected": "bad", "quarantined": "bad",
}

func toneOf(state string) string { return cmp.Or(tones[state], "plain") }

func nameOf(p client.Person) string { return cmp.Or(p.Name, p.ID) }

func initials(name string) string {
	name, _, _ = strings.Cut(name, "@")
	var letters []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters = append(letters, unicode.ToUpper([]rune(word)[0]))
	}
	return string(letters[:min(len(letters), 2)])
}
