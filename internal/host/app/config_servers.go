package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/mcpclient"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Servers are other systems' MCP servers, by name.
type Servers map[string]Server

// A Server is granted for the read tools and the prompts that it lists, and for nothing else.
type Server struct {
	URL     string   `yaml:"url"`
	Token   Secret   `yaml:"token"`
	Reads   []string `yaml:"reads"`
	Prompts []string `yaml:"prompts"`
}

func (all Servers) names() []string { return slices.Sorted(maps.Keys(all)) }

func (all Servers) check() error {
	var errs []error
	granted := map[string]string{}
	for _, name := range all.names() {
		s := all[name]
		fault := func(format string, args ...any) {
			errs = append(errs, fmt.Errorf("mcp_servers."+name+format, args...))
		}
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || len(name) > 20 {
			errs = append(errs, fmt.Errorf("mcp_servers: %.40q is no name; use up to 20 of a-z, 0-9 and hyphens", name))
			continue
		}
		if u, err := url.Parse(s.URL); err != nil || !auth.Secure(u) || u.User != nil {
			fault(".url: write the MCP endpoint without a user, such as https://billing.example.com/mcp; http is allowed on loopback only")
		}
		if len(s.Reads)+len(s.Prompts) == 0 {
			fault(": nothing is granted; list reads or prompts")
		}
		for _, tool := range s.Reads {
			if !slices.ContainsFunc(skills.Specialists(), func(s *specialist.Specialist) bool { return s.Record.Tool() == tool }) {
				fault(".reads: no specialist of this build reads with %.40q; `klaerfall specialists` lists their tools", tool)
			} else if other, twice := granted[tool]; twice {
				fault(".reads: %s is granted to %s already; keep one", tool, other)
			}
			granted[tool] = name
		}
	}
	return errors.Join(errs...)
}

func (all Servers) complete(dir string) error {
	var errs []error
	for _, name := range all.names() {
		s := all[name]
		errs = append(errs, s.Token.fetch("mcp_servers."+name+".token", dir))
		all[name] = s
	}
	return errors.Join(errs...)
}

func (all Servers) forStack() error {
	for _, name := range all.names() {
		if all[name].Token != (Secret{}) {
			return fmt.Errorf("mcp_servers.%s.token has no place in the settings of a stack; store it as the secret STACK/mcp/%[1]s", name)
		}
	}
	return nil
}

// clients holds one for each server.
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
