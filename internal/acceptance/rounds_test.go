package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestG2CheckThatCannotRunIsOneCaseAndClosesNothing(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		var silent []wire.File
		for _, object := range []string{"DE01", "DE02"} {
			f := w.ours("ORDERS", object)
			f.At = f.At.Add(-time.Hour)
			silent = append(silent, f)
		}
		w.ingest(silent[0].Bytes())
		w.want("unanswered", "to_approve")

		// Only the checks that would write to it read the partner's address.
		outage := &fault{Read: "facts#contact/" + w.partner, Times: always}
		w.Fault(outage)
		w.ingest(silent[1].Bytes())
		incomplete := w.ours("UTILMD", "DE03")
		w.ingest(incomplete.Bytes(), w.answer(incomplete).CONTRL(incomplete.Reference, "26"))
		w.want("rejected", "for_person")
		w.equal("subjects with an unknown check", w.sweep().Unknown, 3) // the two files, and its PARTIN
		// Each of the two checks has one case, on however many subjects it fails.
		w.contains("the outage", w.want("check_unknown", "failed", "failed").Summary, "unanswered")
		w.want("unanswered", "to_approve")

		outage.remove()
		w.Advance(time.Minute)
		w.want("check_unknown", "no_action_needed", "no_action_needed")
		w.want("unanswered", "to_approve", "to_approve")
		w.equal("runs have failed", w.failedRuns() > 0, true)
	})
}

func (w *world) failedRuns() int {
	w.Helper()
	figures, err := client.Get[client.Analytics](w.ctx, w.API("operator-1"), "/v1/analytics")
	w.check(err)
	return figures.Total.RunsFailed
}

func TestG2NothingIsConcludedWhileAnAnswerIsBeingRead(t *testing.T) {
	run(t, func(w *world) {
		utilmd := w.ours("UTILMD", make([]string, 1000)...)
		w.ingest(utilmd.Bytes())
		w.Advance(40 * time.Minute)

		stall := &fault{Commit: "facts#exchange/", Times: always}
		w.Fault(stall)
		w.ingest(w.accepting(utilmd))
		w.Advance(10 * time.Minute)
		w.want("unanswered")
		waiting, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{})
		w.check(err)
		w.Settle()

		stall.remove()
		w.Advance(10 * time.Minute)
		w.equal("subjects that have waited, and runs that have failed", []int{w.ended(waiting.ID).Unknown, w.failedRuns()}, []int{1, 0})
		w.equal("subjects with an unknown check", w.sweep().Unknown, 0)
		w.want("unanswered")
	})
}

func TestG7OneProblemOneCase(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, partin := w.rejection()
		again := func() {
			run, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{Subjects: []client.Subject{c.Subject}})
			w.check(err)
			w.equal("subjects checked", w.ended(run.ID).Checked, 1)
		}
		again()
		w.check(w.decide("operator-1", last(w.want("rejected", "to_approve")), false))
		again()
		w.equal("proposals", proposalStates(w.want("rejected", "for_person")), []string{"rejected"})

		w.work("operator-1", c, "dismiss")
		again()
		w.want("rejected", "dismissed")

		// Other evidence is another problem.
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "13"))
		w.want("rejected", "dismissed", "to_approve")
		w.wantSent()
	})
}

func TestG7TwoAgentsSendOnce(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		w.rejectPartin()
		w.want("rejected", "to_approve", "to_approve")
		// Both are approved before either is sent, since a send supersedes the other proposal.
		held := &fault{Commit: "intent#", Times: always}
		w.Fault(held)
		for _, c := range w.cases() {
			w.approve(w.read(c.ID))
		}
		w.Settle()
		held.remove()
		w.Advance(time.Hour)
		w.wantSent("resend")
		w.want("rejected", "open", "open")
	}, secondAgent)
}

