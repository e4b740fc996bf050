package app

import (
	"errors"
	"path/filepath"

	"github.com/klaerfall/klaerfall/internal/engine/counsel"
)

// LoadCounsel reads from a configuration file only the agents, the models and the policies; without a path, it has the bundled ones.
// It fetches no secret. The office has no store, and can call no model.
func LoadCounsel(path string) (*counsel.Office, error) {
	var (
		c   Config
		err error
	)
	if path != "" {
		if c, err = load(path, func(c *Config) error { return errors.Join(c.checkModels(), c.checkAgents()) }); err != nil {
			return nil, err
		}
	}
	c.resolvePolicies(filepath.Dir(path))
	o := &counsel.Office{Models: c.Models.Assemble(nil), Withheld: c.Withhold.classes()}
	if o.Policy, _, err = c.loadPolicies(); err != nil {
		return nil, err
	}
	o.Agents, err = c.OfflineAgents()
	return o, err
}
