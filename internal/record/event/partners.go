package event

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/letter"
)

// The types of event about new partners.
const (
	TypeSupplyStart = "kundenhochlauf_quellstand"
	TypeMail        = "erstkontakt_mailbox"
)

// SupplyData is the data of a [TypeSupplyStart] event.
type SupplyData struct {
	Partner     string        `json:"partner" jsonschema:"The grid operator's MP-ID."`
	From        calendar.Date `json:"supply_from" jsonschema:"The first day of supply. Of several, the earliest counts."`
	ContactedAt time.Time     `json:"contacted_at,omitzero" jsonschema:"When the grid operator was first written to, if that was not done through Klärfall."`
}

func partners() []Entry {
	const partner = "9900000000029"
	return []Entry{
		{TypeSupplyStart, "Supply is confirmed for a customer in a grid operator's grid.",
			SupplyData{Partner: partner, From: calendar.Date{Year: 2027, Month: time.January, Day: 1}}},
		{TypeMail, "A partner has written. A whole mail can also be [delivered as it is](onboarding.md#getting-replies-in).",
			letter.Letter{
				From: "mako@partner.example", Subject: "AW: Erstkontakt", Text: "Wir haben Sie als Marktpartner angelegt.",
				MPIDs: []string{partner}, Date: time.Date(2026, time.December, 14, 8, 5, 0, 0, time.UTC),
			}},
	}
}
