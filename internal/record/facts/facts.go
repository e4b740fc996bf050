// Package facts keeps what events told us, for each subject and once for all agents.
//
// A subject's facts are a map of entries. A fold turns one event into entries
// without reading anything, and two entries under one key are joined by taking
// the greater. That join is commutative, associative and idempotent, so any
// order and any repetition of the same events leaves the same facts, whatever
// a skill's fold does.
package facts

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Subject is what facts and findings are about. Its id holds no personal data.
type Subject struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

func (s Subject) String() string { return s.Type + "/" + s.ID }

// ParseSubject is the inverse of [Subject.String].
func ParseSubject(text string) Subject {
	subjectType, id, _ := strings.Cut(text, "/")
	return Subject{subjectType, id}
}

func (s Subject) key(sort string) table.Key {
	return table.Key{Partition: "facts#" + s.String(), Sort: sort}
}

// The sort keys within a subject's partition.
const (
	headKey     = "head"
	entryPrefix = "fact#"
	watchPrefix = "watch#"
)

// An Entry is one fact.
type Entry struct {
	Subject Subject
	Key     string
	// Rank decides between two entries under one key: the higher one stays.
	Rank  int64
	Value any
	// Auxiliary marks a subject that no check is about, and that checks of
	// other subjects read. It starts no round and no sweep visits it.
	Auxiliary bool
	// Anchors says that the entry is about a subject that we know at first hand.
	// Until one is, a subject with an entry that has RefersAt is [Dangling].
	Anchors  bool
	RefersAt time.Time
	// Rejects has the entry counted as a rejection in the summary of history.
	Rejects bool
	// Bare says that the value holds codes, references and times, and nobody's words. It then needs no key.
	Bare bool
}

// A head stands for all of a subject's facts: its version rises with each change to them.
type head struct {
	Subject Subject `json:"subject"`
	// Changed is the day of the last change, by which sweeps find the subject.
	Changed time.Time `json:"changed,omitzero"`
	Watched bool      `json:"watched,omitzero"`
	// Inline holds the entries that have found room here, in the order of their keys.
	Inline []stored `json:"inline,omitempty"`
	// Size is about the bytes that the other entries take in items of their own,
	// which tells a reader whether there are any, and whether to fetch them at once.
	Size int `json:"size,omitzero"`
	// Dangling is the latest reference to the subject, until it is Anchored.
	Dangling time.Time `json:"dangling,omitzero"`
	Anchored bool      `json:"anchored,omitzero"`
	// Sealed says that the subject has had an entry that is not bare.
	Sealed bool `json:"sealed,omitzero"`
	// Reading names the events from this source that are only partly folded.
	Reading []string `json:"reading,omitempty"`
}

func getHead(ctx context.Context, tx *store.Tx, s Subject) (*store.Doc[head], error) {
	doc, err := store.Get[head](ctx, tx, s.key(headKey))
	if err == nil {
		doc.Value.Subject = s
	}
	return doc, err
}

func (h *head) empty() bool { return len(h.Inline) == 0 && h.Size == 0 }

// Apply joins entries into the stored facts, and rouses whatever watches a
// subject that changed.
func Apply(ctx context.Context, tx *store.Tx, entries []Entry) error {
	return apply(ctx, tx, entries, tx.Now, func(h *head) {
		if h.Watched {
			outbox.Add(tx, outbox.Task{Kind: outbox.Rouse, Subject: h.Subject.String()})
		}
	})
}

// apply tells of each subject that has changed, once.
func apply(ctx context.Context, tx *store.Tx, entries []Entry, at time.Time, tell func(*head)) error {
	var changed []*head
	for _, e := range entries {
		doc, err := getHead(ctx, tx, e.Subject)
		if err != nil {
			return err
		}
		h := &doc.Value
		if joined, err := join(ctx, tx, h, e); err != nil {
			return err
		} else if !joined {
			continue
		}
		if !e.Auxiliary && day(at).After(h.Changed) {
			h.Changed = day(at)
		}
		h.tie(e)
		h.Sealed = h.Sealed || !e.Bare
		store.Save(tx, doc)
		if !slices.Contains(changed, h) {
			changed = append(changed, h)
		}
	}
	for _, h := range changed {
		tell(h)
	}
	return nil
}

func day(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }
