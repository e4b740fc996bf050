// Package blob is the port for content that is too large for a table item.
package blob

import (
	"context"
	"errors"
	"io"
)

// A Store is safe for concurrent use. Keys are slash-separated paths as
// [io/fs.ValidPath] defines them, and hold no personal data.
type Store interface {
	// Put returns once all of content is durable under key, replacing what was
	// there. A reader never sees a part of it.
	Put(ctx context.Context, key string, content io.ReadSeeker) error

	// Open returns the content under key, or [ErrNotFound].
	Open(ctx context.Context, key string) (io.ReadCloser, error)

	// List returns the keys within a folder, whose name ends in a slash, in order. It is for few.
	List(ctx context.Context, folder string) ([]string, error)

	// Delete removes key, whether or not it exists.
	Delete(ctx context.Context, key string) error
}

// ErrNotFound means that nothing is stored under the key.
var ErrNotFound = errors.New("no such blob")
