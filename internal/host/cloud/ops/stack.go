// Package ops looks after a deployed stack from outside, with the AWS
// credentials of whoever runs the command. It knows the stack's parts by their
// logical ids and outputs in template.yaml.
package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/smithy-go"
)

// A Target names a stack. An empty Region or Profile means what it does to the AWS CLI.
type Target struct{ Stack, Region, Profile string }

// An Account is the way to a target.
type Account struct {
	Target
	AWS   aws.Config
	Clock func() time.Time
}

// Connect reads the AWS configuration. It makes no call.
func Connect(ctx context.Context, t Target) (Account, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(t.Region), config.WithSharedConfigProfile(t.Profile))
	if err != nil {
		return Account{}, fmt.Errorf("read the AWS configuration: %w; `aws configure list-profiles` names the profiles", err)
	}
	if t.Region = cfg.Region; t.Region == "" {
		return Account{}, errors.New("say which region the stack is in, with AWS_REGION or, if the command has it, --region")
	}
	return Account{t, cfg, time.Now}, nil
}

// A stack is what CloudFormation says about the target.
type stack struct {
	Account
	id         arn.ARN
	status     types.StackStatus
	reason     string
	parameters map[string]string
	outputs    map[string]string
	resources  []types.StackResource
}

// errNoStack is a finding for the doctor, and an error for everything else.
var errNoStack = errors.New("there is no stack")

func (a Account) describe(ctx context.Context) (*stack, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	api := cloudformation.NewFromConfig(a.AWS)
	out, err := api.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &a.Stack})
	// CloudFormation has no code of its own for this.
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && strings.Contains(refusal.ErrorMessage(), "does not exist") || err == nil && len(out.Stacks) == 0 {
		return nil, fmt.Errorf("%w %s in %s", errNoStack, a.Stack, a.Region)
	}
	if err != nil {
		return nil, a.noAccess(err)
	}
	parts, err := api.DescribeStackResources(ctx, &cloudformation.DescribeStackResourcesInput{StackName: &a.Stack})
	if err != nil {
		return nil, a.noAccess(err)
	}

	found := out.Stacks[0]
	s := &stack{
		Account: a, status: found.StackStatus, reason: aws.ToString(found.StackStatusReason),
		parameters: map[string]string{}, outputs: map[string]string{}, resources: parts.StackResources,
	}
	if s.id, err = arn.Parse(aws.ToString(found.StackId)); err != nil {
		return nil, fmt.Errorf("read the id of the stack %s: %w", a.Stack, err)
	}
	for _, p := range found.Parameters {
		s.parameters[aws.ToString(p.ParameterKey)] = aws.ToString(p.ParameterValue)
	}
	for _, o := range found.Outputs {
		s.outputs[aws.ToString(o.OutputKey)] = aws.ToString(o.OutputValue)
	}
	return s, nil
}

func (a Account) noAccess(err error) error {
	return fmt.Errorf("cannot read the stack %s in %s: %w; sign in to its AWS account, or choose another --profile", a.Stack, a.Region, brief(err))
}

// deployed reports whether the stack is Klärfall's, and has come up.
func (s *stack) deployed() bool {
	return s.resource("WakeFunction") != "" && s.outputs["HandlerFailuresUrl"] != ""
}

func (s *stack) notDeployed() error {
	return fmt.Errorf("the stack %s (%s) holds no deployment of Klärfall; check --stack, or wait until it is deployed", s.Stack, s.status)
}

// resource returns the physical id for a logical one, or "".
func (s *stack) resource(logical string) string {
	for _, r := range s.resources {
		if aws.ToString(r.LogicalResourceId) == logical {
			return aws.ToString(r.PhysicalResourceId)
		}
	}
	return ""
}

// name is resource for rules and schedules, whose id may begin with their bus or group.
func (s *stack) name(logical string) string {
	id := s.resource(logical)
	return cmp.Or(id[strings.LastIndexAny(id, "|/")+1:], logical)
}

// all returns the physical ids of a type, such as AWS::Lambda::Function.
func (s *stack) all(resourceType string) (ids []string) {
	for _, r := range s.resources {
		if aws.ToString(r.ResourceType) == resourceType && r.PhysicalResourceId != nil {
			ids = append(ids, *r.PhysicalResourceId)
		}
	}
	return ids
}
