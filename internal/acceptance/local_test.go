package acceptance

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/host/models"
	"github.com/klaerfall/klaerfall/internal/port/blob/folder"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

// oneProcess is the runtime of `klaerfall serve`.
type oneProcess struct {
	rig      *rig
	backends app.Backends
	// dir has the blobs and the register.
	dir string
	// plain leaves content unsealed, which no deployment does.
	plain bool
	core  atomic.Pointer[local.Runtime]
}

func onPebble(r *rig) runtime {
	store, err := embedded.OpenFS(vfs.NewMem(), "table")
	r.check(err)
	r.tb.Cleanup(func() { r.check(store.Close()) })
	dir := r.tb.TempDir()
	blobs, err := folder.Open(dir)
	r.check(err)
	return &oneProcess{rig: r, dir: dir, backends: app.Backends{
		Table: faultyTable{store, r.faults}, Blobs: blobs, Register: blobs, Home: "here", ObjectKey: []byte("object key"), Clock: r.Now, Log: r.log, Connect: models.Connect,
	}}
}

func (p *oneProcess) start(c app.Config) {
	backends := p.backends
	c.Models = p.rig.localModels(c.Models)
	p.rig.check(local.ConnectMail(c, &backends))
	if !p.plain {
		p.rig.check(local.ConnectKeys(c, &backends))
	}
	core, err := local.Start(p.rig.tb.Context(), c, backends)
	p.rig.check(err)
	p.core.Store(core)
}

func (p *oneProcess) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.core.Load().Handler.ServeHTTP(w, r)
}

func (p *oneProcess) settle() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	p.rig.check(p.core.Load().Settle(ctx))
}

func (p *oneProcess) stop() { p.core.Load().Stop() }

func (p *oneProcess) table() table.Table { return p.backends.Table.(faultyTable).Table }

func (p *oneProcess) outside() string {
	all := p.rig.logged.String()
	p.rig.check(filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := fs.ReadFile(os.DirFS(filepath.Dir(path)), entry.Name())
			all += string(content)
		}
		return err
	}))
	return all
}

func (p *oneProcess) forgetRegister() { p.rig.check(os.RemoveAll(filepath.Join(p.dir, "register"))) }
