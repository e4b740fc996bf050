package dayahead

import (
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// A CustomerMail holds the arguments of notify_customer.
type CustomerMail struct {
	mako.Envelope
	DeliveryDay string `json:"delivery_day"`
	// Cause is no_forecast or zero_forecast. Without one, the mail only tells of the risk.
	Cause string `json:"cause,omitempty"`
	Gate  string `json:"gate"`
}

// Write implements [mako.Mail].
func (m CustomerMail) Write() (target, subject, request string) {
	date, _ := calendar.ParseDate(m.DeliveryDay)
	day := date.At(0, 0).Format("02.01.2006")
	subject = "Prognose für den Liefertag " + day
	switch m.Cause {
	case noForecast.name:
		request = fmt.Sprintf("für den Liefertag %s liegt uns keine Prognose von Ihnen vor.\n\nBitte senden Sie sie so bald wie möglich.", day)
	case zeroForecast.name:
		request = fmt.Sprintf("Ihre Prognose für den Liefertag %s enthält nur Nullwerte.\n\nBitte bestätigen Sie diese, oder senden Sie eine korrigierte Prognose.", day)
	default:
		subject = "Fahrplan für den Liefertag " + day
		request = fmt.Sprintf("der Fahrplan für den Liefertag %s ist noch nicht bestätigt. Wir kümmern uns darum.", day)
	}
	return m.DeliveryDay, subject, fmt.Sprintf("%s Die Anmeldung beim Übertragungsnetzbetreiber schließt am Vortag um %s Uhr.", request, m.Gate)
}

func changeNote(day string, zones []string) string {
	return fmt.Sprintf("Fahrplan für %s vom ÜNB geändert (%s).", day, strings.Join(zones, ", "))
}

const (
	aboutCustomerMail = "Mail the customer about its forecast."
	aboutStop         = "Have our market system stop making and submitting schedules."
)
