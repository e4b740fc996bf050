package embedded

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// lockDir takes the lock that Pebble would take, to tell its failure from others.
func lockDir(fsys vfs.FS, dir string) (*pebble.Lock, error) {
	if err := makeDir(fsys, dir); err != nil {
		return nil, fmt.Errorf("create the table's directory: %w", err)
	}
	lock, err := pebble.LockDirectory(dir, fsys)
	if _, unwritable := errors.AsType[*fs.PathError](err); unwritable {
		return nil, fmt.Errorf("lock the table's directory: %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is in use: stop the other klaerfall process, or choose another data directory: %w", dir, err)
	}
	return lock, nil
}

// makeDir creates dir and its missing parents, private to the user. It syncs
// each into its own parent, or a crash could take the whole table away.
func makeDir(fsys vfs.FS, dir string) error {
	parent := fsys.PathDir(dir)
	if _, err := fsys.Stat(dir); parent == dir || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDir(fsys, parent); err != nil {
		return err
	}
	if err := fsys.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := fsys.OpenDir(parent)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// Lock keeps other processes from the table in dir without opening it, which a damaged one would refuse.
func Lock(dir string) (io.Closer, error) { return lockDir(vfs.Default, dir) }
