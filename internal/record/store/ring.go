package store

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
)

// KeyPrefix begins the partitions that hold keys. A runtime may keep them apart
// from the rest, so that a backup of the content is none of the keys.
const KeyPrefix = "key#"

// A Ring seals content. Each case, file and subject has a data key, which is
// stored under the ring's key, which is stored under the deployment's. So a
// process uses the deployment's key once, and destroying one data key erases
// its content wherever that has been copied to.
type Ring struct {
	wrapper  keys.Wrapper
	deflates bool

	mu    sync.Mutex
	own   cipher.AEAD
	known *lru.Cache[string, heldKey]
}

// NewRing deflates content before it seals it if bytes are paid for, since the table no longer can.
func NewRing(wrapper keys.Wrapper, deflates bool) *Ring {
	known, _ := lru.New[string, heldKey](8192) // only the size can be wrong
	return &Ring{wrapper: wrapper, deflates: deflates, known: known}
}

// ErrNoKey means that content names a key which is neither stored nor destroyed.
var ErrNoKey = errors.New("its key is missing; restore the keys that belong to this table")

type ringKey struct {
	ID      string `json:"id"`
	Wrapped []byte `json:"wrapped"`
}

var (
	ringPlace = table.Key{Partition: KeyPrefix, Sort: "ring"}
	// ringPin has the id of the ring's key, and is kept with the content.
	ringPin = table.Key{Partition: "definition#", Sort: "ring"}
)

// PrepareRing makes the ring's key, or makes sure that it opens. If only former opens it, it is wrapped anew.
func (db *DB) PrepareRing(ctx context.Context, former keys.Wrapper) error {
	return db.Update(ctx, func(tx *Tx) error {
		doc, err := Get[ringKey](ctx, tx, ringPlace)
		if err != nil {
			return err
		}
		pin, err := Get[string](ctx, tx, ringPin)
		if err != nil {
			return err
		}
		if pin.Exists() && pin.Value != doc.Value.ID {
			return fmt.Errorf("the stored content is sealed, and %w", ErrNoKey)
		}
		key := newSecret()
		if !doc.Exists() {
			doc.Value.ID = rand.Text()
		}
		if !pin.Exists() {
			pin.Value = doc.Value.ID
			Save(tx, pin)
		}
		if doc.Exists() {
			_, refusal := db.Ring.unwrap(ctx, doc.Value)
			if refusal == nil {
				return nil
			}
			if key, err = former.Unwrap(ctx, doc.Value.Wrapped); err != nil {
				return refusal
			}
		}
		if doc.Value.Wrapped, err = db.Ring.wrapper.Wrap(ctx, key); err != nil {
			return fmt.Errorf("use the sealing key: %w", err)
		}
		Save(tx, doc)
		return nil
	})
}

func (r *Ring) unwrap(ctx context.Context, stored ringKey) (cipher.AEAD, error) {
	key, err := r.wrapper.Unwrap(ctx, stored.Wrapped)
	if err != nil || len(key) != secretSize {
		return nil, fmt.Errorf("the sealing key does not open the stored content (%w); name the key that it was sealed under, and see that it can be reached", err)
	}
	return keys.Cipher([secretSize]byte(key)), nil
}

// ringCipher returns the ring's own key.
func (db *DB) ringCipher(ctx context.Context) (cipher.AEAD, error) {
	r := db.Ring
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.own != nil {
		return r.own, nil
	}
	doc, err := Read[ringKey](ctx, db, ringPlace)
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, fmt.Errorf("content is to be sealed, and %w", ErrNoKey)
	}
	r.own, err = r.unwrap(ctx, doc.Value)
	return r.own, err
}

const secretSize = 32

func newSecret() []byte {
	key := make([]byte, secretSize)
	rand.Read(key)
	return key
}
