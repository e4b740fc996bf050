//go:build role_msb || !(role_bkv || role_lf || role_nb || role_msb)

package skills

import (
	"github.com/klaerfall/klaerfall/internal/skills/domains/metering"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func init() {
	arms[specialist.MSB] = arm{specialists: []func() *specialist.Specialist{
		metering.MSBHistory,
		metering.MeterData,
		metering.SMGW,
	}}
}
