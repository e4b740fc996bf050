package acceptance

import (
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) settleAsSent(c client.CaseDetail, reference string) error {
	_, err := w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{Sent: true, Reference: reference})
	return err
}

func TestSettlementRefusesAReferenceThatCannotBeTheResend(t *testing.T) {
	run(t, func(w *world) {
		earlier := w.ours("PARTIN")
		earlier.At = earlier.At.Add(-time.Hour)
		w.ingest(earlier.Bytes(), w.accepting(earlier))
		c := w.doubted(true)
		orders := w.ours("ORDERS", "DE01")
		w.ingest(orders.Bytes(), w.accepting(orders))

		for reference, cause := range map[string]string{
			c.Reference:       "the rejected interchange itself",
			earlier.Reference: "before the attempt",
			orders.Reference:  "the type ORDERS",
		} {
			w.contains("the refusal", w.refused(w.settleAsSent(c, reference), http.StatusUnprocessableEntity).Detail, cause)
		}
		w.equal("proposals", proposalStates(w.want("rejected", "for_person")), []string{"in_doubt"})

		resent := w.ours("PARTIN")
		w.ingest(resent.Bytes())
		w.check(w.settleAsSent(c, resent.Reference))
		w.equal("proposals", proposalStates(w.want("rejected", "open")), []string{"executed"})
	})
}

func TestSettlementOfAnAcknowledgementNamesAnAnswer(t *testing.T) {
	run(t, func(w *world) {
		w.ingest(w.theirs("UTILMD", "DE01").Bytes())
		w.Advance(30 * time.Minute)
		w.Fault(&fault{Call: "/execute"})
		w.Fault(&fault{Call: "/actions/", Status: http.StatusOK, Body: `{"status": "unknown"}`, Times: always})
		w.approve(w.want("ack_due", "to_approve"))
		w.Advance(time.Minute)
		c := w.want("ack_due", "for_person")

		orders := w.ours("ORDERS", "DE01")
		w.ingest(orders.Bytes())
		w.contains("the refusal", w.refused(w.settleAsSent(c, orders.Reference), http.StatusUnprocessableEntity).Detail, "the type ORDERS")

		// Each sender numbers its own files, so ours may have the partner's reference.
		w.check(w.settleAsSent(c, c.Reference))
		w.want("ack_due", fixed)
	})
}

func TestSettlementRefusesAnImplausibleTime(t *testing.T) {
	run(t, func(w *world) {
		c := w.doubted(true)
		settle := func(at time.Time) error {
			_, err := w.API("operator-1").Settle(w.ctx, last(c).ID, client.DoubtSettlement{Sent: true, Reference: "R1", SentAt: at})
			return err
		}
		for _, at := range []time.Time{time.Unix(0, 0), w.Now().Add(6 * time.Minute)} {
			w.contains("the refusal", w.refused(settle(at), http.StatusUnprocessableEntity).Detail, "sent_at")
		}
		w.check(settle(w.Now()))
		w.equal("the time of sending", last(w.want("rejected", "open")).SentAt, w.Now())
	})
}
