package cloudtest

import (
	"context"
	"crypto/x509"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	"github.com/klaerfall/klaerfall/internal/port/keys"
)

// useKey finds a key's material among the secrets, under its ARN: in PEM if it is for signing.
func (c *Cloud) useKey(ctx context.Context, input any) (any, error) {
	switch in := input.(type) {
	case *kms.GetPublicKeyInput:
		key, err := keys.ParsePrivate([]byte(c.Secrets[*in.KeyId]))
		if err != nil {
			return nil, Code("UnsupportedOperationException")
		}
		public, _ := key.Public(ctx)
		der, err := x509.MarshalPKIXPublicKey(public)
		return &kms.GetPublicKeyOutput{PublicKey: der}, err
	case *kms.SignInput:
		key, err := keys.ParsePrivate([]byte(c.Secrets[*in.KeyId]))
		if err != nil || len(in.Message) > 4096 || in.MessageType != types.MessageTypeRaw || in.SigningAlgorithm != types.SigningAlgorithmSpecEd25519Sha512 {
			return nil, Code("ValidationException")
		}
		signature, err := key.Sign(ctx, in.Message)
		return &kms.SignOutput{Signature: signature}, err
	case *kms.EncryptInput:
		wrapped, err := c.symmetric(in.KeyId, in.EncryptionContext).Wrap(ctx, in.Plaintext)
		return &kms.EncryptOutput{CiphertextBlob: wrapped}, err
	case *kms.DecryptInput:
		if key, err := c.symmetric(in.KeyId, in.EncryptionContext).Unwrap(ctx, in.CiphertextBlob); err == nil {
			return &kms.DecryptOutput{Plaintext: key}, nil
		}
	}
	return nil, Code("InvalidCiphertextException")
}

func (c *Cloud) symmetric(arn *string, purpose map[string]string) keys.Secret {
	return append([]byte(c.Secrets[*arn]), c.encode(purpose)...)
}
