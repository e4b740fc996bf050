package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/klaerfall/klaerfall/internal/port/keys"
)

const publicKeyFile = "public.pem"

// signer returns the demo's signing key, which it makes at the first start, and writes the public one beside it.
func signer(ctx context.Context, dir string) (keys.Signer, error) {
	path := filepath.Join(dir, "signing.pem")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = keys.Generate()
		err = maybe.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return nil, err
	}
	key, err := keys.ParsePrivate(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	public, _ := key.Public(ctx) // it is in memory
	return key, maybe.WriteFile(filepath.Join(dir, publicKeyFile), keys.EncodePublic(public), 0o600)
}
