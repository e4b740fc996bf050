package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/klaerfall/klaerfall/internal/port/yamlfile"
)

// LoadSettings is [LoadConfig] for a stack on AWS, whose parameters give self,
// oidc, connector and mail. The file gives the rest.
func LoadSettings(path string, stack Config) (Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("settings: %w; the parameter Settings must name a file in settings/", err)
	}
	c, err := decodeConfig(text)
	if err == nil {
		err = yamlfile.WithLines(c.join(stack, filepath.Dir(path)), text)
	}
	if err != nil {
		return Config{}, fmt.Errorf("settings/%s: %w", filepath.Base(path), err)
	}
	return c, nil
}

func (c *Config) join(stack Config, dir string) error {
	errs := []error{c.checkURL(), c.Heartbeat.forStack(), c.Sources.forStack(), c.Webhooks.forStack(), c.Servers.forStack()}
	for _, key := range []struct {
		name, instead string
		set           bool
	}{
		{"self", "use the parameter Self", len(c.Self) > 0},
		{"oidc", "use the parameters that begin with Oidc", c.OIDC != OIDC{}},
		{"connector", "use the parameter ConnectorUrl", c.Connector != nil},
		{"mail", "use the parameter MailFrom", c.Mail != nil},
		{"attestation.key", "use the parameter SigningKeyArn", c.Attestation.Key != Secret{}},
		{"sealing", "use the parameter SealingKeyArn", c.Sealing != Sealing{}},
		{"register", "remove it, since the register is in the blob bucket", c.Register != ""},
		{"data", "remove it", c.Data != ""},
		{"listen", "remove it", c.Listen != ""},
		{"metrics_listen", "remove it, since the timings are in the stack's log", c.MetricsListen != ""},
		{"limits.runs", "remove it, since no function knows how many there are", c.Limits.Runs != 0},
	} {
		if key.set {
			errs = append(errs, fmt.Errorf("%s has no place in the settings of a stack; %s", key.name, key.instead))
		}
	}
	for _, name := range c.Notices.names() {
		if c.Notices[name].Webhook != (Secret{}) {
			errs = append(errs, fmt.Errorf("notices.%s.webhook has no place in the settings of a stack; store the URL as the secret STACK/notices/%[1]s", name))
		}
	}
	c.Self, c.OIDC, c.Connector, c.Mail = stack.Self, stack.OIDC, stack.Connector, stack.Mail
	errs = append(errs, c.joinModels(stack.Models))
	c.URL = cmp.Or(c.URL, stack.URL)
	c.resolvePolicies(dir)
	return errors.Join(append(errs, c.Validate(), c.checkAgents())...)
}
