// Package folder keeps blobs as files, each under its key, in a directory that
// neither a key nor a symbolic link can lead out of.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/klaerfall/klaerfall/internal/port/blob"
)

// A Store is a [blob.Store] in a directory. It holds nothing open between calls.
type Store struct{ dir string }

var _ blob.Store = (*Store)(nil)

// Open returns the store in dir, and creates dir if it is missing.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = makeDir(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the blob folder: %w", err)
	}
	return &Store{dir}, nil
}

// Put implements [blob.Store].
func (s *Store) Put(ctx context.Context, key string, content io.ReadSeeker) error {
	return s.within(ctx, "store", key, func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(key), 0o700); err != nil {
			return err
		}
		pending, err := renameio.NewPendingFile(key, renameio.WithRoot(root), renameio.WithPermissions(0o600))
		if err != nil {
			return err
		}
		defer pending.Cleanup() //nolint:errcheck // It has work only after a failure, which is the error to report.
		if _, err := io.Copy(pending, content); err != nil {
			return err
		}
		if err := pending.CloseAtomicallyReplace(); err != nil {
			return err
		}
		// Every parent is synced, since one that we found in place may come from
		// another Put that has not got this far.
		for dir := key; dir != "."; {
			dir = path.Dir(dir)
			if err := syncDir(root.Open(dir)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Open implements [blob.Store].
func (s *Store) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	var file *os.File
	err := s.within(ctx, "open", key, func(root *os.Root) error {
		err := find(root, key)
		if err == nil {
			file, err = root.Open(key)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return blob.ErrNotFound
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// List implements [blob.Store]. It leaves out hidden names, which a Put under way has.
func (s *Store) List(ctx context.Context, folder string) (keys []string, err error) {
	folder = strings.TrimSuffix(folder, "/")
	err = s.within(ctx, "list", folder, func(root *os.Root) error {
		return fs.WalkDir(root.FS(), folder, func(key string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				keys = append(keys, key)
			}
			if key == folder && errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		})
	})
	slices.Sort(keys)
	return keys, err
}

// Delete implements [blob.Store]. A crash does not bring the blob back.
func (s *Store) Delete(ctx context.Context, key string) error {
	return s.within(ctx, "delete", key, func(root *os.Root) error {
		err := find(root, key)
		if err == nil {
			err = root.Remove(key)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		return syncDir(root.Open(path.Dir(key)))
	})
}

// within runs an operation on a valid key, confined to the directory.
func (s *Store) within(ctx context.Context, verb, key string, operation func(*os.Root) error) error {
	if err := errors.Join(ctx.Err(), blob.ValidateKey(key)); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.dir)
	if err == nil {
		defer root.Close()
		err = operation(root)
	}
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("%s blob %s: the disk that holds %s is full; free some space there: %w", verb, key, s.dir, err)
	}
	if err != nil {
		return fmt.Errorf("%s blob %s: %w", verb, key, err)
	}
	return nil
}

// find returns [fs.ErrNotExist] also for the parent or child of a blob's key.
func find(root *os.Root, key string) error {
	info, err := root.Stat(key)
	if errors.Is(err, syscall.ENOTDIR) || (err == nil && info.IsDir()) {
		return fs.ErrNotExist
	}
	return err
}

// makeDir is [os.MkdirAll] whose result survives a crash.
func makeDir(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(parent); errors.Is(err, fs.ErrNotExist) {
		if err := makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(os.Open(parent))
}

// syncDir takes the results of opening a directory, and syncs and closes it.
func syncDir(dir *os.File, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
