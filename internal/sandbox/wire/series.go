package wire

import (
	"slices"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// A Series is the values of an MSCONS or a PRICAT, or the version that an IFTSTA is about.
type Series struct {
	Version time.Time `json:"version"`
	// Day, if set, makes it a daily series. Otherwise it covers its transaction's month.
	Day calendar.Date `json:"day,omitzero"`
	// Amount is that of every quarter-hour, as it is written.
	Amount string `json:"amount,omitempty"`
	// These hold quarter-hours, counted from 0: those that are left out, that
	// are marked as having no value, and that are written twice.
	Gaps      []int `json:"gaps,omitempty"`
	Valueless []int `json:"valueless,omitempty"`
	Twice     []int `json:"twice,omitempty"`
	// Status is the Datenstatus in an IFTSTA.
	Status string `json:"status,omitempty"`
}

func (s *Series) version() string { return s.Version.UTC().Format("20060102150405") }

// values has value write each quarter-hour's own segments, and adds its interval.
func (w *writer) values(t Transaction, value func(i int)) {
	s, first, last := t.Series, t.Series.Day, t.Series.Day
	if first.IsZero() {
		start, _ := time.Parse("200601", t.Month)
		month := calendar.Month{Year: start.Year(), Month: start.Month()}
		first, last = month.First(), month.Last()
	}
	const quarter = 15 * time.Minute
	for i, from, end := 0, first.At(0, 0), last.At(24, 0); from.Before(end); i, from = i+1, from.Add(quarter) {
		times := 1
		if slices.Contains(s.Gaps, i) {
			times = 0
		} else if slices.Contains(s.Twice, i) {
			times = 2
		}
		for range times {
			value(i)
			w.date("163", utc(from))
			w.date("164", utc(from.Add(quarter)))
		}
	}
}

func (w *writer) quantities(t Transaction) {
	w.values(t, func(i int) {
		if slices.Contains(t.Series.Valueless, i) {
			w.segment("QTY+Z30:0")
		} else {
			w.segment("QTY+79:%s", t.Series.Amount)
		}
	})
}

func (w *writer) pricat(f File) {
	for _, t := range f.transactions() {
		w.message("PRICAT:D:20B:UN:2.0e", func() {
			w.heading(f.envelope(), "Z04")
			w.segment("DTM+492:%s:610", t.Month)
			w.optional("RFF+Z13:%s", f.PID)
			w.parties(f.envelope())
			w.values(t, func(i int) {
				w.segment("LIN+%s", strconv.Itoa(i+1))
				w.segment("PRI+CAL:%s", t.Series.Amount)
			})
		})
	}
}

func (w *writer) iftsta(f File) {
	for _, t := range f.transactions() {
		w.message("IFTSTA:D:18A:UN:2.1", func() {
			w.heading(f.envelope(), "Z03")
			w.parties(f.envelope())
			w.segment("EQD+Z01+1")
			w.optional("RFF+Z13:%s", f.PID)
			w.segment("RFF+AUU:%s?+00", t.Series.version())
			w.segment("LOC+172+%s", t.Object)
			w.segment("DTM+492:%s:610", t.Month)
			w.segment("STS+Z04+%s", t.Series.Status)
		})
	}
}
