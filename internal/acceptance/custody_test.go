package acceptance

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cli"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// attested gives the deployment a new signing key.
func attested(c *app.Config) { c.Attestation.Key.Value = string(keys.Generate()) }

// ownSealingKey takes the place of the object key.
func ownSealingKey(c *app.Config) { c.Sealing.Key.Value = "a key of the deployment's own" }

func (w *world) rig() *rig { return w.driver.(*rig) }

// keyed is the table as someone sees it who has every data key that is left.
func (w *world) keyed() *store.DB {
	return &store.DB{Table: w.rig().runtime.table(), Clock: w.Now, Ring: store.NewRing(keys.Secret("object key"), false)}
}

func (w *world) items() map[table.Key]table.Item {
	all := map[table.Key]table.Item{}
	for key := range w.rig().faults.written.Range {
		item, err := w.rig().runtime.table().Get(w.ctx, key.(table.Key))
		if w.check(err); item.Version > 0 {
			all[item.Key] = item
		}
	}
	return all
}

// anything is a document of any type.
type anything map[string]any

func (*anything) Split() (key string, open, content any) { return "", nil, nil }
func (*anything) Erase()                                 {}

// holding lists the kinds of place that have a text: as they are stored, or opened with the keys that are left.
func (w *world) holding(text string, withKeys bool) (places []string) {
	w.Helper()
	db := w.keyed()
	for key, item := range w.items() {
		content := fmt.Sprint(key, item.Indexes) + string(item.Data)
		if withKeys && item.Data[0] != 1 {
			doc, err := store.Open[anything](w.ctx, db, item)
			w.check(err)
			file, _ := doc.Value["content"].(string)
			decoded, _ := base64.StdEncoding.DecodeString(file)
			content += fmt.Sprint(doc.Value) + string(decoded)
		}
		if strings.Contains(content, text) {
			kind, _, _ := strings.Cut(key.Partition, "#")
			places = append(places, kind)
		}
	}
	if strings.Contains(w.rig().runtime.outside(), text) {
		places = append(places, "outside the table")
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// backup returns the function that restores the table. On AWS, the keys are in another, which stays as it is.
func (w *world) backup() (restoreIt func()) {
	w.Settle()
	then := w.items()
	return func() {
		w.Settle()
		r := w.rig()
		r.runtime.stop()
		_, onAWS := r.runtime.(*functions)
		now := w.items()
		for key := range r.faults.written.Range {
			key := key.(table.Key)
			write := table.Delete(key)
			if item, existed := then[key]; existed {
				item.Version = now[key].Version
				write = table.Put(item)
			}
			if !onAWS || !strings.HasPrefix(key.Partition, store.KeyPrefix) {
				w.check(r.runtime.table().Commit(w.ctx, []table.Write{write}))
			}
		}
		w.check(w.keyed().Update(w.ctx, func(tx *store.Tx) error {
			doc, err := store.Get[restore.State](w.ctx, tx, restore.Place)
			if err == nil {
				doc.Value.Home = "the table that was backed up"
				store.Save(tx, doc)
			}
			return err
		}))
		r.runtime.start(r.config)
		w.Settle()
	}
}

// export writes a bundle, and returns its folder.
func (w *world) export(code int, scope ...string) string {
	w.Helper()
	dir := w.TempDir()
	w.command("auditor", code, append([]string{"export", "--out", dir, "--wait", "0"}, scope...)...)
	return dir
}

func (w *world) publicKeys() string {
	path := filepath.Join(w.TempDir(), "public.pem")
	w.check(os.WriteFile(path, []byte(w.checkpoint().PublicKeys), 0o600))
	return path
}

// verify has no server and no token.
func (w *world) verify(code int, dir, key string, more ...string) string {
	w.Helper()
	var out strings.Builder
	if got := cli.Main(w.ctx, append([]string{"verify", dir, "--key", key}, more...), &out, &out); got != code {
		w.Fatalf("verify ended with %d, want %d: %s", got, code, &out)
	}
	return out.String()
}

func (w *world) file(dir, name string) string {
	text, err := fs.ReadFile(os.DirFS(dir), name)
	w.check(err)
	return string(text)
}

func (w *world) checkpoint() client.Log {
	log, err := w.API("auditor").Checkpoint(w.ctx)
	w.check(err)
	return log
}

func (w *world) log() client.Log {
	log, err := client.Get[client.Log](w.ctx, w.API("auditor"), "/v1/log")
	w.check(err)
	return log
}

// erase has two people erase a target, and waits until that is done.
func (w *world) erase(flag, target string) {
	w.Helper()
	var e client.Erasure
	w.check(json.Unmarshal([]byte(w.command("operator-1", 0, "erase", flag, target, "--json")), &e))
	w.command("admin", 0, "erase", "--confirm", e.ID)
	w.Await(func() error {
		page, err := client.Get[client.Page[client.Erasure]](w.ctx, w.API("auditor"), "/v1/erasures")
		if err == nil && !slices.ContainsFunc(page.Items, func(got client.Erasure) bool { return got.ID == e.ID && got.State == "done" }) {
			err = fmt.Errorf("erasure %s is not done: %+v", e.ID, page.Items)
		}
		return err
	})
	w.Advance(store.KeyShelfLife)
}
