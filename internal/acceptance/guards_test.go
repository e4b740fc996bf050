package acceptance

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestNothingGoesToADeferredPartnerEvenIfItIsApproved(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		_, err := w.API("operator-1").Defer(w.ctx, w.partner, client.DeferralRequest{Until: "2026-11-11", Reason: "It is moving its systems."})
		w.check(err)
		w.approve(c)
		w.contains("the note", w.want("rejected", "for_person").Note, "deferred until 2026-11-11")
		w.wantSent()

		_, err = w.API("operator-1").Lift(w.ctx, w.partner, "")
		w.check(err)
		c = w.want("rejected", "to_approve")
		w.equal("approvals that outlast the deferral", len(last(c).Approvals), 0)
		w.approve(c)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestACaseSendsItsPartnerOneMailADay(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		w.approve(w.want("unanswered", "to_approve"))
		c := w.want("unanswered", "open")
		_, err := w.request("operator-1", c, "log_note", map[string]string{"text": "Rang them too."})
		w.check(err)
		w.check(w.decide("operator-2", last(w.want("unanswered", "to_approve")), false))
		w.work("operator-1", w.want("unanswered", "for_person"), "propose-again")
		w.contains("the note", w.want("unanswered", "for_person").Note, "one a day is the limit")

		w.until(0, 23, 59)
		w.want("unanswered", "for_person")
		w.Advance(time.Minute)
		w.check(w.decide("operator-2", last(w.want("unanswered", "to_approve")), true))
		w.want("unanswered", "open")
		w.equal("mails", len(w.mail()), 2)
	})
}

func TestARequestedActionNeedsAColleagueAndLeavesTheRemedyInPlace(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		for tool, want := range map[string]string{"order": "no agent may ever", "set_exception": "not on offer", "log_note": "needs a text"} {
			_, err := w.request("operator-1", c, tool, nil)
			w.contains("the refusal of "+tool, w.refused(err, http.StatusUnprocessableEntity).Detail, want)
		}
		_, err := w.request("operator-1", c, "log_note", map[string]string{"text": "x", "about": self})
		w.contains("the refusal", w.refused(err, http.StatusUnprocessableEntity).Detail, "cannot be edited")

		for range 2 { // the same words twice are two notes
			w.Advance(time.Minute)
			c, err = w.request("operator-1", c, "log_note", map[string]string{"text": "Rang them."})
			w.check(err)
			w.Settle()
			w.refused(w.decide("operator-1", last(c), true), http.StatusForbidden)
			w.check(w.decide("operator-2", last(c), true))
			c = w.want("rejected", "to_approve")
			w.equal("what waits afterwards", last(c).Tool, "resend")
		}
		entries, err := w.API("auditor").Ledgers(w.ctx, w.partner)
		w.check(err)
		w.equal("notes", len(entries), 2)
		w.approve(c)
		w.want("rejected", fixed)
	}, agent("autonomy: act"))
}

func TestAnExceptionAndAFollowUpTakeEffectAtOnceAndEndOnTheirDay(t *testing.T) {
	run(t, func(w *world) {
		enter := func(account string, c client.LedgerChange) error {
			_, err := w.API(account).ChangeLedger(w.ctx, w.partner, c)
			return err
		}
		w.overdueOrders()
		w.want("unanswered", "to_approve")
		address := client.LedgerChange{Ledger: "contact_address", Value: "desk@grid.example"}
		w.refused(enter("operator-1", address), http.StatusForbidden)
		w.check(enter("admin", address))
		w.contains("the mail", last(w.want("unanswered", "to_approve")).Plan.Content, "To: desk@grid.example")

		w.check(enter("operator-1", client.LedgerChange{Ledger: "exception", Key: "unanswered", Until: "2026-11-10", Text: "Its system is down."}))
		w.check(enter("operator-1", client.LedgerChange{Ledger: "follow_up", Until: "2026-11-11", Text: "Is it back?"}))
		w.want("unanswered", "no_action_needed")
		w.want("follow_up_due")
		w.until(1, 0, 0)
		w.want("unanswered", "no_action_needed", "to_approve")
		w.want("follow_up_due", "for_person")
		w.check(enter("operator-2", client.LedgerChange{Ledger: "follow_up", Lift: true}))
		w.want("follow_up_due", fixed)
		w.refused(enter("operator-2", client.LedgerChange{Ledger: "follow_up", Lift: true}), http.StatusUnprocessableEntity)
	})
}

func TestARejectionStandsOnItsPartnerAfterItsCaseIsDismissed(t *testing.T) {
	run(t, func(w *world) {
		standing := func() (lines []string) {
			r, err := w.API("auditor").Rejections(w.ctx, w.partner)
			w.check(err)
			for _, s := range r.Items {
				lines = append(lines, fmt.Sprint(s.Type, " ", s.PIDs, " ", s.Transactions, s.Codes, s.References))
			}
			return lines
		}
		c, _ := w.rejection()
		w.work("operator-1", c, "dismiss")
		w.equal("the rejections", standing(), []string{"PARTIN 37003 1 [12] [F1]"})
		w.Advance(time.Hour)
		again := w.ours("PARTIN")
		w.ingest(again.Bytes(), w.accepting(again))
		w.equal("the rejections", standing(), []string(nil))
	})
}

func TestAPartnersPARTINIsAnsweredWithOurs(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		w.until(3, 0, 0)
		w.approve(w.want("partin_unanswered", "to_approve"))
		w.want("partin_unanswered", fixed)
		w.wantSent("send_partin")
	})
}
