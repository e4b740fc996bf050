package mako

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skill"
)

const adviceToAsk = "Ask the partner what exactly it objects to."

// A Chase is the mail about a file of ours (Quittungs-Nachfass).
type Chase struct {
	Envelope
	Receiver  string `json:"receiver"`
	Reference string `json:"reference"`
	// Missing describes the answer that has not come, and Rejected one that we ask
	// about. Without either, the mail asks the partner to set up our MP-ID.
	Missing  *Missing  `json:"missing,omitempty"`
	Rejected *Rejected `json:"rejected,omitempty"`
}

// Missing is an overdue answer to an interchange.
type Missing struct {
	Answer      string    `json:"answer"`
	MessageType string    `json:"message_type"`
	SentAt      time.Time `json:"sent_at"`
	Due         time.Time `json:"due"`
}

// ChaseOrHandOver is [Site.MailOrHandOver] with a [Chase].
func (m *Mako) ChaseOrHandOver(ctx context.Context, env *skill.Env, f *skill.Finding, ref Ref, missing *Missing) error {
	closing := "The case closes by itself once the partner has accepted any file from this MP-ID."
	if missing != nil {
		closing = "The case closes by itself once Klärfall has seen the partner's answer."
	}
	return m.MailOrHandOver(ctx, env, f, m.Chase, closing, func(to string) Mail {
		return Chase{Envelope: Envelope{To: to, Sender: ref.Sender}, Receiver: ref.Receiver, Reference: ref.Reference, Missing: missing}
	})
}

// Write implements [Mail].
func (c Chase) Write() (target, subject, request string) {
	ref := Ref{Link{c.Sender, c.Receiver}, c.Reference}
	switch target = ref.String(); {
	case c.Missing != nil:
		subject, request = c.overdue()
	case c.Rejected != nil:
		subject, request = c.question()
	default:
		target = ref.Link.String()
		subject, request = c.unknown()
	}
	return target, subject, request
}

func (c Chase) overdue() (subject, request string) {
	german := func(t time.Time) string { return t.In(calendar.Berlin).Format("02.01.2006 um 15:04 Uhr") }
	return fmt.Sprintf("Fehlende %s zur Übertragungsdatei %s", c.Missing.Answer, c.Reference),
		fmt.Sprintf("am %s haben wir die Übertragungsdatei %s (%s) an Ihre MP-ID %s gesendet.\n"+
			"Die %s dazu war am %s fällig und liegt uns nicht oder nicht für alle Vorgänge vor.\n\n"+
			"Bitte senden Sie die Antwort, oder teilen Sie uns mit, falls die Datei Sie nicht erreicht hat.",
			german(c.Missing.SentAt), c.Reference, c.Missing.MessageType, c.Receiver, c.Missing.Answer, german(c.Missing.Due))
}

func (c Chase) unknown() (subject, request string) {
	return fmt.Sprintf("Bitte richten Sie unsere MP-ID %s ein", c.Sender),
		fmt.Sprintf("Sie haben unsere Übertragungsdatei %s an Ihre MP-ID %s mit dem CONTRL-Code 23 (unbekannter Absender) abgelehnt.\n\n"+
			"Bitte richten Sie unsere MP-ID %s als Marktpartner ein, und geben Sie uns danach kurz Bescheid. Wir senden die Datei dann erneut.",
			c.Reference, c.Receiver, c.Sender)
}
