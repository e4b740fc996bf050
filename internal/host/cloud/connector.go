package cloud

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/port/connector"
)

// connector returns nil if the stack has none.
func (c *core) connector(ctx context.Context) (*app.Connector, error) {
	url := c.Var("KLAERFALL_CONNECTOR")
	if url == "" {
		return nil, nil
	}
	var err error
	secret := func(variable string) (value string) {
		if err == nil && c.Var(variable) != "" {
			value, err = c.secrets.Read(ctx, variable)
		}
		return strings.TrimSpace(value) // one that was stored from a file ends in a newline
	}
	// One secret holds both certificate and key, so that they are replaced at once.
	identity := secret("KLAERFALL_CLIENT_CERT")
	market := &app.Connector{
		URL: url, Protocol: c.Var("KLAERFALL_PROTOCOL"), PreviewToken: app.Secret{Value: secret("KLAERFALL_PREVIEW_TOKEN")},
		Route: connector.Route{
			Proxy: c.Var("KLAERFALL_PROXY"), ProxyPassword: secret("KLAERFALL_PROXY_PASSWORD"),
			CA: secret("KLAERFALL_CA"), ClientCert: identity, ClientKey: identity,
		},
	}
	if c.sends {
		market.ExecuteToken.Value = secret("KLAERFALL_EXECUTE_TOKEN")
	}
	return market, err
}

// secretsPatience leaves the call its time within api's 29 seconds. In subnets
// with no way to Secrets Manager, a request gets no answer at all.
const secretsPatience = 8 * time.Second

// probeConnector reads the secrets anew, so that a remedy shows at once.
func (c *core) probeConnector(ctx context.Context) function.Probed {
	reading, cancel := context.WithTimeout(ctx, secretsPatience)
	defer cancel()
	market, err := c.connector(reading)
	switch {
	case err != nil:
		return function.Probed{Cause: err.Error(), Remedy: "see that the secret is there, that its key and the permissions boundary let the function read it, and that the subnets have a way to Secrets Manager"}
	case market == nil:
		return function.Probed{Cause: "the function knows of no connector", Remedy: "deploy with the parameter ConnectorUrl"}
	}
	client, err := market.Client()
	if err != nil {
		return function.Probed{Cause: err.Error(), Remedy: "correct the parameter that begins with Connector, or its secret"}
	}
	if fault, failed := errors.AsType[*connector.Fault](client.Probe(ctx)); failed {
		return function.Probed{Cause: fault.Cause, Remedy: fault.Remedy}
	}
	return function.Probed{Reached: true}
}
