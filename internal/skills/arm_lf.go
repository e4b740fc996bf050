//go:build role_lf || !(role_bkv || role_lf || role_nb || role_msb)

package skills

import (
	"github.com/klaerfall/klaerfall/internal/skills/domains/contracts"
	"github.com/klaerfall/klaerfall/internal/skills/domains/invoices"
	"github.com/klaerfall/klaerfall/internal/skills/domains/receivables"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func init() {
	arms[specialist.LF] = arm{specialists: []func() *specialist.Specialist{
		invoices.Anomaly,
		invoices.Guard,
		invoices.Jahresabrechnung,
		invoices.VPP,
		receivables.Billing,
		receivables.Reconciliation,
		receivables.Payment,
		contracts.Vertragd,
		contracts.Productd,
		contracts.TariffOptimization,
		contracts.Portald,
	}}
}
