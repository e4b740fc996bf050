package app

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
		if !secure(s.URL) {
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
