package mako

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// The keys of an exchange's facts. Transactions and verdicts are kept in pages,
// each under the digest of the file that it came from, so that a large file
// costs few items and no answer has to wait for the message that it answers.
const (
	notePrefix        = "note/"     // note
	transactionPrefix = "tx/"       // []transaction
	acceptedPrefix    = "accepted/" // answerPage
	rejectedPrefix    = "rejected/" // answerPage
)

// A note is one of the few small facts about an exchange. It has one field set.
type note struct {
	File   *File   `json:"file,omitempty"`
	Resend *Resend `json:"resend,omitempty"`
	// Replaces is the reference of the interchange that this one is our resend of.
	Replaces string `json:"replaces,omitempty"`
	// Acknowledged is the reference of an answer that we had the market system send.
	Acknowledged string `json:"acknowledged,omitempty"`
	// Unclear counts the messages in this answer that could not be applied to anything.
	Unclear int `json:"unclear,omitzero"`
}

// A File is the envelope of an interchange that we have seen.
type File struct {
	Type         string          `json:"type"`
	Sparte       deadline.Sparte `json:"sparte"`
	PIDs         []string        `json:"pids,omitempty"`
	At           time.Time       `json:"at"`
	Transactions int             `json:"transactions,omitzero"`
	Test         bool            `json:"test,omitzero"`
	// Faulty means that its receiver may reject it with a CONTRL.
	Faulty bool   `json:"faulty,omitzero"`
	Digest string `json:"digest"`
	// Written is the UNB time, if that is before At. A later one is wrong.
	Written time.Time `json:"written,omitzero"`
}

func (f *File) written() time.Time {
	if f.Written.IsZero() {
		return f.At
	}
	return f.Written
}

// order sorts our files as they were sent. They may reach us in any order, so
// the time of receipt decides only within the minute that a UNB can tell.
func (f *File) order() string { return store.Stamp(f.written()) + "/" + store.Stamp(f.At) }

// Receipt returns what the file's deadlines depend on.
func (f *File) Receipt() deadline.Receipt {
	return deadline.Receipt{Sparte: f.Sparte, Type: f.Type, PIDs: f.PIDs, At: f.At}
}

// A Scope is a part of an interchange. The zero Scope is all of it.
type Scope struct {
	Message  string `json:"message,omitempty"`
	Document string `json:"document,omitempty"`
	ID       string `json:"id,omitempty"`
}

type transaction struct {
	Scope
	PID string `json:"pid,omitempty"`
	// Stream is zero if nothing tells this transaction's replacement from another message.
	Stream stream `json:"stream,omitzero"`
}

// An Answer is a CONTRL or APERAK interchange.
type Answer struct {
	Type      string    `json:"type"`
	Version   string    `json:"version"`
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
}

type answerPage struct {
	Answer
	Verdicts []verdict `json:"verdicts"`
}

type verdict struct {
	Scope
	Faults []edifact.Fault `json:"faults,omitempty"`
}

// A Resend is a receipt for sending an interchange, or parts of it, again.
type Resend struct {
	References []string  `json:"references"`
	At         time.Time `json:"at"`
	Scopes     []Scope   `json:"scopes,omitempty"`
}

// Resent returns the facts that follow from a resend of an interchange.
func Resent(of Ref, r Resend) []facts.Entry {
	entries := []facts.Entry{{Subject: of.Subject(), Key: notePrefix + "resend/" + r.References[0], Value: note{Resend: &r}, Bare: true}}
	for _, reference := range r.References {
		if reference != of.Reference {
			entries = append(entries, facts.Entry{
				Subject: Ref{of.Link, reference}.Subject(), Key: notePrefix + "replaces", Anchors: true, Bare: true, Value: note{Replaces: of.Reference},
			})
		}
	}
	return entries
}

// Acknowledged returns the fact that we have answered an interchange in full.
func Acknowledged(of Ref, answer string) facts.Entry {
	return facts.Entry{Subject: of.Subject(), Key: notePrefix + "acknowledged", Value: note{Acknowledged: answer}, Bare: true}
}
