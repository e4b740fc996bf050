package skills

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/domains/process"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// An arm is what one market role brings.
type arm struct {
	specialists []func() *specialist.Specialist
	skills      func(*mako.Mako, *ledgers.Tools, Settings) []skill.Skill
}

// arms gets each other entry from a file that a build tag can leave out. A new specialist is a line in one of them.
var arms = map[specialist.Arm]arm{specialist.Common: {specialists: []func() *specialist.Specialist{
	process.Mako,
	process.DeadlineAlert,
	process.Processd,
	process.Compliance,
	process.RegulatoryReporting,
}}}

// Has reports whether this build serves an arm.
func Has(a specialist.Arm) bool {
	_, ok := arms[a]
	return ok
}

// Role names this build: all, or its arms with commas between, such as bkv,lf.
func Role() string {
	var names []string
	for _, a := range []specialist.Arm{specialist.BKV, specialist.LF, specialist.NB, specialist.MSB} {
		if Has(a) {
			names = append(names, string(a))
		}
	}
	if len(names) == 4 {
		return "all"
	}
	return strings.Join(names, ",")
}

// Specialists returns those of this build, with their default limits.
func Specialists() (all []*specialist.Specialist) {
	for _, name := range slices.Sorted(maps.Keys(arms)) {
		for _, declare := range arms[name].specialists {
			all = append(all, declare())
		}
	}
	return all
}

// Thresholds switches specialists on, by slug, and changes their limits.
type Thresholds map[string]map[string]decimal.Decimal

// Active returns the specialists that are switched on.
func (t Thresholds) Active() (active []*specialist.Specialist, _ error) {
	if len(t) == 0 {
		return nil, nil
	}
	all := Specialists()
	for _, slug := range slices.Sorted(maps.Keys(t)) {
		i := slices.IndexFunc(all, func(s *specialist.Specialist) bool { return s.Slug == slug })
		if i < 0 {
			return nil, fmt.Errorf("specialists.%s: this build, for the role %s, has no such specialist; `klaerfall specialists` lists its own", slug, Role())
		}
		if err := all[i].Configure(t[slug]); err != nil {
			return nil, fmt.Errorf("specialists.%s.%w", slug, err)
		}
		active = append(active, all[i])
	}
	specialist.Align(active)
	return active, nil
}
