package local

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/blob/folder"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/keys/vault"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

// The parts of the data directory.
const (
	tableDir      = "table"
	blobsDir      = "blobs"
	registerDir   = "register"
	objectKeyFile = "object.key"
	homeFile      = "home"
)

// registerHome is the folder that has registerDir.
func registerHome(c app.Config) string { return cmp.Or(c.Register, c.Data) }

// Open returns the backends in the configuration's data directory, which stays
// locked against other processes until the closer is closed.
func Open(c app.Config, log *slog.Logger) (app.Backends, io.Closer, error) {
	b := app.Backends{Clock: time.Now, Log: log}
	if err := os.MkdirAll(c.Data, 0o700); err != nil {
		return b, nil, fmt.Errorf("data: %w", err)
	}
	store, err := embedded.Open(filepath.Join(c.Data, tableDir))
	if err != nil {
		return b, nil, err
	}
	b.Table = store
	if b.Blobs, err = folder.Open(filepath.Join(c.Data, blobsDir)); err == nil {
		b.ObjectKey, err = randomFile(filepath.Join(c.Data, objectKeyFile))
	}
	if err == nil {
		b.Register, err = folder.Open(registerHome(c))
	}
	if err == nil {
		var home []byte
		home, err = randomFile(filepath.Join(c.Data, homeFile))
		b.Home = string(home)
	}
	if err == nil {
		err = ConnectKeys(c, &b)
	}
	if err == nil {
		err = ConnectMail(c, &b)
	}
	if err != nil {
		return b, nil, errors.Join(err, store.Close())
	}
	return b, store, nil
}

// ConnectMail gives the backends the configured mail server, if there is one.
func ConnectMail(c app.Config, b *app.Backends) error {
	if c.Mail == nil {
		return nil
	}
	var err error
	b.Mail, err = c.Mail.Client()
	return err
}

// ConnectKeys gives the backends the configured keys. They must have their object key.
func ConnectKeys(c app.Config, b *app.Backends) (err error) {
	b.Wrapper = keys.Secret(cmp.Or(c.Sealing.Key.Value, string(b.ObjectKey)))
	if v := c.Sealing.Vault; v != nil {
		b.Wrapper = vault.Key{Mount: v.URL, Name: v.Key, Token: v.Token.Value}
	}
	if text := c.Attestation.Key.Value; text != "" {
		b.Signer, err = keys.ParsePrivate([]byte(text))
	}
	return err
}

// randomFile makes the file if it is not there.
func randomFile(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text() + rand.Text())
		err = maybe.WriteFile(path, key, 0o600)
	}
	return key, err
}
