package acceptance

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// me is what opening the inbox asks first, and so makes an account known.
func (w *world) me(account string) client.Me {
	w.Helper()
	me, err := client.Get[client.Me](w.ctx, w.API(account), "/v1/me")
	w.check(err)
	return me
}

func (w *world) enter(account string, leave client.Leave) client.Absence {
	w.Helper()
	a, err := w.API(account).Enter(w.ctx, leave)
	w.check(err)
	return a
}

func (w *world) amend(account string, a client.Absence, action string) error {
	_, err := w.API(account).Amend(w.ctx, a.ID, action)
	return err
}

// deputise has the account deputy, which has no right of its own, stand in for an operator from now on.
func (w *world) deputise(absent string, length time.Duration) client.Absence {
	w.Helper()
	w.me("deputy")
	a := w.enter(absent, client.Leave{Until: w.Now().Add(length), Deputy: "deputy"})
	w.check(w.amend(map[string]string{"operator-1": "operator-2", "operator-2": "operator-1"}[absent], a, "confirm"))
	return a
}

// absenceRecords verifies an absence's chain, and returns the kind and the author of each record.
func (w *world) absenceRecords(a client.Absence) (lines []string) {
	w.Helper()
	j, err := client.Get[client.Journal](w.ctx, w.API("auditor"), "/v1/absences/"+a.ID+"/journal")
	w.check(err)
	records := make([]journal.Record, len(j.Records))
	for i, text := range j.Records {
		var payload struct{ By client.Person }
		w.check(json.Unmarshal(text, &records[i]))
		w.check(json.Unmarshal(records[i].Payload.Data, &payload))
		lines = append(lines, records[i].Header.Kind+" by "+payload.By.ID)
	}
	w.check(journal.Verify(j.Chain, records, journal.Head{Seq: len(records), Hash: j.Head}))
	return lines
}

func TestG5DeputyApprovesUnderTheirOwnNameOnceConfirmedAndBegun(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.me("deputy")
		a := w.enter("operator-2", client.Leave{From: w.Now().Add(time.Hour), Until: w.Now().Add(5 * time.Hour), Deputy: "deputy"})
		w.equal("unconfirmed", a.Unconfirmed, true)
		for _, account := range []string{"operator-2", "deputy", "auditor", "agent:helper"} {
			w.refused(w.amend(account, a, "confirm"), http.StatusForbidden)
		}
		w.equal("what operator-1 can confirm", w.me("operator-1").ToConfirm, 1)
		w.check(w.amend("operator-1", a, "confirm"))
		w.refused(w.decide("deputy", last(c), true), http.StatusForbidden)

		w.Advance(time.Hour)
		w.check(w.decide("deputy", last(c), true))
		w.check(w.decide("operator-1", last(c), true))
		c = w.want("rejected", fixed)
		w.wantSent("resend")
		first := last(c).Approvals[0]
		w.equal("the first approval", []string{first.By, first.For.ID}, []string{"deputy", "operator-2"})

		w.refused(w.amend("operator-1", a, "end"), http.StatusForbidden)
		w.check(w.amend("operator-2", a, "end"))
		_, err := w.API("deputy").Case(w.ctx, c.ID)
		w.refused(err, http.StatusForbidden)
		w.equal("approvals after the end", len(last(w.read(c.ID)).Approvals), 2)
		w.equal("the journal", w.absenceRecords(a), []string{"entered by operator-2", "confirmed by operator-1", "ended by operator-2"})
	})
}

func TestG5UnconfirmedDeputyHasNoRightAndNonePassesOneOn(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.me("deputy")
		a := w.enter("operator-2", client.Leave{Until: w.Now().Add(time.Hour), Deputy: "deputy"})
		w.refused(w.decide("deputy", last(c), true), http.StatusForbidden)

		w.check(w.amend("operator-1", a, "confirm"))
		_, err := w.API("deputy").Enter(w.ctx, client.Leave{Until: a.Until, Deputy: "operator-1"})
		w.refused(err, http.StatusForbidden)
		_, err = w.API("deputy").RunNow(w.ctx, handler, "", client.Parameters{})
		w.refused(err, http.StatusForbidden)
	})
}

func TestG5DeputyAndAbsentPersonAreOneVoice(t *testing.T) {
	t.Parallel()
	for name, order := range map[string][2]string{"deputy first": {"deputy", "operator-2"}, "absent first": {"operator-2", "deputy"}} {
		t.Run(name, func(t *testing.T) {
			run(t, func(w *world) {
				c, _ := w.rejection()
				w.deputise("operator-2", time.Hour)
				w.check(w.decide(order[0], last(c), true))
				w.contains("the refusal", w.refused(w.decide(order[1], last(c), true), http.StatusForbidden).Detail, "already counts for operator-2")

				var bulk client.BulkResults
				_, err := w.post(order[1], "/v1/decisions", http.Header{"Content-Type": {"application/json"}},
					`{"items": [{"proposal": "`+last(c).ID+`", "approve": true, "plan_hash": "`+last(c).PlanHash+`"}]}`, &bulk)
				w.check(err)
				w.equal("the status in bulk", bulk.Items[0].Status, http.StatusForbidden)
				shown, err := w.API(order[1]).Case(w.ctx, c.ID)
				w.check(err)
				w.equal("the reason", shown.Refusal.Reason, "one_voice")
				w.wantSent()
			})
		})
	}
}

