package settlement

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// The Prüfidentifikatoren that are read.
const (
	pidSeries     = "13003"
	pidPrices     = "27001"
	pidActivate   = "55062"
	pidDeactivate = "55063"
)

var statusForm = regexp.MustCompile(`^[A-Z]\d\d$`)

func isPoint(text string) bool { return ident.CheckMeLo(text) == nil }

// A folding turns one received file into entries, and holds one series of it at a time.
type folding struct {
	file   File
	e      *event.Event
	emit   func(facts.Entry) error
	grid   *mabis.Grid
	day    calendar.Date
	month  calendar.Month
	strays []edifact.Value
}

// fileSource is zero for a file that has nothing to do with settlement.
func (w *watch) fileSource(e *event.Event) facts.Subject {
	ic := &e.Interchange
	read := func(pid string) bool {
		return slices.Contains([]string{pidSeries, pidPrices, pidActivate, pidDeactivate}, pid)
	}
	if ic.Test || !w.Ours(ic.Receiver.ID) || !slices.ContainsFunc(ic.PIDs, read) && ic.Type != "IFTSTA" {
		return facts.Subject{}
	}
	return intake
}

func (w *watch) foldFile(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	if w.fileSource(e) != intake {
		return nil
	}
	ic := &e.Interchange
	f := &folding{file: File{ic.Sender.ID, ic.Reference, e.Time}, e: e, emit: emit}
	_, err := edifact.Read(content, edifact.Visitor{Value: f.value, Series: f.series, Status: f.status, Transaction: f.activation})
	return err
}

// begin lays out the grid once the period is known: from the series' head, or else from a value.
func (f *folding) begin(s edifact.Series, first time.Time) {
	switch day := calendar.DateOf(first); {
	case s.Daily && !first.IsZero():
		f.day, f.month, f.grid = day, calendar.MonthOf(day), mabis.NewGrid(day, day)
	case !s.Daily && (!s.Month.IsZero() || !first.IsZero()):
		f.month = cmp.Or(s.Month, calendar.MonthOf(day))
		f.grid = mabis.NewGrid(f.month.First(), f.month.Last())
	}
}

func (f *folding) value(s edifact.Series, v edifact.Value) error {
	if f.grid == nil {
		f.begin(s, v.From)
	}
	if f.grid == nil {
		f.strays = append(f.strays[:0], v) // one is enough to keep the series from passing as sound
		return nil
	}
	if s.PID == pidPrices {
		v.Unit = ""
	}
	f.grid.Add(v)
	return nil
}

// series passes over one that names no Zählpunkt or no period, which is then found missing.
func (f *folding) series(s edifact.Series) error {
	if f.grid == nil {
		f.begin(s, time.Time{})
	}
	grid, day, month, strays := f.grid, f.day, f.month, f.strays
	if f.grid, f.day, f.strays = nil, (calendar.Date{}), nil; grid == nil {
		return nil
	}
	for _, v := range strays {
		grid.Add(v)
	}
	coverage, digest := grid.Coverage(), f.e.Interchange.Digest[:16]
	if s.PID == pidPrices {
		list := priceList{f.file, grid.Filled(), coverage.Overlaps + coverage.Unreadable}
		return f.emit(facts.Entry{Subject: pricesOf(month), Key: pricePrefix + digest + canon.Hash(list.Filled)[:8], Rank: -f.file.At.Unix(), Value: list})
	}
	if s.PID != pidSeries || !isPoint(s.Location) {
		return nil
	}
	v := Version{f.file, cmp.Or(s.Version, f.e.Interchange.Prepared), day, coverage}
	entry := facts.Entry{Subject: monthOf(s.Location, month), Key: versionPrefix + store.Stamp(v.Version) + "/" + digest, Rank: -v.At.Unix(), Value: v}
	if s.Daily {
		entry.Key, entry.Rank = dayPrefix+day.String(), v.Version.Unix()
	}
	if err := f.emit(entry); err != nil {
		return err
	}
	return f.emit(facts.Entry{Subject: seriesOf(s.Location), Key: sightingKey, Rank: f.file.At.Unix(), Value: sighting{f.file, month}})
}

func (f *folding) status(s edifact.Status) error {
	if !isPoint(s.Location) || s.Month.IsZero() || s.Version.IsZero() || !statusForm.MatchString(s.Code) {
		return nil // the version then stays without a status, which is found before clearing ends
	}
	return f.emit(facts.Entry{
		Subject: monthOf(s.Location, s.Month), Key: statusPrefix + store.Stamp(s.Version), Rank: f.file.At.Unix(), Value: status{s.Version, s.Code, f.file.At},
	})
}

func (f *folding) activation(t edifact.Transaction) error {
	if t.PID != pidActivate && t.PID != pidDeactivate || !isPoint(t.Object) {
		return nil
	}
	a := activation{f.file, cmp.Or(t.Effective, f.file.At), t.PID == pidDeactivate}
	return f.emit(facts.Entry{Subject: seriesOf(t.Object), Key: activationKey, Rank: a.Effective.Unix(), Value: a})
}
