package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/cloud/ops"
)

// stackFlags adds the flags that name a stack, and returns the function that finds the way to it.
func stackFlags(cmd *cobra.Command) func(context.Context) (ops.Account, error) {
	var t ops.Target
	cmd.Flags().StringVar(&t.Stack, "stack", "", "the `NAME` of the CloudFormation stack")
	cmd.Flags().StringVar(&t.Region, "region", "", "its `REGION` (default $AWS_REGION, or else the profile's)")
	cmd.Flags().StringVar(&t.Profile, "profile", "", "the AWS `PROFILE` to use (default $AWS_PROFILE)")
	return func(ctx context.Context) (ops.Account, error) {
		if t.Stack == "" {
			return ops.Account{}, errors.New("name the stack with --stack NAME; samconfig.toml has it as stack_name")
		}
		return ops.Connect(ctx, t)
	}
}
