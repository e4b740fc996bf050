// Package invoices holds the specialists for the invoices that a supplier sends to its customers.
package invoices

import (
	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Invoice is one that has been made for a customer.
type Invoice struct {
	Sparte  string          `json:"sparte" enum:"strom gas" jsonschema:"The commodity."`
	Number  string          `json:"number,omitzero" jsonschema:"As printed."`
	From    calendar.Date   `json:"period_from,omitzero" jsonschema:"The first day billed, as printed."`
	Until   calendar.Date   `json:"period_to,omitzero" jsonschema:"The last one."`
	PayBy   calendar.Date   `json:"pay_by,omitzero" jsonschema:"The due date, as printed."`
	Lines   []Line          `json:"lines" jsonschema:"Its positions."`
	Net     decimal.Decimal `json:"net_eur" jsonschema:"The net total."`
	Rate    decimal.Decimal `json:"vat_percent" jsonschema:"The rate of VAT."`
	VAT     decimal.Decimal `json:"vat_eur" jsonschema:"Its amount."`
	Gross   decimal.Decimal `json:"gross_eur" jsonschema:"The amount to pay."`
	Shown   Shown           `json:"shown" jsonschema:"What else the document shows."`
	Opening Reading         `json:"opening" jsonschema:"The reading at the start."`
	Closing Reading         `json:"closing" jsonschema:"The reading at the end."`

	Dynamic         bool          `json:"dynamic_tariff" jsonschema:"Whether the price follows the spot market."`
	IMSys           bool          `json:"imsys" jsonschema:"Whether the location has a smart metering system."`
	GuaranteedUntil calendar.Date `json:"guaranteed_until,omitzero" jsonschema:"The last day of a price guarantee."`
	PriceRoseOn     calendar.Date `json:"price_rose_on,omitzero" jsonschema:"The day within the period from which a higher price is billed."`
	Earlier         []Earlier     `json:"earlier" jsonschema:"Up to three earlier invoices for the location, the latest first."`
}

// A Line is one position.
type Line struct {
	Kind string          `json:"kind" enum:"energy base grid levy other" jsonschema:"What it is for."`
	Net  decimal.Decimal `json:"net_eur" jsonschema:"Its amount."`
}

// Shown says which items are printed.
type Shown struct {
	Amount   bool `json:"amount" jsonschema:"The amount to pay."`
	Readings bool `json:"readings" jsonschema:"The readings at both ends."`
	Factors  bool `json:"price_factors" jsonschema:"The factors of the price."`
	NBCode   bool `json:"nb_code" jsonschema:"The grid operator's code."`
	FuelMix  bool `json:"fuel_mix" jsonschema:"The Stromkennzeichnung."`
}

// A Reading is a register's value.
type Reading struct {
	Meter     string          `json:"meter" jsonschema:"The meter's number."`
	KWh       decimal.Decimal `json:"kwh" jsonschema:"The value."`
	Estimated bool            `json:"estimated" jsonschema:"Whether it is a substitute."`
}

// An Earlier invoice is one to compare with.
type Earlier struct {
	Until     calendar.Date   `json:"period_to" jsonschema:"The last day that it billed."`
	Gross     decimal.Decimal `json:"gross_eur" jsonschema:"Its amount."`
	Estimated bool            `json:"estimated" jsonschema:"Whether it ended on a substitute reading."`
}

var invoices = sp.Describe[Invoice](sp.Kind{Name: "invoice", Key: "record_id", About: "An invoice to a customer."})

const created = "de.billing.rechnung.erstellt"

const exampleInvoice = `{"sparte": "strom", "number": "R-2026-4711", "period_from": "2026-09-01", "period_to": "2026-09-30", "pay_by": "2026-10-20",
	"lines": [{"kind": "energy", "net_eur": "160.00"}, {"kind": "levy", "net_eur": "40.00"}], "net_eur": "200.00", "vat_percent": "19", "vat_eur": "38.00", "gross_eur": "238.00",
	"shown": {"amount": true, "readings": true, "price_factors": true, "nb_code": true, "fuel_mix": true},
	"opening": {"meter": "Z1", "kwh": "1000", "estimated": false}, "closing": {"meter": "Z1", "kwh": "1600", "estimated": false},
	"dynamic_tariff": false, "imsys": false, "guaranteed_until": "2026-12-31", "price_rose_on": "2026-09-15",
	"earlier": [{"period_to": "2026-08-31", "gross_eur": "140.00", "estimated": false}, {"period_to": "2026-07-31", "gross_eur": "150.00", "estimated": false}]}`
