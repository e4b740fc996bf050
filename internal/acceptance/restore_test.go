package acceptance

import (
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/notary"
)

func TestG4AfterARestoreNothingIsSentTwice(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		resend, _ := w.rejection()
		w.overdueOrders()
		chase := w.want("unanswered", "to_approve")
		restore := w.backup()
		w.approve(resend)
		w.approve(chase)
		w.wantSent("resend")
		w.equal("mails", len(w.mail()), 1)

		restore()
		w.says(w.inboxPage("operator-1", "/inbox/", nil, http.StatusOK), "Nothing is sent until")
		w.approve(resend)
		w.approve(chase)
		w.Advance(time.Minute)
		w.contains("the note", w.read(resend.ID).Note, "held after a restore")
		w.want("sending_held", "failed")

		w.says(w.command("operator-1", 1, "resume"), "restore.resume")
		w.says(w.command("admin", 0, "resume"), "Sending goes on")
		w.Advance(11 * time.Minute)
		w.want("sending_held", "no_action_needed")
		w.equal("the resend", proposalStates(w.read(resend.ID)), []string{"executed"})
		w.equal("the mail", proposalStates(w.read(chase.ID)), []string{"in_doubt"})
		w.wantSent("resend")
		w.equal("mails", len(w.mail()), 1)
	})
}

func TestAfterARestoreWhatWasNeverSentGoesOutOnRelease(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.backup()()
		w.approve(c)
		w.Advance(5 * time.Minute)
		w.wantSent()
		w.command("admin", 0, "resume")
		w.Advance(11 * time.Minute)
		w.want("rejected", "fixed_by_human_with_agent")
		w.wantSent("resend")

		// A mail about something new needs nobody's word.
		w.overdueOrders()
		w.approve(w.want("unanswered", "to_approve"))
		w.Settle()
		w.equal("mails", len(w.mail()), 1)
	})
}

func TestARestoreUndoesNoErasureAndReportsTheFork(t *testing.T) {
	run(t, func(w *world) {
		c := w.personal()
		w.Advance(notary.Every + time.Minute)
		restore := w.backup()
		w.dismissAll()
		w.erase("--subject", subjectOf(c))
		w.Advance(notary.Every + time.Minute)
		signed := w.log()

		restore()
		w.Advance(time.Minute)
		w.wantNowhere(plantedWords, plantedReason, plantedObject)
		w.equal("the case that was open in the backup", []any{w.read(c.ID).Erased, w.read(c.ID).Outcome}, []any{true, "dismissed"})
		w.want("log_forked", "failed")
		w.Advance(time.Hour)
		w.equal("a checkpoint of the fork", w.log().Size >= signed.Size, false)
		w.says(w.command("auditor", 2, "export", "--case", c.ID, "--out", w.TempDir()), "the log has forked")

		w.says(w.command("admin", 0, "resume"), "The log goes on as")
		w.want("log_forked", "no_action_needed")
		w.says(w.verify(0, w.export(0, "--case", c.ID), w.publicKeys()), "a recorded erasure")
		w.equal("a new origin", w.log().Origin != signed.Origin, true)
	}, attested)
}