func TestG7OneWriteAtATimeClaimsATarget(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		w.approve(w.want("unanswered", "to_approve", "to_approve"))
		w.approve(w.want("unanswered", "open", "to_approve"))
		w.Advance(time.Minute)
		w.equal("mails", len(w.mail()), 1)

		both := w.cases()
		w.contains("the notes", both[0].Note+both[1].Note, "has used chase on the same target")
	}, secondAgent)
}

func TestG7DismissedCaseKeepsItsClaimUntilTheAnswerIsDue(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		utilmd := w.ours("UTILMD", "DE01", "DE02", "DE03")
		utilmd.At = utilmd.At.Add(-2 * time.Hour)
		w.ingest(utilmd.Bytes())
		w.work("operator-1", w.want("unanswered", "open"), "dismiss")

		// A partial answer is other evidence, and leads to a mail about the same file.
		w.ingest(w.answer(utilmd).APERAK(utilmd.Verdicts()[0]))
		w.Advance(48 * time.Hour)
		w.equal("mails", len(w.mail()), 1)
		w.contains("the note", w.want("unanswered", "dismissed", "open").Note, "has used chase on the same target")

		w.Advance(24 * time.Hour)
		w.equal("mails once the answer was due", len(w.mail()), 2)
	}, agent("autonomy: act", "approval_window: 5WT"))
}

func TestG7DismissedResendIsNotRepeatedByTheNextCase(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		c, partin := w.rejection()
		w.approve(c)
		w.work("operator-1", w.want("rejected", "open"), "dismiss")

		w.ingest(w.answer(partin).CONTRL(partin.Reference, "13"))
		w.work("admin", w.want("rejected", "dismissed", "open"), "propose-again")
		w.approve(w.want("rejected", "dismissed", "to_approve"))
		w.Advance(time.Hour)
		w.wantSent("resend")
	})
}

func secondAgent(c *app.Config) {
	c.Agents["second"] = []byte("{skills: [acknowledgements], autonomy: act_with_approval, triggers: [{event: mako.interchange}]}")
}

func TestG9CapEndsInACase(t *testing.T) {
	run(t, func(w *world) {
		for range 5 {
			w.ingest(w.ours("PARTIN").Bytes())
		}
		w.Settle()
		w.command("operator-1", 0, "run", handler, "--idempotency-key", "k", "--wait=false")
		w.Settle()
		w.says(w.command("operator-1", 1, "run", handler, "--idempotency-key", "k"), "is capped")
		w.contains("the summary", w.want("round_capped", "failed").Summary, "3 of 5 subjects checked")

		w.equal("subjects checked by the next", w.sweep().Checked, 2)
		w.want("round_capped", "no_action_needed")
	}, agent("caps: {subjects: 3, proposals: 10}"))
}

func TestG9CapStandsUntilWhatWasLeftIsChecked(t *testing.T) {
	run(t, func(w *world) {
		ingest := func(n int) {
			for range n {
				w.ingest(w.ours("PARTIN").Bytes())
			}
			w.Settle()
		}
		since := func(day string) client.Run {
			run, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{Since: day})
			w.check(err)
			return w.ended(run.ID)
		}
		ingest(5)
		w.equal("the first sweep", w.sweep().Status, "capped")
		w.equal("a sweep of later days", since("2026-11-11").Status, "done")
		w.want("round_capped", "failed")

		w.Advance(24 * time.Hour)
		ingest(4)
		w.equal("a larger one", since("2026-11-11").Status, "capped")

		// Two subjects of the first day are left, and then come the four of the second.
		w.equal("the next sweep", w.sweep().Status, "capped")
		w.equal("subjects checked by the last", w.sweep().Checked, 3)
		w.want("round_capped", "no_action_needed")
	}, agent("caps: {subjects: 3, proposals: 10}", "triggers: [{event: mako.interchange}]"))
}

