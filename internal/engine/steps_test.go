package engine_test

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

func partin(reference string, at time.Time) wire.File {
	return wire.File{Sender: us, Receiver: partner, Reference: reference, At: at, Type: "PARTIN", PID: "37003"}
}

func (e *engine) answer(reference string) wire.Answer {
	return wire.Answer{Sender: partner, Receiver: us, Reference: reference, At: e.now}
}

// rejection has the partner reject our PARTIN P1, and returns the case.
func (e *engine) rejection() string {
	e.t.Helper()
	e.ingest(partin("P1", monday.Add(-time.Minute)).Bytes(), e.answer("C1").CONTRL("P1", "12"))
	return e.published[0].Subject
}

// accept has the partner accept one of our PARTINs a minute later.
func (e *engine) accept(reference string) {
	e.t.Helper()
	e.advance(time.Minute)
	e.ingest(e.answer("A1").APERAK(partin(reference, monday).Verdicts()...))
}

func operator(id string) policy.Principal {
	return policy.Principal{ID: id, Roles: []string{"operator"}}
}

// vote has an operator decide on a case's first proposal, and delivers no task.
func (e *engine) vote(caseID string, approve bool, id string) {
	e.t.Helper()
	all, err := proposals.List(e.t.Context(), e.db, caseID)
	must(e.t, err)
	_, _, err = e.executor.Decide(e.t.Context(), operator(id), all[0].ID, decisions.Decision{Approve: approve, PlanHash: all[0].Plan.Hash()})
	must(e.t, err)
}

// decide has each of the operators vote, and what follows from that done.
func (e *engine) decide(caseID string, approve bool, operators ...string) {
	e.t.Helper()
	for _, id := range operators {
		e.vote(caseID, approve, id)
		e.advance(0)
	}
}
