package engine_test

import (
	"net/http"
	"testing"

	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

func TestResumedSweepDoesNotMakeUpForARoundCappedBehindIt(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	agent := e.rounds.Agents.All()[0]
	sweep := func(limit int) {
		agent.Caps.Subjects = limit
		_, err := e.rounds.RunNow(t.Context(), policy.Principal{ID: "anna"}, agent.Slug, "", runs.Scope{})
		must(t, err)
		e.advance(0)
	}
	e.ingest(partin("P8", monday).Bytes(), partin("P9", monday).Bytes())
	sweep(1)

	// Its round stops before P2, and the next sweep begins after P8.
	e.ingest(e.answer("A1").APERAK(partin("P1", monday).Verdicts()[0], wire.Verdict{Original: "P2", Document: "P2-1", Code: "Z10"}))
	sweep(99)
	e.wantOpen("round_capped")
	sweep(99)
	e.wantOpen("rejected")
}
