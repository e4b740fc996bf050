// Package ledgers is how the ledgers are written to: by a tool on a case, or by a
// person directly. What checks read of them is in package mako.
package ledgers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// Deferrals names the one ledger that has a fact of its own.
const Deferrals mako.Ledger = "deferral"

// MaxDays is ours: how far ahead an entry may reach, so that no partner is forgotten.
const MaxDays = 366

// ContractStates lists what a contract can be, in the usual order.
var ContractStates = []string{"requested", "sent", "signed", "terminated"}

// A Change sets an entry, or lifts it.
type Change struct {
	// About is an MP-ID, the EIC of a Bilanzkreis, a day or a month.
	About string `json:"about"`
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`
	Until string `json:"until,omitempty"`
	Text  string `json:"text,omitempty"`
	Lift  bool   `json:"lift,omitempty"`
	// On is the day on which the change was prepared, and After the revision that it replaces.
	On    string `json:"on,omitempty"`
	After int64  `json:"after,omitempty"`
}

// A form says what the entries of one ledger have.
type form struct {
	keys []string
	// value is nil for a ledger without one.
	value            func(string) error
	until, needsText bool
}

var forms = map[mako.Ledger]form{
	Deferrals:             {until: true, needsText: true},
	mako.Exceptions:       {keys: mako.ExceptableKinds, until: true, needsText: true},
	mako.ResendNotes:      {},
	mako.FollowUps:        {until: true, needsText: true},
	mako.ContactAddresses: {value: checkAddress},
	mako.ContractStates:   {value: checkState},
	mako.LogNotes:         {needsText: true},
}

func checkAddress(text string) error {
	if ident.CheckEmail(text) != nil {
		return fmt.Errorf("%.80q is not one mail address; write a single one, without a name", text)
	}
	return nil
}

func checkState(text string) error {
	if !slices.Contains(ContractStates, text) {
		return fmt.Errorf("%.40q is no state of a contract; use one of %s", text, strings.Join(ContractStates, ", "))
	}
	return nil
}

// Entry returns what the change makes of a ledger's entry, without its signature. An error names the remedy.
func (c Change) Entry(l mako.Ledger) (mako.Entry, error) {
	f, known := forms[l]
	e := mako.Entry{Ledger: l, Key: c.Key, Text: mako.Tidy(c.Text), Lifted: c.Lift}
	switch {
	case !known:
		return e, fmt.Errorf("there is no ledger %.40q", l)
	case l == mako.LogNotes && c.Lift:
		return e, errors.New("a log note cannot be lifted; write another")
	case f.keys != nil && !slices.Contains(f.keys, c.Key):
		return e, fmt.Errorf("an exception cannot be for %.40q; name one of the checks %s", c.Key, strings.Join(f.keys, ", "))
	case f.keys == nil && l != mako.LogNotes:
		e.Key = ""
	}
	if err := mako.CheckNote(e.Text); err != nil || c.Lift {
		return e, err
	}
	if f.needsText && e.Text == "" {
		return e, errors.New("the entry needs a text; say what it is for")
	}
	if f.value != nil {
		e.Value = strings.TrimSpace(c.Value)
		return e, f.value(e.Value)
	}
	var err error
	if f.until {
		e.Until, err = c.day()
	}
	return e, err
}

func (c Change) day() (calendar.Date, error) {
	until, err := calendar.ParseDate(c.Until)
	today, _ := calendar.ParseDate(c.On)
	if last := today.AddDays(MaxDays); err != nil || until.Before(today) || last.Before(until) {
		return until, fmt.Errorf("the day cannot be %.40q; give one from %s to %s", c.Until, today, last)
	}
	return until, nil
}

// Fact returns the fact that stores a signed entry.
func Fact(about string, e mako.Entry) facts.Entry {
	switch {
	case e.Ledger == Deferrals:
		return mako.Deferral{Signature: e.Signature, Until: e.Until, Reason: e.Text}.Fact(about)
	case e.Ledger == mako.LogNotes && e.Key == "":
		e.Key = canon.ID(16, store.Stamp(e.At), e.By, e.Text)
	}
	return e.Fact(about)
}
