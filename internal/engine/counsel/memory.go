package counsel

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Memory is the one note that an agent's model keeps on a subject. Nothing trusts it:
// it goes only to an investigation of the same subject, which can only advise.
type Memory struct {
	Agent   string        `json:"agent"`
	Subject facts.Subject `json:"subject"`
	// Text is empty once it is erased.
	Text string `json:"text,omitempty"`
	// Classes are those that its writer could see, and so those that it may hold.
	Classes []skill.DataClass `json:"classes,omitempty"`
	// Case and Run are those that it was written in.
	Case string    `json:"case"`
	Run  string    `json:"run"`
	At   time.Time `json:"at"`
}

// ID names the memory of an agent and a subject.
func (m *Memory) ID() string { return canon.ID(16, "memory", m.Agent, m.Subject.String()) }

// Split implements [store.Sealed], with the key of the case that the note was written in.
func (m *Memory) Split() (key string, open, content any) {
	if m.Text == "" {
		return "", nil, nil
	}
	rest := *m
	rest.Text = ""
	return cases.Chain(m.Case), &rest, m
}

// Erase implements [store.Sealed].
func (m *Memory) Erase() {}

var memories = store.Shards{Name: "memories", Count: 4}

// Indexes lists it by time, unless it is erased.
func (m *Memory) Indexes() (keys [3]table.Key) {
	if m.Text != "" {
		keys[0] = table.Key{Partition: memories.For(m.ID()), Sort: store.Stamp(m.At) + "#" + m.ID()}
	}
	return keys
}

func memoryKey(id string) table.Key { return table.Key{Partition: "memory#" + id, Sort: "memory"} }

func recall(ctx context.Context, tx *store.Tx, agent string, subject facts.Subject) (*store.Doc[Memory], error) {
	return store.Get[Memory](ctx, tx, memoryKey((&Memory{Agent: agent, Subject: subject}).ID()))
}

func (c *conclusion) remember(ctx context.Context, a *agents.Agent, h *cases.Handle) error {
	if c.Remember == "" || !a.Memory {
		return nil
	}
	doc, err := recall(ctx, h.Tx, a.Slug, h.Subject)
	if err != nil {
		return err
	}
	if erased := doc.Exists() && doc.Value.Text == ""; erased && (c.dossier.Memory != "" || c.reused) {
		return nil // the note must not come back through an answer that drew on it, or through the one that wrote it
	}
	doc.Value = Memory{a.Slug, h.Subject, c.Remember, c.cleared[inquiry.Planning], h.ID, c.run, h.Tx.Now}
	store.Save(h.Tx, doc)
	return nil
}

// Note returns what the agent's model would be given of a memory, which may be nil.
func (o *Office) Note(a *agents.Agent, m *Memory) string {
	if m == nil {
		return ""
	}
	return o.clearance(a).note(*m)
}

// note returns the text of a memory, unless it may hold a class that the planning model may no longer see.
func (c clearance) note(m Memory) string {
	for _, class := range m.Classes {
		if !slices.Contains(c[inquiry.Planning], class) {
			return ""
		}
	}
	return m.Text
}

// Recall returns what an agent remembers of a subject, or nil.
func Recall(ctx context.Context, db *store.DB, agent string, subject facts.Subject) (*Memory, error) {
	doc, err := store.Read[Memory](ctx, db, memoryKey((&Memory{Agent: agent, Subject: subject}).ID()))
	if err != nil || doc.Value.Text == "" {
		return nil, err
	}
	return &doc.Value, nil
}

// ReadMemory returns one by its id, erased or not, or an error that wraps [store.ErrNotFound].
func ReadMemory(ctx context.Context, db *store.DB, id string) (*Memory, error) {
	doc, err := store.Read[Memory](ctx, db, memoryKey(id))
	if err != nil {
		return nil, err
	}
	if !doc.Exists() {
		return nil, fmt.Errorf("memory %q: %w", id, store.ErrNotFound)
	}
	return &doc.Value, nil
}

// Memories returns a page of all, the newest first.
func Memories(ctx context.Context, db *store.DB, cursor string, limit int) ([]*store.Doc[Memory], string, error) {
	l := store.Listing{Index: table.Index1, Partitions: memories.Partitions(), After: cursor, Descending: true, Limit: limit}
	return store.Sift(ctx, db, l, func(m *Memory) bool { return m.Text != "" })
}

// Forget erases a memory, and says so on the case that it was written in.
// It returns an error that wraps [store.ErrNotFound] if there never was one.
func Forget(ctx context.Context, db *store.DB, who policy.Principal, id string) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Memory](ctx, tx, memoryKey(id))
		switch {
		case err != nil:
			return err
		case !doc.Exists():
			return fmt.Errorf("memory %q: %w", id, store.ErrNotFound)
		case doc.Value.Text == "":
			return nil
		}
		c, err := cases.Get(ctx, tx, cases.Author{By: who}, doc.Value.Case)
		if err != nil {
			return err
		}
		doc.Value.Text = ""
		store.Save(tx, doc)
		c.Record("forgotten", cases.Entry{Text: "The model's note on this subject has been erased."})
		return nil
	})
}
