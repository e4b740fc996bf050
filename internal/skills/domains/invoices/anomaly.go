package invoices

import (
	"github.com/shopspring/decimal"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Anomaly compares an invoice with those before it, and names the likely cause of a jump.
func Anomaly() *sp.Specialist {
	s := sp.New(invoices, sp.Profile{
		Slug: "billing-anomaly", Name: "Billing anomalies", Goal: "Catch an invoice that is out of line with earlier ones before the customer does.",
		Arm: sp.LF, Desk: sp.BillingOperations, Window: "4h", Events: []string{created}, Example: exampleInvoice,
		Advice: sp.Text{English: "Hold the invoice, and check its readings and prices.", German: "Halten Sie die Rechnung an und prüfen Sie Zählerstände und Preise."},
	})
	var (
		anomalous = s.Ours("anomalous_percent", "20", "The deviation from the mean above which an invoice is out of line.")
		critical  = s.Ours("critical_percent", "50", "The deviation above which that is critical.")
		least     = s.Ours("least_invoices", "2", "How many earlier invoices a comparison needs.")
		most      = s.Ours("most_invoices", "3", "How many it takes.")
	)
	deviates := func(i *Invoice, limit *sp.Limit) (bool, decimal.Decimal) {
		earlier := i.Earlier[:min(len(i.Earlier), most.N())]
		if len(earlier) < max(least.N(), 1) {
			return false, decimal.Zero
		}
		// Both sides are multiplied by the count, so that no division rounds.
		n, sum := decimal.NewFromInt(int64(len(earlier))), sp.Sum(earlier, func(e Earlier) decimal.Decimal { return e.Gross })
		return i.Gross.Mul(n).Sub(sum).Abs().GreaterThan(limit.PercentOf(sum.Abs())), sum.DivRound(n, 2)
	}
	cause := func(applies func(*Invoice) bool) func(*Invoice, sp.Clock) sp.Verdict {
		return func(i *Invoice, _ sp.Clock) sp.Verdict {
			odd, _ := deviates(i, anomalous)
			return sp.When(odd && applies(i))
		}
	}

	s.Check("CRITICAL", 80, "The invoice is far out of line with earlier ones", "Die Rechnung weicht stark von früheren ab",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			far, mean := deviates(i, critical)
			return sp.When(far, "gross_eur", i.Gross, "mean_eur", mean)
		})
	s.Check("ANOMALOUS", 45, "The invoice is out of line with earlier ones", "Die Rechnung weicht von früheren ab",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			odd, mean := deviates(i, anomalous)
			far, _ := deviates(i, critical)
			return sp.When(odd && !far, "gross_eur", i.Gross, "mean_eur", mean)
		})
	s.Check("METER_EXCHANGE", 20, "The meter was exchanged within the period", "Im Zeitraum wurde der Zähler gewechselt",
		cause(func(i *Invoice) bool { return i.Opening.Meter != i.Closing.Meter }))
	s.Check("TARIFF_CHANGE", 20, "The price rose within the period", "Im Zeitraum ist der Preis gestiegen",
		cause(func(i *Invoice) bool { return !i.PriceRoseOn.IsZero() }))
	s.Check("QUALITY_SUBSTITUTION", 25, "A reading is an estimate", "Ein Zählerstand wurde geschätzt",
		cause(func(i *Invoice) bool { return i.Opening.Estimated || i.Closing.Estimated }))
	s.Check("DATA_ERROR", 75, "The meter has stood still or run backwards", "Der Zähler stand still oder lief rückwärts",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			odd, _ := deviates(i, anomalous)
			used := i.Closing.KWh.Sub(i.Opening.KWh)
			return sp.When(i.Opening.Meter == i.Closing.Meter && (used.IsNegative() || used.IsZero() && odd), "kwh", used)
		})
	s.Check("PERIOD_BROKEN", 50, "The period does not follow on from the last invoice", "Der Zeitraum schließt nicht an die letzte Rechnung an",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			if len(i.Earlier) == 0 || i.From.IsZero() {
				return sp.Verdict{}
			}
			return sp.When(i.From != i.Earlier[0].Until.AddDays(1), "period_from", i.From, "earlier", i.Earlier[0].Until)
		})
	s.Check("CONSECUTIVE_ESTIMATES", 35, "This invoice and the last both end on an estimate", "Diese und die letzte Rechnung enden mit einer Schätzung",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			return sp.When(i.Closing.Estimated && len(i.Earlier) > 0 && i.Earlier[0].Estimated)
		})
	return s.Specialist
}
