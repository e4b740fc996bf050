package contracts

import (
	"slices"

	"github.com/shopspring/decimal"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Usage is what a location has cost of late, and what it would have cost at spot prices.
type Usage struct {
	Sparte  string  `json:"sparte" enum:"strom gas" jsonschema:"The commodity."`
	IMSys   bool    `json:"imsys" jsonschema:"Whether it has a smart metering system."`
	Minutes int     `json:"interval_minutes" jsonschema:"The length of its metering intervals."`
	Dynamic bool    `json:"dynamic_tariff" jsonschema:"Whether it has one already."`
	Months  []Costs `json:"months" jsonschema:"The last ones, the latest first."`
}

// Costs are those of one month.
type Costs struct {
	Billed  decimal.Decimal  `json:"billed_eur" jsonschema:"What was billed."`
	Dynamic *decimal.Decimal `json:"dynamic_eur,omitempty" jsonschema:"What a dynamic tariff would have cost, if there are spot prices."`
}

var usages = sp.Describe[Usage](sp.Kind{Name: "usage", Key: "malo_id", About: "A location's recent costs.", Personal: true})

// TariffOptimization finds the customers whom a dynamic tariff would serve better.
func TariffOptimization() *sp.Specialist {
	s := sp.New(usages, sp.Profile{
		Slug: "tariff-optimization", Name: "Better tariffs", Goal: "Find the customers who would save with a dynamic tariff.",
		Arm: sp.LF, Desk: sp.CustomerService, Window: "10WT", Events: []string{"de.billing.rechnung.erstellt", "de.mako.process.completed"},
		Advice: sp.Text{English: "Offer the customer a dynamic tariff.", German: "Bieten Sie dem Kunden einen dynamischen Tarif an."},
		Example: `{"sparte": "strom", "imsys": true, "interval_minutes": 15, "dynamic_tariff": false,
			"months": [{"billed_eur": "100", "dynamic_eur": "88"}, {"billed_eur": "100", "dynamic_eur": "90"}, {"billed_eur": "100", "dynamic_eur": "86"}]}`,
	})
	var (
		months = s.Ours("months", "3", "How many months are compared.")
		saving = s.Ours("saving_percent", "5", "The saving above which an offer is worth making.")
	)
	s.Check("UPGRADE_CANDIDATE", 15, "A dynamic tariff would have cost the customer less", "Ein dynamischer Tarif wäre für den Kunden günstiger gewesen",
		func(u *Usage, _ sp.Clock) sp.Verdict {
			if u.Sparte != "strom" || !u.IMSys || u.Minutes != 15 || u.Dynamic || len(u.Months) < months.N() {
				return sp.Verdict{}
			}
			recent := u.Months[:months.N()]
			if slices.ContainsFunc(recent, func(c Costs) bool { return c.Dynamic == nil }) {
				return sp.Lacks("months.dynamic_eur")
			}
			billed, dynamic := sp.Sum(recent, func(c Costs) decimal.Decimal { return c.Billed }), sp.Sum(recent, func(c Costs) decimal.Decimal { return *c.Dynamic })
			return sp.When(billed.Sub(dynamic).GreaterThan(saving.PercentOf(billed)), "billed_eur", billed, "dynamic_eur", dynamic)
		})
	return s.Specialist
}
