package acceptance

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) trust(tool string) client.Trust {
	w.Helper()
	w.Settle()
	all := w.definition(handler).Trust
	return all[slices.IndexFunc(all, func(t client.Trust) bool { return t.Tool == tool })]
}

// unacknowledged is a partner's file whose acknowledgement is nearly due.
func (w *world) unacknowledged() {
	f := w.theirs("ORDERS", w.reference("DE"))
	_, err := w.API("producer").Ingest(w.ctx, bytes.NewReader(f.Bytes()), w.Now().Add(-40*time.Minute))
	w.check(err)
}

func (w *world) approveAll() {
	w.Settle()
	for _, c := range w.cases() {
		if c.Status == "to_approve" {
			w.approve(w.read(c.ID))
		}
	}
	w.Settle()
}

func TestAutonomyIsEarnedAdoptedByTwoAndLostByOneFailure(t *testing.T) {
	run(t, func(w *world) {
		w.check(w.keyed().Update(w.ctx, func(tx *store.Tx) error {
			for range 33 {
				tally.Count(tx, handler, func(s *tally.Sheet) { s.Figures.Decided("resend", tally.Unchanged) })
			}
			return nil
		}))
		w.rejectPartin()
		w.approveAll()
		w.sweep()
		w.want("improvement")

		w.rejectPartin()
		w.approveAll()
		w.sweep()
		w.sweep()
		if t := w.trust("resend"); t.Unchanged != 35 || t.Bound < 0.900 || t.Bound > 0.902 {
			w.Fatalf("the record is %+v", t)
		}
		i := w.backtested(w.want("improvement", "for_person").ID)
		w.equal("the improvement", []any{i.Origin, i.Widens, i.Backtest.Differ}, []any{"earned", []string{"levels"}, 2})
		w.adopt(i, "signed", "operator-1")
		w.equal("the level with one signature", w.trust("resend").Level, "propose")
		w.adopt(i, "adopted", "operator-2")
		w.equal("the levels", []string{w.trust("resend").Level, w.trust("acknowledge").Level}, []string{"act_with_approval", "propose"})

		w.script(sandbox.Script{Behaviour: sandbox.Reject, Code: "12"})
		w.rejectPartin()
		w.approveAll()
		w.wantSent("resend")
		w.says(w.want("autonomy_dropped", "failed").Explanation, "has not cleared the finding")
		w.equal("after the failure", []any{w.trust("resend").Level, w.trust("resend").Dropped}, []any{"propose", true})
		w.equal("the next proposal", last(w.about(w.rejectedWith("Z10"))).Mode, "advise")
	}, agent("autonomy: propose"))
}

func TestAnActionThatNobodyAnswersDropsTheLevelAtItsDeadline(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		w.rejectPartin()
		w.approveAll()
		w.wantSent("resend")
		w.equal("the level while the answer is awaited", w.trust("resend").Level, "act_with_approval")

		w.until(1, 12, 1)
		w.want("rejected", "for_person")
		w.equal("the level after the deadline", w.trust("resend").Level, "propose")
	}, agent("autonomy: propose", "levels: {resend: act_with_approval}"))
}

func TestABurstDropsTheLevelBeforeTheActionTooMany(t *testing.T) {
	run(t, func(w *world) {
		for range 5 {
			w.unacknowledged()
			w.Settle()
		}
		w.want("ack_due", "fixed_by_agent", "fixed_by_agent", "fixed_by_agent", "to_approve", "to_approve")
		w.wantSent("acknowledge", "acknowledge", "acknowledge")
		w.says(w.want("autonomy_dropped", "failed").Explanation, "more than 3 times")

		// Neither a restart nor a save by one person gives it back.
		w.Restart()
		w.redefine(handler, func(d *agents.Definition) { d.Name = "Renamed" })
		i, err := w.API("admin").Restore(w.ctx, handler, client.Restoration{Tool: "acknowledge"})
		w.check(err)
		w.equal("the level", w.trust("acknowledge").Level, "act_with_approval")
		w.adopt(i, "adopted", "operator-1")
		w.equal("the level", w.trust("acknowledge").Level, "act")
		w.equal("the case about it", w.want("autonomy_dropped", "no_action_needed").Status, "done")
	}, agent("autonomy: act", "burst: 3"))
}
