package acceptance

import (
	"testing"
	"time"
)

func TestLongSweepContinuesAcrossInvocations(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		const subjects = 12
		for range subjects {
			w.ingest(w.ours("MSCONS", "DE01").Bytes())
		}
		w.Settle()
		// Each subject gets its timer in a commit of its own, which now takes 20 seconds.
		w.Fault(&fault{Commit: "standing#", Times: always, Meanwhile: func() { f.rig.elapsed.Add(int64(20 * time.Second)) }})
		f.ResetUsage()
		w.equal("subjects checked", w.sweep().Checked, subjects)
		w.equal("invocations, of 90 seconds and the commit under way, and one to see what it has earned", f.Usage().Invocations["wake"], 3+1)
	}, agent("triggers: [{deadline: answer_due}]"))
}
