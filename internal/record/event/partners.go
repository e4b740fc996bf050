package event

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
)

// The types of event about new partners and about settlement.
const (
	TypeSupplyStart    = "kundenhochlauf_quellstand"
	TypeMail           = "erstkontakt_mailbox"
	TypeSeriesExpected = "series_expected"
	TypeOwnSums        = "own_sums"
)

// SupplyData is the data of a [TypeSupplyStart] event.
type SupplyData struct {
	Partner     string        `json:"partner" jsonschema:"The grid operator's MP-ID."`
	From        calendar.Date `json:"supply_from" jsonschema:"The first day of supply. Of several, the earliest counts."`
	ContactedAt time.Time     `json:"contacted_at,omitzero" jsonschema:"When the grid operator was first written to, if that was not done through Klärfall."`
}

// ExpectedData is the data of a [TypeSeriesExpected] event.
type ExpectedData struct {
	AsOf   time.Time        `json:"as_of,omitzero" jsonschema:"When the list was made. For each series the latest counts. By default when the event is admitted."`
	Series []mabis.Expected `json:"series" jsonschema:"The series. One that is left out stays as it was."`
}

// SumsData is the data of a [TypeOwnSums] event.
type SumsData struct {
	AsOf time.Time   `json:"as_of,omitzero" jsonschema:"As in series_expected."`
	Sums []mabis.Sum `json:"sums" jsonschema:"The sums."`
}

func partners() []Entry {
	const partner, point = "9900000000029", "DE0000000000000000000000000000011"
	november := calendar.Month{Year: 2026, Month: time.November}
	return []Entry{
		{TypeSupplyStart, "Supply is confirmed for a customer in a grid operator's grid.",
			SupplyData{Partner: partner, From: calendar.Date{Year: 2027, Month: time.January, Day: 1}}},
		{TypeMail, "A partner has written. A whole mail can also be [delivered as it is](onboarding.md#getting-replies-in).",
			letter.Letter{
				From: "mako@partner.example", Subject: "AW: Erstkontakt", Text: "Wir haben Sie als Marktpartner angelegt.",
				MPIDs: []string{partner}, Date: time.Date(2026, time.December, 14, 8, 5, 0, 0, time.UTC),
			}},
		{TypeSeriesExpected, "These sum series are expected. A list can also be [imported as CSV](settlement.md#the-two-lists).",
			ExpectedData{Series: []mabis.Expected{{Point: point, Gebiet: "11YBEISPIEL-BG-O", Kind: mabis.BKSZR, Category: "A", Partner: partner, From: november}}}},
		{TypeOwnSums, "This is what our own books have for some series.",
			SumsData{Sums: []mabis.Sum{{Point: point, Month: november, KWh: decimal.New(1234565, -1)}}}},
	}
}
