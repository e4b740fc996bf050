package main

import (
	"errors"
	"flag"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/port/blob/folder"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

var powerCuts = flag.Int("power-cuts", 10, "how often the table loses its unsynced writes under load")

func TestPowerCutsUnderLoad(t *testing.T) {
	m := newMachine(t)
	l := startLoad(m.world)
	for n := 1; n <= *powerCuts; n++ {
		m.runUntilCut(l, n%5 == 0)
	}
	store, stop := m.boot(m.disk)
	defer store.Close()
	err := l.audit()
	stop()
	l.must(err)
	l.verifyChains(store, []byte("object key"))
}

func TestTheAuditNoticesADiskThatIgnoresSyncs(t *testing.T) {
	m := newMachine(t)
	l := startLoad(m.world)
	store, stop := m.boot(ignoringSyncs{m.disk})
	l.must(l.awaitAcknowledgements(10))
	l.stop()
	m.disk = m.disk.CrashClone(vfs.CrashCloneCfg{})
	stop()
	l.must(store.Close())

	store, stop = m.boot(m.disk)
	defer store.Close()
	defer stop()
	if err := l.audit(); !errors.Is(err, errLost) {
		t.Errorf("got %v, want a loss", err)
	}
}

// A machine runs the core in this process, with its table on a disk in memory.
type machine struct {
	*world
	settings app.Config
	blobs    *folder.Store
	disk     *vfs.MemFS
	rng      *rand.Rand
}

func newMachine(t *testing.T) *machine {
	m := &machine{world: newWorld(t, t.TempDir()), disk: vfs.NewCrashableMem(), rng: rand.New(rand.NewPCG(*seed, 0))}
	var err error
	m.settings, err = app.LoadConfig(m.config)
	m.must(err)
	m.blobs, err = folder.Open(m.settings.Data)
	m.must(err)
	return m
}

// runUntilCut cuts the power just before a seeded write or sync, counted from the
// first acknowledgement or, if early, from the start of the recovery. Half the
// time, some of what was not synced survives.
func (m *machine) runUntilCut(l *load, early bool) {
	var countdown atomic.Int64
	countdown.Store(1 + m.rng.Int64N(100))
	before := l.acknowledged.Load()
	survivors := vfs.CrashCloneCfg{UnsyncedDataPercent: m.rng.IntN(2) * m.rng.IntN(100), RNG: rand.New(rand.NewPCG(m.rng.Uint64(), 0))}
	disk, left := m.disk, make(chan *vfs.MemFS, 1)
	store, stop := m.boot(errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		counts := op.Kind.ReadOrWrite() == errorfs.OpIsWrite && (early || l.acknowledged.Load() > before)
		if counts && countdown.Add(-1) == 0 {
			// The core runs on for a moment, but neither clients nor the market hear of it.
			m.cutOff.Store(true)
			left <- disk.CrashClone(survivors)
		}
		return nil
	})))
	select {
	case m.disk = <-left:
	case <-time.After(auditPatience):
		m.Errorf("the clients get no further")
	}
	stop()
	m.must(store.Close())
	m.cutOff.Store(false)
	if m.Failed() {
		m.FailNow()
	}
}

func (m *machine) boot(disk vfs.FS) (store *embedded.Table, stop func()) {
	store, err := embedded.OpenFS(disk, "table")
	m.must(err)
	core, err := local.Start(m.Context(), m.settings, app.Backends{
		Table: store, Blobs: m.blobs, ObjectKey: []byte("object key"), Wrapper: keys.Secret("object key"), Clock: time.Now, Log: slog.New(slog.DiscardHandler),
	})
	m.must(err)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		core.Handler.ServeHTTP(answering{w, &m.cutOff}, r)
	}))
	m.api.Store(&api.URL)
	return store, func() {
		m.api.Store(nil)
		api.Close()
		core.Stop()
	}
}

// answering drops an answer that begins after the power has gone.
type answering struct {
	http.ResponseWriter
	cutOff *atomic.Bool
}

func (a answering) WriteHeader(status int) {
	if a.cutOff.Load() {
		status = http.StatusBadGateway
	}
	a.ResponseWriter.WriteHeader(status)
}

// ignoringSyncs is a disk that only pretends to sync Pebble's log.
type ignoringSyncs struct{ vfs.FS }

func (d ignoringSyncs) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := d.FS.Create(name, category)
	if err == nil && strings.HasSuffix(name, ".log") {
		file = unsyncedFile{file}
	}
	return file, err
}

type unsyncedFile struct{ vfs.File }

func (unsyncedFile) Sync() error     { return nil }
func (unsyncedFile) SyncData() error { return nil }
