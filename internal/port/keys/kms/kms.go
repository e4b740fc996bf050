// Package kms keeps the deployment's keys in AWS KMS.
package kms

import (
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"fmt"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
)

// A Key is a [keys.Signer] if its spec is ECC_NIST_EDWARDS25519, and a [keys.Wrapper] if it is symmetric.
type Key struct {
	client *kms.Client
	arn    string
	public atomic.Pointer[ed25519.PublicKey]
}

// New makes no call.
func New(config aws.Config, arn string) *Key {
	return &Key{client: kms.NewFromConfig(config), arn: arn}
}

// Public asks KMS once.
func (k *Key) Public(ctx context.Context) (ed25519.PublicKey, error) {
	if known := k.public.Load(); known != nil {
		return *known, nil
	}
	out, err := k.client.GetPublicKey(ctx, &kms.GetPublicKeyInput{KeyId: &k.arn})
	if err != nil {
		return nil, fmt.Errorf("read the signing key: %w", err)
	}
	parsed, _ := x509.ParsePKIXPublicKey(out.PublicKey)
	public, ok := parsed.(ed25519.PublicKey)
	if !ok {
		return nil, fmt.Errorf("the signing key has the spec %s; name one with ECC_NIST_EDWARDS25519", out.KeySpec)
	}
	k.public.Store(&public)
	return public, nil
}

// Sign uses plain Ed25519. KMS's prehashed scheme is another one, which verifiers of notes refuse.
func (k *Key) Sign(ctx context.Context, message []byte) ([]byte, error) {
	out, err := k.client.Sign(ctx, &kms.SignInput{
		KeyId: &k.arn, Message: message, MessageType: types.MessageTypeRaw, SigningAlgorithm: types.SigningAlgorithmSpecEd25519Sha512,
	})
	if err != nil {
		return nil, fmt.Errorf("use the signing key: %w", err)
	}
	return out.Signature, nil
}

var purpose = map[string]string{"klaerfall": "ring"}

// Wrap encrypts a key.
func (k *Key) Wrap(ctx context.Context, key []byte) ([]byte, error) {
	out, err := k.client.Encrypt(ctx, &kms.EncryptInput{KeyId: &k.arn, Plaintext: key, EncryptionContext: purpose})
	if err != nil {
		return nil, err
	}
	return out.CiphertextBlob, nil
}

// Unwrap undoes Wrap.
func (k *Key) Unwrap(ctx context.Context, wrapped []byte) ([]byte, error) {
	out, err := k.client.Decrypt(ctx, &kms.DecryptInput{KeyId: &k.arn, CiphertextBlob: wrapped, EncryptionContext: purpose})
	if err != nil {
		return nil, err
	}
	return out.Plaintext, nil
}
