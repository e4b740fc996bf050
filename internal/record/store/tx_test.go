package store_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

var (
	keyA = table.Key{Partition: "a", Sort: "count"}
	keyB = table.Key{Partition: "b", Sort: "count"}
)

func add(ctx context.Context, tx *store.Tx, key table.Key, n int) error {
	doc, err := store.Get[int](ctx, tx, key)
	if err == nil {
		doc.Value += n
		store.Save(tx, doc)
	}
	return err
}

// commitAdd is another writer.
func commitAdd(t *testing.T, db *store.DB, key table.Key, n int) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *store.Tx) error { return add(t.Context(), tx, key, n) }))
}

func read(t *testing.T, db *store.DB, key table.Key) *store.Doc[int] {
	t.Helper()
	doc, err := store.Read[int](t.Context(), db, key)
	must(t, err)
	return doc
}

func TestALostRaceRunsAgainOnFreshReads(t *testing.T) {
	db, runs := newDB(t), 0
	must(t, db.Update(t.Context(), func(tx *store.Tx) error {
		err := add(t.Context(), tx, keyA, 1)
		if runs++; runs <= 2 {
			commitAdd(t, db, keyA, 10)
		}
		return err
	}))
	if got := read(t, db, keyA).Value; got != 21 || runs != 3 {
		t.Errorf("got %d after %d runs, want 21 after 3", got, runs)
	}
}

func TestEndlessRacesEndAsBusy(t *testing.T) {
	db := newDB(t)
	err := db.Update(t.Context(), func(tx *store.Tx) error {
		defer commitAdd(t, db, keyA, 1)
		return errors.Join(add(t.Context(), tx, keyA, 1), add(t.Context(), tx, keyB, 1))
	})
	if !errors.Is(err, table.ErrBusy) || read(t, db, keyB).Exists() {
		t.Errorf("got %v, want ErrBusy and nothing written", err)
	}
}

func TestAnErrorLeavesTheTableAsItWas(t *testing.T) {
	db, refusal := newDB(t), errors.New("no")
	err := db.Update(t.Context(), func(tx *store.Tx) error {
		store.Create(tx, keyA, 1)
		return refusal
	})
	if !errors.Is(err, refusal) || read(t, db, keyA).Exists() {
		t.Errorf("got %v, want the refusal and nothing written", err)
	}
}

// lostAnswer commits, and then reports a failure.
type lostAnswer struct{ table.Table }

var errLost = errors.New("connection lost")

func (l lostAnswer) Commit(ctx context.Context, writes []table.Write) error {
	return errors.Join(l.Table.Commit(ctx, writes), errLost)
}

func TestACommitInDoubtIsNotRepeated(t *testing.T) {
	db := newDB(t)
	db.Table = lostAnswer{db.Table}
	err := db.Update(t.Context(), func(tx *store.Tx) error { return add(t.Context(), tx, keyA, 1) })
	if got := read(t, db, keyA).Value; !errors.Is(err, errLost) || got != 1 {
		t.Errorf("got %d and %v, want 1 and the failure", got, err)
	}
}

func TestRequireGuardsWhatWasOnlyRead(t *testing.T) {
	db, runs := newDB(t), 0
	must(t, db.Update(t.Context(), func(tx *store.Tx) error {
		a := read(t, db, keyA)
		tx.Require(keyA, a.Version)
		if runs++; runs == 1 {
			commitAdd(t, db, keyA, 7)
		}
		return add(t.Context(), tx, keyB, a.Value)
	}))
	if got := read(t, db, keyB).Value; got != 7 {
		t.Errorf("copied %d, want 7", got)
	}
}

// A save replaces the check on its item. It must not do so if it rests on a
// later version than the check, in whichever order the two come.
func TestATornReadRunsAgain(t *testing.T) {
	for _, requireFirst := range []bool{true, false} {
		db, runs := newDB(t), 0
		must(t, db.Update(t.Context(), func(tx *store.Tx) error {
			seen := read(t, db, keyA)
			if runs++; runs == 1 {
				commitAdd(t, db, keyA, 5)
			}
			if requireFirst {
				tx.Require(keyA, seen.Version)
			} else {
				defer tx.Require(keyA, seen.Version)
			}
			return add(t.Context(), tx, keyA, seen.Value)
		}))
		if got := read(t, db, keyA).Value; got != 10 {
			t.Errorf("require first %v: doubling 5 gave %d", requireFirst, got)
		}
	}
}

func TestADocumentIsOneWriteHoweverOftenItIsSaved(t *testing.T) {
	db := newDB(t)
	must(t, db.Update(t.Context(), func(tx *store.Tx) error {
		doc := store.Create(tx, keyA, 1)
		err := add(t.Context(), tx, keyA, 10)
		doc.Value += 100
		return err
	}))
	if doc := read(t, db, keyA); doc.Value != 111 || doc.Version != 1 {
		t.Errorf("got %+v, want 111 in version 1", doc)
	}
}

func TestDelete(t *testing.T) {
	db := newDB(t)
	commitAdd(t, db, keyA, 1)

	// The table has no conditional delete, so this cannot be had, and is no race.
	err := db.Update(t.Context(), func(tx *store.Tx) error {
		tx.Require(keyA, 1)
		tx.Delete(keyA)
		return nil
	})
	if !errors.Is(err, table.ErrRefused) || !read(t, db, keyA).Exists() {
		t.Errorf("a delete with a condition gave %v, want ErrRefused", err)
	}

	must(t, db.Update(t.Context(), func(tx *store.Tx) error {
		tx.Delete(keyA)
		tx.Delete(keyA)
		return nil
	}))
	if read(t, db, keyA).Exists() {
		t.Error("the item is still there")
	}
}

func TestUnreadableItemsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"\x027":     "item a is damaged",
		"\x037":     "item a is in a format that this version cannot read",
		"":          "item a is in a format that this version cannot read",
		"\x01{7":    "item a is damaged",
		"\x01\"7\"": "item a is damaged",
	} {
		db := newDB(t)
		must(t, db.Table.Commit(t.Context(), []table.Write{table.Put(table.Item{Key: keyA, Data: []byte(data)})}))
		if _, err := store.Read[int](t.Context(), db, keyA); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", data, err, want)
		}
	}
}

func TestAnItemIsAFormatByteAndJSON(t *testing.T) {
	db := newDB(t)
	commitAdd(t, db, keyA, 7)
	item, err := db.Table.Get(t.Context(), keyA)
	if err != nil || string(item.Data) != "\x017" {
		t.Errorf("stored %q (%v)", item.Data, err)
	}
}
