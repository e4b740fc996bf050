package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/mail/smtp"
	"github.com/klaerfall/klaerfall/internal/port/yamlfile"
	"github.com/klaerfall/klaerfall/internal/skills"
)

// LoadConfig reads and checks a configuration file, and fetches its secrets.
// Paths in it are relative to the file.
func LoadConfig(path string) (Config, error) {
	return load(path, func(c *Config) error { return c.complete(filepath.Dir(path)) })
}

// load gives each mistake that check finds its line in the file.
func load(path string, check func(*Config) error) (Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("configuration: %w; `klaerfall init` writes one", err)
	}
	c, err := decodeConfig(text)
	if err == nil {
		err = yamlfile.WithLines(check(&c), text)
	}
	if err != nil {
		return Config{}, fmt.Errorf("configuration %s:\n%w", path, err)
	}
	return c, nil
}

// complete fills in defaults, paths and secrets, and returns every mistake at once.
func (c *Config) complete(dir string) error {
	c.Data, c.Listen = resolve(dir, cmp.Or(c.Data, "data")), cmp.Or(c.Listen, "127.0.0.1:8470")
	c.resolvePolicies(dir)
	if c.Register != "" {
		c.Register = resolve(dir, c.Register)
	}
	errs := []error{c.Validate(), c.checkURL(), c.checkIssuer(), c.checkAgents(), c.Attestation.complete(dir), c.Sealing.complete(dir), c.Webhooks.complete(dir)}
	if _, _, err := c.loadPolicies(); err != nil {
		errs = append(errs, fmt.Errorf("%w; correct the file, or take it out of this list", err))
	}
	errs = append(errs, checkAddress("listen", c.Listen, "127.0.0.1:8470"))
	if c.MetricsListen != "" {
		errs = append(errs, checkAddress("metrics_listen", c.MetricsListen, "127.0.0.1:9470"))
	}
	if c.Connector != nil {
		errs = append(errs, c.Connector.complete(dir))
	}
	if c.Mail != nil {
		errs = append(errs, c.Mail.complete(dir))
	}
	c.Sources.resolveFolders(dir) // after Validate, which must see an empty one as it was written
	return errors.Join(append(errs, c.Notices.complete(dir), c.Servers.complete(dir), c.Models.complete(dir), c.Heartbeat.complete(dir))...)
}

func checkAddress(key, address, example string) error {
	_, port, _ := net.SplitHostPort(address) // a mistake leaves it empty
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%s: %q is no address; write host and port, such as %s", key, address, example)
	}
	return nil
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (c *Config) checkIssuer() error {
	if c.OIDC.Issuer == "" || c.OIDC.Audience == "" {
		return nil // Validate says so
	}
	// A verifier asks the issuer nothing until it is given a token.
	config := auth.Config{Issuer: c.OIDC.Issuer, Audience: c.OIDC.Audience}
	if _, err := auth.New(context.Background(), config); err != nil {
		return fmt.Errorf("oidc.%w", err)
	}
	config.DiscoveryURL = c.OIDC.DiscoveryURL
	if _, err := auth.New(context.Background(), config); err != nil {
		return fmt.Errorf("oidc.discovery_url: %w", errors.Unwrap(err))
	}
	return nil
}

func (m *Mail) complete(dir string) error {
	if m.Username != "" || m.Password != (Secret{}) {
		if err := m.Password.fetch("mail.password", dir); err != nil {
			return err
		}
	}
	if _, err := m.Client(); err != nil {
		return fmt.Errorf("mail.%w", err)
	}
	return nil
}

// Client returns the mail server's client.
func (m *Mail) Client() (*smtp.Client, error) {
	return smtp.New(smtp.Config{Host: m.Host, Port: m.Port, TLS: m.TLS, Username: m.Username, Password: m.Password.Value})
}

// checkAgents first tells a mistyped overlay from a new agent, which would name its skills.
func (c *Config) checkAgents() error {
	bundled, err := skills.Definitions(c.Specialists)
	if err != nil {
		return nil //nolint:nilerr // Validate says so
	}
	known := strings.Join(slices.Sorted(maps.Keys(bundled)), ", ")
	for _, slug := range c.Disabled {
		if bundled[slug] == nil && c.Agents[slug] == nil {
			return fmt.Errorf("disabled_agents: there is no agent %q; use one of %s, or a slug from agents", slug, known)
		}
	}
	for _, slug := range slices.Sorted(maps.Keys(c.Agents)) {
		if d, _ := agents.Parse(c.Agents[slug]); bundled[slug] == nil && len(d.Skills) == 0 {
			return fmt.Errorf("agents.%s: no bundled agent has this slug; use one of %s, switch a specialist on under specialists, or define a new agent by naming its skills", slug, known)
		}
	}
	_, err = c.OfflineAgents()
	return err
}

// variableName is the usual form of one. Anything else may be the credential, put in the wrong place.
var variableName = regexp.MustCompile(`^[A-Z]+(_[A-Z0-9]+)+$`)

func (s *Secret) fetch(key, dir string) error {
	switch {
	case (s.Env == "") == (s.File == ""):
		return fmt.Errorf("%s: %s", key, referenceForm)
	case s.Env != "":
		if s.Value = strings.TrimSpace(os.Getenv(s.Env)); s.Value == "" {
			name := cmp.Or(variableName.FindString(s.Env), "that it names")
			return fmt.Errorf("%s: the environment variable %s is empty or not set; put the credential there", key, name)
		}
	default:
		text, err := os.ReadFile(resolve(dir, s.File))
		if err != nil {
			// Without the path, which may be the credential too.
			return fmt.Errorf("%s: %w; name a readable file that holds the credential, relative to the configuration", key, errors.Unwrap(err))
		}
		if s.Value = strings.TrimSpace(string(text)); s.Value == "" {
			return fmt.Errorf("%s: the file %s is empty; put the credential there", key, s.File)
		}
	}
	return nil
}
