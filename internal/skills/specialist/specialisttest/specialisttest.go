// Package specialisttest tests a specialist against a table of records.
package specialisttest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Now is when a row without a time is judged: a Tuesday, in Berlin.
const Now = "2026-11-10 10:00"

// Unknown is what a row wants if data is missing.
const Unknown = "unknown"

// A Row is a record, and the codes that it must give.
type Row struct{ fields, at, want string }

// With returns the row for the sound record with these fields replaced, written as in a JSON object.
func With(fields string, want ...string) Row { return At(Now, fields, want...) }

// At is [With] at another time.
func At(at, fields string, want ...string) Row {
	return Row{fields, at, strings.Join(slices.Sorted(slices.Values(want)), " ")}
}

// Run wants the example to have a finding, the example with the fields of sound to have none, and each row to give its
// codes. It also fails unless some row gives each code, and moving any limit by its last digit, up or down, fails some row.
func Run(t *testing.T, declare func() *specialist.Specialist, sound string, rows ...Row) {
	t.Helper()
	s := declare()
	for _, at := range []string{"2026-11-01 00:00", "2036-11-01 00:00"} {
		if got, err := codes(s, "", At(at, "")); err != nil || got == "" || got == Unknown {
			t.Errorf("on %s the example gives %q, %v; want a finding", at, got, err)
		}
	}
	rows = append(rows, With(""))
	for _, fault := range faults(s, sound, rows) {
		t.Error(fault)
	}
	for _, code := range s.Codes {
		if !slices.ContainsFunc(rows, func(r Row) bool { return slices.Contains(strings.Fields(r.want), code.Name) }) {
			t.Errorf("no row gives %s", code.Name)
		}
	}
	for _, l := range s.Limits {
		was := l.Value
		for _, step := range []int64{-1, +1} {
			if l.Value = was.Add(decimal.New(step, was.Exponent())); len(faults(s, sound, rows)) == 0 {
				t.Errorf("no row fails if %s is %s; add one on each side of %s", l.Name, l, was)
			}
		}
		l.Value = was
	}
}

func faults(s *specialist.Specialist, sound string, rows []Row) (all []string) {
	for _, r := range rows {
		if got, err := codes(s, sound, r); err != nil || got != r.want {
			all = append(all, fmt.Sprintf("at %s, {%s} gives %q, %v; want %q", r.at, r.fields, got, err, r.want))
		}
	}
	return all
}

func codes(s *specialist.Specialist, sound string, r Row) (string, error) {
	record, known := map[string]json.RawMessage{}, s.Record.Schema().Properties
	for _, layer := range []string{s.Example, "{" + sound + "}", "{" + r.fields + "}"} {
		if err := json.Unmarshal([]byte(layer), &record); err != nil {
			return "", err
		}
	}
	for name := range maps.Keys(record) {
		if known[name] == nil {
			return "", fmt.Errorf("the record has no field %s", name)
		}
	}
	text, unwritten := json.Marshal(record)
	now, unread := time.ParseInLocation("2006-01-02 15:04", r.at, calendar.Berlin)
	j, err := s.Judge(text, specialist.Clock{Calendar: calendar.New(), Env: skill.NewEnv(nil, now, nil)})
	if errors.Is(err, skill.ErrLacking) {
		return Unknown, nil
	}
	var names []string
	for _, hit := range j.Hits {
		names = append(names, hit.Code.Name)
	}
	return strings.Join(slices.Sorted(slices.Values(names)), " "), cmp.Or(unwritten, unread, err)
}
