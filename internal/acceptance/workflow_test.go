package acceptance

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) wantWorkflow(aws cloud, c client.CaseDetail, want string) {
	w.Helper()
	w.Await(func() error {
		if got := aws.Workflow(last(c).ID); got != want {
			return fmt.Errorf("the workflow is %q, want %s", got, want)
		}
		return nil
	})
}

// wantEnded also wants the workflow's token gone.
func (w *world) wantEnded(f *functions, c client.CaseDetail) {
	w.Helper()
	w.wantWorkflow(f, c, "SUCCEEDED")
	w.equal("a token is left", slices.ContainsFunc(f.Keys(), func(k table.Key) bool { return strings.HasPrefix(k.Partition, "workflow#") }), false)
}

// before runs meanwhile once, ahead of a function's first call of an operation.
func before(function, operation string, meanwhile func()) cloudtest.Fault {
	var once sync.Once
	return func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
		if call.Function == function && call.Operation == operation {
			once.Do(meanwhile)
		}
		return perform(call.Input)
	}
}

func TestWorkflowWaitsForTheLastApproval(t *testing.T) {
	runOnAWS(t, func(w *world, aws cloud) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.Settle()
		w.wantWorkflow(aws, c, "RUNNING")
		w.check(w.decide("operator-2", last(c), true))
		w.wantWorkflow(aws, c, "SUCCEEDED")
		w.wantSent("resend")
	})
}

func TestWorkflowEndsWithARejection(t *testing.T) {
	runOnAWS(t, func(w *world, aws cloud) {
		c, _ := w.rejection()
		w.wantWorkflow(aws, c, "RUNNING")
		w.check(w.decide("operator-1", last(c), false))
		w.wantWorkflow(aws, c, "SUCCEEDED")
		w.wantSent()
	})
}

func TestDecisionComesBeforeTheTokenIsStored(t *testing.T) {
	t.Parallel()
	for _, at := range [][2]string{{"relay", "StartExecution"}, {"approval", "GetItem"}, {"approval", "PutItem"}} {
		t.Run(at[0]+" "+at[1], func(t *testing.T) {
			runOnLambda(t, func(w *world, f *functions) {
				f.Inject(before(at[0], at[1], func() {
					w.approve(w.read(w.cases()[0].ID))
					// The relay finds no token, and all is done before the workflow knows.
					for f.Step() {
					}
				}))
				w.rejectPartin()
				w.wantEnded(f, w.want("rejected", fixed))
				w.wantSent("resend")
			})
		})
	}
}

func TestDecisionAtTheMomentOfExpiry(t *testing.T) {
	t.Parallel()
	t.Run("the decision is first", func(t *testing.T) {
		runOnLambda(t, func(w *world, f *functions) {
			c, _ := w.rejection()
			w.Advance(last(c).ExpiresAt.Sub(w.Now()) - time.Nanosecond)
			w.approve(c)
			// The relay and the timer now set out together.
			f.rig.elapsed.Add(1)
			w.equal("proposals", proposalStates(w.want("rejected", fixed)), []string{"executed"})
			w.wantSent("resend")
			w.wantEnded(f, c)
		})
	})
	t.Run("the expiry is first", func(t *testing.T) {
		runOnLambda(t, func(w *world, f *functions) {
			c, _ := w.rejection()
			w.check(w.decide("operator-1", last(c), true))
			w.Advance(last(c).ExpiresAt.Sub(w.Now()) - time.Nanosecond)
			// The decision has read the clock in time, and loses the race to write.
			f.Inject(before("api", "TransactWriteItems", func() { w.Advance(time.Nanosecond) }))
			w.equal("reason", w.refused(w.decide("operator-2", last(c), true), 409).Reason, "expired")
			w.equal("proposals", proposalStates(w.want("rejected", "for_person")), []string{"expired"})
			w.wantSent()
			w.wantEnded(f, c)
		})
	})
}

func TestWorkflowIsWokenTwice(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		var once sync.Once
		f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (out any, err error) {
			if out, err = perform(call.Input); call.Operation == "SendTaskSuccess" {
				once.Do(func() { err = cloudtest.Code("ServiceUnavailable") })
			}
			return out, err
		})
		w.approve(c)
		w.want("rejected", fixed)
		w.equal("wakings", f.Usage().Requests["SendTaskSuccess"], 2)
		w.wantSent("resend")
		w.wantEnded(f, c)
	})
}

func TestApprovalDoesNotDependOnItsWorkflow(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
			if call.Function == "approval" {
				return nil, cloudtest.Code("ResourceNotFoundException")
			}
			return perform(call.Input)
		})
		c, _ := w.rejection()
		w.wantWorkflow(f, c, "FAILED")
		w.approve(c)
		w.want("rejected", fixed)
		w.wantSent("resend")
	})
}

func TestWorkflowThatTimesOutSendsNothing(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.check(w.decide("operator-1", last(c), true))
		w.Advance(31 * 24 * time.Hour)
		w.wantWorkflow(f, c, "SUCCEEDED")
		w.wantSent()

		w.check(w.decide("operator-2", last(c), true))
		w.want("rejected", fixed)
		w.wantSent("resend")
		w.wantEnded(f, c)
	}, agent("approval_window: 40WT"))
}
