package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/klaerfall/klaerfall/internal/port/policy"
)

// Protocols are the handlers that speak to other people's agents. Each is a client of the
// other routes, with its caller's token, so a caller can do no more through them than without.
type Protocols struct{ MCP, Resource, Card, A2A http.Handler }

const resourcePath = "/.well-known/oauth-protected-resource/mcp"

func (s *Server) protocolRoutes() {
	s.mount("POST /mcp", policy.ReadCase, "mcp", s.Protocols.MCP)
	s.mount("GET "+resourcePath, policy.ReadService, "mcp-resource", s.Protocols.Resource)
	s.mount("GET /.well-known/agents/{slug}", policy.ReadAgent, "agent-card", s.Protocols.Card)
	s.mount("POST /a2a/{slug}", policy.ReadAgent, "a2a", s.Protocols.A2A)
}

// mount is [route] for a protocol that the OpenAPI document does not describe.
func (s *Server) mount(pattern string, right policy.Action, id string, h http.Handler) {
	op := &huma.Operation{OperationID: id}
	op.Method, op.Path, _ = strings.Cut(pattern, " ")
	s.registered = append(s.registered, registration{id, right})
	guard := s.guard(right)
	s.api.Adapter().Handle(op, func(ctx huma.Context) {
		guard(ctx, func(huma.Context) {
			r, w := humago.Unwrap(ctx)
			h.ServeHTTP(w, r)
		})
	})
}
