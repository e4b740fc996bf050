package stacktest

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
)

// makeKeys makes the two that a cloud team would supply.
func (s *Stack) makeKeys(ctx context.Context) error {
	client := kms.NewFromConfig(s.aws)
	for parameter, in := range map[string]*kms.CreateKeyInput{
		"SigningKeyArn": {KeySpec: types.KeySpecEccNistEdwards25519, KeyUsage: types.KeyUsageTypeSignVerify},
		"SealingKeyArn": {},
	} {
		out, err := client.CreateKey(ctx, in)
		if err != nil {
			return err
		}
		s.parameters[parameter] = *out.KeyMetadata.Arn
		s.atExit(func(ctx context.Context) error {
			_, err := client.ScheduleKeyDeletion(ctx, &kms.ScheduleKeyDeletionInput{KeyId: out.KeyMetadata.Arn, PendingWindowInDays: new(int32(7))})
			return err
		})
	}
	return nil
}
