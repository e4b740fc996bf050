package connector

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
)

const maxAnswerBytes = 1 << 20

func newHTTPClient(timeout time.Duration, transport *http.Transport) *http.Client {
	return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: wary.NoRedirect}
}

func pooledTransport(route *http.Transport) *http.Transport {
	t := route.Clone()
	t.IdleConnTimeout, t.ForceAttemptHTTP2 = time.Minute, true
	return t
}

// singleUseTransport never sends a request twice. When a reused connection
// dies, net/http silently replays a POST that has an Idempotency-Key, and the
// answer to that second request would be taken for a verdict on the first. It
// replays nothing on a fresh HTTP/1 connection. Dialling each time also keeps a
// connection that the server has just closed from putting an action in doubt.
func singleUseTransport(route *http.Transport) *http.Transport {
	t := route.Clone()
	t.DisableKeepAlives, t.Protocols = true, new(http.Protocols)
	t.Protocols.SetHTTP1(true)
	return t
}

type endpoint struct {
	base  string
	mcp   bool
	vouch Voucher
}

// A call is one request to the market system. Key and body are optional.
type call struct {
	endpoint
	method, route string
	token, key    string
	body          any
	// operation and arguments stand for method, route and key in MCP.
	operation string
	arguments MCPArguments
}

func (c call) request(ctx context.Context) (*http.Request, error) {
	var body bytes.Buffer
	if c.body != nil {
		if err := json.NewEncoder(&body).Encode(c.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, c.method, c.base+c.route, &body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Accept", "application/json, application/problem+json")
	if c.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.key != "" {
		req.Header.Set(KeyHeader, c.key)
	}
	return req, c.identify(ctx, req.Header, body.Bytes())
}

// roundTrip makes the call and decodes its answer. The error wraps
// [errUnreached] if no byte of the request can have left, and is a
// [statusError] if the answer is not a success.
func roundTrip[T any](ctx context.Context, client *http.Client, c call) (answer T, err error) {
	if c.token == "" {
		return answer, fmt.Errorf("%w: no token is configured for this operation", errUnreached)
	}
	send := c.overHTTP
	if c.mcp {
		send = c.overMCP
	}
	body, err := send(ctx, client)
	switch {
	case err != nil:
		return answer, err
	case len(body) > maxAnswerBytes:
		return answer, fmt.Errorf("the answer is longer than %d bytes", maxAnswerBytes)
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		// The decoder's message may quote the answer at any length.
		return answer, fmt.Errorf("the answer does not parse: %s", excerpt(err.Error()))
	}
	return answer, nil
}

func (c call) overHTTP(ctx context.Context, client *http.Client) ([]byte, error) {
	// The transport reports a connection after the TLS handshake and before it
	// writes, which tells more than the type of any error could.
	var connected atomic.Bool
	req, err := c.request(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreached, err)
	}
	resp, err := client.Do(req.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})))
	if err != nil {
		if !connected.Load() {
			return nil, fmt.Errorf("%w: %w", errUnreached, err)
		}
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()

	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes+1))
	switch {
	case resp.StatusCode/100 != 2:
		return nil, &statusError{status: resp.StatusCode, body: body}
	case err != nil:
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	return body, nil
}
