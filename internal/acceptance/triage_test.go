package acceptance

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func get[T any](w *world, account, path string) T {
	w.Helper()
	value, err := client.Get[T](w.ctx, w.API(account), path)
	w.check(err)
	return value
}

func (w *world) wantCounts(want client.Counts) {
	w.Helper()
	w.Settle()
	w.equal("the counts", get[client.Counts](w, "auditor", "/v1/counts"), want)
}

func (w *world) seenBy(account string, c client.CaseDetail) client.CaseDetail {
	w.Helper()
	return get[client.CaseDetail](w, account, "/v1/cases/"+c.ID)
}

func (w *world) wantRefused(account string, c client.CaseDetail, reason string) {
	w.Helper()
	seen := w.seenBy(account, c)
	if seen.Refusal == nil || seen.Refusal.Reason != reason || slices.Contains(seen.Actions, "approve") {
		w.Fatalf("%s may %v with the refusal %+v, want %s", account, seen.Actions, seen.Refusal, reason)
	}
}

func (w *world) do(account string, c client.CaseDetail, action, reason string) error {
	_, err := w.API(account).Work(w.ctx, c.ID, action, reason)
	return err
}

func TestPeopleShareACase(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, _ := w.rejection()
		w.check(w.do("operator-1", c, "claim", ""))
		first := w.read(c.ID).Assignee
		w.contains("the conflict", w.refused(w.do("operator-2", c, "claim", ""), http.StatusConflict).Detail, first.Name)
		w.refused(w.do("operator-2", c, "comment", " "), http.StatusUnprocessableEntity)
		w.check(w.do("operator-2", c, "comment", "<b>mine</b> tomorrow"))

		assign := func(to string) error {
			_, err := w.API("operator-1").Assign(w.ctx, c.ID, client.Assignment{To: client.Person{ID: to}})
			return err
		}
		w.refused(assign("a stranger"), http.StatusUnprocessableEntity)
		second := get[client.Me](w, "operator-2", "/v1/me").Person
		w.check(assign(second.Name))
		w.equal("the assignee", w.read(c.ID).Assignee, &second)
		w.check(w.do("operator-1", c, "release", ""))

		shared := w.read(c.ID)
		w.equal("the timeline", steps(shared), []string{"opened", "proposed", "claimed", "commented", "assigned", "released"})
		w.equal("the comment", shared.Timeline[3].Reason, "<b>mine</b> tomorrow")
		w.approve(c)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestWhoMayNotDecideIsToldWhy(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.wantRefused("auditor", c, "no_right")
		w.equal("an auditor's actions", w.seenBy("auditor", c).Actions, []string{})
		w.equal("an operator's actions", w.seenBy("operator-1", c).Actions, []string{"reject", "approve", "comment", "claim", "assign", "snooze", "did", "request", "dismiss", "close", "instruct"})
		w.contains("the code", c.Meanings[0].Code+" "+c.Meanings[0].Meaning, "12 A value is not valid")
		w.check(w.decide("operator-1", last(c), true))
		w.wantRefused("operator-1", c, "already_approved")
		w.check(w.decide("operator-2", last(c), false))
		w.work("operator-2", c, "propose-again")
		w.wantRefused("operator-2", w.want("rejected", "to_approve"), "requester")
	})
}

