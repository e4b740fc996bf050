package embedded_test

import (
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/port/table/tabletest"
)

func TestConformance(t *testing.T) {
	for name, open := range map[string]func(string) (*embedded.Table, error){
		"Open":        embedded.Open,
		"OpenScratch": embedded.OpenScratch,
		"OpenFS":      func(dir string) (*embedded.Table, error) { return embedded.OpenFS(vfs.NewMem(), dir) },
	} {
		t.Run(name, func(t *testing.T) {
			tabletest.Run(t, func(t *testing.T) table.Table {
				tbl, err := open(t.TempDir())
				return closeAfter(t, tbl, err)
			})
		})
	}
}

func TestDirectoryHasOneHolder(t *testing.T) {
	dir := t.TempDir()
	first, err := embedded.Open(dir)
	closeAfter(t, first, err)
	if _, err := embedded.Open(dir); err == nil || !strings.Contains(err.Error(), "stop the other") {
		t.Fatalf("a second Open = %v, want the remedy", err)
	}
	must(t, first.Close())
	second, err := embedded.Open(dir)
	closeAfter(t, second, err)
}

func TestCallsFailAfterClose(t *testing.T) {
	tbl := openOn(t, vfs.NewMem())
	must(t, tbl.Close())
	key := table.Key{Partition: "p", Sort: "s"}
	_, getErr := tbl.Get(t.Context(), key)
	_, queryErr := tbl.Query(t.Context(), table.Query{Partition: "p"})
	commitErr := tbl.Commit(t.Context(), []table.Write{table.Delete(key)})
	if getErr == nil || queryErr == nil || commitErr == nil {
		t.Errorf("Get = %v, Query = %v, Commit = %v; want three errors", getErr, queryErr, commitErr)
	}
	if tbl.Copy("copy") == nil {
		t.Error("Copy succeeded")
	}
}

func TestRefusesAnotherFormat(t *testing.T) {
	fs := vfs.NewMem()
	db, err := pebble.Open(dataDir, &pebble.Options{FS: fs})
	must(t, err)
	must(t, db.Set([]byte("\xffformat"), []byte("2"), pebble.Sync))
	must(t, db.Close())
	if _, err := embedded.OpenFS(fs, dataDir); err == nil || !strings.Contains(err.Error(), `format "2"`) {
		t.Errorf("OpenFS = %v, want a refusal that names the format", err)
	}
}

// dataDir is nested, so that a crash also tests whether new parents are synced.
const dataDir = "var/data/table"

func openOn(tb testing.TB, fs vfs.FS) *embedded.Table {
	tb.Helper()
	tbl, err := embedded.OpenFS(fs, dataDir)
	return closeAfter(tb, tbl, err)
}

func closeAfter(tb testing.TB, tbl *embedded.Table, err error) *embedded.Table {
	tb.Helper()
	must(tb, err)
	tb.Cleanup(func() { must(tb, tbl.Close()) })
	return tbl
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
