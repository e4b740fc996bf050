package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// clients holds the client of each MCP server.
type clients map[string]*mcpclient.Server

func (all Servers) assemble(now func() time.Time, b Backends) clients {
	made := clients{}
	for name, s := range all {
		var mu sync.Mutex
		made[name] = &mcpclient.Server{URL: s.URL, Reads: s.Reads, Prompts: s.Prompts, Now: now, Token: func(ctx context.Context) (_ string, err error) {
			mu.Lock()
			defer mu.Unlock()
			if s.Token.Value == "" && b.ServerToken != nil {
				s.Token.Value, err = b.ServerToken(ctx, name)
			}
			return strings.TrimSpace(s.Token.Value), err
		}}
	}
	return made
}

// read is the checks' [skill.Reader].
func (all clients) read(ctx context.Context, tool string, arguments json.RawMessage) (skill.Reading, bool) {
	for name, server := range all {
		if slices.Contains(server.Reads, tool) {
			result, err := server.Read(ctx, tool, arguments)
			r := skill.Reading{Server: name, Tool: tool, Arguments: arguments, Result: string(result)}
			if err != nil {
				r.Failure, r.Refused = err.Error(), errors.Is(err, mcpclient.ErrRefused)
			}
			return r, true
		}
	}
	return skill.Reading{}, false
}

// compare refuses a grant that does not fit. A server that is out must not keep
// deadlines from being watched, so its grants are compared at its first use.
func (all clients) compare(ctx context.Context, log *slog.Logger) error {
	var (
		names = slices.Sorted(maps.Keys(all))
		errs  = make([]error, len(names))
		group sync.WaitGroup
	)
	for i, name := range names {
		group.Go(func() {
			if err := all[name].Compare(ctx); errors.Is(err, mcpclient.ErrGrant) {
				errs[i] = fmt.Errorf("mcp_servers.%s: %w", name, err)
			} else if err != nil {
				log.WarnContext(ctx, "an MCP server is out, so its grants are not compared yet", "server", name, "error", err)
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}
