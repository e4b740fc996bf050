// Package renewables holds the specialists for the plants that a grid operator pays under the EEG.
package renewables

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Plant is one that feeds in.
type Plant struct {
	Source       string          `json:"source" enum:"solar wind biogas other" jsonschema:"What it runs on."`
	KW           decimal.Decimal `json:"installed_kw" jsonschema:"Its power."`
	Commissioned calendar.Date   `json:"commissioned_on" jsonschema:"Its first day."`
	SupportUntil calendar.Date   `json:"support_until,omitzero" jsonschema:"The last day of its support, if that is not the end of the usual term."`
	SpotProduct  bool            `json:"post_eeg_product" jsonschema:"Whether a product is set for the time after that."`
	Minutes      int             `json:"interval_minutes" jsonschema:"The length of its metering intervals."`
	Forms        []Form          `json:"sales_forms" jsonschema:"Its forms of sale in this year and the last, the oldest first."`
	AsOf         calendar.Month  `json:"month" jsonschema:"The last month that has been settled."`

	FedIn      *decimal.Decimal `json:"year_kwh,omitempty" jsonschema:"What it has fed in during that month's year. Needed for biogas."`
	Tendered   bool             `json:"tendered,omitzero" jsonschema:"Whether its support was won at an auction."`
	Maize      *decimal.Decimal `json:"maize_percent,omitempty" jsonschema:"The share of maize. Needed for tendered biogas."`
	MaizeLimit *decimal.Decimal `json:"maize_limit_percent,omitempty" jsonschema:"What its award allows."`
	Breaches   []Breach         `json:"breaches,omitzero" jsonschema:"One for each month and duty that it has broken."`
}

// A Form of sale holds from a day until the next one begins.
type Form struct {
	Form     string        `json:"form" enum:"einspeiseverguetung ausfallverguetung marktpraemie sonstige" jsonschema:"Which."`
	From     calendar.Date `json:"from" jsonschema:"Its first day."`
	Notified bool          `json:"notified" jsonschema:"Whether the change was notified."`
}

// A Breach costs the operator of a plant a payment.
type Breach struct {
	Month   calendar.Month  `json:"month" jsonschema:"When."`
	Cured   bool            `json:"cured" jsonschema:"Whether it has been put right, so that the lower rate applies."`
	Charged decimal.Decimal `json:"charged_eur" jsonschema:"What has been charged for it."`
}

var plants = sp.Describe[Plant](sp.Kind{Name: "plant", Key: "plant_id", About: "A plant under the EEG.", Personal: true, Lasting: true})

const expiring = "de.eeg.anlage.foerderung-auslaufend"

// formOn returns "" before the first.
func (p *Plant) formOn(day calendar.Date) (form string) {
	var since calendar.Date
	for _, f := range p.Forms {
		if !day.Before(f.From) && !f.From.Before(since) {
			form, since = f.Form, f.From
		}
	}
	return form
}

// EEG watches the end of a plant's support.
func EEG() *sp.Specialist {
	s := sp.New(plants, sp.Profile{
		Slug: "eeg", Name: "End of EEG support", Goal: "Have a product ready for each plant whose support ends.",
		Arm: sp.NB, Desk: sp.EEGOperations, Window: "5WT", Events: []string{expiring, "de.messwert.reading.direct.stored"},
		Advice: sp.Text{English: "Agree the further form of sale with the plant's operator.", German: "Stimmen Sie die weitere Veräußerungsform mit dem Anlagenbetreiber ab."},
		Example: `{"source": "solar", "installed_kw": "30", "commissioned_on": "2005-06-01", "post_eeg_product": false, "interval_minutes": 60,
			"sales_forms": [{"form": "einspeiseverguetung", "from": "2005-06-01", "notified": true}], "month": "2026-09"}`,
	})
	var (
		term = s.Claimed("support_years", "20", "EEG", "The term. That it runs to the end of its last year is our reading.")
		lead = s.Ours("expiry_days", "90", "How long before the end a plant is raised.")
	)
	end := func(p *Plant) calendar.Date {
		return cmp.Or(p.SupportUntil, calendar.Date{Year: p.Commissioned.Year + term.N(), Month: time.December, Day: 31})
	}
	s.Check("POST_EEG", 65, "The support has ended, and no product is set", "Die Förderung ist ausgelaufen, und ein Anschlussprodukt fehlt",
		func(p *Plant, now sp.Clock) sp.Verdict {
			return sp.When(!p.SpotProduct && now.Over(end(p)), "support_until", end(p))
		})
	s.Check("EXPIRING_SOON", 40, "The support ends soon, and no product is set", "Die Förderung läuft bald aus, und ein Anschlussprodukt fehlt",
		func(p *Plant, now sp.Clock) sp.Verdict {
			return sp.When(!p.SpotProduct && now.Begun(end(p).AddDays(-lead.N())) && !now.Over(end(p)), "support_until", end(p)).By(sp.End(end(p)))
		})
	s.Check("UPGRADE_CANDIDATE", 10, "The plant could change to the Marktprämie", "Die Anlage könnte in die Marktprämie wechseln",
		func(p *Plant, now sp.Clock) sp.Verdict {
			return sp.When(p.Minutes == 15 && p.formOn(p.AsOf.Add(1).First()) == "einspeiseverguetung" && !now.Over(end(p)))
		})
	return s.Specialist
}
