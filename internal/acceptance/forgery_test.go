package acceptance

import (
	"regexp"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// wake reads hostile text. These scenarios write what its role allows, as if it had been taken over.

// forge replaces the first match of a pattern in an item.
func (w *world) forge(f *functions, key table.Key, pattern, replacement string) {
	w.Helper()
	item, err := f.Bypass().Get(w.ctx, key)
	w.check(err)
	doc, err := store.Open[anything](w.ctx, w.keyed(), item)
	w.check(err)
	item.Data = append([]byte{1}, canon.JSON(doc.Value)...)
	at := regexp.MustCompile(pattern).FindIndex(item.Data)
	if at == nil {
		w.Fatalf("%v has no %s: %s", key, pattern, item.Data)
	}
	item.Data = []byte(string(item.Data[:at[0]]) + replacement + string(item.Data[at[1]:]))
	w.check(f.Bypass().Commit(w.ctx, []table.Write{table.Put(item)}))
}

// revive marks the case's first proposal as approved for sending, under a fresh idempotency key, and has it executed.
func (w *world) revive(f *functions, c client.CaseDetail) {
	w.Helper()
	proposal := table.Key{Partition: "case#" + c.ID, Sort: "proposal#000001"}
	w.forge(f, proposal, `"state":"\w+"`, `"state":"approved"`)
	w.forge(f, proposal, `"mode":"\w+"`, `"mode":"send"`)
	w.forge(f, table.Key{Partition: "case#" + c.ID, Sort: "case"}, `"status":"\w+"`, `"status":"open","repeat":7`)
	db := &store.DB{Table: f.Bypass(), Clock: w.Now}
	w.check(outbox.Continue(w.ctx, db, outbox.Task{Kind: outbox.Execute, Proposal: last(c).ID}))
	w.Settle()
}

func TestG5ForgedStateSendsNothing(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.revive(f, c)
		w.contains("the note", w.read(c.ID).Note, "1 of the 2 approvals")
		w.wantSent()
	})
}

func TestG5AdviceCannotBeForgedIntoAnApproval(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.approve(c)
		w.Restart(agent())
		w.revive(f, c)
		w.contains("the note", w.read(c.ID).Note, "0 of the 2 approvals")
		w.wantSent()
	}, agent("autonomy: propose"))
}

func TestG5DismissalCannotBeForgedAway(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.approve(c)
		w.work("operator-1", c, "dismiss")
		w.Settle()
		w.revive(f, c)
		w.contains("the note", w.read(c.ID).Note, "a person has ended it")
		w.wantSent()
	})
}

func TestG4ApprovalIsGoodForOneCall(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		w.introduce()
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		w.Advance(45 * time.Minute)
		c := w.want("unanswered", "to_approve")
		w.approve(c)
		w.want("unanswered", "open")

		w.Advance(24 * time.Hour) // or the limit of one mail a day would stop it first
		w.revive(f, c)
		w.equal("mails", len(w.mail()), 1)
		w.contains("the note", w.read(c.ID).Note, "approvals have been used")
	})
}
