package admission

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"filippo.io/age"

	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// sealedSuffix ends the name of a blob in the format age-encryption.org/v1, whose one stanza is under the event's data key.
const sealedSuffix = ".age"

// A fileKey wraps or unwraps the key of one blob.
type fileKey func([]byte) ([]byte, error)

func (f fileKey) Wrap(key []byte) ([]*age.Stanza, error) {
	sealed, err := f(key)
	return []*age.Stanza{{Type: "klaerfall", Body: sealed}}, err
}

func (f fileKey) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	if len(stanzas) != 1 {
		return nil, store.ErrDamaged
	}
	return f(stanzas[0].Body)
}

// putBlob comes before the commit, so a crash leaves at worst a blob that nothing
// names. A repeat writes the same key, which replaces a lost blob but not an erased one.
func (d *Door) putBlob(ctx context.Context, e *event.Event, content *spool) error {
	e.Blob = "events/" + e.Identity() + "/" + e.Digest()
	if d.DB.Ring != nil {
		e.Blob += sealedSuffix
		if doc, err := store.Read[event.Event](ctx, d.DB, event.Key(e.Identity())); err != nil || doc.Value.Erased {
			return err
		}
		sealed, err := age.EncryptReader(content.reader(), fileKey(func(key []byte) ([]byte, error) {
			return d.DB.Seal(ctx, event.KeyPrefix+e.Identity(), key)
		}))
		content = &spool{}
		defer content.Close()
		if err == nil {
			_, err = io.Copy(content, sealed)
		}
		if err != nil {
			return fmt.Errorf("seal the file: %w", err)
		}
	}
	if err := d.Blobs.Put(ctx, e.Blob, content.reader()); err != nil {
		return fmt.Errorf("store the file: %w", err)
	}
	return nil
}

func (d *Door) content(ctx context.Context, e *event.Event) (io.ReadCloser, error) {
	if e.Blob == "" {
		return io.NopCloser(bytes.NewReader(e.Content)), nil
	}
	stored, err := d.Blobs.Open(ctx, e.Blob)
	if err == nil && strings.HasSuffix(e.Blob, sealedSuffix) {
		var content io.Reader
		content, err = age.Decrypt(stored, fileKey(func(sealed []byte) ([]byte, error) {
			return d.DB.Unseal(ctx, event.KeyPrefix+e.Identity(), sealed)
		}))
		if err == nil {
			return struct {
				io.Reader
				io.Closer
			}{content, stored}, nil
		}
		_ = stored.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("open interchange %s, which ingesting it again restores: %w", e.Interchange.Reference, err)
	}
	return stored, nil
}
