package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/klaerfall/klaerfall/internal/port/connector"
)

// A record is what a read tool returns for one key.
type record struct {
	Tool  string          `json:"tool"`
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// PutRecord has the back office's read tool return value for that key. The first gives it that tool.
func (m *Market) PutRecord(ctx context.Context, tool, key string, value json.RawMessage) error {
	if len(value) > maxArgumentBytes*2 || len(tool) > 64 || slices.Contains([]string{connector.MCPPreview, connector.MCPExecute, connector.MCPLookup}, tool) {
		return unprocessable("name a read tool, and give it at most %d bytes", maxArgumentBytes*2)
	}
	return m.update(ctx, func(t *turn) error {
		t.entry.Record = &record{tool, key, value}
		return nil
	})
}

// Announce queues an event of the back office's.
func (m *Market) Announce(ctx context.Context, eventType string, data json.RawMessage) error {
	return m.update(ctx, func(t *turn) error {
		t.publish(eventType, data)
		return nil
	})
}

func (m *Market) putRecord(r *http.Request) (value json.RawMessage, _ error) {
	if err := readJSON(r, &value); err != nil {
		return nil, err
	}
	return value, m.PutRecord(r.Context(), r.PathValue("tool"), r.PathValue("key"), value)
}

// mcpHandler serves the connector's contract and the back office's records. Each token gets its own tools.
func (m *Market) mcpHandler() http.Handler {
	with := func(token string, add func(context.Context, *mcp.Server)) http.Handler {
		return withToken(token, mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
			server := mcp.NewServer(&mcp.Implementation{Name: "practice-market", Version: "1"}, nil)
			add(r.Context(), server)
			return server
		}, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true}))
	}
	reads := with(m.cfg.PreviewToken, m.addReads)
	writes := with(m.cfg.ExecuteToken, func(_ context.Context, server *mcp.Server) {
		operate(server, connector.MCPExecute, false, m.execute)
		operate(server, connector.MCPLookup, true, m.lookup)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if bears(r, m.cfg.ExecuteToken) {
			writes.ServeHTTP(w, r)
		} else {
			reads.ServeHTTP(w, r)
		}
	})
}

func (m *Market) addReads(ctx context.Context, server *mcp.Server) {
	operate(server, connector.MCPPreview, true, m.preview)
	tools, _ := view(ctx, m, func(s *state) ([]string, error) { return slices.Collect(maps.Keys(s.records)), nil }) // a broken market has none
	for _, tool := range tools {
		addTool(server, tool, true, func(ctx context.Context, arguments map[string]string) (json.RawMessage, error) {
			return view(ctx, m, func(s *state) (json.RawMessage, error) {
				for _, key := range arguments {
					if value, ok := s.records[tool][key]; ok {
						return value, nil
					}
				}
				return nil, refuse(http.StatusNotFound, "there is no such record")
			})
		})
	}
}

// operate offers one of the contract's routes as a tool.
func operate[T any](server *mcp.Server, name string, readOnly bool, handle func(*http.Request) (T, error)) {
	addTool(server, name, readOnly, func(ctx context.Context, a connector.MCPArguments) (result T, _ error) {
		r, err := http.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(a.Request))
		if err != nil {
			return result, err
		}
		r.SetPathValue("tool", a.Tool)
		r.SetPathValue("key", a.Key)
		r.Header.Set(connector.KeyHeader, a.Key)
		return handle(r)
	})
}

func addTool[In, Out any](server *mcp.Server, name string, readOnly bool, run func(context.Context, In) (Out, error)) {
	tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
	server.AddTool(tool, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var in In
		if json.Unmarshal(r.Params.Arguments, &in) != nil {
			return &mcp.CallToolResult{IsError: true, StructuredContent: problemOf(refuse(http.StatusBadRequest, "the arguments are not the expected JSON"))}, nil //nolint:nilerr // it is the result
		}
		out, err := run(ctx, in)
		if err != nil {
			return &mcp.CallToolResult{IsError: true, StructuredContent: problemOf(err)}, nil
		}
		return &mcp.CallToolResult{StructuredContent: out}, nil
	})
}
