package acceptance

import (
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var silent = sandbox.Script{Behaviour: sandbox.Silent}

func TestG4CallThatLandedIsNotRepeated(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		lost := &fault{Call: "/execute", Lands: true}
		w.Fault(lost)
		w.approve(c)
		w.want("rejected", fixed)
		w.equal("answers that were lost", lost.struck.Load(), int64(1))
		w.Advance(time.Hour)
		w.wantSent("resend")
	})
}

func TestG4CallThatDidNotHappenIsRepeatedOnlyWhenThatIsCertain(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.Fault(&fault{Call: "/execute"})
		w.approve(c)
		// Until not_after, the market's "not done" binds nobody.
		w.Advance(20 * time.Second)
		w.equal("proposals", proposalStates(w.want("rejected", "open")), []string{"executing"})
		w.wantSent()

		w.Advance(time.Minute)
		w.Advance(time.Minute)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestG4UnreachableMarketIsSaidAndOutlasted(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.Fault(&fault{Call: "/execute", Status: http.StatusTooManyRequests, Times: 3})
		w.approve(c)
		w.Advance(2 * time.Minute)
		w.Advance(2 * time.Minute)
		w.contains("the note", w.want("rejected", "failed").Note, "Nothing was sent")
		w.Advance(2 * time.Minute)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

// doubted returns a case whose resend may or may not have gone out.
func (w *world) doubted(lands bool) client.CaseDetail {
	w.Helper()
	w.script(silent)
	c, _ := w.rejection()
	w.Fault(&fault{Call: "/execute", Lands: lands})
	w.Fault(&fault{Call: "/actions/", Status: http.StatusOK, Body: `{"status": "unknown"}`, Times: always})
	w.approve(c)
	w.Advance(time.Minute)
	w.Advance(time.Hour)
	c = w.want("rejected", "for_person")
	w.equal("proposals", proposalStates(c), []string{"in_doubt"})
	_, err := w.API("operator-1").Work(w.ctx, c.ID, "propose-again", "")
	w.refused(err, http.StatusConflict)
	return c
}

func TestG4PersonFindsThatADoubtfulCallWasSent(t *testing.T) {
	run(t, func(w *world) {
		c := w.doubted(true)
		_, err := w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{Sent: true})
		w.refused(err, http.StatusUnprocessableEntity)
		resent := w.ours("PARTIN")
		_, err = w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{Sent: true, Reference: resent.Reference})
		w.check(err)
		w.equal("proposals", proposalStates(w.want("rejected", "open")), []string{"executed"})

		w.ingest(w.accepting(resent))
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestG4PersonFindsThatADoubtfulCallWasNotSent(t *testing.T) {
	run(t, func(w *world) {
		c := w.doubted(false)
		_, err := w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{})
		w.check(err)
		w.Advance(time.Hour)
		w.wantSent() // one person's word sends nothing

		w.work("operator-1", c, "propose-again")
		w.approve(w.want("rejected", "to_approve"))
		w.wantSent("resend")
	})
}

func TestG4CaseInDoubtIsSettledBeforeItIsDismissed(t *testing.T) {
	run(t, func(w *world) {
		c := w.doubted(false)
		_, err := w.API("operator-1").Work(w.ctx, c.ID, "dismiss", "")
		w.contains("the refusal", w.refused(err, http.StatusConflict).Detail, "settle that first")

		_, err = w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{})
		w.check(err)
		w.Settle()
		w.work("operator-1", c, "dismiss")
		w.want("rejected", "dismissed")
	})
}

func TestG4MailIsNeverSentAgainByItself(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		c := w.want("unanswered", "to_approve")
		// The process dies with the mail out, after the approval and the intent and before the result.
		w.Fault(&fault{Commit: "journal#case/", Skip: 2, Kills: true})
		w.approve(c)
		w.Advance(time.Hour)
		w.Advance(time.Hour)
		w.equal("proposals", proposalStates(w.want("unanswered", "for_person")), []string{"in_doubt"})
		w.equal("mails", len(w.mail()), 1)
	})
}

func TestG4WorkerThatStalledPastItsIntentSendsNoMail(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		c := w.want("unanswered", "to_approve")
		w.Fault(&fault{Commit: "intent#", Meanwhile: func() { w.rig().elapsed.Add(int64(time.Minute)) }})
		w.approve(c)
		w.contains("the note", w.want("unanswered", "open").Note, "its time had passed")
		w.equal("mails", len(w.mail()), 0)
		w.Advance(time.Minute)
		w.equal("mails", len(w.mail()), 1)
	})
}

func TestG7NoSecondResendWhileTheFirstAwaitsItsAnswer(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		c, _ := w.rejection()
		w.approve(c)
		w.want("rejected", "open")
		_, err := w.API("admin").Work(w.ctx, c.ID, "propose-again", "")
		w.equal("reason", w.refused(err, http.StatusConflict).Reason, "wrong_state")

		w.Advance(27 * time.Hour)
		w.work("admin", w.want("rejected", "for_person"), "propose-again")
		w.approve(w.want("rejected", "to_approve"))
		w.wantSent("resend", "resend")
	})
}

func TestG8RejectedAgainGoesToAPerson(t *testing.T) {
	runAnywhere(t, func(w *world) {
		w.script(sandbox.Script{Behaviour: sandbox.Reject, Code: "12"})
		c, _ := w.rejection()
		w.approve(c)
		c = w.want("rejected", "for_person")
		w.contains("the note", c.Note, "was rejected too")
		w.equal("proposals", proposalStates(c), []string{"executed"})

		// Only a person starts another try, and it has a key of its own.
		w.script(sandbox.Script{})
		w.work("admin", c, "propose-again")
		w.approve(w.want("rejected", "to_approve"))
		w.want("rejected", fixed)
		if sent := w.wantSent("resend", "resend"); sent[0].Key == sent[1].Key {
			w.Fatal("both resends have the same key")
		}
	})
}

func TestG8UnansweredResendWaitsUntilItsAnswerIsDue(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		c, _ := w.rejection()
		w.approve(c)
		w.Advance(26*time.Hour - time.Minute) // Wednesday, 11:59 in Berlin
		w.contains("the note", w.want("rejected", "open").Note, "awaits the partner's answer")

		w.Advance(2 * time.Minute)
		w.contains("the note", w.want("rejected", "for_person").Note, "no answer in time")
		w.Advance(72 * time.Hour)
		w.wantSent("resend")
		w.equal("cases", len(w.cases()), 1)
	})
}

func TestG8MailThatChangesNothingGoesToAPerson(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		w.Advance(time.Hour)
		w.approve(w.want("unanswered", "to_approve"))
		w.Advance(48 * time.Hour)
		w.want("unanswered", "open")

		w.Advance(24 * time.Hour)
		w.contains("the note", w.want("unanswered", "for_person").Note, "not tried again")
		w.equal("mails", len(w.mail()), 1)
	})
}

func TestG8WaitingCaseComesBackIfWhatAPersonDidChangesNothing(t *testing.T) {
	run(t, func(w *world) {
		// The check waits for the partner to set us up, and has no deadline of its own for that.
		partin := w.ours("PARTIN")
		w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "23"))
		w.work("operator-1", w.want("rejected", "open"), "did")
		w.Advance(62*time.Hour - time.Minute) // Thursday, 23:59 in Berlin
		w.want("rejected", "open")

		w.Advance(time.Minute)
		w.contains("the note", w.want("rejected", "for_person").Note, "still there after the action")
	})
}
