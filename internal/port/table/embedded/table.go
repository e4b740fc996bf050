// Package embedded keeps the table in a directory, on Pebble, for a deployment
// that is one process.
//
// A commit locks the keys that it names, compares versions, and writes its
// items and their index entries as one batch. Commits on different keys run
// side by side, and Pebble covers them with a single sync.
//
// A disk that is full, or that fails a commit, ends the process with a message.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// A Table is a [table.Table] that holds its directory until it is closed.
type Table struct {
	db      *pebble.DB
	dirLock *pebble.Lock
	write   *pebble.WriteOptions

	locks    keyLocks
	unsynced unsynced
	recent   recent

	// Every call holds life for reading, since Pebble panics once it is closed.
	life   sync.RWMutex
	closed bool
}

var _ table.Table = (*Table)(nil)

var errClosed = errors.New("the table is closed")

// Open opens the table in dir, and creates it if there is none.
func Open(dir string) (*Table, error) {
	opts := &pebble.Options{FS: vfs.Default, MemTableSize: 32 << 20, CacheSize: 256 << 20}
	// Keys are hashes, so each compaction rewrites all of the level below. Few, large levels keep that down.
	opts.LBaseMaxBytes, opts.L0CompactionThreshold, opts.L0StopWritesThreshold = 256<<20, 12, 40
	opts.TargetFileSizes[0] = 8 << 20
	opts.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })
	return open(dir, opts)
}

// OpenFS is [Open] on another filesystem, such as [vfs.NewMem] in a test.
func OpenFS(fs vfs.FS, dir string) (*Table, error) {
	return open(dir, &pebble.Options{FS: fs, MemTableSize: 4 << 20, CacheSize: 16 << 20})
}

// OpenScratch opens a table that needs little memory and promises no
// durability: even Close may drop what was committed. Remove dir afterwards.
func OpenScratch(dir string) (*Table, error) {
	// Pebble takes the memtables out of the cache's allowance.
	return open(dir, &pebble.Options{FS: vfs.Default, MemTableSize: 1 << 20, CacheSize: 4 << 20, DisableWAL: true})
}

func open(dir string, opts *pebble.Options) (*Table, error) {
	lock, err := lockDir(opts.FS, dir)
	if err != nil {
		return nil, err
	}
	opts.Lock = lock
	h := halter{dir: dir, scratch: opts.DisableWAL}
	opts.Logger, opts.FS = h, vfs.OnDiskFull(opts.FS, h.diskFull)
	// Pinned, so that a newer Pebble does not upgrade the files unasked.
	opts.FormatMajorVersion = pebble.FormatTableFormatV6
	// Most reads ask whether a new key is absent. Lower levels inherit the filter.
	opts.Levels[0].FilterPolicy = bloom.FilterPolicy(10)

	db, err := pebble.Open(dir, opts)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the table in %s: %w", dir, err), lock.Close())
	}
	t := &Table{db: db, dirLock: lock, write: &pebble.WriteOptions{Sync: !opts.DisableWAL}}
	if !opts.DisableWAL {
		t.recent.limit = recentBytes
	}
	if err := t.checkFormat(); err != nil {
		return nil, errors.Join(fmt.Errorf("open the table in %s: %w", dir, err), t.Close())
	}
	return t, nil
}

// checkFormat marks a new table with this build's format, and refuses any other.
func (t *Table) checkFormat() error {
	stored, closer, err := t.db.Get([]byte(formatKey))
	if errors.Is(err, pebble.ErrNotFound) {
		return t.db.Set([]byte(formatKey), []byte(format), t.write)
	}
	if err != nil {
		return err
	}
	defer closer.Close()
	if string(stored) != format {
		return fmt.Errorf("it has format %q and this build reads %q: use the release that wrote it, or a later one", stored, format)
	}
	return nil
}

// Copy writes the table as it is now to a directory that does not exist yet.
func (t *Table) Copy(dir string) error {
	if err := t.enter(context.Background()); err != nil {
		return err
	}
	defer t.leave()
	return t.db.Checkpoint(dir, pebble.WithFlushedWAL())
}

// Close waits for the calls in progress and releases the directory. Later calls
// fail, except that closing again does nothing.
func (t *Table) Close() error {
	t.life.Lock()
	defer t.life.Unlock()
	if t.closed {
		return nil
	}
	t.closed = true
	return errors.Join(t.db.Close(), t.dirLock.Close())
}

// enter keeps the table open until leave is called.
func (t *Table) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.life.RLock()
	if t.closed {
		t.life.RUnlock()
		return errClosed
	}
	return nil
}

func (t *Table) leave() { t.life.RUnlock() }
