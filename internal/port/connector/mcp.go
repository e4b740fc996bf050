package connector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
)

// The three operations, as the tools of an MCP server.
const (
	MCPPreview = "preview"
	MCPExecute = "execute"
	MCPLookup  = "lookup"
)

// MCPArguments are those of all three. Each has what its HTTP request has in path, header and body.
type MCPArguments struct {
	Tool string `json:"tool,omitempty"`
	Key  string `json:"key,omitempty"`
	// Request is a [PreviewRequest] or an [ExecuteRequest].
	Request json.RawMessage `json:"request,omitempty"`
}

// overMCP makes a call as one of those tools. A result that is an error holds a [Problem], whose status means what it does in HTTP.
func (c call) overMCP(ctx context.Context, via *http.Client) (_ []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, via.Timeout)
	defer cancel()
	arguments := c.arguments
	if c.body != nil {
		if arguments.Request, err = json.Marshal(c.body); err != nil {
			return nil, fmt.Errorf("%w: %w", errUnreached, err)
		}
	}
	session, err := mcpclient.Dial(ctx, c.base, via, c.authorize)
	if denial, ok := errors.AsType[*mcpclient.Denial](err); ok {
		err = &statusError{status: denial.Status}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreached, err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: c.operation, Arguments: arguments})
	if err != nil {
		return nil, errors.New(excerpt(err.Error()))
	}
	body, err := mcpclient.JSON(result)
	var problem Problem
	switch {
	case !result.IsError:
		return body, err
	case json.Unmarshal(body, &problem) != nil || problem.Status < http.StatusBadRequest:
		return nil, errors.New("the market system answered with an error that has no status")
	}
	return nil, &statusError{status: problem.Status, body: body}
}

// authorize signs each message of a session as a request without a route.
func (c call) authorize(r *http.Request) error {
	r.Header.Set("Authorization", "Bearer "+c.token)
	var body []byte
	if r.GetBody != nil {
		copied, err := r.GetBody()
		if err == nil {
			body, err = io.ReadAll(copied)
		}
		if err != nil {
			return err
		}
	}
	return call{endpoint: c.endpoint, method: r.Method}.identify(r.Context(), r.Header, body)
}
