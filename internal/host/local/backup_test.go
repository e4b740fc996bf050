package local_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
)

func TestARestoredBackupHoldsItsSendingAndKeepsTheRegister(t *testing.T) {
	c := app.Config{Self: []string{"9900000000011"}, Data: t.TempDir(), OIDC: app.OIDC{Issuer: "http://127.0.0.1:1", Audience: "klaerfall"}}
	backup := filepath.Join(t.TempDir(), "backup")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	refused := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	serving := func(c app.Config, meanwhile func(app.Backends)) (held bool) {
		t.Helper()
		b, closer, err := local.Open(c, slog.New(slog.DiscardHandler))
		check(err)
		defer closer.Close()
		core, err := local.Start(t.Context(), c, b)
		check(err)
		defer core.Stop()
		meanwhile(b)
		state, err := restore.Read(t.Context(), core.DB)
		check(err)
		return state.Held()
	}
	restoring := func(c app.Config) error {
		_, _, err := local.Restore(c, backup)
		return err
	}

	serving(c, func(app.Backends) { refused(local.Backup(c, backup, time.Now()), "is in use") })
	check(local.Backup(c, backup, time.Now()))
	if serving(c, func(b app.Backends) {
		check(b.Register.Put(t.Context(), "register/checkpoints/later", strings.NewReader("x")))
		refused(restoring(c), "is in use")
	}) {
		t.Error("a restart holds sending")
	}

	elsewhere := c
	elsewhere.Data = filepath.Join(t.TempDir(), "data")
	for _, c := range []app.Config{c, elsewhere} {
		if check(restoring(c)); !serving(c, func(app.Backends) {}) {
			t.Errorf("sending goes on in %s", c.Data)
		}
	}
	_, err := os.Stat(filepath.Join(c.Data, "register/checkpoints/later"))
	check(err)

	elsewhere.Data = t.TempDir()
	serving(elsewhere, func(app.Backends) {})
	refused(restoring(elsewhere), "another deployment")
	check(os.WriteFile(filepath.Join(backup, "object.key"), []byte("damaged"), 0o600))
	refused(restoring(c), "object.key in the backup is missing or damaged")
}
