package acceptance

import (
	"net/http"
	"testing"
	"time"
)

func (w *world) halt(account, slug string, on bool) {
	w.Helper()
	_, err := w.API(account).Halt(w.ctx, slug, on, "")
	w.check(err)
}

func TestTheStopHoldsApprovedActionsAndLosesNoFinding(t *testing.T) {
	runAlone(t, func(w *world) {
		c, _ := w.rejection()
		w.says(w.command("operator-1", 0, "agents", "pause", "--all", "--reason", "An incident"), "(stopped)")
		w.approve(c)
		w.rejectPartin()
		w.Advance(5 * time.Second)
		w.wantSent()
		w.equal("proposals", proposalStates(w.want("rejected", "open")), []string{"approved"})
		w.says(w.inboxPage("operator-1", "/inbox/agents", nil, http.StatusOK), "An incident")

		w.command("operator-1", 1, "agents", "unpause", "--all")
		w.command("admin", 0, "agents", "unpause", "--all")
		w.want("rejected", fixed, "to_approve")
		w.wantSent("resend")
	})
}

func TestAStopThatComesAsAnActionBeginsStillHoldsIt(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.Fault(&fault{Call: "preview", Meanwhile: func() { w.halt("operator-1", "", true) }})
		w.approve(c)
		w.wantSent()
		w.Restart()
		w.minutes(30)
		w.wantSent()
		w.halt("admin", "", false)
		w.wantSent("resend")
	})
}

func TestAPassAsksWhetherAnythingChangedAndOneThatIsMissedIsUnknown(t *testing.T) {
	run(t, func(w *world) {
		pass := func(want string, checked int) {
			w.Helper()
			a := w.definition(handler)
			w.equal("the last pass", []any{a.LastPass.Result, a.LastPass.Checked}, []any{want, checked})
		}
		w.rejection()
		pass("unknown", 0)
		w.equal("the next pass", w.definition(handler).NextPass, start.Add(21*time.Hour))
		w.until(1, 7, 0)
		all := w.definition(handler).LastPass.Checked
		pass("checked", max(all, 1))
		w.until(1, 7, 0)
		pass("unchanged", 0)
		w.equal("its run", w.ended(w.definition(handler).LastPass.Run).Status, "done")

		w.halt("operator-1", handler, true)
		w.until(1, 9, 0)
		pass("unknown", 0)
		w.halt("operator-2", handler, false)
		w.sweep()
		pass("checked", all)
	})
}
