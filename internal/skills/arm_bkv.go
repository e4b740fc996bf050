//go:build role_bkv || !(role_bkv || role_lf || role_nb || role_msb)

package skills

import (
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/dayahead"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func init() {
	arms[specialist.BKV] = arm{skills: func(m *mako.Mako, l *ledgers.Tools, s Settings) []skill.Skill {
		return []skill.Skill{dayahead.New(m, l, s.DayAhead), onboarding.New(m, l, s.Onboarding)}
	}}
}
