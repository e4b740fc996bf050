// Package connector calls the customer's market system, which owns every tool
// that sends a market message. It holds the wire types of that contract and its
// client, for HTTP and MCP; docs/connector.md describes the contract for those who serve it.
//
// The client never repeats an execution. Its errors say whether a failed call
// certainly had no effect or is in doubt, and the caller decides what follows.
package connector

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/port/internal/wary"
)

// A Client is safe for concurrent use.
type Client struct {
	endpoint
	previewToken, executeToken string
	// reads keeps its connections; writes dials one for each request.
	reads, writes *http.Client
}

// New checks cfg and returns a client. It does not contact the market system.
func New(cfg Config) (*Client, error) {
	if err := cfg.validate(); err != nil {
		return nil, fmt.Errorf("connector: %w", err)
	}
	route, err := cfg.transport()
	if err != nil {
		return nil, fmt.Errorf("connector.%w", err)
	}
	timeout, base := cmp.Or(cfg.Timeout, defaultTimeout), cfg.URL
	if cfg.Protocol != ProtocolMCP {
		base = strings.TrimRight(base, "/")
	}
	return &Client{
		endpoint:     endpoint{base: base, mcp: cfg.Protocol == ProtocolMCP},
		previewToken: cfg.PreviewToken,
		executeToken: cfg.ExecuteToken,
		reads:        newHTTPClient(timeout, pooledTransport(route)),
		writes:       newHTTPClient(timeout, singleUseTransport(route)),
	}, nil
}

// Preview asks what the tool would send. It has no effect, so it may be retried
// after any error but [ErrRefused], which also covers a plan beyond the limits.
func (c *Client) Preview(ctx context.Context, tool string, arguments json.RawMessage) (Preview, error) {
	if !isSegment(tool) || !json.Valid(arguments) {
		return Preview{}, fmt.Errorf("preview %q: %w: it needs a tool's name and JSON arguments", tool, ErrRefused)
	}
	plan, err := c.askPreview(ctx, tool, arguments)
	if err == nil {
		err = plan.validate()
	}
	if err != nil {
		return Preview{}, fmt.Errorf("preview %s: %w", tool, conclude(err))
	}
	return plan, nil
}

func (c *Client) askPreview(ctx context.Context, tool string, arguments json.RawMessage) (Preview, error) {
	return roundTrip[Preview](ctx, c.reads, call{
		method:   http.MethodPost,
		endpoint: c.endpoint, operation: MCPPreview, arguments: MCPArguments{Tool: tool},
		route: "/tools/" + url.PathEscape(tool) + "/preview",
		token: c.previewToken,
		body:  PreviewRequest{Arguments: arguments},
	})
}

// Execute has the tool send the approved plan, with at most one request.
// After [ErrNotSent], [ErrPlanChanged] or [ErrRefused] this call certainly sent
// nothing. After any other error it may have: ask [Client.Lookup].
func (c *Client) Execute(ctx context.Context, tool, key string, req ExecuteRequest) (Receipt, error) {
	if !isSegment(tool) || !isKey(key) || !json.Valid(req.Arguments) {
		return Receipt{}, fmt.Errorf("execute %q: %w: it needs a tool's name, a key and JSON arguments", tool, ErrRefused)
	}
	receipt, err := roundTrip[Receipt](ctx, c.writes, call{
		method:   http.MethodPost,
		endpoint: c.endpoint, operation: MCPExecute, arguments: MCPArguments{Tool: tool, Key: key},
		route: "/tools/" + url.PathEscape(tool) + "/execute",
		token: c.executeToken,
		key:   key,
		body:  req,
	})
	if err == nil {
		err = receipt.validate()
	}
	if err != nil {
		return Receipt{}, fmt.Errorf("execute %s: %w", tool, conclude(err))
	}
	return receipt, nil
}

// Lookup asks what became of the execution with this key. A failed lookup says
// nothing about that execution, so its error is never one of the sentinels.
func (c *Client) Lookup(ctx context.Context, key string) (Action, error) {
	if !isKey(key) {
		return Action{}, fmt.Errorf("look up %q: not an idempotency key", key)
	}
	action, err := roundTrip[Action](ctx, c.reads, call{
		method:   http.MethodGet,
		endpoint: c.endpoint, operation: MCPLookup, arguments: MCPArguments{Key: key},
		route: "/actions/" + url.PathEscape(key),
		token: c.executeToken,
	})
	if err == nil {
		err = action.validate()
	}
	if err != nil {
		return Action{}, fmt.Errorf("look up %s: %w", key, err)
	}
	return action, nil
}

// isSegment reports whether s stays one path segment once it is escaped.
func isSegment(s string) bool { return s != "" && s != "." && s != ".." }

// isKey reports whether s arrives unchanged both in a path and in a header.
func isKey(s string) bool { return isSegment(s) && wary.FitsHeader(s) }

func (p Preview) validate() error {
	switch {
	case len(p.Targets) == 0 || slices.Contains(p.Targets, "") || p.Content == "":
		return errors.New("the answer lacks a target or the content")
	case len(p.Targets) > MaxTargets:
		return fmt.Errorf("%w: the plan has %d targets, and the limit is %d", ErrRefused, len(p.Targets), MaxTargets)
	case len(p.Content) > MaxContentBytes:
		return fmt.Errorf("%w: the plan has %d bytes of content, and the limit is %d", ErrRefused, len(p.Content), MaxContentBytes)
	}
	return nil
}

func (r Receipt) validate() error {
	if len(r.References) == 0 || slices.Contains(r.References, "") || r.SentAt.IsZero() {
		return errors.New("the answer lacks a reference or the time of sending")
	}
	return nil
}

func (a Action) validate() error {
	switch a.Status {
	case Done:
		return a.Receipt.validate()
	case NotDone, Unknown:
		return nil
	}
	return fmt.Errorf("the answer has the status %q, not done, not_done or unknown", excerpt(string(a.Status)))
}
