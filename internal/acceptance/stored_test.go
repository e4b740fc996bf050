package acceptance

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

// Each folder in testdata/stored is what one release has stored, and is never changed. It has
// Pebble's own files for one process, and the table's items for AWS.
var storeInto = flag.String("store", "", "write a new data set into this `FOLDER`")

const (
	storedPartner = "9900000000029"
	storedItems   = "items.json"
)

// leavesWork stores a resend with one of its two approvals, a mail with none, and a change with one of its two signatures.
func (w *world) leavesWork() {
	w.partner = storedPartner
	w.redefine(handler, with(onCode("Z17", rules.Hold)))
	w.overdueOrders()
	resend := w.about(w.rejectedWith("Z10"))
	w.check(w.decide("operator-1", last(resend), true))
	w.adopt(w.improve("admin", w.draft(agents.Crew, granting(agents.Warn))), "signed", "admin")
	_, err := w.API("operator-1").Remember(w.ctx, "I ring partners first.")
	w.check(err)
	w.Settle()
}

// inFolder is onPebble with its table on disk. It also returns what closes that.
func inFolder(dir string, closer *func() error) func(*rig) runtime {
	return func(r *rig) runtime {
		p := onPebble(r).(*oneProcess)
		store, err := embedded.Open(filepath.Join(dir, "table"))
		r.check(err)
		*closer = sync.OnceValue(store.Close)
		r.tb.Cleanup(func() { r.check((*closer)()) })
		p.backends.Table = faultyTable{store, r.faults}
		return p
	}
}

func writeDataSet(t *testing.T, into string) {
	pack := func(w *world, name string, files fs.FS) {
		w.check(os.MkdirAll(into, 0o750))
		out, err := os.OpenFile(filepath.Join(into, name+".zip"), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		w.check(err)
		archive := zip.NewWriter(out)
		w.check(errors.Join(archive.AddFS(files), archive.Close(), out.Close()))
	}
	var closeTable func() error
	dir := t.TempDir()
	w := &world{TB: t, driver: newRig(t, inFolder(dir, &closeTable)), ctx: t.Context()}
	w.leavesWork()
	w.rig().runtime.stop()
	w.check(closeTable())
	pack(w, "local", os.DirFS(dir))

	w = &world{TB: t, driver: newRig(t, onLambda), ctx: t.Context()}
	w.leavesWork()
	// A task token is of no use without its workflow, which the stream starts again.
	items := slices.DeleteFunc(slices.Collect(maps.Values(w.items())), func(i table.Item) bool { return strings.HasPrefix(i.Key.Partition, "workflow#") })
	text, err := json.Marshal(items)
	w.check(err)
	pack(w, "lambda", fstest.MapFS{storedItems: {Data: text}})
}

// withItems is onLambda on a table that has them, each at its version.
func withItems(files fs.FS) func(*rig) runtime {
	return func(r *rig) runtime {
		var items []table.Item
		text, err := fs.ReadFile(files, storedItems)
		r.check(errors.Join(err, json.Unmarshal(text, &items)))
		f := onLambda(r)
		for _, item := range items {
			for version := range item.Version {
				item.Version = version
				r.check(f.table().Commit(r.tb.Context(), []table.Write{table.Put(item)}))
			}
		}
		return f
	}
}

func TestStoredApprovalsSurviveAnUpgrade(t *testing.T) {
	t.Parallel()
	if *storeInto != "" {
		writeDataSet(t, *storeInto)
	}
	sets, _ := filepath.Glob("testdata/stored/*/*.zip")
	if len(sets) == 0 {
		t.Fatal("there is no stored data set")
	}
	for _, set := range sets {
		t.Run(strings.TrimPrefix(set, "testdata/stored/"), func(t *testing.T) {
			t.Parallel()
			files, err := zip.OpenReader(set)
			if err != nil {
				t.Fatal(err)
			}
			defer files.Close()
			open := withItems(files)
			if filepath.Base(set) == "local.zip" {
				dir := t.TempDir()
				if err := os.CopyFS(dir, files); err != nil {
					t.Fatal(err)
				}
				open = inFolder(dir, new(func() error))
			}
			w := newWorld(t, newRig(t, open))
			w.partner = storedPartner
			w.Advance(5 * time.Minute)
			w.completesWork()
		})
	}
}

func (w *world) completesWork() {
	resend := last(w.want("rejected", "to_approve"))
	w.equal("the approval that was given", resend.Approvals[0].By, "operator-1")
	w.check(w.decide("operator-2", resend, true))
	w.want("rejected", fixed)
	w.wantSent("resend")

	w.approve(w.want("unanswered", "to_approve"))
	w.Settle()
	w.equal("mails", len(w.mail()), 1)

	w.adopt(w.backtested(w.want("improvement", fixed, "for_person").ID), "adopted", "operator-2")
	facts, err := w.API("operator-1").Remembered(w.ctx)
	w.check(err)
	w.equal("the line, the rule and the fact", []string{w.crew().Tiers.Display, w.definition(handler).Rules[0].ID, facts.Items[0].Text}, []string{"warn", "P31", "I ring partners first."})
}
