package keys

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
)

// Private is a [Signer] in memory.
type Private ed25519.PrivateKey

// ParsePrivate reads a key in PEM.
func ParsePrivate(text []byte) (Private, error) {
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return Private(key), nil
		}
	}
	return nil, errors.New("it is no private Ed25519 key in PEM; make one with `openssl genpkey -algorithm ed25519`")
}

// Generate returns a new key in PEM.
func Generate() []byte {
	_, key, _ := ed25519.GenerateKey(nil)      // the system's randomness does not fail
	der, _ := x509.MarshalPKCS8PrivateKey(key) // only the type can be wrong
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}

// Public implements [Signer].
func (p Private) Public(context.Context) (ed25519.PublicKey, error) {
	return ed25519.PrivateKey(p).Public().(ed25519.PublicKey), nil
}

// Sign implements [Signer].
func (p Private) Sign(_ context.Context, message []byte) ([]byte, error) {
	return ed25519.Sign(ed25519.PrivateKey(p), message), nil
}

var errNotPublic = errors.New("it is no public Ed25519 key in PEM, as `openssl pkey -pubout` writes it")

// ParsePublic reads one or more keys in PEM.
func ParsePublic(text []byte) (all []ed25519.PublicKey, _ error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
		key, ok := parsed.(ed25519.PublicKey)
		if !ok {
			return nil, errNotPublic
		}
		all = append(all, key)
	}
	if all == nil {
		return nil, errNotPublic
	}
	return all, nil
}

// EncodePublic is the inverse of [ParsePublic].
func EncodePublic(key ed25519.PublicKey) []byte {
	der, _ := x509.MarshalPKIXPublicKey(key) // only the type can be wrong
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
}

// A Secret is a [Wrapper] in memory. It must be random, since it is not stretched.
type Secret []byte

// Wrap implements [Wrapper].
func (s Secret) Wrap(_ context.Context, key []byte) ([]byte, error) {
	return s.cipher().Seal(nil, nil, key, nil), nil
}

// Unwrap implements [Wrapper].
func (s Secret) Unwrap(_ context.Context, wrapped []byte) ([]byte, error) {
	return s.cipher().Open(nil, nil, wrapped, nil)
}

func (s Secret) cipher() cipher.AEAD {
	key, _ := hkdf.Key(sha256.New, s, nil, "klaerfall wrapping key", 32) // only the length can be wrong
	return Cipher([32]byte(key))
}

// Cipher returns AES-256-GCM, which puts a random nonce before each ciphertext.
func Cipher(key [32]byte) cipher.AEAD {
	block, _ := aes.NewCipher(key[:]) // only the length can be wrong
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