func TestG5OnePersonIsNotTwoAsSelfAndAsDeputy(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.me("operator-1")
		w.me("deputy")
		until := w.Now().Add(time.Hour)
		w.check(w.amend("admin", w.enter("operator-2", client.Leave{Until: until, Deputy: "operator-1"}), "confirm"))
		w.check(w.decide("operator-1", last(c), true))
		w.refused(w.decide("operator-1", last(c), true), http.StatusConflict)
		w.work("operator-1", c, "dismiss")

		// Nor does standing in for two make two.
		w.check(w.amend("operator-2", w.enter("operator-1", client.Leave{Until: until, Deputy: "deputy"}), "confirm"))
		w.check(w.amend("operator-2", w.enter("admin", client.Leave{Until: until, Deputy: "deputy"}), "confirm"))
		w.rejectPartin()
		c = w.want("rejected", "dismissed", "to_approve")
		w.check(w.decide("deputy", last(c), true))
		w.refused(w.decide("deputy", last(c), true), http.StatusConflict)
		w.wantSent()
	})
}

func TestG5NeitherRequesterNorTheirDeputyApproves(t *testing.T) {
	t.Parallel()
	for _, requester := range []string{"operator-2", "deputy"} {
		t.Run("asked by "+requester, func(t *testing.T) {
			run(t, func(w *world) {
				c, _ := w.rejection()
				w.deputise("operator-2", time.Hour)
				w.check(w.decide("operator-1", last(c), false))
				w.work(requester, c, "propose-again")
				c = w.want("rejected", "to_approve")
				w.refused(w.decide("deputy", last(c), true), http.StatusForbidden)
				w.refused(w.decide("operator-2", last(c), true), http.StatusForbidden)
				w.check(w.decide("operator-1", last(c), true))
				w.check(w.decide("admin", last(c), true))
				w.wantSent("resend")
			})
		})
	}
}

func TestG12DeputysApprovalLapsesWhileTheProposalWaits(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.deputise("operator-2", time.Hour)
		w.check(w.decide("deputy", last(c), true))
		w.Advance(time.Hour - time.Second)
		w.equal("approvals", len(last(w.read(c.ID)).Approvals), 1)
		w.Advance(time.Second)
		p := last(w.read(c.ID))
		w.equal("approvals, and lapsed ones", []int{len(p.Approvals), len(p.Lapsed)}, []int{0, 1})
		w.refused(w.decide("deputy", p, true), http.StatusForbidden)

		w.check(w.decide("operator-1", p, true))
		w.wantSent()
		c = w.want("rejected", "to_approve")
		w.equal("the last steps", steps(c)[len(c.Timeline)-3:], []string{"approved", "lapsed", "approved"})
		w.check(w.decide("operator-2", p, true))
		w.wantSent("resend")
	})
}

func TestG12DeputysApprovalSendsNothingAfterTheAbsence(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*world, client.Absence){
		"at the set time": func(w *world, a client.Absence) { w.advanceTo(a.Until) },
		"ended early":     func(w *world, a client.Absence) { w.check(w.amend("operator-2", a, "end")) },
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(w *world) {
				c, _ := w.rejection()
				a := w.deputise("operator-2", time.Hour)
				down := &fault{Call: "/preview", Times: always}
				w.Fault(down)
				w.check(w.decide("operator-1", last(c), true))
				w.check(w.decide("deputy", last(c), true))
				w.equal("proposals", proposalStates(w.want("rejected", "open")), []string{"approved"})

				end(w, a)
				down.remove()
				w.Advance(15 * time.Minute)
				c = w.want("rejected", "to_approve")
				w.equal("proposals", proposalStates(c), []string{"superseded", "proposed"})
				w.wantSent()
				w.approve(c)
				w.wantSent("resend")
			})
		})
	}
}

func TestG12AnEndThatOvertakesTheSendingStopsIt(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		a := w.deputise("operator-2", time.Hour)
		w.check(w.decide("deputy", last(c), true))
		// The executor has read the absence by the time that it reads its intent.
		race := &fault{Read: "intent#", Meanwhile: func() {
			if err := w.amend("operator-2", a, "end"); err != nil {
				w.Error(err)
			}
		}}
		w.Fault(race)
		w.check(w.decide("operator-1", last(c), true))
		w.equal("proposals", proposalStates(w.want("rejected", "to_approve")), []string{"superseded", "proposed"})
		w.equal("races", race.struck.Load(), int64(1))
		w.wantSent()
	})
}
