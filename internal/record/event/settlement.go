package event

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
)

// The types of event about settlement.
const (
	TypeSeriesExpected = "series_expected"
	TypeOwnSums        = "own_sums"
)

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

func settlement() []Entry {
	const partner, point = "9900000000029", "DE0000000000000000000000000000011"
	november := calendar.Month{Year: 2026, Month: time.November}
	return []Entry{
		{TypeSeriesExpected, "These sum series are expected. A list can also be [imported as CSV](settlement.md#the-two-lists).",
			ExpectedData{Series: []mabis.Expected{{Point: point, Gebiet: "11YBEISPIEL-BG-O", Kind: mabis.BKSZR, Category: "A", Partner: partner, From: november}}}},
		{TypeOwnSums, "This is what our own books have for some series.",
			SumsData{Sums: []mabis.Sum{{Point: point, Month: november, KWh: decimal.New(1234565, -1)}}}},
	}
}