func TestG9ToolFailureEndsInACase(t *testing.T) {
	run(t, func(w *world) {
		outage := &fault{Call: "/preview", Times: always}
		w.Fault(outage)
		partin := w.ours("PARTIN")
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "12"))
		w.contains("the note", w.want("rejected", "failed").Note, "the preview of resend failed")

		outage.remove()
		w.Advance(time.Minute)
		w.want("rejected", "to_approve")
	})
}

func TestG9WorkThatKeepsFailingEndsInACase(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		outage := &fault{Read: "standing#exchange/", Times: always}
		w.Fault(outage)
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "12"))
		for range 5 {
			w.Advance(time.Minute)
		}
		w.contains("the explanation", w.want("work_stuck", "failed").Explanation, errBroken.Error())

		outage.remove()
		w.Advance(10 * time.Minute)
		w.want("rejected", "to_approve")
		w.Advance(10 * time.Minute)
		w.want("work_stuck", "no_action_needed")
	})
}

func TestG10RoundOnOutdatedFactsOpensNothing(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		contrl, aperak := w.answer(partin).CONTRL(partin.Reference, "12"), w.accepting(partin)
		// The acceptance is stored between the round's reading and its commit,
		// and its own round cannot put things right afterwards.
		race := &fault{Commit: "case#", Meanwhile: func() { w.ingest(aperak) }}
		w.Fault(race)
		w.ingest(contrl)
		w.want("rejected")
		w.equal("races", race.struck.Load(), int64(1))
	})
}

func TestG10IntentOnOutdatedFactsSendsNothing(t *testing.T) {
	run(t, func(w *world) {
		c, partin := w.rejection()
		aperak := w.accepting(partin)
		// No round may close the case first, so that only the condition on the facts stands in the way.
		w.Restart(agent("triggers: []"))
		w.Fault(&fault{Commit: "intent#", Meanwhile: func() { w.ingest(aperak) }})
		w.approve(c)
		w.equal("proposals", proposalStates(w.want("rejected", "no_action_needed")), []string{"superseded"})
		w.wantSent()
	})
}

func TestG10WideResendGivesWayToASmallReplacement(t *testing.T) {
	run(t, func(w *world) {
		var objects []string
		for i := range 30 {
			objects = append(objects, fmt.Sprintf("DE%031d", i))
		}
		wide := w.ours("UTILMD", objects...)
		w.ingest(wide.Bytes(), w.answer(wide).CONTRL(wide.Reference, "12"))
		c := w.want("rejected", "to_approve")
		w.Advance(time.Minute)
		small := w.ours("UTILMD", objects[17])
		w.Restart(agent("triggers: []"))
		w.ingest(w.accepting(small))
		w.Fault(&fault{Commit: "intent#", Meanwhile: func() { w.ingest(small.Bytes()) }})
		w.approve(c)
		w.contains("the advice", w.want("rejected", "for_person").Advice, "would send that twice")
		w.wantSent()
	})
}

func TestG8EndedWatchIsRemovedAndCanBeginAgain(t *testing.T) {
	run(t, func(w *world) {
		c, partin := w.rejection()
		w.work("operator-1", c, "dismiss")
		w.Advance(time.Minute)
		asked := &fault{Read: "standing#exchange/" + self + ":" + w.partner + ":" + partin.Reference, Times: always, Meanwhile: func() {}}
		w.Fault(asked)
		for range 2 {
			w.ingest(w.ours("PARTIN").Bytes())
			w.Settle()
		}
		w.equal("reads about the closed case", asked.struck.Load(), int64(1))

		w.ingest(w.answer(partin).CONTRL(partin.Reference, "13"))
		w.want("rejected", "dismissed", "open") // for the answer to those two
		replacement := w.ours("PARTIN")
		w.ingest(replacement.Bytes(), w.accepting(replacement))
		w.want("rejected", "dismissed", "no_action_needed")
	})
}

