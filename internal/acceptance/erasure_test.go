package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// The planted strings. None is in any other test.
const (
	plantedWords  = "Kundin Xaveria Quastenflosser"
	plantedObject = "DE0000000000000000000000004242421"
	plantedReason = "Telefonat mit Zebulon Wirrkopf"
)

const aDay = 24 * time.Hour

// personal opens a case whose files, facts and timeline hold the planted strings. Its own file is a large one.
func (w *world) personal() client.CaseDetail {
	f := w.large()
	f.Transactions[0] = wire.Transaction{Object: plantedObject}
	verdicts := f.Verdicts()
	verdicts[0].Code, verdicts[0].Text = "Z29", plantedWords
	w.ingest(f.Bytes(), w.answer(f).APERAK(verdicts[0]))
	c := w.want("rejected", "for_person")
	w.check(w.do("operator-1", c, "comment", plantedReason))
	return c
}

func (w *world) dismissAll() {
	w.Settle()
	for _, c := range w.cases() {
		if c.Status != "done" {
			w.work("admin", client.CaseDetail{Case: c}, "dismiss")
		}
	}
	w.Settle()
}

func subjectOf(c client.CaseDetail) string { return c.Subject.Type + "/" + c.Subject.ID }

func (w *world) wantNowhere(planted ...string) {
	w.Helper()
	for _, text := range planted {
		w.equal("where "+text+" is left", w.holding(text, true), []string(nil))
	}
}

func TestAnErasureLeavesNoPlantedStringAnywhere(t *testing.T) {
	run(t, func(w *world) {
		c := w.personal()
		for _, text := range []string{plantedWords, plantedObject, plantedReason} {
			w.equal("where "+text+" is in the clear", w.holding(text, false), []string(nil))
		}
		w.equal("where the partner's words are sealed", w.holding(plantedWords, true), []string{"case", "event", "facts", "journal"})

		w.says(w.command("operator-1", 1, "erase", "--subject", subjectOf(c)), "is not closed")
		w.dismissAll()
		w.erase("--case", c.ID)
		w.wantNowhere(plantedReason)
		w.equal("what a case's erasure leaves", w.holding(plantedWords, true), []string{"event", "facts"})
		w.says(w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), "The content has been erased.")
		w.refused(w.do("operator-1", c, "comment", plantedReason), http.StatusConflict)

		w.says(w.rig().runtime.outside(), "age-encryption.org")
		w.erase("--subject", subjectOf(c))
		w.wantNowhere(plantedWords, plantedObject, "age-encryption.org")
		before := len(w.cases())
		w.sweep()
		w.Advance(time.Minute)
		w.equal("cases after a sweep", len(w.cases()), before)
		w.verify(0, w.export(0, "--from", "2026-11-10"), w.publicKeys())
	}, attested)
}

func TestAnErasureTakesTheModelsNoteAndConsultation(t *testing.T) {
	run(t, func(w *world) {
		c := w.investigated()
		const note = "Lokationen oft nicht"
		w.equal("where the note is", w.holding(note, true), []string{"journal", "memory"})
		w.dismissAll()
		for _, c := range w.cases() {
			w.erase("--subject", subjectOf(client.CaseDetail{Case: c}))
		}
		w.wantNowhere(note)
		w.says(w.command("auditor", 0, "memory"), "No model keeps a note")
		w.says(w.command("auditor", 2, "replay", c.Counsel.Run), "erased")
	})
}

func TestAnErasedReplyStaysAnAnswerAndAContactIsGone(t *testing.T) {
	run(t, func(w *world) {
		w.approve(w.newcomer())
		w.Settle()
		w.hear("Wir haben Sie als Marktpartner angelegt. Ihre " + plantedWords)
		w.dismissAll()
		w.erase("--subject", "reply/"+w.progress().Replies[0].ID)
		w.wantNowhere(plantedWords)
		w.Advance(30 * aDay)
		w.want("no_reply")
		w.want("check_unknown")

		w.partner = partnerFor(w.partner)
		w.introduce()
		w.dismissAll()
		address := sandbox.Address(w.partner)
		w.equal("the address is stored", len(w.holding(address, true)) > 0, true)
		w.erase("--subject", "contact/"+w.partner)
		w.wantNowhere(address)
	})
}

