package local

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/host/watch"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const self = "9900000000011"

var (
	archiveFrom    = time.Date(2023, time.November, 1, 0, 0, 0, 0, time.UTC)
	archiveUntil   = archiveFrom.AddDate(3, 0, 0)
	aperakFromJune = calendar.Date{Year: 2025, Month: time.June, Day: 6}.At(0, 0)
)

// An archive is three years of a site's files, in a folder for each month.
type archive struct {
	tb    testing.TB
	dir   string
	files int
	// neverAnswered holds the references of the only files that anything is wrong with.
	neverAnswered []string
}

func newArchive(tb testing.TB, size int) *archive {
	a := &archive{tb: tb, dir: tb.TempDir()}
	for i := 0; a.files < size; i++ {
		f := wire.File{
			Sender: self, Receiver: fmt.Sprintf("99%011d", 1000+i%53), Reference: fmt.Sprint("F", i),
			At:   archiveFrom.Add(archiveUntil.Sub(archiveFrom) / time.Duration(size) * time.Duration(a.files)).Truncate(time.Minute),
			Type: "MSCONS", PID: "13003", Transactions: []wire.Transaction{{Object: fmt.Sprintf("DE%031d", i%997)}},
		}
		if i%3 == 0 {
			f.Type, f.PID = "UTILMD", "55001"
		}
		switch {
		case size-a.files < 4 || i%2 == 1:
			f.Sender, f.Receiver = f.Receiver, f.Sender
		case i%100 == 0:
			a.put(f.At, f.Bytes())
			a.put(f.At, answerTo(f).CONTRL(f.Reference, "12"))
			f.Reference, f.At = f.Reference+"R", f.At.Add(10*time.Minute)
		case i%100 == 50 && f.At.After(aperakFromJune):
			a.put(f.At, f.Bytes())
			a.neverAnswered = append(a.neverAnswered, f.Reference)
			continue
		}
		a.put(f.At, f.Bytes())
		if f.At.Before(aperakFromJune) {
			a.put(f.At, answerTo(f).CONTRL(f.Reference, ""))
		} else {
			a.put(f.At, answerTo(f).APERAK(f.Verdicts()...))
		}
	}
	return a
}

func answerTo(f wire.File) wire.Answer {
	return wire.Answer{Sender: f.Receiver, Receiver: f.Sender, Reference: "A" + f.Reference, At: f.At.Add(5 * time.Minute)}
}

func (a *archive) put(at time.Time, content []byte) {
	a.files++
	path := filepath.Join(a.dir, at.Format("2006/01"), fmt.Sprint(a.files, ".edi"))
	must(a.tb, os.MkdirAll(filepath.Dir(path), 0o700))
	must(a.tb, os.WriteFile(path, content, 0o600))
	must(a.tb, os.Chtimes(path, at, at))
}

// counting counts the files that a watcher has opened.
type counting struct {
	watch.Target
	opened *atomic.Int64
}

func (c counting) Deliver(ctx context.Context, f files.File, arrivedAt time.Time) (client.Admission, error) {
	c.opened.Add(1)
	return c.Target.Deliver(ctx, f, arrivedAt)
}

// A site is a server whose clock starts after the archive's end, and runs on from there.
type site struct {
	tb     testing.TB
	config app.Config
	ahead  atomic.Int64
	opened atomic.Int64
}

func (s *site) with(use func(*Runtime)) {
	backends, closer, err := Open(s.config, slog.New(slog.DiscardHandler))
	must(s.tb, err)
	defer closer.Close()
	backends.Clock = func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
	core, err := Start(s.tb.Context(), s.config, backends)
	must(s.tb, err)
	defer core.Stop()
	use(core)
}

// poll starts a watcher, and goes on until it has nothing left to read.
func (s *site) poll(core *Runtime) {
	watchers, err := core.Watchers(s.tb.Context(), s.config.Sources)
	must(s.tb, err)
	w := watchers[0]
	w.Target = counting{w.Target, &s.opened}
	_, err = w.Poll(s.tb.Context())
	s.ahead.Add(int64(watch.Every))
	for more := true; more && err == nil; {
		more, err = w.Poll(s.tb.Context())
	}
	must(s.tb, err)
	must(s.tb, core.Drain(s.tb.Context()))
}

// judge runs every check on everything, and returns the references of all cases.
func (s *site) judge(core *Runtime, name string) (references []string) {
	ctx, id := s.tb.Context(), runs.ID(handler, name)
	must(s.tb, core.DB.Update(ctx, func(tx *store.Tx) error {
		runs.Create(tx, runs.Run{ID: id, Agent: handler, Trigger: runs.Trigger{Kind: "manual"}, Scope: runs.Scope{Since: archiveFrom}})
		runs.Start(tx, id)
		return nil
	}))
	must(s.tb, core.Drain(ctx))
	if run, err := runs.Read(ctx, core.DB, id); err != nil || run.Status != runs.Done || run.Unknown > 0 || run.Checked == 0 {
		s.tb.Fatalf("the sweep ended as %+v, with %v", run, err)
	}
	for _, view := range []string{"open", "done"} {
		for cursor, more := "", true; more; more = cursor != "" {
			page, next, err := cases.List(ctx, core.DB, view, cursor, 200)
			must(s.tb, err)
			for _, c := range page {
				references = append(references, c.Value.Finding.Reference)
			}
			cursor = next
		}
	}
	slices.Sort(references)
	return references
}

// importArchive has measure run the import, and afterwards a watcher's start with two idle polls.
func importArchive(tb testing.TB, size int, measure func(step, dir string, run func())) {
	a := newArchive(tb, size)
	s := &site{tb: tb, config: app.Config{
		Self: []string{self}, Data: tb.TempDir(), OIDC: app.OIDC{Issuer: "http://127.0.0.1:1", Audience: "klaerfall"},
		WatchFrom: calendar.DateOf(archiveUntil).AddDays(1), Sources: app.Sources{"archive": {Folders: []string{a.dir}}},
	}}
	s.ahead.Store(int64(time.Until(archiveUntil.AddDate(0, 0, 14).Add(9 * time.Hour))))

	s.with(func(core *Runtime) {
		measure("import", a.dir, func() { s.poll(core) })
		if h, err := core.Door.History(tb.Context()); err != nil || h.Files != a.files {
			tb.Fatalf("the summary of %d files is %+v, with %v", a.files, h, err)
		}
	})
	s.with(func(core *Runtime) {
		measure("idle", a.dir, func() { s.poll(core) })
		if s.opened.Load() != int64(a.files) {
			tb.Errorf("%d files were opened %d times", a.files, s.opened.Load())
		}
		if got := s.judge(core, "as history"); len(got) > 0 {
			tb.Errorf("history has opened %d cases", len(got))
		}
	})

	// That no case is false must not rest on watch_from alone.
	s.config.WatchFrom, s.config.Sources = calendar.Date{}, nil
	s.with(func(core *Runtime) {
		slices.Sort(a.neverAnswered)
		if got := s.judge(core, "as news"); len(got) == 0 || !slices.Equal(got, a.neverAnswered) {
			tb.Errorf("judged as news, the archive gives %d cases, want %d: %.20q", len(got), len(a.neverAnswered), got[:min(len(got), 20)])
		}
	})
}

func TestAnArchiveThatSpansJune2025GivesNoFalseCase(t *testing.T) {
	importArchive(t, 600, func(_, _ string, run func()) { run() })
}