func TestG10FailedCommitLeavesNeitherStateNorRecord(t *testing.T) {
	run(t, func(w *world) {
		before, _ := w.rejection()
		w.Fault(&fault{Commit: "journal#case/"})
		w.refused(w.decide("operator-1", last(before), true), http.StatusServiceUnavailable)
		w.equal("the case", w.read(before.ID), before)
	})
}

func TestDeadlineWakesWithinItsLeadTime(t *testing.T) {
	run(t, func(w *world) {
		utilmd := w.theirs("UTILMD", "DE01")
		w.ingest(utilmd.Bytes())
		w.Advance(23 * time.Minute)
		w.want("ack_due")
		w.Restart()

		w.Advance(time.Minute)
		c := w.want("ack_due", "to_approve")
		w.equal("due", c.Due, w.Now().Add(20*time.Minute))
		w.equal("policy", last(c).Policy, "one_person")
		w.approve(c)
		w.want("ack_due", fixed)
		w.wantSent("acknowledge")
	})
}

// On a deployed stack only a timer can do this in time: the sweep comes after our patience ends.
func TestDeadlineFires(t *testing.T) {
	runAnywhere(t, func(w *world) {
		// An ALOCAT to us in Gas has 45 minutes on any day of the week, so its lead time begins after 25.
		alocat := strings.NewReplacer("MSCONS", "ALOCAT", self+":500", self+":502").Replace(string(w.theirs("MSCONS", "DE01").Bytes()))
		wakes := w.Now().Add(30 * time.Second).Truncate(time.Second)
		admitted, err := w.API("producer").Ingest(w.ctx, strings.NewReader(alocat), wakes.Add(-25*time.Minute))
		w.check(err)
		w.ended(admitted.Runs[0])

		w.Advance(wakes.Sub(w.Now()))
		c := w.want("ack_due", "to_approve")
		w.equal("trigger", w.ended(c.Timeline[0].Run).Trigger, "deadline")
		w.equal("due", c.Due, wakes.Add(20*time.Minute))
	})
}

func TestCronSweepsInBerlinTime(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "12"))
		w.Advance(21*time.Hour - time.Minute) // 06:59
		w.want("rejected")

		w.Advance(time.Minute)
		c := w.want("rejected", "to_approve")
		w.equal("trigger", w.ended(c.Timeline[0].Run).Trigger, "cron")
	}, agent(`triggers: [{cron: "0 7 * * *", time_zone: Europe/Berlin}]`))
}

func TestRunNowIsIdempotent(t *testing.T) {
	run(t, func(w *world) {
		api := w.API("operator-1")
		first, err := api.RunNow(w.ctx, handler, "key", client.Parameters{})
		w.check(err)
		second, err := api.RunNow(w.ctx, handler, "key", client.Parameters{})
		w.check(err)
		w.equal("the repeat's run", second.ID, first.ID)
		_, err = api.RunNow(w.ctx, handler, "key", client.Parameters{Since: "2026-01-01"})
		w.refused(err, http.StatusUnprocessableEntity)
		_, err = api.RunNow(w.ctx, "nobody", "", client.Parameters{})
		w.refused(err, http.StatusNotFound)
	})
}

func TestRunNowTakesOnlySubjectsThatHaveFacts(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		partin := w.ours("PARTIN")
		w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "23"))
		c := w.want("not_registered", "to_approve")
		runOn := func(subjects ...client.Subject) error {
			_, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{Subjects: subjects})
			return err
		}
		for _, unknown := range []client.Subject{
			{Type: "partner", ID: c.Subject.ID + ":" + partin.Reference}, // the check would read the same partner
			{Type: "exchange", ID: c.Subject.ID + ":NONE"},
			{Type: "exchange", ID: strings.Repeat("𝄞", 400)},
		} {
			w.contains("the problem", w.refused(runOn(c.Subject, unknown), http.StatusUnprocessableEntity).Detail, "nothing is known")
		}
		w.check(runOn(c.Subject))
		w.want("not_registered", "to_approve")
	})
}
