package app

import (
	"context"
	"net/http"

	"github.com/klaerfall/klaerfall/internal/serve/a2a"
	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/serve/mcp"
)

// protocols returns MCP and A2A, as clients of routes.
func (a *App) protocols(routes http.Handler) api.Protocols {
	as := func(h http.Header) *client.Client { return client.InProcess(routes, h.Get("Authorization")) }
	base := func(r *http.Request) string {
		if a.url == "" {
			return "http://" + r.Host
		}
		return a.url
	}
	agents := a2a.Server{API: func(r *http.Request) *client.Client { return as(r.Header) }, Base: base}
	return api.Protocols{
		MCP:      mcp.Handler(func(_ context.Context, h http.Header) (*client.Client, error) { return as(h), nil }),
		Resource: mcp.Resource(base, a.oidc.Issuer),
		Card:     http.HandlerFunc(agents.Card),
		A2A:      http.HandlerFunc(agents.Tasks),
	}
}
