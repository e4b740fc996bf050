package acceptance

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var backtestCases = flag.Int("cases", 600, "how many recorded cases the long backtest takes")

func TestABacktestShowsProgressSurvivesARestartAndAgreesWithALiveRun(t *testing.T) {
	t.Parallel()
	t.Run("local", longBacktest)
}

func longBacktest(t *testing.T) {
	raised := onCode("Z14", rules.Raise)
	raised.Risk = "high"
	teach := with(onCode("Z10", rules.Hold), onCode("Z18", rules.Close), raised)
	// play returns what has become of each file.
	play := func(w *world) map[string]string {
		for i := range *backtestCases {
			utilmd := w.ours("UTILMD", w.reference("DE"))
			verdict := utilmd.Verdicts()[0]
			verdict.Code = []string{"Z10", "Z14", "Z17", "Z18", "Z29", "Z17", "Z31"}[i%7]
			w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdict))
		}
		w.Advance(time.Second)
		became := map[string]string{}
		for _, c := range w.cases() {
			if c.Kind == "rejected" {
				step := map[string]string{"to_approve": "approve ", "for_person": "person "}[c.Status]
				if became[c.Reference] = step + c.Risk; c.Outcome == "dismissed" {
					became[c.Reference] = "close "
				}
			}
		}
		w.equal("cases", len(became), *backtestCases)
		return became
	}
	unbounded := limits(app.Limits{RequestsPerSecond: app.Off, Runs: app.Off})
	recorded := newRig(t, onPebble, unbounded)
	w, live := newWorld(t, unverified{recorded}), newWorld(t, unverified{newRig(t, onPebble, unbounded)})
	live.redefine(handler, teach)
	now, then := play(w), play(live)

	// The process dies as it begins the second page.
	var i client.Improvement
	var halfway client.Backtest
	proposed := make(chan struct{})
	dies := &fault{Read: "feed#case", Meanwhile: func() {
		halfway = get[client.Improvement](w, "auditor", "/v1/improvements/"+i.ID).Backtest
		recorded.faults.dead.Store(true)
	}}
	w.Fault(&fault{Read: "feed#case", Meanwhile: func() {
		<-proposed
		w.Fault(&fault{Commit: "case#" + i.ID, Meanwhile: func() { w.Fault(dies) }})
	}})
	i = w.improve("operator-1", w.draft(handler, teach))
	close(proposed)
	b := w.backtested(i.ID).Backtest
	if halfway.Done || halfway.Examined == 0 || halfway.Examined >= halfway.Total || halfway.Total != *backtestCases {
		t.Errorf("after one page it showed %d of %d cases", halfway.Examined, halfway.Total)
	}

	differ := 0
	for reference := range now {
		if now[reference] != then[reference] {
			differ++
		}
	}
	w.equal("examined, differing, unknown and listed", []int{b.Examined, b.Differ, b.Unknown, len(b.Differences)}, []int{*backtestCases, differ, 0, min(differ, 200)})
	for _, d := range b.Differences {
		w.equal(d.Reference, []string{d.Now.Step + " " + d.Now.Risk, d.Then.Step + " " + d.Then.Risk}, []string{now[d.Reference], then[d.Reference]})
	}
	w.wantSent()
}

func TestABacktestCountsErasedContentAsUnknownAndNamesWhatItCannotTest(t *testing.T) {
	run(t, func(w *world) {
		erased, kept := w.about(w.rejectedWith("Z10")), w.about(w.rejectedWith("Z10"))
		w.check(w.do("operator-1", erased, "dismiss", "Settled."))
		w.erase("--subject", subjectOf(erased))
		i := w.improve("operator-1", w.draft(handler, func(d *agents.Definition) { d.DryRun, d.SweepDays = true, 3 }))
		b := w.backtested(i.ID).Backtest
		w.equal("the backtest", []any{b.Examined, b.Unknown, b.Differ, b.Untested}, []any{2, 1, 1, []string{"sweep_days"}})
		w.equal("the difference", []string{b.Differences[0].Case, b.Differences[0].Then.Step}, []string{kept.ID, "dry_run"})
		w.equal("the case's steps", slices.Equal(steps(w.read(kept.ID)), steps(kept)), true)
		w.wantSent()
	})
}
