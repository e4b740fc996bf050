package contracts

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Product is a tariff that is on sale.
type Product struct {
	Sparte      string           `json:"sparte" enum:"strom gas waerme" jsonschema:"The commodity."`
	Type        string           `json:"bo4e_type,omitzero" jsonschema:"The _typ of its BO4E object."`
	Positions   int              `json:"price_positions" jsonschema:"How many prices that has."`
	MixYear     int              `json:"mix_year,omitzero" jsonschema:"The year of its Stromkennzeichnung."`
	Renewable   *decimal.Decimal `json:"renewable_percent,omitempty" jsonschema:"The share in that."`
	CO2         *decimal.Decimal `json:"co2_g_per_kwh,omitempty" jsonschema:"Its emissions."`
	Nuclear     *decimal.Decimal `json:"nuclear_waste_g_per_kwh,omitempty" jsonschema:"Its radioactive waste."`
	Dynamic     bool             `json:"dynamic" jsonschema:"Whether its price follows the spot market."`
	PricesUntil calendar.Date    `json:"prices_until,omitzero" jsonschema:"The last day with spot prices."`
	Quotes      []calendar.Date  `json:"open_quotes" jsonschema:"The last valid day of each quote that nobody has followed up."`
}

var products = sp.Describe[Product](sp.Kind{Name: "product", Key: "product_id", About: "A tariff that is on sale.", Lasting: true})

// Productd checks that a product can be sold and billed.
func Productd() *sp.Specialist {
	s := sp.New(products, sp.Profile{
		Slug: "productd", Name: "Products", Goal: "Keep each product complete, its fuel mix current and its spot prices loaded.",
		Arm: sp.LF, Desk: sp.BillingCompliance, Window: "1WT", Events: []string{"de.tarif.product.updated", "de.tarif.angebot.abgelaufen", "de.tarif.epex.missing"},
		Advice:  sp.Text{English: "Complete the product's data in the tariff system.", German: "Vervollständigen Sie die Produktdaten im Tarifsystem."},
		Example: `{"sparte": "strom", "bo4e_type": "TARIF", "price_positions": 2, "mix_year": 2024, "renewable_percent": "61.5", "co2_g_per_kwh": "290", "nuclear_waste_g_per_kwh": "0", "dynamic": false, "open_quotes": []}`,
	})
	var (
		month = s.Claimed("mix_month", "7", "§ 42 Abs. 1 EnWG", "The month from whose first day the fuel mix must be last year's.")
		hour  = s.Ours("spot_hour", "14", "The hour by which tomorrow's spot prices must be there.")
	)
	s.Check("PRODUCT_INCOMPLETE", 50, "The product has no BO4E type or no price", "Dem Produkt fehlen BO4E-Typ oder Preis",
		func(p *Product, _ sp.Clock) sp.Verdict { return sp.When(p.Type == "" || p.Positions == 0) })
	s.Check("SECT42_STROMKENNZEICHNUNG_INCOMPLETE", 55, "The Stromkennzeichnung lacks a figure", "In der Stromkennzeichnung fehlt eine Angabe",
		func(p *Product, _ sp.Clock) sp.Verdict {
			return sp.When(p.Sparte == "strom" && (p.MixYear == 0 || p.Renewable == nil || p.CO2 == nil || p.Nuclear == nil))
		})
	s.Check("SECT42_STROMKENNZEICHNUNG_STALE", 55, "The Stromkennzeichnung is out of date", "Die Stromkennzeichnung ist veraltet",
		func(p *Product, now sp.Clock) sp.Verdict {
			stale := calendar.Month{Year: min(p.MixYear, 2100) + 2, Month: time.January}.Add(month.N() - 1).First()
			return sp.When(p.Sparte == "strom" && p.MixYear > 0 && now.Begun(stale), "mix_year", p.MixYear)
		})
	s.Check("SECT41A_EPEX_MISSING", 75, "A dynamic product lacks the next day's prices", "Einem dynamischen Produkt fehlen die Preise des Folgetags",
		func(p *Product, now sp.Clock) sp.Verdict {
			if p.PricesUntil.IsZero() {
				return sp.When(p.Dynamic)
			}
			return sp.When(p.Dynamic && now.Passed(p.PricesUntil.At(hour.N(), 0)), "prices_until", p.PricesUntil).By(sp.End(p.PricesUntil))
		})
	s.Check("QUOTE_EXPIRED", 20, "A quote has run out without a follow-up", "Ein Angebot lief ohne Nachfassen ab",
		func(p *Product, now sp.Clock) sp.Verdict { return sp.Among("open_quotes", p.Quotes, now.Over) })
	return s.Specialist
}
