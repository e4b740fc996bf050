// Package stacktest builds and deploys the template with the sam CLI, as a cloud
// team would, and then plays those around the stack: people, producers and a
// subscriber. It is the same code for an emulator and for a real account.
package stacktest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

// The targets of [Create], besides the URL of an emulator that is running.
const (
	// MiniStack is started for the occasion.
	MiniStack = "ministack"
	// Account is the one that the environment's credentials belong to.
	Account = "account"
)

// A Stack has the practice market. It is safe for concurrent use, except for [Stack.Update].
type Stack struct {
	Name string
	// Outputs are the template's.
	Outputs map[string]string

	root, dir  string
	endpoint   string
	aws        aws.Config
	parameters map[string]string
	settings   string
	password   string
	cleanups   []func(context.Context) error

	subscription
}

// Create deploys the module in root as a new stack. Whatever it returns, the caller must call Delete.
func Create(ctx context.Context, root, target, settings string) (s *Stack, err error) {
	s = &Stack{
		Name: "klaerfall-test-" + strings.ToLower(rand.Text()[:6]), root: root, password: rand.Text() + "a-1",
		parameters: map[string]string{"Sandbox": "true", "Settings": "test", "LogRetentionDays": "7"},
	}
	if s.dir, err = os.MkdirTemp("", s.Name); err != nil {
		return s, err
	}
	s.atExit(func(context.Context) error { return os.RemoveAll(s.dir) })

	arch := "arm64"
	if target != Account && runtime.GOARCH == "amd64" { // an emulator runs the functions here
		arch, s.parameters["Architecture"] = "amd64", "x86_64"
	}
	err = errors.Join(
		os.Setenv("KLAERFALL_ARCH", arch), os.Setenv("SAM_CLI_TELEMETRY", "0"), os.Setenv("SAM_CLI_POLL_DELAY", "1"),
		os.Setenv("AWS_EC2_METADATA_DISABLED", "true"), os.Setenv("AWS_REGION", cmp.Or(os.Getenv("AWS_REGION"), "eu-central-1")),
	)
	if err != nil {
		return s, err
	}
	if err := s.connect(ctx, target); err != nil {
		return s, err
	}
	if err := s.sam(ctx, "build", "--build-dir", filepath.Join(s.dir, "build")); err != nil {
		return s, err
	}
	if s.aws, err = config.LoadDefaultConfig(ctx); err != nil {
		return s, err
	}
	return s, s.create(ctx, settings)
}

func (s *Stack) create(ctx context.Context, settings string) error {
	if err := s.makeKeys(ctx); err != nil {
		return err
	}
	s.atExit(s.remove)
	// An emulator's user pool is reached under a URL that is not known yet.
	if s.endpoint != "" {
		s.parameters["OidcDiscoveryUrl"] = s.endpoint
	}
	if err := s.deploy(ctx, settings); err != nil {
		return err
	}
	if s.endpoint != "" {
		s.parameters["OidcDiscoveryUrl"] += "/" + s.Outputs["UserPoolId"]
		if err := s.deploy(ctx, settings); err != nil {
			return err
		}
	}
	return s.subscribe(ctx)
}

// Update deploys other settings, which are part of each function's package.
func (s *Stack) Update(ctx context.Context, settings string) error {
	if settings == s.settings {
		return nil
	}
	return s.deploy(ctx, settings)
}

func (s *Stack) deploy(ctx context.Context, settings string) error {
	packages, err := filepath.Glob(filepath.Join(s.dir, "build", "*Function", "settings"))
	for _, dir := range packages {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "test.yaml"), []byte(settings), 0o644)) //nolint:gosec // Lambda runs as another user.
	}
	if err != nil {
		return err
	}
	args := []string{
		"deploy", "--template-file", filepath.Join(s.dir, "build", "template.yaml"), "--config-file", filepath.Join(s.root, "samconfig.toml"), "--config-env", "dev",
		"--stack-name", s.Name, "--region", s.aws.Region, "--s3-prefix", s.Name, "--no-progressbar", "--parameter-overrides",
	}
	for name, value := range s.parameters {
		args = append(args, name+"="+value)
	}
	if err := s.sam(ctx, args...); err != nil {
		return err
	}
	out, err := cloudformation.NewFromConfig(s.aws).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &s.Name})
	if err != nil {
		return err
	}
	s.settings, s.Outputs = settings, map[string]string{}
	for _, o := range out.Stacks[0].Outputs {
		s.Outputs[*o.OutputKey] = *o.OutputValue
	}
	return nil
}

func (s *Stack) sam(ctx context.Context, args ...string) error {
	began := time.Now()
	cmd := exec.CommandContext(ctx, "sam", args...) //nolint:gosec // The arguments are this package's.
	cmd.Dir = s.root
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("sam %s: %w\n%s", args[0], err, out)
	}
	log.Printf("sam %s took %s", args[0], time.Since(began).Round(time.Second))
	return nil
}

func (s *Stack) atExit(cleanup func(context.Context) error) { s.cleanups = append(s.cleanups, cleanup) }

// Delete undoes Create. It fails if the stack's data does not survive that.
func (s *Stack) Delete(ctx context.Context) (err error) {
	for _, cleanup := range slices.Backward(s.cleanups) {
		err = errors.Join(err, cleanup(ctx))
	}
	return err
}

func (s *Stack) remove(ctx context.Context) error {
	if err := s.sam(ctx, "delete", "--stack-name", s.Name, "--region", s.aws.Region, "--no-prompts"); err != nil || s.Outputs == nil {
		return err
	}
	if err := s.survived(ctx); err != nil {
		return fmt.Errorf("the data has not survived the stack: %w", err)
	}
	if s.endpoint == "" {
		log.Printf("the data of %s is retained; docs/aws.md says how to remove it", s.Name)
	}
	return nil
}
