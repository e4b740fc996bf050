package store_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/record/store/storetest"
)

type letter struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
}

func (l *letter) Split() (key string, open, content any) { return l.Name, letter{Name: l.Name}, l }
func (l *letter) Erase()                                 { l.Text = "erased" }

// twoProcesses share a table and a clock.
type twoProcesses struct {
	*testing.T
	a, b *store.DB
	now  time.Time
}

func newTwoProcesses(t *testing.T) *twoProcesses {
	p := &twoProcesses{T: t, a: storetest.New(t, time.Time{})}
	p.a.Clock, p.a.Ring = func() time.Time { return p.now }, store.NewRing(keys.Secret("key"), false)
	p.b = &store.DB{Table: p.a.Table, Clock: p.a.Clock, Ring: store.NewRing(keys.Secret("key"), true)}
	must(t, p.a.PrepareRing(t.Context(), nil))
	return p
}

func letterKey(sort string) table.Key { return table.Key{Partition: "letters", Sort: sort} }

func (p *twoProcesses) write(db *store.DB, sort string) {
	must(p.T, db.Update(p.Context(), func(tx *store.Tx) error {
		store.Create(tx, letterKey(sort), letter{"case/1", "words"})
		return nil
	}))
}

func (p *twoProcesses) reads(db *store.DB, sort, want string) {
	p.Helper()
	doc, err := store.Read[letter](p.Context(), db, letterKey(sort))
	if must(p.T, err); doc.Value.Text != want {
		p.Errorf("%s reads %q, want %q", sort, doc.Value.Text, want)
	}
}

func TestAnErasureReachesEveryProcessAndSparesWhatComesLater(t *testing.T) {
	p := newTwoProcesses(t)
	p.write(p.a, "old")
	p.reads(p.b, "old", "words")
	must(t, p.a.Update(t.Context(), func(tx *store.Tx) error { return store.Destroy(t.Context(), tx, "case/1", "chain") }))
	p.reads(p.a, "old", "erased")
	p.now = p.now.Add(store.KeyShelfLife)
	p.reads(p.b, "old", "erased")
	p.write(p.a, "new")
	p.reads(p.b, "new", "words")
	p.reads(p.b, "old", "erased")
}

func TestALostKeyOrAMovedItemIsNoErasure(t *testing.T) {
	p := newTwoProcesses(t)
	p.write(p.a, "first")
	item, err := p.a.Table.Get(t.Context(), letterKey("first"))
	must(t, err)
	must(t, p.a.Table.Commit(t.Context(), []table.Write{
		table.Put(table.Item{Key: letterKey("moved"), Data: item.Data}), table.Delete(table.Key{Partition: "key#case/1", Sort: "key"}),
	}))
	if _, err := store.Read[letter](t.Context(), p.a, letterKey("moved")); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("a moved item: %v", err)
	}
	if _, err := store.Read[letter](t.Context(), p.b, letterKey("first")); !errors.Is(err, store.ErrNoKey) {
		t.Errorf("a lost key: %v", err)
	}
}

func TestAProcessWithoutTheKeyChangesNothing(t *testing.T) {
	p := newTwoProcesses(t)
	p.write(p.a, "first")
	p.b.Ring = store.NewRing(keys.Secret("another"), false)
	if p.b.PrepareRing(t.Context(), keys.Secret("a third")) == nil {
		t.Error("a wrong key starts")
	}
	p.b.Ring = nil
	p.reads(p.b, "first", "")
	err := p.b.Update(t.Context(), func(tx *store.Tx) error {
		doc, err := store.Get[letter](t.Context(), tx, letterKey("first"))
		store.Save(tx, doc)
		return err
	})
	if !errors.Is(err, table.ErrRefused) {
		t.Errorf("saving the open part: %v", err)
	}
}

func TestKeysDoNotCountTowardsTheLimitOfACommit(t *testing.T) {
	p := newTwoProcesses(t)
	must(t, p.a.Update(t.Context(), func(tx *store.Tx) error {
		for i := range table.MaxWrites {
			store.Create(tx, letterKey(fmt.Sprint(i)), letter{fmt.Sprint("case/", i), "words"})
		}
		return nil
	}))
	p.reads(p.b, "99", "words")
}
