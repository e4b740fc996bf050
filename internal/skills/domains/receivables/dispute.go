// Package receivables holds the specialists for what a supplier is owed, and for what it is asked to pay.
package receivables

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Receipt is an INVOIC that we have got from a grid operator, and disputed.
type Receipt struct {
	From   calendar.Date    `json:"period_from" jsonschema:"The first day billed."`
	Until  calendar.Date    `json:"period_to" jsonschema:"The last."`
	Lines  []Line           `json:"lines" jsonschema:"Its positions."`
	Net    decimal.Decimal  `json:"net_eur" jsonschema:"The net total."`
	VAT    decimal.Decimal  `json:"vat_eur" jsonschema:"The VAT."`
	Gross  decimal.Decimal  `json:"gross_eur" jsonschema:"The amount to pay."`
	Sheet  []Price          `json:"preisblatt" jsonschema:"The grid operator's prices for the period."`
	MMM    *decimal.Decimal `json:"mmm_eur_per_kwh,omitempty" jsonschema:"The stored price of Mehr- und Mindermengen, if a line has those."`
	Closed bool             `json:"closed,omitzero" jsonschema:"Whether the dispute is over."`
}

// A Line is one position.
type Line struct {
	Product string          `json:"product" jsonschema:"Its article, or mmm for Mehr- und Mindermengen."`
	Price   decimal.Decimal `json:"price_eur" jsonschema:"For one unit."`
	Net     decimal.Decimal `json:"net_eur" jsonschema:"Its amount."`
}

// A Price is one on a Preisblatt.
type Price struct {
	Product string          `json:"product" jsonschema:"The article."`
	Price   decimal.Decimal `json:"price_eur" jsonschema:"For one unit."`
}

var receipts = sp.Describe[Receipt](sp.Kind{Name: "disputed_invoic", Key: "receipt_id", About: "A grid operator's INVOIC that is in dispute."})

func (r *Receipt) listed(l Line) int {
	return slices.IndexFunc(r.Sheet, func(p Price) bool { return p.Product == l.Product })
}

// Billing runs six tests on a disputed INVOIC, and says whether the dispute is founded.
func Billing() *sp.Specialist {
	s := sp.New(receipts, sp.Profile{
		Slug: "billing", Name: "Disputed grid invoices", Goal: "Say whether a dispute with a grid operator is founded, and on what.",
		Arm: sp.LF, Desk: sp.BillingOperations, Window: "2WT", Events: []string{"de.invoic.receipt.disputed"},
		Advice: sp.Text{English: "Name these faults to the grid operator, or end the dispute if there are none.", German: "Nennen Sie dem Netzbetreiber diese Fehler oder beenden Sie die Reklamation, falls es keine gibt."},
		Example: `{"period_from": "2026-09-01", "period_to": "2026-09-30", "lines": [{"product": "1-01-1-002", "price_eur": "0.0820", "net_eur": "82.00"}],
			"net_eur": "82.00", "vat_eur": "15.58", "gross_eur": "97.58", "preisblatt": [{"product": "1-01-1-002", "price_eur": "0.0790"}]}`,
	})
	tolerance := s.Ours("tolerance_eur", "0.01", "By how much a sum may be off.")
	var tests []func(*Receipt) sp.Verdict
	test := func(code, english, german string, fault func(*Receipt) sp.Verdict) {
		tests = append(tests, fault)
		s.Check(code, 55, english, german, func(r *Receipt, _ sp.Clock) sp.Verdict {
			if r.Closed {
				return sp.Verdict{}
			}
			return fault(r)
		})
	}
	test("PERIOD_INVALID", "The period ends before it begins", "Der Zeitraum endet vor seinem Beginn",
		func(r *Receipt) sp.Verdict {
			return sp.When(r.Until.Before(r.From), "period_from", r.From, "period_to", r.Until)
		})
	test("LINES_DIFFER", "The lines do not add up to the total", "Die Positionen ergeben nicht die Summe",
		func(r *Receipt) sp.Verdict {
			lines := sp.Sum(r.Lines, func(l Line) decimal.Decimal { return l.Net })
			return sp.When(tolerance.Apart(lines, r.Net), "lines_eur", lines, "net_eur", r.Net)
		})
	test("GROSS_DIFFERS", "Net and VAT do not make the gross amount", "Netto und Umsatzsteuer ergeben nicht den Bruttobetrag",
		func(r *Receipt) sp.Verdict {
			return sp.When(tolerance.Apart(r.Net.Add(r.VAT), r.Gross), "gross_eur", r.Gross, "expected_eur", r.Net.Add(r.VAT))
		})
	test("PRICE_DIFFERS", "A price is not that of the Preisblatt", "Ein Preis weicht vom Preisblatt ab",
		func(r *Receipt) sp.Verdict {
			return sp.Among("lines", r.Lines, func(l Line) bool { return r.listed(l) >= 0 && !r.Sheet[r.listed(l)].Price.Equal(l.Price) })
		})
	test("PRODUCT_UNKNOWN", "An article is not on the Preisblatt", "Ein Artikel steht nicht im Preisblatt",
		func(r *Receipt) sp.Verdict {
			v := sp.Among("lines", r.Lines, func(l Line) bool { return l.Product != "mmm" && r.listed(l) < 0 })
			if !v.Clean() && len(r.Sheet) == 0 {
				return sp.Lacks("preisblatt")
			}
			return v
		})
	test("MMM_PRICE_DIFFERS", "The price of Mehr- und Mindermengen is not the stored one", "Der Mehr-/Mindermengenpreis weicht vom hinterlegten ab",
		func(r *Receipt) sp.Verdict {
			if r.MMM == nil && slices.ContainsFunc(r.Lines, func(l Line) bool { return l.Product == "mmm" }) {
				return sp.Lacks("mmm_eur_per_kwh")
			}
			return sp.Among("lines", r.Lines, func(l Line) bool { return l.Product == "mmm" && !l.Price.Equal(*r.MMM) })
		})
	s.Check("AUTO_RESOLVABLE", 25, "The disputed invoice passes every test", "Die reklamierte Rechnung besteht jede Prüfung",
		func(r *Receipt, _ sp.Clock) sp.Verdict {
			return sp.When(!r.Closed && !slices.ContainsFunc(tests, func(fault func(*Receipt) sp.Verdict) bool { return !fault(r).Clean() }))
		})
	return s.Specialist
}
