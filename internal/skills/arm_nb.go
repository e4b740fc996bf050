//go:build role_nb || !(role_bkv || role_lf || role_nb || role_msb)

package skills

import (
	"github.com/klaerfall/klaerfall/internal/skills/domains/balancing"
	"github.com/klaerfall/klaerfall/internal/skills/domains/gridfees"
	"github.com/klaerfall/klaerfall/internal/skills/domains/gridops"
	"github.com/klaerfall/klaerfall/internal/skills/domains/renewables"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func init() {
	arms[specialist.NB] = arm{specialists: []func() *specialist.Specialist{
		gridfees.Netzbilanz,
		gridops.GridAnomaly,
		gridops.Sperrd,
		gridops.ReplacementValue,
		renewables.EEG,
		renewables.Compliance,
		renewables.EinsdBatch,
		balancing.MabisSyncd,
		balancing.GabiGas,
	}}
}
