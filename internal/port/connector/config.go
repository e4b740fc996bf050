package connector

import (
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
)

const defaultTimeout = 10 * time.Second

// ProtocolMCP has the contract spoken as MCP tools.
const ProtocolMCP = "mcp"

// Config says where a market system is and how to sign in to it.
type Config struct {
	// URL is the base of the routes. It must be https, except on loopback.
	URL string
	// Protocol is http, which is the default, or [ProtocolMCP]. URL is then the MCP endpoint.
	Protocol string
	// PreviewToken and ExecuteToken are bearer tokens. A process that must not
	// send is given no ExecuteToken, and can then neither execute nor look up.
	PreviewToken, ExecuteToken string
	// Timeout bounds one call, from dialling to the last byte. Zero means 10 seconds.
	Timeout time.Duration
	Route
}

// validate never quotes the URL or a token, since either may hold a secret.
func (c Config) validate() error {
	u, err := wary.ParseURL(c.URL)
	switch {
	case err != nil:
		return err
	case u.Scheme == "http" && c.Route != Route{}:
		return errors.New("the URL must use https with a proxy, a CA bundle or a client certificate")
	case c.PreviewToken == "" && c.ExecuteToken == "":
		return errors.New("a preview token or an execute token is required")
	case !wary.FitsHeader(c.PreviewToken):
		return errors.New("the preview token must be printable ASCII without spaces or line breaks")
	case !wary.FitsHeader(c.ExecuteToken):
		return errors.New("the execute token must be printable ASCII without spaces or line breaks")
	case c.Protocol != "" && c.Protocol != "http" && c.Protocol != ProtocolMCP:
		return errors.New("the protocol must be http or mcp")
	case c.Timeout < 0:
		return fmt.Errorf("the timeout (%s) must not be negative", c.Timeout)
	}
	return nil
}
