// Package keys is the port for the two keys that a deployment supplies: the one
// that vouches for its records, and the one that guards its content. Neither is
// used for a single record, so both may be behind a network.
package keys

import (
	"context"
	"crypto/ed25519"
)

// A Signer holds an Ed25519 key. It is safe for concurrent use.
type Signer interface {
	Public(ctx context.Context) (ed25519.PublicKey, error)
	// Sign takes at most 4,096 bytes, as KMS does.
	Sign(ctx context.Context, message []byte) ([]byte, error)
}

// A Wrapper encrypts keys. It is safe for concurrent use.
type Wrapper interface {
	Wrap(ctx context.Context, key []byte) ([]byte, error)
	// Unwrap fails for anything that this key has not wrapped.
	Unwrap(ctx context.Context, wrapped []byte) ([]byte, error)
}
