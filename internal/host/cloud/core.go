// Package cloud is the runtime on AWS. It holds the functions that run the core:
// api, wake, deadline and execute. Each assembles it with no more
// credentials than its own job needs, and its role could read no others.
package cloud

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/host/cloud/secrets"
	"github.com/klaerfall/klaerfall/internal/host/telemetry"
	"github.com/klaerfall/klaerfall/internal/host/telemetry/otlp"
	"github.com/klaerfall/klaerfall/internal/port/blob/bucket"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/keys/kms"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/mail/ses"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A core is assembled on first use, so that a failure is an invocation's and is tried again.
type core struct {
	function.Env
	s3      *s3.Client
	secrets *secrets.Client
	// sends is set in execute alone.
	sends bool
	// connect is set in wake alone.
	connect app.Connect
	// signer is nil if the stack is not attested.
	signer keys.Signer
	// bare works even if the core cannot be assembled. It signs, and seals nothing.
	bare *store.DB

	watch  stopwatch
	traces otlp.Exporter

	app   *app.App
	until time.Time
}

func newCore(env function.Env) *core {
	c := &core{Env: env, s3: bucket.NewClient(env.AWS), secrets: secrets.New(env), bare: env.DB()}
	if arn := env.Var("KLAERFALL_SIGNING_KEY"); arn != "" {
		c.signer = kms.New(env.AWS, arn)
		c.bare.Sign = (&attest.Workload{DB: c.bare, Root: c.signer}).Sign
	}
	var err error
	if c.traces, err = otlp.To(context.Background(), env.Var("KLAERFALL_OTLP"), env.Log); err != nil {
		env.Log.Warn("traces are off", "error", err)
	}
	return c
}

func (c *core) probe() telemetry.Probe {
	return telemetry.Probe{Tracer: c.traces.Tracer, Record: c.watch.record}
}

// observed times each invocation, and sends its spans before Lambda freezes the instance.
func observed[In, Out any](c *core, handle func(context.Context, In) (Out, error)) lambda.Handler {
	return function.Handler(c.Env, func(ctx context.Context, in In) (Out, error) {
		c.watch.start()
		defer c.traces.Flush(ctx)
		return handle(ctx, in)
	})
}

func (c *core) fresh() bool { return c.Clock().Before(c.until) }

// join readies the core. Only a deployment prepares the table.
func (c *core) join(ctx context.Context) error {
	if c.fresh() {
		return nil
	}
	a, err := c.assemble(ctx)
	if err != nil {
		return err
	}
	prepared, err := a.Join(ctx)
	if c.app = a; prepared {
		c.until = c.Clock().Add(secrets.ShelfLife)
	}
	return err
}

func (c *core) assemble(ctx context.Context) (*app.App, error) {
	stack := app.Config{
		Self: strings.Fields(strings.ReplaceAll(c.Var("KLAERFALL_SELF"), ",", " ")),
		URL:  c.Var("KLAERFALL_URL"),
		OIDC: app.OIDC{
			Issuer: c.Var("KLAERFALL_ISSUER"), Audience: c.Var("KLAERFALL_AUDIENCE"), RolesClaim: c.Var("KLAERFALL_ROLES_CLAIM"),
			DiscoveryURL: c.Var("KLAERFALL_DISCOVERY_URL"),
			LoginClient:  c.Var("KLAERFALL_LOGIN_CLIENT"), ProducerClient: c.Var("KLAERFALL_PRODUCER_CLIENT"),
		},
		Models: c.models(),
	}
	b := app.Backends{
		Table: c.Table, Blobs: bucket.New(c.s3, c.Var("KLAERFALL_BLOBS")),
		Clock: c.Clock, Log: c.Log, Writer: c.Name, Relayed: true, Probe: c.probe(), Connect: c.connect, Signer: c.signer,
	}
	if c.sends {
		b.Webhook, b.Monitor = c.secrets.Webhook, c.secrets.Monitor
	}
	b.Register, b.Home, b.WebhookSecret = b.Blobs, c.Var("KLAERFALL_TABLE"), c.secrets.WebhookSecret
	b.ServerToken = c.secrets.ServerToken

	objectKey, err := c.secrets.Read(ctx, "KLAERFALL_OBJECT_KEY")
	if err != nil {
		return nil, err
	}
	b.ObjectKey, b.Wrapper = []byte(objectKey), keys.Secret(objectKey)
	if arn := c.Var("KLAERFALL_SEALING_KEY"); arn != "" {
		b.Wrapper = kms.New(c.AWS, arn)
	}
	if stack.Connector, err = c.connector(ctx); err != nil {
		return nil, err
	}
	if from := c.Var("KLAERFALL_MAIL_FROM"); from != "" {
		stack.Mail, b.Mail = &app.Mail{From: from}, previewOnly{}
		if c.sends {
			b.Mail = ses.New(c.AWS)
		}
	}

	config, err := app.LoadSettings(filepath.Join(c.Root, "settings", c.Var("KLAERFALL_SETTINGS")+".yaml"), stack)
	if err != nil {
		return nil, err
	}
	if err := checkAccounts(config.Producers, c.Var("KLAERFALL_PRODUCER_ACCOUNTS")); err != nil {
		return nil, err
	}
	if err := checkDrivers(config.Models, bedrockOnly); err != nil {
		return nil, err
	}
	return app.New(config, b)
}

// previewOnly lets a function propose a mail that only execute can send.
type previewOnly struct{}

func (previewOnly) Send(context.Context, mail.Message) error {
	return fmt.Errorf("%w: this function has no right to send", mail.ErrNotSent)
}
