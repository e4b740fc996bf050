// Package skills is the registry of what this build can do: its skills, and the
// definitions of the agents that ship with it.
package skills

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/acknowledgements"
	"github.com/klaerfall/klaerfall/internal/skills/dayahead"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
	"github.com/klaerfall/klaerfall/internal/skills/registration"
	"github.com/klaerfall/klaerfall/internal/skills/relations"
	"github.com/klaerfall/klaerfall/internal/skills/settlement"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// All returns every skill. A new one is a package and a line here.
func All(m *mako.Mako, s Settings) []skill.Skill {
	l := ledgers.New(&m.Site)
	all := []skill.Skill{
		acknowledgements.New(m),
		registration.New(m),
		relations.New(m, l),
	}
	activation, watch := settlement.New(m, l, s.Settlement)
	if bkv, built := arms[specialist.BKV]; built {
		all = append(append(all, bkv.skills(m, l, s)...), activation, watch)
	} else {
		all = append(all, activation)
	}
	active, _ := s.Specialists.Active() // Check has passed them
	return slices.Concat(all, specialist.Skills(&m.Site, active), staff())
}

// Settings are the keys of the configuration that belong to single skills.
type Settings struct {
	DayAhead    dayahead.Settings   `yaml:"day_ahead"`
	Onboarding  onboarding.Settings `yaml:"onboarding"`
	Settlement  settlement.Settings `yaml:"settlement"`
	Specialists Thresholds          `yaml:"specialists"`
}

// Check names the key and the remedy of each fault.
func (s Settings) Check() error {
	_, err := s.Specialists.Active()
	return errors.Join(err, s.DayAhead.Check(), s.Onboarding.Check(), s.Settlement.Check())
}

// Lead is the agent that every site has work for, and that is listed first.
const Lead = "mako-exception-handler"

//go:embed agents/*.yaml
var bundled embed.FS

// Definitions returns the YAML of the bundled agents and of the specialists that are switched on, by slug.
func Definitions(on Thresholds) (map[string][]byte, error) {
	files, err := fs.ReadDir(bundled, "agents")
	if err != nil {
		return nil, err
	}
	definitions := map[string][]byte{}
	for _, file := range files {
		if definitions[strings.TrimSuffix(file.Name(), ".yaml")], err = fs.ReadFile(bundled, "agents/"+file.Name()); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(definitions, func(slug string, _ []byte) bool {
		return slug != Lead && !Has(specialist.BKV) && !slices.ContainsFunc(staff(), func(s skill.Skill) bool { return s.Name == slug })
	})
	active, err := on.Active()
	for _, s := range active {
		definitions[s.Slug] = s.Definition()
	}
	return definitions, err
}
