// Package erasure destroys data keys: when two people ask for it, and when
// content is past its time. A legal hold stops both. Each destruction is a
// record of its own, so that an auditor can tell an erasure from a gap.
package erasure

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/blob"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// An Eraser is safe for concurrent use, also across processes.
type Eraser struct {
	DB   *store.DB
	Door *admission.Door
	// Register is outside the table, so that a restore does not undo an erasure.
	Register blob.Store
	// Retention is how long content is kept. Zero means for good.
	Retention time.Duration
	// Passing names the types of subject whose facts are not kept longer than that either.
	Passing func() []string
	// Kin returns the other subjects and the chains that are about the same thing as a subject.
	Kin func(facts.Subject) (subjects []facts.Subject, chains []string)
	// Personal names the key of an account's remembered facts, to which its questions are tied.
	Personal func(account string) string
}

// person is the type of a subject that stands for all that an account has told the analyst and its own agent.
const person = "person"

// A Target is a case or a subject.
type Target struct {
	Case    string        `json:"case,omitempty"`
	Subject facts.Subject `json:"subject,omitzero"`
}

// String spells it as people name it.
func (t Target) String() string {
	if t.Case != "" {
		return cases.Chain(t.Case)
	}
	return t.Subject.String()
}

// A reach is all that an erasure concerns.
type reach struct {
	cases    []*cases.Case
	subjects []facts.Subject
	// own names their keys. Shared are those of files and consultations, which others may have a part in.
	own, shared []string
}

func (r *reach) keys() []string { return slices.Concat(r.own, r.shared) }

// reach returns an error that wraps [store.ErrNotFound] for a case that does not exist.
func (e *Eraser) reach(ctx context.Context, t Target) (*reach, error) {
	r := &reach{}
	switch {
	case t.Case != "":
		c, err := cases.Read(ctx, e.DB, t.Case)
		if err != nil {
			return nil, err
		}
		r.cases = []*cases.Case{c}
	case t.Subject.Type == person:
		r.own = []string{e.Personal(t.Subject.ID)}
	default:
		r.subjects, r.own = e.Kin(t.Subject)
		r.subjects = append(r.subjects, t.Subject)
	}
	for _, s := range r.subjects {
		about, err := cases.About(ctx, e.DB, s)
		if err != nil {
			return nil, err
		}
		r.cases, r.own = append(r.cases, about...), append(r.own, s.String())
	}
	for _, c := range r.cases {
		r.own = append(r.own, cases.Chain(c.ID))
	}
	for _, name := range r.own {
		tied, err := store.Tied(ctx, e.DB, name)
		if err != nil {
			return nil, err
		}
		r.shared = append(r.shared, tied...)
	}
	return r, nil
}
