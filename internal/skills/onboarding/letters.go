package onboarding

import (
	"fmt"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// An Introduction holds the arguments that say who writes to whom.
type Introduction struct {
	mako.Envelope
	Receiver     string   `json:"receiver"`
	Company      string   `json:"company,omitempty"`
	Bilanzkreise []string `json:"bilanzkreise,omitempty"`
}

func (o *onboarding) introduce(to, partner string) Introduction {
	return Introduction{mako.Envelope{To: to, Sender: o.Strom()}, partner, o.Company, o.Bilanzkreise}
}

func (i Introduction) introduction() Introduction { return i }

func (i Introduction) subject(text string) string { return letter.Tag(i.Receiver) + " " + text }

func (i Introduction) data() string {
	lines := []string{"Marktrolle: Bilanzkreisverantwortlicher (Strom)", "MP-ID: " + i.Sender}
	if i.Company != "" {
		lines = append([]string{"Unternehmen: " + i.Company}, lines...)
	}
	if len(i.Bilanzkreise) > 0 {
		lines = append(lines, "Bilanzkreise: "+strings.Join(i.Bilanzkreise, ", "))
	}
	return strings.Join(lines, "\n")
}

// A Contact holds the arguments of first_contact (Erstkontakt).
type Contact struct{ Introduction }

// Write implements [mako.Mail].
func (c Contact) Write() (target, subject, request string) {
	return c.Receiver, c.subject("Aufnahme der Marktkommunikation"),
		"in Ihrem Netzgebiet werden künftig Kunden über unseren Bilanzkreis beliefert. Bitte richten Sie uns als Marktpartner ein:\n\n" + c.data() +
			"\n\nBitte antworten Sie kurz auf diese Mail, sobald das geschehen ist. Wir senden Ihnen dann unsere PARTIN und die Zuordnungsermächtigung."
}

// A Reminder holds the arguments of remind.
type Reminder struct {
	Introduction
	SentAt time.Time `json:"sent_at"`
}

// Write implements [mako.Mail].
func (r Reminder) Write() (target, subject, request string) {
	return r.Receiver, r.subject("Erinnerung: Aufnahme der Marktkommunikation"),
		fmt.Sprintf("am %s haben wir Sie gebeten, uns als Marktpartner einzurichten:\n\n%s\n\nBitte teilen Sie uns mit, ob das geschehen ist oder was Ihnen dafür noch fehlt.",
			r.SentAt.In(calendar.Berlin).Format("02.01.2006"), r.data())
}

// Information holds the arguments of inform (Auskunft).
type Information struct {
	Introduction
	// Reply is the one that asks.
	Reply string `json:"reply"`
}

// Write implements [mako.Mail].
func (i Information) Write() (target, subject, request string) {
	return i.Receiver + "/" + i.Reply, i.subject("Unsere Stammdaten"),
		"vielen Dank für Ihre Rückfrage. Unsere Daten lauten:\n\n" + i.data() + "\n\nAnschrift, Bankverbindung und Ansprechpartner erhalten Sie mit unserer PARTIN."
}

// A MasterDataRequest holds the arguments of request_master_data (Stammdaten-Anfrage).
type MasterDataRequest struct{ Introduction }

// Write implements [mako.Mail].
func (m MasterDataRequest) Write() (target, subject, request string) {
	return m.Receiver, m.subject("Bitte um Ihre PARTIN"),
		fmt.Sprintf("Sie haben unsere PARTIN angenommen. Ihre eigene liegt uns noch nicht vor.\n\nBitte senden Sie sie an unsere MP-ID %s.", m.Sender)
}

const (
	aboutContact = "Mail a grid operator for the first time, and ask it to set us up."
	aboutRemind  = "Remind a grid operator of our first mail."
	aboutInform  = "Mail a grid operator the data that it has asked for."
	aboutRequest = "Ask a grid operator for its PARTIN."
	aboutAssign  = "Have our market system send the Zuordnungsermächtigungen, with its defaults."
)
