package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/serve/mcp"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Serve MCP on standard input and output, under your token", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		return mcp.Serve(ctx, func(ctx context.Context, _ http.Header) (*client.Client, error) { return c.current(ctx) }, cmd.InOrStdin(), c.out)
	})
}