func TestACaseGoesToItsDeskAndEscalates(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.equal("the desk", c.Desk, []string{"grid"})
		w.wantRefused("operator-1", c, "other_desk")
		w.refused(w.decide("operator-1", last(c), true), http.StatusForbidden)
		w.refused(w.do("operator-1", c, "dismiss", ""), http.StatusForbidden)
		mine := func() int { return len(get[client.Page[client.Case]](w, "operator-1", "/v1/cases?desk=mine").Items) }
		w.equal("cases at the operator's desk", mine(), 0)

		w.check(w.decide("admin", last(c), false))
		w.Advance(3*time.Hour - time.Second)
		w.equal("escalated early", w.read(c.ID).Escalated, false)
		w.Restart()
		w.Advance(2 * time.Minute)
		c = w.want("rejected", "for_person")
		w.equal("the wider desk", c.Desk, []string{"grid", "operator"})
		w.equal("cases at the operator's desk", mine(), 1)
		w.Advance(24 * time.Hour)
		w.equal("the timeline", steps(w.read(c.ID)), []string{"opened", "proposed", "rejected", "escalated"})
		w.work("operator-1", c, "dismiss")
	}, agent("desk: {roles: [grid], escalate_to: [operator], escalate_after: 3h}"))
}

func TestASnoozeEndsInTimeOrWithNews(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		snooze := func(d time.Duration) error {
			_, err := w.API("operator-1").Snooze(w.ctx, c.ID, client.Snooze{Until: w.Now().Add(d)})
			return err
		}
		w.refused(snooze(-time.Minute), http.StatusUnprocessableEntity)
		w.contains("the refusal", w.refused(snooze(10*24*time.Hour), http.StatusUnprocessableEntity).Detail, "expires")
		w.check(snooze(time.Hour))
		w.wantCounts(client.Counts{Snoozed: 1, Open: 1})
		w.equal("cases to approve", len(get[client.Page[client.Case]](w, "auditor", "/v1/cases?view=to_approve").Items), 0)
		w.Advance(62 * time.Minute)
		w.wantCounts(client.Counts{ToApprove: 1, Open: 1})

		w.check(snooze(time.Hour))
		w.check(w.decide("operator-2", last(c), true))
		w.wantCounts(client.Counts{ToApprove: 1, Open: 1})
	})
}

func TestG7CaseClosedWithAnOutcomeSendsNothingAndStaysClosed(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		closeAs := func(outcome string) error {
			_, err := w.API("operator-1").Close(w.ctx, c.ID, client.Closing{Outcome: outcome})
			return err
		}
		w.refused(closeAs("fixed_by_agent"), http.StatusUnprocessableEntity)
		w.check(closeAs("resolved_by_counterpart"))
		w.refused(closeAs("dismissed"), http.StatusConflict)
		w.sweep()
		w.equal("proposals", proposalStates(w.want("rejected", "resolved_by_counterpart")), []string{"superseded"})
		w.wantSent()
	})
}

func TestRetrySendsAtOnceWhatWasPutOff(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.refused(w.do("operator-1", c, "retry", ""), http.StatusConflict)
		outage := &fault{Call: "/execute", Status: http.StatusTooManyRequests, Times: always}
		w.Fault(outage)
		w.approve(c)
		for range 4 {
			w.Advance(3 * time.Minute)
		}
		w.want("rejected", "failed")
		outage.remove()
		w.work("operator-1", c, "retry")
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestG9CancelledRunEndsInACaseThatRetryMakesUp(t *testing.T) {
	run(t, func(w *world) {
		for range 3 {
			w.ingest(w.ours("PARTIN").Bytes())
		}
		w.Settle()
		stall := &fault{Read: "standing#exchange/", Times: always}
		w.Fault(stall)
		run, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{})
		w.check(err)
		w.Settle()
		w.equal("the newest run", get[client.Page[client.Run]](w, "auditor", "/v1/runs").Items[0].ID, run.ID)
		_, err = w.API("operator-2").Cancel(w.ctx, run.ID, "not now")
		w.check(err)
		w.sweeps(2)
		w.equal("the run", w.ended(run.ID).Status, "cancelled")
		_, err = w.API("operator-2").Cancel(w.ctx, run.ID, "")
		w.refused(err, http.StatusConflict)

		c := w.want("round_cancelled", "failed")
		w.contains("the summary", c.Summary, "0 of 3 subjects checked")
		stall.remove()
		w.work("operator-1", c, "retry")
		w.want("round_cancelled", "no_action_needed")
	})
}
