package acceptance

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const fixed = "fixed_by_human_with_agent"

func TestMainJob(t *testing.T) {
	runAnywhere(t, func(w *world) {
		c, partin := w.rejection()
		w.equal("codes", c.Codes, []string{"12"})
		w.equal("subject", c.Subject, client.Subject{Type: "exchange", ID: self + ":" + w.partner + ":" + partin.Reference})
		w.equal("policy", last(c).Policy, "four_eyes")
		w.contains("the plan", last(c).Plan.Content, "{{new_reference}}")

		w.check(w.decide("operator-1", last(c), true))
		w.want("rejected", "to_approve")
		w.wantSent()

		w.check(w.decide("operator-2", last(c), true))
		c = w.want("rejected", fixed)
		sent := w.wantSent("resend")
		w.equal("arguments", sent[0].Arguments, connector.Arguments{Sender: self, Receiver: w.partner, Reference: partin.Reference})
		w.equal("proposals", proposalStates(c), []string{"executed"})
		w.equal("the first steps", steps(c)[:5], []string{"opened", "proposed", "approved", "approved", "executing"})
	})
}

// The process dies before, and again after, each commit of the main job in turn.
// In one process the clock stands still, so nothing there can have waited out a lease.
func TestMainJobSurvivesAKillAtEveryCommit(t *testing.T) {
	t.Parallel()
	for n := range 13 {
		for _, lands := range []bool{false, true} {
			t.Run(fmt.Sprintf("commit %d lands %t", n+1, lands), func(t *testing.T) {
				run(t, func(w *world) {
					kill := &fault{Commit: anyKey, Skip: n, Lands: lands, Kills: true}
					w.Fault(kill)
					// Whoever gets no answer tries again, and may hear that the first try counted.
					insist := func(request func() error) {
						err := request()
						w.Settle()
						if err != nil {
							w.refused(err, http.StatusServiceUnavailable)
							err = request()
						}
						if p, ok := errors.AsType[*client.Problem](err); !ok || p.Reason != "already_decided" {
							w.check(err)
						}
					}
					partin := w.ours("PARTIN")
					for _, file := range [][]byte{partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "12")} {
						insist(func() error {
							_, err := w.API("producer").Ingest(w.ctx, bytes.NewReader(file), time.Time{})
							return err
						})
					}
					p := last(w.want("rejected", "to_approve"))
					insist(func() error { return w.decide("operator-1", p, true) })
					insist(func() error { return w.decide("operator-2", p, true) })
					commits := 10
					if _, ok := w.rig().runtime.(*functions); ok {
						commits = 13
						w.sweeps(2) // no function can know that another has died
					}

					w.equal("proposals", proposalStates(w.want("rejected", fixed)), []string{"executed"})
					w.wantSent("resend")
					if n < commits {
						w.equal("kills", kill.struck.Load(), int64(1))
					}
				})
			})
		}
	}
}

func TestOnlyTheRejectedTransactionIsResent(t *testing.T) {
	runAnywhere(t, func(w *world) {
		utilmd := w.ours("UTILMD", "DE01", "DE02", "DE03")
		verdicts := utilmd.Verdicts()
		verdicts[1].Code = "Z10"
		w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdicts...))
		c := w.want("rejected", "to_approve")

		x, err := client.Get[client.Exchange](w.ctx, w.API("auditor"), "/v1/exchanges/"+c.Subject.ID)
		w.check(err)
		w.equal("verdicts", []string{x.Items[0].Verdict, x.Items[1].Verdict, x.Items[2].Verdict}, []string{"accepted", "rejected", "accepted"})

		w.approve(c)
		w.want("rejected", fixed)
		w.equal("transactions", w.wantSent("resend")[0].Arguments.Transactions, []connector.Transaction{{Document: utilmd.Reference + "-1", ID: "V2"}})
	})
}

func TestSilentPartnerIsChasedByMail(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		orders := w.ours("ORDERS", "DE01")
		w.ingest(orders.Bytes())
		w.Advance(40 * time.Minute)
		w.want("unanswered")

		w.Advance(5 * time.Minute)
		c := w.want("unanswered", "to_approve")
		w.equal("due", c.Due, orders.At.Add(45*time.Minute))
		w.approve(c)
		w.want("unanswered", "open")
		mail := w.mail()
		w.equal("mails", len(mail), 1)
		w.contains("the approved plan", last(c).Plan.Content, "Subject: "+mail[0].Subject+"\n\n"+strings.TrimSpace(mail[0].Body))

		w.ingest(w.accepting(orders))
		w.want("unanswered", "resolved_by_counterpart")
	})
}

func TestPartnerWhoDoesNotKnowUs(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		refused := w.ours("ORDERS", "DE01")
		refused.At = refused.At.Add(-5 * time.Minute)
		w.ingest(refused.Bytes(), w.answer(refused).CONTRL(refused.Reference, "23"))
		w.want("rejected", "open")
		w.approve(w.want("not_registered", "to_approve"))
		w.Await(func() error {
			if n := len(w.mail()); n != 1 {
				return fmt.Errorf("the partner has %d mails, want 1", n)
			}
			return nil
		})

		other := w.ours("PARTIN")
		w.ingest(other.Bytes(), w.accepting(other))
		w.want("not_registered", "resolved_by_counterpart")
		// The refused file still counts as never received.
		w.approve(w.want("rejected", "to_approve"))
		w.want("rejected", fixed)
	})
}

func TestWithoutAConnectorAPersonDoesTheWork(t *testing.T) {
	run(t, func(w *world) {
		w.rejectPartin()
		c := w.want("rejected", "for_person")
		w.contains("the note", c.Note, "Send what was rejected again from the market system.")

		w.work("operator-1", c, "did")
		w.want("rejected", "open")
		w.Advance(10 * time.Minute)
		again := w.ours("PARTIN")
		w.ingest(again.Bytes(), w.accepting(again))
		w.want("rejected", fixed)
	}, func(c *app.Config) { c.Connector = nil })
}

func TestWaitingApprovalSurvivesAnUpgrade(t *testing.T) {
	runAlone(t, func(w *world) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.Restart(shortWindow)

		agents, err := client.All[client.Agent](w.ctx, w.API("auditor"), "/v1/agents")
		w.check(err)
		w.equal("the definition's version", agents[0].Version, 2)
		w.equal("the waiting proposal's expiry", last(w.read(c.ID)).ExpiresAt, last(c).ExpiresAt)
		w.check(w.decide("operator-2", last(c), true))
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}
