package store

import (
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
)

// KeyShelfLife is ours: how long a process trusts its copy of a data key. For
// that long after an erasure, another may still read the content, and what it adds is erased with it.
const KeyShelfLife = 10 * time.Second

// ErrErased means that content cannot be read, since its key has been destroyed.
var ErrErased = errors.New("its content has been erased")

// A DataKey is stored for each name that anything was ever sealed under.
type DataKey struct {
	// Generation rises when the key is destroyed. Content names the generation that has sealed it.
	Generation uint64 `json:"generation,omitzero"`
	// Wrapped is empty from then until something new is sealed under the name.
	Wrapped []byte `json:"wrapped,omitempty"`
	// DestroyedIn is the chain that records the last destruction.
	DestroyedIn string `json:"destroyed_in,omitempty"`
}

func keyPlace(name string) table.Key { return table.Key{Partition: KeyPrefix + name, Sort: "key"} }

// ReadKey returns the zero value for a name that was never used.
func ReadKey(ctx context.Context, db *DB, name string) (DataKey, error) {
	doc, err := Read[DataKey](ctx, db, keyPlace(name))
	if err != nil {
		return DataKey{}, err
	}
	return doc.Value, nil
}

// Destroy erases all that has been sealed under a name. The caller records that in chain.
func Destroy(ctx context.Context, tx *Tx, name, chain string) error {
	doc, err := Get[DataKey](ctx, tx, keyPlace(name))
	if err != nil {
		return err
	}
	doc.Value = DataKey{Generation: doc.Value.Generation + 1, DestroyedIn: chain}
	Save(tx, doc)
	tx.destroyed = append(tx.destroyed, name)
	return nil
}

// A heldKey is a data key in memory. Its cipher is nil if it is not there.
type heldKey struct {
	generation uint64
	cipher     cipher.AEAD
	readAt     time.Time
}

func (db *DB) held(name string) (heldKey, bool) {
	key, ok := db.Ring.known.Get(name)
	return key, ok && db.Clock().Sub(key.readAt).Abs() < KeyShelfLife
}

func (db *DB) hold(ctx context.Context, name string, stored DataKey) (heldKey, error) {
	key := heldKey{generation: stored.Generation, readAt: db.Clock()}
	if len(stored.Wrapped) > 0 {
		ring, err := db.ringCipher(ctx)
		if err != nil {
			return key, err
		}
		secret, err := ring.Open(nil, nil, stored.Wrapped, []byte(name))
		if err != nil {
			return key, fmt.Errorf("the key of %s is %w", name, ErrDamaged)
		}
		key.cipher = keys.Cipher([secretSize]byte(secret))
	}
	db.Ring.known.Add(name, key)
	return key, nil
}

// keyToOpen returns one generation of a key, or [ErrErased].
func (db *DB) keyToOpen(ctx context.Context, name string, generation uint64) (cipher.AEAD, error) {
	key, ok := db.held(name)
	if !ok || key.generation < generation || key.generation == generation && key.cipher == nil {
		stored, err := ReadKey(ctx, db, name)
		if err == nil {
			key, err = db.hold(ctx, name, stored)
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case key.generation > generation:
		return nil, ErrErased
	case key.generation < generation || key.cipher == nil:
		return nil, ErrNoKey
	}
	return key.cipher, nil
}

// keyToSeal adds the key to tx if there is none.
func (tx *Tx) keyToSeal(ctx context.Context, name string) (heldKey, error) {
	if key, ok := tx.made[name]; ok {
		return key, nil
	}
	if key, ok := tx.DB.held(name); ok && key.cipher != nil {
		return key, nil
	}
	doc, err := Get[DataKey](ctx, tx, keyPlace(name))
	if err != nil {
		return heldKey{}, err
	}
	if len(doc.Value.Wrapped) > 0 {
		return tx.DB.hold(ctx, name, doc.Value)
	}
	ring, err := tx.DB.ringCipher(ctx)
	if err != nil {
		return heldKey{}, err
	}
	secret := newSecret()
	doc.Value.Wrapped = ring.Seal(nil, nil, secret, []byte(name))
	Save(tx, doc)
	if tx.made == nil {
		tx.made = map[string]heldKey{}
	}
	tx.made[name] = heldKey{doc.Value.Generation, keys.Cipher([secretSize]byte(secret)), tx.DB.Clock()}
	return tx.made[name], nil
}

// settleKeys tells the ring how a commit has ended. One that failed may still have landed.
func (tx *Tx) settleKeys(landed bool) {
	if landed {
		for name, key := range tx.made {
			tx.DB.Ring.known.Add(name, key)
		}
	}
	for _, name := range tx.destroyed {
		tx.DB.Ring.known.Remove(name)
	}
}
