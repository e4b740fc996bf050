package counsel

import (
	"context"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These numbers are ours: the most cases that one run plans for, and reads for.
const (
	maxPlanned = 1000
	maxRead    = 8
)

// A sitting is the part of the queue that is before a model: the entries that begin with
// Prefix, up to Last. An agent has one at a time, so that no two runs ask the same.
type sitting struct {
	Prefix string `json:"prefix,omitempty"`
	Last   string `json:"last,omitempty"`
	// Run is empty if none of the entries needs an answer any more.
	Run string `json:"run,omitempty"`
	// Patience is until when a model that is busy is asked again.
	Patience time.Time `json:"patience,omitzero"`
}

func (s sitting) reads() bool { return !strings.HasPrefix(s.Prefix, toPlan) }

func (s sitting) sorts() bool { return strings.HasPrefix(s.Prefix, toSort) }

func (s sitting) drafts() bool { return strings.HasPrefix(s.Prefix, toDraft) }

func getSitting(ctx context.Context, tx *store.Tx, a *agents.Agent) (*store.Doc[sitting], error) {
	return store.Get[sitting](ctx, tx, table.Key{Partition: "agent#" + a.Slug, Sort: "sitting"})
}

// sit returns the sitting that is under way, or begins the next. That is zero if the queue is empty.
func (o *Office) sit(ctx context.Context, a *agents.Agent) (s sitting, err error) {
	err = o.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := getSitting(ctx, tx, a)
		if err != nil {
			return err
		}
		if doc.Value.Prefix == "" {
			err = o.convene(ctx, tx, a, doc)
		}
		s = doc.Value
		return err
	})
	return s, err
}

func (o *Office) convene(ctx context.Context, tx *store.Tx, a *agents.Agent, doc *store.Doc[sitting]) error {
	first, err := o.waiting(ctx, a, "", 1)
	if len(first) == 0 {
		return err
	}
	s, limit := &doc.Value, maxPlanned
	if s.Prefix, _, _ = strings.Cut(first[0].Key.Sort, "#"); s.reads() {
		limit = maxRead
	}
	entries, err := o.waiting(ctx, a, s.Prefix, limit)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		entries = first // another worker has taken them all, so the commit will fail
	}
	last := entries[len(entries)-1]
	s.Last, s.Patience = last.Key.Sort, last.Value.At.Add(a.ModelWait.Elapsed)
	store.Save(tx, doc)

	members, err := o.standing(ctx, entries)
	if err != nil || len(members) == 0 || a.Mode == agents.Coded {
		return err
	}
	b := briefing{Cleared: o.clearance(a)}
	if s.drafts() {
		b.Dossier = inquiry.Dossier{Task: inquiry.Draft, Instruction: members[0].Instruction}
	} else if s.reads() {
		if b.Dossier = b.Cleared.toRead(members); s.sorts() {
			b.Dossier.Task = inquiry.Sort
		}
	} else if b.Dossier, err = b.Cleared.toPlan(ctx, tx, a, s.Prefix, members); err != nil {
		return err
	}
	var keys []string
	for _, e := range members {
		if keys = append(keys, e.key()); e.Case != "" {
			b.Cases = append(b.Cases, e.Case)
		}
	}
	s.Run = runs.ID(a.Slug, runs.Consult, tx.ID)
	run := runs.Create(tx, runs.Run{ID: s.Run, Agent: a.Slug, Version: a.Version, Digest: a.Digest, Trigger: runs.Trigger{Kind: runs.Consult}})
	runs.Record(tx, run, briefed, b)
	// If this commit fails, the ties lead nowhere.
	return store.TieAll(ctx, o.DB, keys, runs.Chain(s.Run), b.Cleared.groupKey(a, s.Prefix))
}

// A briefing is the record from which a consultation starts.
type briefing struct {
	Cases   []string        `json:"cases"`
	Cleared clearance       `json:"cleared"`
	Dossier inquiry.Dossier `json:"dossier"`
	// Spent is what the earlier questions of a conversation have cost.
	Spent budgets.Amount `json:"spent,omitzero"`
}

// standing returns the entries whose cases still have use for an answer.
func (o *Office) standing(ctx context.Context, entries []*store.Doc[entry]) (members []entry, _ error) {
	for _, doc := range entries {
		if doc.Value.Case == "" {
			if !doc.Value.erased {
				members = append(members, doc.Value)
			}
			continue
		}
		c, err := cases.Read(ctx, o.DB, doc.Value.Case)
		if err != nil {
			return nil, err
		}
		if doc.Value.stands(c) {
			members = append(members, doc.Value)
		}
	}
	return members, nil
}
