package cases

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// ErasedText stands where content was.
const ErasedText = "The content has been erased."

const erasedKind = "erased"

// sealed is false for stuck work, whose cases are opened by a process that has no keys. They say no more than its log.
func (c *Case) sealed() bool { return c.Kind != stuckKind }

// Split implements [store.Sealed]. A case's key has the name of its chain.
func (c *Case) Split() (key string, open, content any) {
	if !c.sealed() {
		return "", nil, nil
	}
	rest := *c
	rest.strip()
	return Chain(c.ID), &rest, struct {
		Finding *skill.Finding `json:"finding"`
		Note    string         `json:"note,omitempty"`
		Request *Request       `json:"request,omitempty"`
		Edit    *Edit          `json:"edit,omitempty"`
		Counsel *Counsel       `json:"counsel,omitempty"`
	}{&c.Finding, c.Note, c.Request, c.Edit, c.Counsel}
}

// strip leaves what lists and figures go by.
func (c *Case) strip() {
	f := &c.Finding
	c.Finding = skill.Finding{Category: f.Category, Score: f.Score, Partner: f.Partner, Reference: f.Reference, Codes: f.Codes, Due: f.Due, Next: f.Next, Ours: f.Ours, Ruling: f.Ruling}
	c.Note, c.Request, c.Edit, c.Counsel = "", nil, nil, nil
}

// Erase implements [store.Sealed].
func (c *Case) Erase() {
	c.strip()
	c.Erased, c.Finding.Summary, c.Finding.Evidence = true, ErasedText, json.RawMessage("{}")
}

// MarkErased ends the timeline with a record that stays readable. The caller then destroys the key.
func (h *Handle) MarkErased(why string) {
	h.Erase()
	h.Record(erasedKind, Entry{Text: why})
}

// EntryOf reads a record of a case's chain.
func EntryOf(r *journal.Record) (e Entry, _ error) {
	if r.Payload.Erased {
		return Entry{Text: ErasedText}, nil
	}
	err := json.Unmarshal(r.Payload.Data, &e)
	return e, err
}

// About returns every case that any agent has had on a subject.
func About(ctx context.Context, db *store.DB, subject facts.Subject) (all []*Case, _ error) {
	for doc, err := range store.All[Memory](ctx, db, table.Query{Partition: standingPartition(subject)}) {
		if err != nil {
			return nil, err
		}
		for _, kind := range slices.Sorted(maps.Keys(doc.Value.Kinds)) {
			for number := range doc.Value.Kinds[kind].Number {
				c, err := Read(ctx, db, caseID(doc.Key.Sort, kind, subject, number+1))
				if err != nil {
					return nil, err
				}
				all = append(all, c)
			}
		}
	}
	return all, nil
}

// Unsure returns the agents that have a check which cannot run on a subject.
func Unsure(ctx context.Context, db *store.DB, subject facts.Subject) (slugs []string, _ error) {
	for doc, err := range store.All[Memory](ctx, db, table.Query{Partition: standingPartition(subject)}) {
		if err != nil {
			return nil, err
		}
		if len(doc.Value.Unknown) > 0 {
			slugs = append(slugs, doc.Key.Sort)
		}
	}
	return slugs, nil
}

// ClosedBefore returns a page of the cases that were closed before a time, the oldest
// first. The sort key of a case's first index is the position after it.
func ClosedBefore(ctx context.Context, db *store.DB, t time.Time, after string, limit int) ([]*store.Doc[Case], string, error) {
	return store.List[Case](ctx, db, store.Listing{Index: table.Index1, Partitions: onShelf(Done).Partitions(), After: after, Before: store.Stamp(t), Limit: limit})
}
