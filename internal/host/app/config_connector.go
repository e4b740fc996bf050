package app

import (
	"errors"
	"fmt"
	"os"

	"github.com/klaerfall/klaerfall/internal/port/connector"
)

// Connector is the way to the market system.
type Connector struct {
	URL          string `yaml:"url"`
	Protocol     string `yaml:"protocol"`
	PreviewToken Secret `yaml:"preview_token"`
	ExecuteToken Secret `yaml:"execute_token"`

	Proxy         string `yaml:"proxy"`
	ProxyPassword Secret `yaml:"proxy_password"`
	// CA and ClientCert name files in PEM.
	CA         string `yaml:"ca"`
	ClientCert string `yaml:"client_cert"`
	ClientKey  Secret `yaml:"client_key"`
	// Route holds what those five say, once it is fetched.
	Route connector.Route `yaml:"-"`
}

func (c *Connector) complete(dir string) error {
	errs := []error{c.PreviewToken.fetch("connector.preview_token", dir), c.ExecuteToken.fetch("connector.execute_token", dir)}
	secret := func(key string, s Secret) string {
		if s != (Secret{}) {
			errs = append(errs, s.fetch(key, dir))
		}
		return s.Value
	}
	file := func(key, path string) string {
		if path == "" {
			return ""
		}
		text, err := os.ReadFile(resolve(dir, path))
		if err == nil && len(text) == 0 {
			err = fmt.Errorf("%s is empty", path)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w; name a readable file in PEM, relative to the configuration", key, err))
		}
		return string(text)
	}
	c.Route = connector.Route{
		Proxy: c.Proxy, ProxyPassword: secret("connector.proxy_password", c.ProxyPassword), CA: file("connector.ca", c.CA),
		ClientCert: file("connector.client_cert", c.ClientCert), ClientKey: secret("connector.client_key", c.ClientKey),
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	_, err := c.Client()
	return err
}

// Client returns the connector's client.
func (c *Connector) Client() (*connector.Client, error) {
	return connector.New(connector.Config{URL: c.URL, Protocol: c.Protocol, PreviewToken: c.PreviewToken.Value, ExecuteToken: c.ExecuteToken.Value, Route: c.Route})
}
