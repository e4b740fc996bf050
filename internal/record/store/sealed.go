package store

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// sealedFormat is the first byte of an item with sealed content. The key's name and the
// open part follow, each after its length, and then the key's generation and the ciphertext.
const sealedFormat = 2

// Sealed is implemented by documents that may hold personal data.
type Sealed interface {
	// Split names the data key, and divides the document into two that give it
	// back when one is decoded over the other. With no name, it is stored whole.
	Split() (key string, open, content any)
	// Erase is called on the open part if the key has been destroyed.
	Erase()
}

// An envelope is an item with sealed content.
type envelope struct {
	name         string
	open, sealed []byte
	// bound is what the ciphertext is bound to besides the item's key: all that comes before it.
	bound []byte
}

func parseEnvelope(data []byte) (e envelope, ok bool) {
	rest, fields := data[1:], [2][]byte{}
	for i := range fields {
		length, n := binary.Uvarint(rest)
		if n <= 0 || length > uint64(len(rest)-n) {
			return e, false
		}
		fields[i], rest = rest[n:][:length], rest[n:][length:]
	}
	return envelope{string(fields[0]), fields[1], rest, data[:len(data)-len(rest)]}, true
}

func binding(key table.Key, bound []byte) []byte {
	return slices.Concat([]byte(key.Partition), []byte{0}, []byte(key.Sort), []byte{0}, bound)
}

// encode returns the bytes of an item.
func (tx *Tx) encode(ctx context.Context, key table.Key, value any) ([]byte, error) {
	if s, ok := value.(Sealed); ok && tx.DB.Ring != nil {
		if name, open, content := s.Split(); name != "" {
			return tx.encodeSealed(ctx, key, name, open, content)
		}
	}
	text, err := Marshal(value)
	return slices.Insert(text, 0, format), err
}

func (tx *Tx) encodeSealed(ctx context.Context, key table.Key, name string, open, content any) ([]byte, error) {
	openText, err := Marshal(open)
	if err != nil {
		return nil, err
	}
	text, err := Marshal(content)
	if err != nil {
		return nil, err
	}
	if tx.DB.Ring.deflates {
		text = deflate(text)
	}
	data := append(make([]byte, 0, len(name)+len(openText)+len(text)+64), sealedFormat)
	data = append(binary.AppendUvarint(data, uint64(len(name))), name...)
	data = append(binary.AppendUvarint(data, uint64(len(openText))), openText...)
	return tx.appendSealed(ctx, data, name, text, binding(key, data))
}

func (tx *Tx) appendSealed(ctx context.Context, to []byte, name string, text, bound []byte) ([]byte, error) {
	key, err := tx.keyToSeal(ctx, name)
	if err != nil {
		return nil, err
	}
	return key.cipher.Seal(binary.AppendUvarint(to, key.generation), nil, text, bound), nil
}

// Seal encrypts bytes that are kept outside the table. It returns once their key is durable.
func (db *DB) Seal(ctx context.Context, name string, text []byte) (sealed []byte, err error) {
	err = db.Update(ctx, func(tx *Tx) (err error) {
		sealed, err = tx.appendSealed(ctx, nil, name, text, nil)
		return err
	})
	return sealed, err
}

// Unseal undoes Seal, or returns [ErrErased].
func (db *DB) Unseal(ctx context.Context, name string, sealed []byte) ([]byte, error) {
	return db.unseal(ctx, name, sealed, nil)
}

func (db *DB) unseal(ctx context.Context, name string, sealed, bound []byte) ([]byte, error) {
	generation, n := binary.Uvarint(sealed)
	if n <= 0 {
		return nil, ErrDamaged
	}
	key, err := db.keyToOpen(ctx, name, generation)
	if err != nil {
		return nil, err
	}
	text, err := key.Open(nil, nil, sealed[n:], bound)
	if err != nil {
		return nil, fmt.Errorf("%w: it is not as it was sealed", ErrDamaged)
	}
	return text, nil
}

// Open is [Decode] for an item that may be sealed. Without a ring, or as a
// type that is not [Sealed], it gives the open part, which cannot be saved.
func Open[T any](ctx context.Context, db *DB, item table.Item) (*Doc[T], error) {
	if len(item.Data) == 0 || item.Data[0] != sealedFormat {
		return Decode[T](item)
	}
	doc := &Doc[T]{Key: item.Key, Version: item.Version}
	e, ok := parseEnvelope(item.Data)
	if !ok || json.Unmarshal(e.open, &doc.Value, own) != nil {
		return nil, fmt.Errorf("item %s is %w", item.Key.Partition, ErrDamaged)
	}
	s, wanted := any(&doc.Value).(Sealed)
	if doc.partial = !wanted || db.Ring == nil; doc.partial {
		return doc, nil
	}
	text, err := db.unseal(ctx, e.name, e.sealed, binding(item.Key, e.bound))
	if errors.Is(err, ErrErased) {
		s.Erase()
		return doc, nil
	}
	if err == nil {
		text, err = inflate(text)
	}
	if err == nil {
		err = json.Unmarshal(text, &doc.Value, own)
	}
	if err != nil {
		return nil, fmt.Errorf("item %s: %w", item.Key.Partition, err)
	}
	return doc, nil
}

// fetchKeys reads those of a page side by side, so that a listing does not wait for each in turn.
func (db *DB) fetchKeys(ctx context.Context, items []table.Item) {
	var group errgroup.Group
	group.SetLimit(8)
	for _, item := range items {
		if db.Ring == nil || len(item.Data) == 0 || item.Data[0] != sealedFormat {
			continue
		}
		if e, ok := parseEnvelope(item.Data); ok {
			if _, held := db.held(e.name); !held {
				group.Go(func() error {
					_, err := db.keyToOpen(ctx, e.name, 0)
					return err
				})
			}
		}
	}
	_ = group.Wait() // whoever opens the item meets the error again
}

// deflated begins content that is. JSON never begins so.
const deflated = 0

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a level can be wrong
	return w
}}

func deflate(text []byte) []byte {
	if len(text) < 200 {
		return text
	}
	short := bytes.NewBuffer([]byte{deflated})
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(short)
	_, _ = w.Write(text) // into memory
	_ = w.Close()
	return short.Bytes()
}

func inflate(text []byte) ([]byte, error) {
	if text[0] != deflated {
		return text, nil
	}
	return io.ReadAll(flate.NewReader(bytes.NewReader(text[1:])))
}
