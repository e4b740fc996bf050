// Package gridops holds the specialists for a grid operator's locations: their master data, their cut-offs and their substitute values.
package gridops

import (
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Location is a Marktlokation's master data.
type Location struct {
	Netzebene     string        `json:"netzebene,omitzero" jsonschema:"Its level in the grid."`
	Gebiet        string        `json:"bilanzierungsgebiet,omitzero" jsonschema:"The EIC."`
	Operator      string        `json:"nb_mp_id,omitzero" jsonschema:"Its grid operator."`
	ContractFrom  calendar.Date `json:"contract_from,omitzero" jsonschema:"The first day of its grid contract, if it has one."`
	ContractUntil calendar.Date `json:"contract_until,omitzero" jsonschema:"The last."`
}

var locations = sp.Describe[Location](sp.Kind{Name: "location", Key: "malo_id", About: "A Marktlokation's master data.", Personal: true, Lasting: true})

// GridAnomaly finds the master data that would block a process.
func GridAnomaly() *sp.Specialist {
	s := sp.New(locations, sp.Profile{
		Slug: "grid-anomaly", Name: "Grid master data", Goal: "Find the gaps in a location's master data before a process fails on them.",
		Arm: sp.NB, Desk: sp.GridOperations, Window: "1WT", Events: []string{"de.markt.malo.updated", "de.markt.nb-contract.updated"},
		Advice:  sp.Text{English: "Complete the location's master data.", German: "Vervollständigen Sie die Stammdaten der Lokation."},
		Example: `{"netzebene": "NSP", "bilanzierungsgebiet": "11YBEISPIEL-BG1K", "nb_mp_id": "9900000000011", "contract_from": "2020-01-01", "contract_until": "2026-09-30"}`,
	})
	s.Check("MASTER_DATA_MISSING", 70, "The grid level, the Bilanzierungsgebiet or the operator is missing or not valid", "Netzebene, Bilanzierungsgebiet oder Netzbetreiber fehlen oder sind ungültig",
		func(l *Location, _ sp.Clock) sp.Verdict {
			level, gebiet, operator := l.Netzebene != "", ident.CheckEIC(l.Gebiet) == nil, ident.CheckMPID(l.Operator) == nil
			return sp.When(!level || !gebiet || !operator, "netzebene", level, "bilanzierungsgebiet", gebiet, "nb_mp_id", operator)
		})
	s.Check("CONTRACT_MISSING", 70, "The location has no grid contract in force yet", "Für die Lokation gilt noch kein Netznutzungsvertrag",
		func(l *Location, now sp.Clock) sp.Verdict {
			return sp.When(l.ContractFrom.IsZero() || !now.Begun(l.ContractFrom))
		})
	s.Check("CONTRACT_EXPIRED", 70, "The location's grid contract has ended", "Der Netznutzungsvertrag der Lokation ist abgelaufen",
		func(l *Location, now sp.Clock) sp.Verdict {
			return sp.When(!l.ContractUntil.IsZero() && now.Over(l.ContractUntil), "contract_until", l.ContractUntil)
		})
	return s.Specialist
}
