package mako

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// SubjectContact is a partner as the directory knows it. Its id is an MP-ID.
const SubjectContact = "contact"

// Each source has a key of its own, so the order in which they speak does not matter (G11).
const (
	partinKey   = "partin"   // Introduction
	importKey   = "import"   // Imported
	deferralKey = "deferral" // Deferral
	desksKey    = "desks"    // desks, in a subject of its own
)

// ContactOf returns the subject of a partner's profile.
func ContactOf(mpid string) facts.Subject { return facts.Subject{Type: SubjectContact, ID: mpid} }

// desksOf holds what only a partner's own page shows, which leaves a profile one small item.
func desksOf(mpid string) facts.Subject { return facts.Subject{Type: "desks", ID: mpid} }

// Annexes returns the subjects beside [ContactOf] that hold what people have written about a partner.
func Annexes(mpid string) []facts.Subject {
	return []facts.Subject{desksOf(mpid), bookOf(mpid, LogNotes)}
}

// A Profile is what each source says about a partner.
type Profile struct {
	ID string
	// Configured is the mail address from the configuration.
	Configured string
	// Entered is the one from the ledger.
	Entered  Entry
	Imported Imported
	PARTIN   Introduction
	// Deferral is the latest, whether or not it still holds.
	Deferral Deferral
}

// An Introduction is what a partner's latest PARTIN says.
type Introduction struct {
	// Digest comes first, so that of two files from one minute the same one wins here and in [desks].
	Digest    string       `json:"digest"`
	Reference string       `json:"reference"`
	Prepared  time.Time    `json:"prepared"`
	Card      partner.Card `json:"card"`
	// Topic is that of the contact on the card. More says that the file has others.
	Topic string `json:"topic,omitempty"`
	More  bool   `json:"more,omitzero"`
}

type desks struct {
	Digest   string            `json:"digest"`
	Contacts []edifact.Contact `json:"contacts"`
}

// A Signature says who changed something, and when.
type Signature struct {
	// Revision rises with each change, and so ranks the fact. It is 0 if there was none.
	Revision int64     `json:"revision"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
}

// Imported is what people's lists have said.
type Imported struct {
	Signature
	// Import is the id of the last import that changed the card.
	Import string       `json:"import"`
	Card   partner.Card `json:"card"`
}

// A Deferral (Zurückstellung) is a person's note that a partner is not to be written to.
type Deferral struct {
	Signature
	// Until is the last day on which it holds, and zero once it is lifted.
	Until  calendar.Date `json:"until,omitzero"`
	Reason string        `json:"reason,omitempty"`
}

// Fact returns the entry that stores i for a partner.
func (i Imported) Fact(mpid string) facts.Entry {
	return facts.Entry{Subject: ContactOf(mpid), Key: importKey, Rank: i.Revision, Value: i}
}

// Fact returns the entry that stores d for a partner.
func (d Deferral) Fact(mpid string) facts.Entry {
	return facts.Entry{Subject: ContactOf(mpid), Key: deferralKey, Rank: d.Revision, Value: d}
}

// Holds reports whether the deferral is in force. passed says whether a moment has come.
func (d Deferral) Holds(passed func(time.Time) bool) bool {
	return !d.Until.IsZero() && !passed(d.Until.At(24, 0).UTC())
}

// Profile reads a partner's profile. That of an unknown partner has only its ID.
func (s *Site) Profile(ctx context.Context, r *facts.Reader, mpid string) (*Profile, error) {
	p, in := &Profile{ID: mpid, Configured: s.Addresses[mpid]}, ContactOf(mpid)
	err := cmp.Or(
		read(ctx, r, in, partinKey, &p.PARTIN), read(ctx, r, in, importKey, &p.Imported),
		read(ctx, r, in, deferralKey, &p.Deferral),
	)
	if err == nil {
		p.Entered, err = ReadEntry(ctx, r, mpid, ContactAddresses, "")
	}
	return p, err
}

// read leaves value as it is if the subject has no such fact.
func read[T any](ctx context.Context, r *facts.Reader, in facts.Subject, key string, value *T) error {
	for found, err := range facts.Scan[T](ctx, r, facts.Range{Subject: in, Prefix: key}) {
		*value = found
		return err
	}
	return nil
}

// Known reports whether anything has been said about the partner.
func (p *Profile) Known() bool {
	return p.Configured != "" || p.PARTIN.Card != nil || p.Imported.Revision > 0 || p.Deferral.Revision > 0 || p.Entered.Revision > 0
}

// A Source is where a value comes from.
type Source string

// The sources. Each overrules those after it.
const (
	FromConfiguration Source = "configuration"
	FromLedger        Source = "ledger"
	FromImport        Source = "import"
	FromPARTIN        Source = "partin"
)

// A Value is what one source says about one field.
type Value struct {
	Text   string
	Source Source
}

// Values returns what the sources say about a field. The first counts, and overrules the rest.
func (p *Profile) Values(f partner.Field) []Value {
	configured, entered := partner.Card{partner.Email: p.Configured}, partner.Card{partner.Email: p.Entered.Value}
	all := []Value{{configured[f], FromConfiguration}, {entered[f], FromLedger}, {p.Imported.Card[f], FromImport}, {p.PARTIN.Card[f], FromPARTIN}}
	return slices.DeleteFunc(all, func(v Value) bool { return v.Text == "" })
}

// Value returns the value that counts, or the zero Value.
func (p *Profile) Value(f partner.Field) Value { return cmp.Or(p.Values(f)...) }

// Contacts returns all that the partner's latest PARTIN names.
func (p *Profile) Contacts(ctx context.Context, r *facts.Reader) ([]edifact.Contact, error) {
	var all desks
	if p.PARTIN.More {
		err := read(ctx, r, desksOf(p.ID), desksKey, &all)
		return all.Contacts, err
	}
	card := p.PARTIN.Card
	if only := (edifact.Contact{Topic: p.PARTIN.Topic, Name: card[partner.Contact], Email: card[partner.Email], Phone: card[partner.Phone]}); only.Email+only.Phone != "" {
		return []edifact.Contact{only}, nil
	}
	return nil, nil
}
