package onboarding

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// The types of subject that checks are about.
const (
	// SubjectOnboarding is a grid operator on its way to knowing us. Its id is the MP-ID.
	SubjectOnboarding = "onboarding"
	// SubjectReply is one received mail. Its id is a digest.
	SubjectReply = "reply"
)

var source = facts.Subject{Type: "connection", ID: "onboarding"}

const (
	supplyKey   = "supply" // calendar.Date, the earliest
	mailPrefix  = "mail/"  // Sent, in their order
	replyPrefix = "reply/" // the id of a reply, the latest first
	letterKey   = "letter" // received
	rulingKey   = "ruling" // ruling, the latest
)

// maxRead is how many characters of a reply are kept in its facts. It is what a model may see.
const maxRead = 1000

func onboardingOf(mpid string) facts.Subject { return facts.Subject{Type: SubjectOnboarding, ID: mpid} }

func replyOf(id string) facts.Subject { return facts.Subject{Type: SubjectReply, ID: id} }

// The kinds of mail that we send.
const (
	firstContact = "first_contact"
	reminder     = "reminder"
	information  = "information"
)

// Sent is a mail of ours. To is empty if it went out by other means.
type Sent struct {
	Kind string    `json:"kind"`
	To   string    `json:"to,omitempty"`
	At   time.Time `json:"at"`
}

func (s Sent) fact(mpid string) facts.Entry {
	return facts.Entry{Subject: onboardingOf(mpid), Key: mailPrefix + store.Stamp(s.At) + s.Kind, Value: s}
}

type received struct {
	letter.Letter
	Partner  string    `json:"partner,omitempty"`
	Admitted time.Time `json:"admitted"`
}

// A ruling is a person's verdict.
type ruling struct {
	mako.Signature
	Verdict string `json:"verdict"`
	Partner string `json:"partner,omitempty"`
}

// listed puts a reply on its partner's list.
func listed(mpid, id string, at time.Time) facts.Entry {
	return facts.Entry{Subject: onboardingOf(mpid), Key: fmt.Sprintf("%s%012d/%s", replyPrefix, 1<<39-at.Unix(), id), Value: id}
}

func emitAll(emit func(facts.Entry) error, entries ...facts.Entry) error {
	for _, e := range append(entries, facts.Entry{Subject: source, Auxiliary: true, Key: "any", Value: true}) {
		if err := emit(e); err != nil {
			return err
		}
	}
	return nil
}

func (o *onboarding) foldSupply(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	d, err := event.Decode[event.SupplyData](content)
	switch err = cmp.Or(err, facts.CheckTime("contacted_at", d.ContactedAt, e.Time)); {
	case err != nil:
		return err
	case !mako.IsPartner(d.Partner) || o.Ours(d.Partner):
		return fmt.Errorf("partner is %.40q; write the grid operator's MP-ID, which has 13 digits", d.Partner)
	case d.From.IsZero():
		return errors.New("supply_from is missing; write it as 2026-12-24")
	}
	entries := []facts.Entry{{Subject: onboardingOf(d.Partner), Key: supplyKey, Rank: -d.From.At(0, 0).Unix(), Value: d.From}}
	if !d.ContactedAt.IsZero() {
		entries = append(entries, Sent{Kind: firstContact, At: d.ContactedAt.UTC()}.fact(d.Partner))
	}
	return emitAll(emit, entries...)
}

func (o *onboarding) foldMail(e *event.Event, content io.Reader, emit func(facts.Entry) error) error {
	l, err := event.Decode[letter.Letter](content)
	if err != nil {
		return err
	}
	if l = l.Trimmed(); l.From == "" {
		return errors.New("from is missing; write the sender's address")
	}
	id := canon.ID(16, string(o.ObjectKey), canon.Hash(l))
	r := received{Letter: l, Admitted: e.Time.UTC()}
	if facts.CheckTime("date", l.Date, e.Time) != nil || l.Date.IsZero() {
		r.Date = r.Admitted // the sender's clock is not ours to refuse
	}
	others := slices.DeleteFunc(slices.Clone(l.MPIDs), func(id string) bool { return o.Ours(id) || !mako.IsPartner(id) })
	if r.MPIDs, r.Text = nil, fmt.Sprintf("%.*s", maxRead, l.Text); len(slices.Compact(others)) == 1 {
		r.Partner = others[0]
	}
	entries := []facts.Entry{{Subject: replyOf(id), Key: letterKey, Rank: -e.Time.UnixMilli(), Value: r}}
	if r.Partner != "" {
		entries = append(entries, listed(r.Partner, id, r.Date))
	}
	return emitAll(emit, entries...)
}
