package invoices

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Annual is a year's settlement with a customer.
type Annual struct {
	From        calendar.Date   `json:"period_from" jsonschema:"Its first day."`
	Until       calendar.Date   `json:"period_to" jsonschema:"Its last."`
	Months      []Month         `json:"months" jsonschema:"Those that have meter data."`
	PricesFrom  calendar.Date   `json:"prices_from" jsonschema:"Since when both product and Preisblatt are valid without a break."`
	PricesUntil calendar.Date   `json:"prices_until,omitzero" jsonschema:"Until when."`
	Gross       decimal.Decimal `json:"gross_eur" jsonschema:"The year's amount."`
	Instalments decimal.Decimal `json:"instalments_eur" jsonschema:"What has been paid."`
	Payable     decimal.Decimal `json:"payable_eur" jsonschema:"What it asks for. A credit is negative."`
	Final       bool            `json:"final" jsonschema:"Whether the supply has ended."`
	Comparisons bool            `json:"comparisons" jsonschema:"Whether it compares with the year before and with like customers."`
	IssuedOn    calendar.Date   `json:"issued_on,omitzero" jsonschema:"When the customer got it."`
	PayBy       calendar.Date   `json:"pay_by,omitzero" jsonschema:"Its due date."`
	Credit      string          `json:"credit,omitzero" enum:"offset paid" jsonschema:"What has become of a credit."`
}

// A Month has meter data.
type Month struct {
	Month     calendar.Month `json:"month" jsonschema:"Which."`
	Estimated bool           `json:"estimated" jsonschema:"Whether the data is a substitute."`
	SignedOff bool           `json:"signed_off,omitzero" jsonschema:"Whether a person has accepted that."`
}

var annuals = sp.Describe[Annual](sp.Kind{Name: "annual_invoice", Key: "annual_id", About: "A year's settlement with a customer."})

// Jahresabrechnung checks a year's settlement, from its data to its refund.
func Jahresabrechnung() *sp.Specialist {
	s := sp.New(annuals, sp.Profile{
		Slug: "jahresabrechnung", Name: "Annual invoices", Goal: "Have each annual invoice complete, right and on time.",
		Arm: sp.LF, Desk: sp.BillingOperations, Window: "3WT", Events: []string{"de.billing.jahresabrechnung.updated"},
		Advice: sp.Text{English: "Complete or correct the annual invoice, and settle any credit.", German: "Vervollständigen oder korrigieren Sie die Jahresabrechnung und gleichen Sie ein Guthaben aus."},
		Example: `{"period_from": "2026-07-01", "period_to": "2026-08-31", "months": [{"month": "2026-07", "estimated": false}, {"month": "2026-08", "estimated": false}],
			"prices_from": "2026-01-01", "gross_eur": "300.00", "instalments_eur": "340.00", "payable_eur": "-40.00", "final": true, "comparisons": true, "issued_on": "2026-10-12"}`,
	})
	var (
		issue  = s.Claimed("issue_days", "42", "§ 40c EnWG", "The time after the period within which it is issued.")
		pay    = s.Claimed("payment_days", "14", "§ 40c EnWG", "The least time that the customer has to pay.")
		refund = s.Claimed("refund_days", "14", "§ 40c Abs. 3 EnWG", "The time within which a credit is paid out.")
	)
	s.Check("DATA_MISSING", 70, "A month has no meter data", "Für einen Monat fehlen die Messdaten",
		func(a *Annual, _ sp.Clock) sp.Verdict {
			for m := calendar.MonthOf(a.From); !calendar.MonthOf(a.Until).Before(m); m = m.Add(1) {
				if !slices.ContainsFunc(a.Months, func(have Month) bool { return have.Month == m }) {
					return sp.When(true, "month", m)
				}
			}
			return sp.Verdict{}
		})
	s.Check("ESTIMATE_UNSIGNED", 40, "An estimate has not been signed off", "Eine Schätzung wurde nicht freigegeben",
		func(a *Annual, _ sp.Clock) sp.Verdict {
			return sp.Among("months", a.Months, func(m Month) bool { return m.Estimated && !m.SignedOff })
		})
	s.Check("PRICES_INCOMPLETE", 70, "The product or the Preisblatt does not cover the period", "Produkt oder Preisblatt decken den Zeitraum nicht ab",
		func(a *Annual, _ sp.Clock) sp.Verdict {
			return sp.When(!sp.Covers(a.PricesFrom, a.PricesUntil, a.From) || !sp.Covers(a.PricesFrom, a.PricesUntil, a.Until))
		})
	s.Check("BALANCE_WRONG", 75, "The amount to pay is not the total less the instalments", "Der Zahlbetrag entspricht nicht der Summe abzüglich der Abschläge",
		func(a *Annual, _ sp.Clock) sp.Verdict {
			return sp.When(!a.Gross.Sub(a.Instalments).Equal(a.Payable), "payable_eur", a.Payable, "expected_eur", a.Gross.Sub(a.Instalments))
		})
	s.Check("ISSUED_LATE", 60, "The annual invoice is late", "Die Jahresabrechnung kommt zu spät",
		func(a *Annual, now sp.Clock) sp.Verdict { return now.Missed(a.Until.AddDays(issue.N()), a.IssuedOn) })
	s.Check("DUE_TOO_EARLY", 55, "The customer has too little time to pay", "Die Zahlungsfrist fällt zu kurz aus",
		func(a *Annual, _ sp.Clock) sp.Verdict {
			return sp.When(!a.IssuedOn.IsZero() && a.Payable.IsPositive() && a.PayBy.Before(a.IssuedOn.AddDays(pay.N())), "issued_on", a.IssuedOn)
		})
	s.Check("CREDIT_UNPAID", 65, "A credit has not been paid out", "Ein Guthaben wurde nicht ausgezahlt",
		func(a *Annual, now sp.Clock) sp.Verdict {
			if !a.Payable.IsNegative() || a.IssuedOn.IsZero() || a.Credit == "paid" || a.Credit == "offset" && !a.Final {
				return sp.Verdict{}
			}
			return now.Missed(a.IssuedOn.AddDays(refund.N()), calendar.Date{})
		})
	s.Check("COMPARISON_MISSING", 35, "The comparisons of consumption are missing", "Die Verbrauchsvergleiche fehlen",
		func(a *Annual, _ sp.Clock) sp.Verdict { return sp.When(!a.Comparisons) })
	return s.Specialist
}
