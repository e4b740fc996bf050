// Package event is the catalog of the events that Klärfall takes and publishes,
// and the form in which it keeps them. Every Lambda function imports it, so
// whatever turns the catalog into docs and schemas lives in infra/catalog.
package event

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
)

// An Event is stored once, whoever subscribes to it.
type Event struct {
	// Source and ID are the producer's, and together the event's identity.
	Source string `json:"source"`
	ID     string `json:"id"`
	Type   string `json:"type"`
	// Time is when it happened: for a file, its time of receipt.
	Time       time.Time `json:"time"`
	AdmittedAt time.Time `json:"admitted_at"`
	// Producer is the subject of the token that delivered it.
	Producer    string              `json:"producer,omitempty"`
	Interchange edifact.Interchange `json:"interchange,omitzero"`
	// DataDigest is the SHA-256 of the data of an event that is no file.
	DataDigest string `json:"data_digest,omitempty"`

	// Content is a small file, or the event's data. A large one is in the blob store, under Blob.
	Content []byte `json:"content,omitempty"`
	Blob    string `json:"blob,omitempty"`
	// Erased says that the content's key has been destroyed. The event still counts as admitted (G1).
	Erased bool `json:"erased,omitzero"`
	// Cursor counts the facts of a large file that are stored so far.
	Cursor int  `json:"cursor,omitzero"`
	Folded bool `json:"folded"`
	// History means that it is from before the watch began, and has started no round.
	History bool `json:"history,omitzero"`

	// Marks says which facts a small event has given. Those of a large one are items beside it.
	Marks map[string]map[string]uint32 `json:"marks,omitempty"`
	// Outdated means that those facts are to be taken back, which has been done
	// up to the item Retracted. Rereads counts how often it has been done in full.
	Outdated  bool   `json:"outdated,omitzero"`
	Retracted string `json:"retracted,omitempty"`
	Rereads   int    `json:"rereads,omitzero"`

	Runs []string `json:"runs,omitempty"`
}

// OfFile returns the event for a file that came without one. The same
// interchange always has the same identity, however it was saved; a reused
// reference with other content has another. So the digest must never change.
func OfFile(ic edifact.Interchange, receivedAt time.Time) Event {
	if receivedAt.IsZero() {
		receivedAt = ic.Prepared
	}
	return Event{
		Source:      "edifact:" + ic.Sender.ID + ":" + ic.Receiver.ID,
		ID:          ic.Reference + "@" + ic.Digest[:16],
		Type:        TypeInterchange,
		Time:        receivedAt.UTC().Truncate(time.Second),
		Interchange: ic,
	}
}

// OfData returns an event whose content is its JSON data. It has yet to get its source and id.
func OfData(eventType string, data []byte, at time.Time) Event {
	return Event{Type: eventType, Time: at, DataDigest: fmt.Sprintf("%x", sha256.Sum256(data))}
}

// Digest stands for the event's content.
func (e *Event) Digest() string { return cmp.Or(e.Interchange.Digest, e.DataDigest) }

// Identity stands for source and id in keys, where the producer's own text must not appear.
func (e *Event) Identity() string { return canon.ID(26, "event", e.Source, e.ID) }

// Key returns the place of the event with that identity.
func Key(identity string) table.Key { return table.Key{Partition: "event#" + identity, Sort: "event"} }
