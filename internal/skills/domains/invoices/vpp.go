package invoices

import (
	"time"

	"github.com/shopspring/decimal"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Dispatch is one call on a customer's flexibility, with what has been settled for it.
type Dispatch struct {
	KW          decimal.Decimal  `json:"power_kw" jsonschema:"The power called."`
	From        time.Time        `json:"from" jsonschema:"The start."`
	Until       time.Time        `json:"until" jsonschema:"The end."`
	ConfirmedAt time.Time        `json:"confirmed_at" jsonschema:"When it was confirmed."`
	Price       *decimal.Decimal `json:"contract_eur_per_kwh,omitempty" jsonschema:"The contract's price, if there is a contract."`
	Settlements []Settlement     `json:"settlements" jsonschema:"All under its tx_id."`
}

// A Settlement is the invoice for a dispatch.
type Settlement struct {
	KWh      decimal.Decimal `json:"kwh" jsonschema:"The energy."`
	Net      decimal.Decimal `json:"net_eur" jsonschema:"The net amount."`
	Gross    decimal.Decimal `json:"gross_eur" jsonschema:"With VAT."`
	Basis    string          `json:"regulatory_basis,omitzero" jsonschema:"As printed."`
	TxID     string          `json:"tx_id,omitzero" jsonschema:"As printed."`
	Resource string          `json:"sr_id,omitzero" jsonschema:"The controllable resource, as printed."`
}

var dispatches = sp.Describe[Dispatch](sp.Kind{Name: "vpp_dispatch", Key: "tx_id", About: "A dispatch of a virtual power plant."})

// VPP checks that each dispatch is settled once, soon and rightly.
func VPP() *sp.Specialist {
	s := sp.New(dispatches, sp.Profile{
		Slug: "vpp-billing", Name: "Flexibility settlement", Goal: "Have each dispatch of a virtual power plant settled exactly once.",
		Arm: sp.LF, Desk: sp.BillingOperations, Window: "1WT", Events: []string{"de.vpp.dispatch.confirmed", "de.vpp.settlement.berechnet"},
		Advice: sp.Text{English: "Settle the dispatch once under its contract, and cancel any wrong settlement.", German: "Rechnen Sie den Abruf einmal nach Vertrag ab und stornieren Sie jede falsche Abrechnung."},
		Example: `{"power_kw": "30", "from": "2026-10-13T10:00:00Z", "until": "2026-10-13T10:20:00Z", "confirmed_at": "2026-10-13T10:21:00Z",
			"contract_eur_per_kwh": "0.20", "settlements": []}`,
	})
	var (
		within    = s.Ours("settle_minutes", "5", "The time from the confirmation to the settlement.")
		tolerance = s.Ours("tolerance", "0.01", "By how many kWh or EUR a figure may be off.")
		vat       = s.Claimed("vat_percent", "19", "the rates of VAT in 2026", "The rate of VAT.")
	)
	s.Check("ESCALATE_MISSING_SETTLEMENT", 70, "A dispatch has not been settled", "Ein Abruf wurde nicht abgerechnet",
		func(d *Dispatch, now sp.Clock) sp.Verdict {
			return sp.When(len(d.Settlements) == 0 && now.Passed(d.ConfirmedAt.Add(within.Of(time.Minute))), "confirmed_at", d.ConfirmedAt)
		})
	s.Check("ESCALATE_DUPLICATE_SETTLEMENT", 80, "A dispatch has been settled more than once", "Ein Abruf wurde mehrfach abgerechnet",
		func(d *Dispatch, _ sp.Clock) sp.Verdict {
			return sp.When(len(d.Settlements) > 1, "settlements", len(d.Settlements))
		})
	s.Check("ESCALATE_MISSING_CONTRACT", 75, "A dispatch has no contract", "Zu einem Abruf fehlt der Vertrag",
		func(d *Dispatch, _ sp.Clock) sp.Verdict { return sp.When(d.Price == nil) })
	s.Check("REVIEW_ARITHMETIC", 55, "A settlement does not follow from its dispatch", "Eine Abrechnung folgt nicht aus ihrem Abruf",
		func(d *Dispatch, _ sp.Clock) sp.Verdict {
			kwh := d.KW.Mul(decimal.NewFromInt(d.Until.Unix() - d.From.Unix())).Div(decimal.NewFromInt(3600))
			return sp.Among("settlements", d.Settlements, func(x Settlement) bool {
				return tolerance.Apart(x.KWh, kwh) || d.Price != nil && tolerance.Apart(x.Net, x.KWh.Mul(*d.Price)) || tolerance.Apart(x.Gross, x.Net.Add(vat.PercentOf(x.Net)))
			})
		})
	s.Check("REVIEW_REFERENCES", 35, "A settlement lacks its basis, its dispatch or its resource", "In einer Abrechnung fehlen Grundlage, Abruf oder Ressource",
		func(d *Dispatch, _ sp.Clock) sp.Verdict {
			return sp.Among("settlements", d.Settlements, func(x Settlement) bool { return x.Basis == "" || x.TxID == "" || x.Resource == "" })
		})
	return s.Specialist
}
