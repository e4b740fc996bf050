package contracts

import (
	"time"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Portal is what a customer should have been told, and has been.
type Portal struct {
	Active    bool       `json:"active" jsonschema:"Whether the customer uses the portal."`
	Occasions []Occasion `json:"occasions" jsonschema:"What has happened of late."`
}

// An Occasion calls for a notice.
type Occasion struct {
	Kind     string    `json:"kind" enum:"invoice eeg_expiry dunning tariff_change" jsonschema:"What has happened."`
	At       time.Time `json:"at" jsonschema:"When."`
	Told     string    `json:"told,omitzero" enum:"portal letter" jsonschema:"How the customer has been told."`
	Reviewed bool      `json:"reviewed,omitzero" jsonschema:"Whether a person has read the notice."`
}

var portals = sp.Describe[Portal](sp.Kind{Name: "portal", Key: "kunden_id", About: "The notices to one customer.", Personal: true})

// Portald sees that each occasion reaches the customer, and that a person reads the delicate notices.
func Portald() *sp.Specialist {
	s := sp.New(portals, sp.Profile{
		Slug: "portald", Name: "Customer notices", Goal: "Have each customer told what concerns them, by a way that reaches them.",
		Arm: sp.LF, Desk: sp.CustomerService, Window: "2WT",
		Events:  []string{"de.accounting.mahnung.issued", "de.billing.rechnung.erstellt", "de.eeg.anlage.foerderung-auslaufend", "de.vertrag.updated"},
		Advice:  sp.Text{English: "Read the notice, and send it by letter if the portal does not reach the customer.", German: "Prüfen Sie die Mitteilung und senden Sie sie per Brief, falls das Portal den Kunden nicht erreicht."},
		Example: `{"active": false, "occasions": [{"kind": "dunning", "at": "2026-10-13T08:00:00Z", "told": "portal", "reviewed": true}]}`,
	})
	within := s.Ours("notice_hours", "24", "The time from an occasion to its notice.")
	untold := func(kind string) func(*Portal, sp.Clock) sp.Verdict {
		return func(p *Portal, now sp.Clock) sp.Verdict {
			return sp.Among("occasions", p.Occasions, func(o Occasion) bool {
				reached := o.Told == "letter" || o.Told == "portal" && p.Active
				return o.Kind == kind && !reached && now.Passed(o.At.Add(within.Of(time.Hour)))
			})
		}
	}
	s.Check("INVOICE_READY", 25, "The customer has not been told of an invoice", "Der Kunde weiß nichts von einer Rechnung", untold("invoice"))
	s.Check("EEG_EXPIRY", 35, "The customer has not been told that the EEG support ends", "Der Kunde weiß nichts vom Ende der EEG-Förderung", untold("eeg_expiry"))
	s.Check("DUNNING", 50, "A reminder has not reached the customer", "Eine Mahnung hat den Kunden nicht erreicht", untold("dunning"))
	s.Check("TARIFF_CHANGE", 55, "The customer has not been told of a change of tariff", "Der Kunde weiß nichts von einem Tarifwechsel", untold("tariff_change"))
	s.Check("REVIEW_NEEDED", 35, "A person must read a notice on dunning or prices", "Eine Mitteilung über Mahnung oder Preise braucht eine Prüfung",
		func(p *Portal, _ sp.Clock) sp.Verdict {
			return sp.Among("occasions", p.Occasions, func(o Occasion) bool { return !o.Reviewed && (o.Kind == "dunning" || o.Kind == "tariff_change") })
		})
	return s.Specialist
}
