package settlement

import (
	"fmt"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// About holds the arguments that say which series and month a mail is about.
type About struct {
	mako.Envelope
	Point  string `json:"zaehlpunkt,omitempty"`
	Gebiet string `json:"bilanzierungsgebiet,omitempty"`
	Month  string `json:"month"`
}

func (w *watch) about(to string, m *Month) About {
	return About{mako.Envelope{To: to, Sender: w.Strom()}, m.Point, m.Gebiet, m.Month.String()}
}

func (a About) target() string { return strings.TrimPrefix(a.Point+":"+a.Month, ":") }

func (a About) month() string {
	year, month, _ := strings.Cut(a.Month, "-")
	return month + "/" + year
}

func (a About) series() string {
	return fmt.Sprintf("Summenzeitreihe zum MaBiS-Zählpunkt %s (Bilanzierungsgebiet %s) für %s", a.Point, a.Gebiet, a.month())
}

// What an [Enquiry] asks about.
const (
	topicMissing = "missing"
	topicAmount  = "amount"
	topicPrices  = "prices"
)

// An Enquiry holds the arguments of enquire_biko.
type Enquiry struct {
	About
	Topic string `json:"topic"`
	// Amount is the series' sum in kWh, and Reference the one that we had expected.
	Amount    string `json:"amount,omitempty"`
	Reference string `json:"expected,omitempty"`
}

// Write implements [mako.Mail].
func (e Enquiry) Write() (target, subject, request string) {
	kWh := func(amount string) string { return strings.Replace(amount, ".", ",", 1) + " kWh" }
	switch e.Topic {
	case topicPrices:
		return e.target(), "Ausgleichsenergiepreise " + e.month(),
			fmt.Sprintf("die Ausgleichsenergiepreise (reBAP) für %s liegen uns nicht oder nicht für jede Viertelstunde vor.\n\nBitte senden Sie uns die vollständige Preisliste.", e.month())
	case topicAmount:
		return e.target(), fmt.Sprintf("Rückfrage zur Menge %s, %s", e.Gebiet, e.month()),
			fmt.Sprintf("die %s ergibt %s. Erwartet hatten wir %s.\n\nBitte lassen Sie die Menge vor dem Ende des Clearings prüfen.", e.series(), kWh(e.Amount), kWh(e.Reference))
	}
	return e.target(), fmt.Sprintf("Fehlende Summenzeitreihe %s, %s", e.Gebiet, e.month()),
		fmt.Sprintf("die %s liegt uns nicht oder nicht für jeden Tag vor.\n\nBitte senden Sie sie, oder teilen Sie uns mit, falls sie auch Ihnen fehlt.", e.series())
}

// A Correction holds the arguments of request_correction (Korrektur-Mail).
type Correction struct {
	About
	Version    time.Time `json:"version"`
	Gaps       int       `json:"gaps"`
	Valueless  int       `json:"valueless"`
	Overlaps   int       `json:"overlaps"`
	Unreadable int       `json:"unreadable"`
}

// Write implements [mako.Mail].
func (c Correction) Write() (target, subject, request string) {
	request = fmt.Sprintf("die %s ist in der Version vom %s fehlerhaft:\n", c.series(), c.Version.In(calendar.Berlin).Format("02.01.2006, 15:04 Uhr"))
	labels := []string{"Fehlende Viertelstunden", "Viertelstunden ohne Wert", "Mehrfach belegte Viertelstunden", "Nicht lesbare Werte"}
	for i, count := range []int{c.Gaps, c.Valueless, c.Overlaps, c.Unreadable} {
		if count > 0 {
			request += fmt.Sprintf("\n- %s: %d", labels[i], count)
		}
	}
	return c.target(), fmt.Sprintf("Bitte um Korrektur der Summenzeitreihe %s, %s", c.Gebiet, c.month()),
		request + "\n\nBitte senden Sie vor dem Ende des Clearings eine neue Version."
}

// An ActivationChase holds the arguments of chase_activation (Aktivierungs-Nachfass).
type ActivationChase struct{ About }

// Write implements [mako.Mail].
func (a ActivationChase) Write() (target, subject, request string) {
	return a.target(), fmt.Sprintf("Aktivierung des MaBiS-Zählpunkts für %s", a.Gebiet),
		fmt.Sprintf("wir erwarten die %s. Uns liegt dafür keine gültige Aktivierung vor.\n\nBitte aktivieren Sie den Zählpunkt beim Bilanzkoordinator, oder teilen Sie uns mit, was dem entgegensteht.", a.series())
}

const (
	aboutEnquiry    = "Mail the BIKO about a series or the prices."
	aboutCorrection = "Mail the partner who builds a series, and ask for a corrected version."
	aboutChase      = "Mail the partner, and ask it to activate a MaBiS-Zählpunkt."
)
