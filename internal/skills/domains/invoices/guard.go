package invoices

import (
	"slices"

	"github.com/shopspring/decimal"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Guard checks that an invoice has what the EnWG is said to require, and that it adds up.
func Guard() *sp.Specialist {
	s := sp.New(invoices, sp.Profile{
		Slug: "billing-regulatory-guard", Name: "Invoice contents", Goal: "Keep an invoice from going out without what it must show.",
		Arm: sp.LF, Desk: sp.BillingCompliance, Window: "4h", Events: []string{created}, Example: exampleInvoice,
		Advice: sp.Text{English: "Correct the invoice before it is sent, or send a corrected one.", German: "Korrigieren Sie die Rechnung vor dem Versand oder senden Sie eine Korrektur."},
	})
	var (
		tolerance = s.Ours("tolerance_eur", "0.01", "By how much a sum may be off.")
		standard  = s.Claimed("vat_percent", "19", "the rates of VAT in 2026", "The standard rate. None at all passes too.")
		reduced   = s.Claimed("reduced_vat_percent", "7", "the rates of VAT in 2026", "The reduced rate.")
	)
	s.Check("SECT40_BETRAG_OR_FAELLIGKEIT_MISSING", 80, "The amount or the due date is missing", "Betrag oder Fälligkeit fehlen",
		func(i *Invoice, _ sp.Clock) sp.Verdict { return sp.When(!i.Shown.Amount || i.PayBy.IsZero()) })
	s.Check("PREISGARANTIE_VIOLATION", 85, "The price rose within its guarantee", "Der Preis ist innerhalb der Preisgarantie gestiegen",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			return sp.When(!i.PriceRoseOn.IsZero() && !i.GuaranteedUntil.Before(i.PriceRoseOn), "price_rose_on", i.PriceRoseOn, "guaranteed_until", i.GuaranteedUntil)
		})
	s.Check("SECT41A_IMSYS_REQUIRED", 75, "A dynamic tariff is billed without a smart metering system", "Ein dynamischer Tarif wird ohne intelligentes Messsystem abgerechnet",
		func(i *Invoice, _ sp.Clock) sp.Verdict { return sp.When(i.Dynamic && !i.IMSys) })
	s.Check("ARITHMETIC_INVARIANT", 80, "The invoice does not add up", "Die Rechnung geht nicht auf",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			lines := sp.Sum(i.Lines, func(l Line) decimal.Decimal { return l.Net })
			return sp.When(tolerance.Apart(lines, i.Net) || tolerance.Apart(i.Net.Add(i.VAT), i.Gross) || tolerance.Apart(sp.Percent(i.Rate, i.Net), i.VAT),
				"lines_eur", lines, "net_eur", i.Net, "vat_eur", i.VAT, "gross_eur", i.Gross)
		})
	s.Check("INVALID_MWST_RATE", 80, "The rate of VAT is none of those in force", "Der Umsatzsteuersatz gehört nicht zu den geltenden",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			return sp.When(!slices.ContainsFunc([]decimal.Decimal{decimal.Zero, reduced.Value, standard.Value}, i.Rate.Equal), "vat_percent", i.Rate)
		})
	s.Check("SECT40_BERECHNUNGSFAKTOREN_MISSING", 40, "The number, the period, the readings or the price factors are missing", "Nummer, Zeitraum, Zählerstände oder Berechnungsfaktoren fehlen",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			return sp.When(i.Number == "" || i.From.IsZero() || i.Until.IsZero() || !i.Shown.Readings || !i.Shown.Factors)
		})
	s.Check("SECT40_NB_CODE_MISSING", 35, "The grid operator's code is missing", "Die Codenummer des Netzbetreibers fehlt",
		func(i *Invoice, _ sp.Clock) sp.Verdict { return sp.When(!i.Shown.NBCode) })
	s.Check("SECT40_UMLAGEN_NOT_ITEMISED", 35, "The levies are not itemised", "Die Umlagen werden nicht gesondert ausgewiesen",
		func(i *Invoice, _ sp.Clock) sp.Verdict {
			return sp.When(!slices.ContainsFunc(i.Lines, func(l Line) bool { return l.Kind == "levy" }))
		})
	s.Check("SECT42_ENERGIEMIX_MISSING", 35, "The fuel mix is missing", "Die Stromkennzeichnung fehlt",
		func(i *Invoice, _ sp.Clock) sp.Verdict { return sp.When(i.Sparte == "strom" && !i.Shown.FuelMix) })
	return s.Specialist
}
