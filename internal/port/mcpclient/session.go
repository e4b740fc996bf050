// Package mcpclient calls other systems' MCP servers, over streamable HTTP.
//
// It offers a server nothing in return: no sampling, roots or elicitation. Of
// what a server declares it reads names and the read-only hint, and never a description.
package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
)

// maxResponse is ours.
const maxResponse = 4 << 20

// An Authorizer adds credentials to a request's header.
type Authorizer func(*http.Request) error

type authorized struct {
	next      http.RoundTripper
	authorize Authorizer
	// denied is the status with which the credentials were turned away, if they were.
	denied atomic.Int32
}

func (a *authorized) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if err := a.authorize(r); err != nil {
		return nil, err
	}
	answer, err := a.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if status := answer.StatusCode; status == http.StatusUnauthorized || status == http.StatusForbidden {
		a.denied.Store(int32(status))
	}
	answer.Body = http.MaxBytesReader(nil, answer.Body, maxResponse)
	return answer, nil
}

// A Denial is the error of [Dial] if the server turns the credentials away. The SDK's own has the status only as text.
type Denial struct {
	error
	Status int
}

// Dial opens a session that sends each call once, and follows no redirect. The caller closes it.
func Dial(ctx context.Context, url string, via *http.Client, authorize Authorizer) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "klaerfall", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	transport := &authorized{next: via.Transport, authorize: authorize}
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: url, MaxRetries: -1, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: transport, Timeout: via.Timeout, CheckRedirect: wary.NoRedirect},
	}, nil)
	if status := transport.denied.Load(); err != nil && status != 0 {
		return nil, &Denial{err, int(status)}
	}
	return session, err
}

// JSON returns a result's structured content, or else its only text.
func JSON(result *mcp.CallToolResult) (json.RawMessage, error) {
	if result.StructuredContent != nil {
		return json.Marshal(result.StructuredContent)
	}
	if len(result.Content) == 1 {
		if text, ok := result.Content[0].(*mcp.TextContent); ok && json.Valid([]byte(text.Text)) {
			return json.RawMessage(text.Text), nil
		}
	}
	return nil, errors.New("the result is not one piece of JSON")
}
