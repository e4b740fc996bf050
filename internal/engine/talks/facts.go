package talks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// MaxFacts is ours.
const MaxFacts = 20

// A Fact is something that a person's own agent is told with each question. Only that person can store one.
type Fact struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// memory is in no chain, so that a fact which is deleted leaves no copy there.
type memory struct {
	Owner string `json:"owner"`
	Facts []Fact `json:"facts,omitempty"`
}

const personalPrefix = "person/"

// Personal names the data key of an account's facts. Its questions are tied to that, so that one erasure takes both.
func (p *Parlour) Personal(account string) string {
	return personalPrefix + p.owner(policy.Principal{ID: account})
}

// Split implements [store.Sealed].
func (m *memory) Split() (key string, open, content any) {
	return personalPrefix + m.Owner, &memory{Owner: m.Owner}, m
}

// Erase implements [store.Sealed].
func (m *memory) Erase() {}

func (p *Parlour) memoryKey(who policy.Principal) table.Key {
	return table.Key{Partition: "talk#" + p.owner(who) + "#facts", Sort: "facts"}
}

// Facts returns all of a person's, the oldest first.
func (p *Parlour) Facts(ctx context.Context, who policy.Principal) ([]Fact, error) {
	doc, err := store.Read[memory](ctx, p.DB, p.memoryKey(who))
	if err != nil {
		return nil, err
	}
	return doc.Value.Facts, nil
}

func (p *Parlour) amend(ctx context.Context, who policy.Principal, change func(*store.Tx, *memory) error) error {
	return p.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[memory](ctx, tx, p.memoryKey(who))
		if err != nil {
			return err
		}
		doc.Value.Owner = p.owner(who)
		store.Save(tx, doc)
		return change(tx, &doc.Value)
	})
}

// Remember adds a fact, unless it is there.
func (p *Parlour) Remember(ctx context.Context, who policy.Principal, text string) error {
	text, err := words(text)
	if err != nil {
		return err
	}
	return p.amend(ctx, who, func(tx *store.Tx, m *memory) error {
		switch {
		case slices.ContainsFunc(m.Facts, func(f Fact) bool { return f.Text == text }):
		case len(m.Facts) == MaxFacts:
			return conflict("your agent remembers %d facts at most; delete one first", MaxFacts)
		default:
			m.Facts = append(m.Facts, Fact{canon.ID(12, tx.ID), text, tx.Now})
		}
		return nil
	})
}

// Forget deletes a fact, or returns an error that wraps [store.ErrNotFound].
func (p *Parlour) Forget(ctx context.Context, who policy.Principal, id string) error {
	return p.amend(ctx, who, func(_ *store.Tx, m *memory) error {
		had := len(m.Facts)
		if m.Facts = slices.DeleteFunc(m.Facts, func(f Fact) bool { return f.ID == id }); len(m.Facts) == had {
			return fmt.Errorf("fact %q: %w", id, store.ErrNotFound)
		}
		return nil
	})
}
