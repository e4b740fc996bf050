package process

import (
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Anmeldung is a supplier's registration, with what the grid operator knows about its location.
type Anmeldung struct {
	MaLo          string        `json:"malo" jsonschema:"The Marktlokation, as the supplier wrote it."`
	Start         calendar.Date `json:"start" jsonschema:"The first day of supply."`
	MeterFrom     calendar.Date `json:"meter_from,omitzero" jsonschema:"Since when the metering point is active, if it is."`
	MeterUntil    calendar.Date `json:"meter_until,omitzero" jsonschema:"Its last active day."`
	ContractFrom  calendar.Date `json:"contract_from,omitzero" jsonschema:"The first day of the grid contract, if there is one."`
	ContractUntil calendar.Date `json:"contract_until,omitzero" jsonschema:"Its last day."`
	Supplier      string        `json:"supplier" jsonschema:"The supplier's MP-ID."`
	Published     bool          `json:"supplier_published" jsonschema:"Whether that code is in the published list."`
	Gebiet        string        `json:"bilanzierungsgebiet,omitzero" jsonschema:"From the grid record, if there is one."`
	Sperrauftrag  string        `json:"sperrauftrag" enum:"none open executed lifted" jsonschema:"The state of an order to cut the location off."`
}

var anmeldungen = sp.Describe[Anmeldung](sp.Kind{Name: "anmeldung", Key: "anmeldung_id", About: "A supplier's registration of a location."})

// Processd says which of the six tests on an Anmeldung fail.
func Processd() *sp.Specialist {
	s := sp.New(anmeldungen, sp.Profile{
		Slug: "processd", Name: "Refused registrations", Goal: "Say which tests an Anmeldung fails.",
		Arm: sp.Common, Desk: sp.Marktkommunikation, Window: "2WT", Events: []string{"de.mako.process.initiated", rejected, failed},
		Advice: sp.Text{English: "Correct our master data if it is wrong. Otherwise, the refusal stands.", German: "Korrigieren Sie unsere Stammdaten, falls sie falsch sind. Sonst bleibt es bei der Ablehnung."},
		Example: `{"malo": "41373559241", "start": "2026-11-01", "meter_from": "2020-01-01", "contract_from": "2026-12-01",
			"supplier": "9900000000011", "supplier_published": true, "bilanzierungsgebiet": "11YBEISPIEL-BG1K", "sperrauftrag": "none"}`,
	})
	s.Check("MALO_INVALID", 50, "The MaLo id is not valid", "Die MaLo-ID ist ungültig",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict { return sp.When(ident.CheckMaLo(a.MaLo) != nil) })
	s.Check("METER_INACTIVE", 50, "The metering point is not active at the start", "Die Messlokation ist zum Lieferbeginn nicht aktiv",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict {
			return sp.When(!sp.Covers(a.MeterFrom, a.MeterUntil, a.Start), "start", a.Start)
		})
	s.Check("NO_CONTRACT", 55, "No grid contract covers the start", "Kein Netznutzungsvertrag deckt den Lieferbeginn ab",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict {
			return sp.When(!sp.Covers(a.ContractFrom, a.ContractUntil, a.Start), "start", a.Start)
		})
	s.Check("PARTNER_UNPUBLISHED", 50, "The supplier's code is not valid or not published", "Die Codenummer des Lieferanten ist ungültig oder unveröffentlicht",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict {
			return sp.When(!a.Published || ident.CheckMPID(a.Supplier) != nil, "supplier", a.Supplier)
		})
	s.Check("GRID_RECORD_MISSING", 55, "The location has no grid record", "Zur Lokation fehlen die Netzdaten",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict { return sp.When(a.Gebiet == "") })
	s.Check("SPERRAUFTRAG_BLOCKS", 45, "An order to cut off stands in the way", "Ein Sperrauftrag steht entgegen",
		func(a *Anmeldung, _ sp.Clock) sp.Verdict {
			return sp.When(a.Sperrauftrag == "open" || a.Sperrauftrag == "executed", "sperrauftrag", a.Sperrauftrag)
		})
	return s.Specialist
}