func TestG5AnErasureTakesTwoPeople(t *testing.T) {
	run(t, func(w *world) {
		c := w.repaired()
		target := client.Target{Case: c.ID}
		for _, account := range []string{"auditor", "producer", "agent:helper"} {
			_, err := w.API(account).Erase(w.ctx, target)
			w.refused(err, http.StatusForbidden)
		}
		e, err := w.API("admin").Erase(w.ctx, target)
		w.check(err)
		for _, account := range []string{"admin", "operator-1", "agent:helper"} {
			_, err := w.API(account).ConfirmErasure(w.ctx, e.ID)
			w.refused(err, http.StatusForbidden)
		}
		late, err := w.API("operator-1").Erase(w.ctx, target)
		w.check(err)
		w.Advance(7 * aDay)
		_, err = w.API("admin").ConfirmErasure(w.ctx, late.ID)
		w.equal("the refusal", w.refused(err, http.StatusConflict).Reason, "expired")
		w.equal("erased", w.read(c.ID).Erased, false)
		w.says(w.command("auditor", 0, "erasures"), "lapsed")
		w.says(w.command("admin", 1, "erase", "--subject", "exchange/nothing"), "TYPE/ID")
	})
}

func TestRetentionErasesOnTimeExceptUnderAHold(t *testing.T) {
	run(t, func(w *world) {
		held := w.personal()
		w.Advance(2 * aDay)
		w.dismissAll()
		w.partner = partnerFor(w.partner)
		plain := w.repaired()
		w.says(w.command("operator-1", 1, "holds", "--case", held.ID), "hold.write")
		w.says(w.command("admin", 0, "holds", "--case", held.ID, "--reference", "Az. 7/26"), "Az. 7/26")
		w.says(w.command("operator-1", 1, "erase", "--subject", subjectOf(held)), "legal hold")

		w.Advance(44 * aDay)
		w.equal("erased a day early", w.read(plain.ID).Erased, false)
		w.Advance(2 * aDay)
		w.equal("erased", []bool{w.read(plain.ID).Erased, w.read(held.ID).Erased}, []bool{true, false})
		w.equal("what the hold keeps", w.holding(plantedWords, true), []string{"case", "event", "facts", "journal"})
		w.wantNowhere(fmt.Sprintf("UNB+UNOC:3+%s:500+%s", self, w.partner))

		w.says(w.command("admin", 0, "holds", "--case", held.ID, "--lift"), "no legal hold")
		w.Advance(time.Minute)
		w.wantNowhere(plantedWords, plantedReason)
	}, func(c *app.Config) { c.Retention = 45 })
}

func TestAnErasedFileIsStillARepeat(t *testing.T) {
	run(t, func(w *world) {
		f := w.large()
		w.ingest(f.Bytes(), w.accepting(f))
		w.Settle()
		w.erase("--subject", "exchange/"+self+":"+w.partner+":"+f.Reference)
		w.equal("a repeat", w.ingest(f.Bytes()).Repeat, true)
		w.Advance(aDay)
		w.equal("the file is back", strings.Contains(w.rig().runtime.outside(), "age-encryption.org"), false)
		w.equal("events and cases", []int{len(w.events()), len(w.cases())}, []int{2, 0})
	})
}

func TestTwoPeopleEraseWhatALeaverHasToldTheAgents(t *testing.T) {
	run(t, func(w *world) {
		w.Restart(withModel(prepares("nothing", "")))
		c, _ := w.rejection()
		me, err := client.Get[client.Me](w.ctx, w.API("operator-2"), "/v1/me")
		w.check(err)
		leaver := "person/" + me.ID
		w.says(w.command("operator-1", 1, "erase", "--subject", leaver), "not found", "sub")

		_, err = w.API("operator-2").Remember(w.ctx, plantedWords)
		w.check(err)
		theirs := w.asks("operator-2", agents.Personal, "", plantedReason)
		own := w.asks("operator-1", agents.Personal, c.ID, "What is this?")
		w.says(w.command("admin", 1, "holds", "--subject", leaver), "a hold is for a case")

		w.erase("--subject", leaver)
		w.wantNowhere(plantedWords, plantedReason)
		w.equal("the two conversations", []string{latest(w.answered("operator-2", theirs.ID)).State, latest(w.answered("operator-1", own.ID)).State},
			[]string{"erased", "answered"})
		facts, err := w.API("operator-2").Remember(w.ctx, "I am back.")
		w.check(err)
		w.equal("facts after the erasure", len(facts.Items), 1)
	})
}
