package cases

import (
	"context"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Standing is what an agent remembers about a subject, for good. It is how one
// problem stays one case (G7). Two rounds that would both change it conflict,
// which makes rounds serial for each agent and subject without any lock.
type Standing struct {
	*Memory

	tx      *store.Tx
	author  Author
	agent   string
	subject facts.Subject
	doc     *store.Doc[Memory]
}

// Memory is the stored part of a [Standing].
type Memory struct {
	Kinds map[string]last `json:"kinds,omitempty"`
	// Timer is the latest moment for which a timer was set.
	Timer time.Time `json:"timer,omitzero"`
	// Acted is the clock reading of the last look that changed a case.
	Acted time.Time `json:"acted,omitzero"`
	// Watches holds the other subjects whose facts wake this one.
	Watches []facts.Subject `json:"watches,omitempty"`
	// Unknown says since when each check has been failing here.
	Unknown map[string]time.Time `json:"unknown,omitempty"`
	// Reading says since when the checks have been waiting for a large file.
	Reading time.Time `json:"reading,omitzero"`
	// Asked says that the subject's question has been put to a model.
	Asked bool `json:"asked,omitzero"`
	// Failing counts the subjects that a [Trouble] is on, in that trouble's own standing.
	Failing int `json:"failing,omitzero"`
}

// last is the latest case of one kind.
type last struct {
	Number int `json:"number"`
	// Fingerprint is empty once the finding has cleared.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// GetStanding takes hold of an agent's memory of a subject.
func GetStanding(ctx context.Context, tx *store.Tx, author Author, agent string, subject facts.Subject) (*Standing, error) {
	doc, err := store.Get[Memory](ctx, tx, table.Key{Partition: standingPartition(subject), Sort: agent})
	if err != nil {
		return nil, err
	}
	if doc.Value.Kinds == nil {
		doc.Value.Kinds = map[string]last{}
	}
	if doc.Value.Unknown == nil {
		doc.Value.Unknown = map[string]time.Time{}
	}
	return &Standing{&doc.Value, tx, author, agent, subject, doc}, nil
}

// Save stores changes to the memory.
func (s *Standing) Save() { store.Save(s.tx, s.doc) }

// Require makes the commit conditional on the memory being as it was read.
func (s *Standing) Require() { s.tx.Require(s.doc.Key, s.doc.Version) }

// Now is the clock reading for a look at the subject. It does not go back behind
// the last one that changed a case, or a worker that is slow, or whose clock is,
// would undo what a deadline has brought. A clock that was far ahead is not followed.
func (s *Standing) Now() time.Time {
	if ahead := s.Acted.Sub(s.tx.Now); ahead > 0 && ahead <= facts.Skew {
		return s.Acted
	}
	return s.tx.Now
}

func (s *Standing) caseID(kind string) string {
	return caseID(s.agent, kind, s.subject, s.Kinds[kind].Number)
}

func caseID(agent, kind string, subject facts.Subject, number int) string {
	return canon.ID(16, "case", agent, kind, subject.String(), strconv.Itoa(number))
}

func standingPartition(subject facts.Subject) string { return "standing#" + subject.String() }

// Current returns the open case of a kind, or nil.
func (s *Standing) Current(ctx context.Context, kind string) (*Handle, error) {
	if s.Kinds[kind].Fingerprint == "" {
		return nil, nil
	}
	h, err := Get(ctx, s.tx, s.author, s.caseID(kind))
	if err != nil || h.Status == Done {
		return nil, err
	}
	return h, nil
}

// Raise returns the open case for a finding, up to date, and opens one if there
// is none. It returns nil if a case was closed on the same evidence and the
// finding has not cleared since.
func (s *Standing) Raise(ctx context.Context, kind string, f *skill.Finding) (*Handle, error) {
	h, err := s.Current(ctx, kind)
	if err != nil {
		return nil, err
	}
	before, fingerprint := s.Kinds[kind], f.Fingerprint()
	switch {
	case h == nil && before.Fingerprint == fingerprint:
		return nil, nil
	case h == nil:
		edited, err := s.wasEdited(ctx, kind)
		if err != nil {
			return nil, err
		}
		s.Kinds[kind] = last{before.Number + 1, fingerprint}
		s.Save()
		if h = s.open(kind, f); edited {
			h.Declined = fingerprint
		}
		return h, nil
	case before.Fingerprint != fingerprint:
		s.Kinds[kind] = last{before.Number, fingerprint}
		s.Save()
	case canon.Hash(f) == canon.Hash(h.Finding):
		return h, nil
	}
	entry := Entry{Text: news(&h.Finding, f), Finding: f, minor: f.Summary == h.Finding.Summary && f.Risk() == h.Finding.Risk()}
	if h.Finding = *f; !entry.minor {
		h.SnoozedUntil = time.Time{}
	}
	h.Record("updated", entry)
	return h, nil
}

// wasEdited reports whether a problem that has never cleared had its remedy
// edited in its last case. What is left of it may be what the editor left out.
func (s *Standing) wasEdited(ctx context.Context, kind string) (bool, error) {
	if s.Kinds[kind].Fingerprint == "" {
		return false, nil
	}
	closed, err := Get(ctx, s.tx, s.author, s.caseID(kind))
	return err == nil && closed.Edit != nil, err
}

// news tells a timeline how a finding has changed. It never repeats the
// summary, which would read as if the same thing had happened again.
func news(was, is *skill.Finding) string {
	switch {
	case is.Summary != was.Summary:
		return is.Summary
	case is.Risk() != was.Risk():
		return "Not solved yet, and the risk is now " + is.Risk() + "."
	case is.Steered && !was.Steered:
		return "The case follows the model's choice."
	}
	return "Not solved yet; the details have been updated."
}

func (s *Standing) open(kind string, f *skill.Finding) *Handle {
	id := s.caseID(kind)
	doc := store.Add(s.tx, key(id), Case{
		ID: id, Agent: s.agent, Kind: kind, Subject: s.subject, Finding: *f,
		Status: Open, OpenedAt: s.tx.Now, MovedAt: s.tx.Now,
	})
	h := &Handle{&doc.Value, s.tx, s.author, doc}
	h.Record("opened", Entry{Text: f.Summary, Finding: f})
	return h
}

// Cleared notes that a finding is gone, so that it is a new case if it comes back.
func (s *Standing) Cleared(kind string) {
	if l := s.Kinds[kind]; l.Fingerprint != "" {
		s.Kinds[kind] = last{Number: l.Number}
		s.Save()
	}
}
