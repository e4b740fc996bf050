package mako

import (
	"cmp"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// maxContacts is how many of a PARTIN's contacts are kept. The number is ours.
const maxContacts = 30

// A sender is what a PARTIN has said about its sender so far.
type sender struct {
	name     string
	contacts []edifact.Contact
	// chosen is the contact that mail goes to.
	chosen edifact.Contact
}

func (s *sender) company(name string) error {
	s.name = cmp.Or(s.name, name)
	return nil
}

func (s *sender) contact(c edifact.Contact) error {
	if len(s.contacts) == 0 || preference(c) > preference(s.chosen) {
		s.chosen = c
	}
	if len(s.contacts) < maxContacts && !slices.Contains(s.contacts, c) {
		s.contacts = append(s.contacts, c)
	}
	return nil
}

// preference is ours: the first address under NAD+Z10, the desk for data exchange, or else the first of all.
func preference(c edifact.Contact) int {
	switch {
	case c.Email == "":
		return 0
	case c.Topic != "Z10":
		return 1
	}
	return 2
}

// introduction emits a received PARTIN. Each is complete, so the latest by UNB time replaces all of the others.
func (f *folding) introduction() {
	ic, s := &f.e.Interchange, &f.sender
	card := partner.Card{}
	card.Set(partner.Name, s.name)
	card.Set(partner.Email, s.chosen.Email)
	card.Set(partner.Contact, s.chosen.Name)
	card.Set(partner.Phone, s.chosen.Phone)
	for _, pid := range ic.PIDs {
		card.Set(partner.Role, cmp.Or(card[partner.Role], partner.RoleOf(pid)))
	}
	rank, more := ic.Prepared.Unix(), len(s.contacts) > 1
	if more {
		f.quote(facts.Entry{Subject: desksOf(f.ref.Sender), Auxiliary: true, Key: desksKey, Rank: rank, Value: desks{f.digest(), s.contacts}})
	}
	f.quote(facts.Entry{Subject: ContactOf(f.ref.Sender), Key: partinKey, Rank: rank, Value: Introduction{
		Digest: f.digest(), Reference: ic.Reference, Prepared: ic.Prepared, Card: card, Topic: s.chosen.Topic, More: more,
	}})
}
