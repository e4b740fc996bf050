package app

import (
	"errors"
	"path/filepath"

	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// LoadCounsel reads from a configuration file only what decides what may go to a model.
// It fetches no secret. The office has no store, and can call no model.
func LoadCounsel(path string) (*counsel.Office, error) {
	c, err := load(path, func(c *Config) error { return errors.Join(c.checkModels(), c.checkAgents()) })
	if err != nil {
		return nil, err
	}
	for i, p := range c.ExtraPolicies {
		c.ExtraPolicies[i] = resolve(filepath.Dir(path), p)
	}
	o := &counsel.Office{Models: c.Models.Assemble(nil), Withheld: c.Withhold.classes()}
	if o.Policy, _, err = loadPolicies(c.ExtraPolicies); err != nil {
		return nil, err
	}
	_, o.Agents, err = Agents(c, skills.All(mako.New(mako.Site{Self: c.Self, Calendar: calendar.New()}), c.Settings))
	return o, err
}
