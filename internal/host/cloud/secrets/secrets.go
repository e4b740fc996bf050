// Package secrets reads the stack's secrets.
package secrets

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
)

// ShelfLife is how long an instance keeps a secret, and so how long a rotation takes. It is ours.
const ShelfLife = 15 * time.Minute

// A Client reads those that its function's role allows.
type Client struct {
	env     function.Env
	manager *secretsmanager.Client
}

// New returns the client for a function's stack.
func New(env function.Env) *Client { return &Client{env, secretsmanager.NewFromConfig(env.AWS)} }

// Read returns the secret that an environment variable names. An empty one would guard nothing, and is an error.
func (c *Client) Read(ctx context.Context, variable string) (string, error) {
	return c.read(ctx, c.env.Var(variable))
}

// Webhook returns the URL of a channel for notices. Its secret is not the stack's, since the settings name the channels.
func (c *Client) Webhook(ctx context.Context, channel string) (string, error) {
	return c.read(ctx, c.env.Var("KLAERFALL_STACK")+"/notices/"+channel)
}

// Monitor returns the URL of the heartbeat, whose secret is not the stack's either.
func (c *Client) Monitor(ctx context.Context) (string, error) {
	return c.read(ctx, c.env.Var("KLAERFALL_STACK")+"/heartbeat")
}

// WebhookSecret returns the keys of a webhook that the settings name, such as "in/erp".
func (c *Client) WebhookSecret(ctx context.Context, path string) (string, error) {
	return c.read(ctx, c.env.Var("KLAERFALL_STACK")+"/webhooks/"+path)
}

// ServerToken returns that of an MCP server which the settings name.
func (c *Client) ServerToken(ctx context.Context, server string) (string, error) {
	return c.read(ctx, c.env.Var("KLAERFALL_STACK")+"/mcp/"+server)
}

// ModelKey returns the key of a model that the settings name.
func (c *Client) ModelKey(ctx context.Context, name string) (string, error) {
	return c.read(ctx, c.env.Var("KLAERFALL_STACK")+"/models/"+name)
}

func (c *Client) read(ctx context.Context, id string) (string, error) {
	out, err := c.manager.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &id})
	if err != nil {
		return "", fmt.Errorf("read the secret %s: %w", id, err)
	}
	if aws.ToString(out.SecretString) == "" {
		return "", fmt.Errorf("the secret %s holds no text; store its value as plain text", id)
	}
	return *out.SecretString, nil
}
