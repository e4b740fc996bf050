package acceptance

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	bustypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"github.com/klaerfall/klaerfall/internal/host/cloud/cloudtest"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

// sweeps lets time pass as it does for a stack, with a sweep every five minutes.
func (w *world) sweeps(n int) {
	for range n {
		w.Advance(5 * time.Minute)
	}
}

// A mishap makes AWS misbehave from now on, and counts each time that it does.
type mishap func(f *functions, struck *atomic.Int64)

// firstTimes reports true for the first n calls with each key.
func firstTimes(n int64) func(key string) bool {
	var counts sync.Map
	return func(key string) bool {
		count, _ := counts.LoadOrStore(key, new(atomic.Int64))
		return count.(*atomic.Int64).Add(1) <= n
	}
}

// throttling outlasts the retries of the stream and of Lambda, for each operation of each function but api.
func throttling(f *functions, struck *atomic.Int64) {
	strikes := firstTimes(4)
	f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
		if call.Function == "api" || call.Function == "sweep" || !strikes(call.Function+call.Operation) {
			return perform(call.Input)
		}
		struck.Add(1)
		return nil, cloudtest.Code("ThrottlingException")
	})
}

// conflicts cancels the first attempt at every transaction.
func conflicts(f *functions, struck *atomic.Int64) {
	strikes := firstTimes(1)
	f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
		in, ok := call.Input.(*dynamodb.TransactWriteItemsInput)
		if !ok || len(call.Puts()) == 0 || !strikes(call.Puts()[len(call.Puts())-1].Sort) {
			return perform(call.Input)
		}
		struck.Add(1)
		reasons := slices.Repeat([]tabletypes.CancellationReason{{Code: new("None")}}, len(in.TransactItems))
		reasons[0].Code = new("TransactionConflict")
		return nil, cloudtest.Refuse(&tabletypes.TransactionCanceledException{CancellationReasons: reasons})
	})
}

// partialPuts has a call succeed and its first entry fail, so often that the relay gives up once.
func partialPuts(f *functions, struck *atomic.Int64) {
	strikes := firstTimes(4)
	f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
		in, ok := call.Input.(*eventbridge.PutEventsInput)
		if !ok || !strikes(*in.Entries[0].Detail) {
			return perform(call.Input)
		}
		struck.Add(1)
		out := &eventbridge.PutEventsOutput{FailedEntryCount: 1, Entries: make([]bustypes.PutEventsResultEntry, len(in.Entries))}
		out.Entries[0].ErrorCode = new("InternalFailure")
		if len(in.Entries) == 1 {
			return out, nil
		}
		_, err := perform(&eventbridge.PutEventsInput{Entries: in.Entries[1:]})
		return out, err
	})
}

// disorder gives the relay each batch backwards, and with it all that it has had before.
func disorder(f *functions, struck *atomic.Int64) {
	var history []cloudtest.Record
	f.Mangle(func(batch []cloudtest.Record) []cloudtest.Record {
		if len(batch) == 0 {
			return nil
		}
		struck.Add(1)
		history = append(history, batch...)
		again := slices.Clone(history)
		slices.Reverse(again)
		return again
	})
}

func deadStream(f *functions, struck *atomic.Int64) {
	f.Mangle(func(batch []cloudtest.Record) []cloudtest.Record {
		struck.Add(int64(len(batch)))
		return nil
	})
}

func TestMishapsOfAWSLoseNothing(t *testing.T) {
	t.Parallel()
	for name, m := range map[string]struct {
		begin mishap
		// sweeps is how many each half of the job may take.
		sweeps int
	}{
		"throttling":                     {throttling, 6},
		"transaction conflicts":          {conflicts, 0},
		"partial PutEvents":              {partialPuts, 0},
		"repeated and reordered records": {disorder, 0},
		"every record lost":              {deadStream, 6},
	} {
		t.Run(name, func(t *testing.T) {
			runOnLambda(t, func(w *world, f *functions) {
				var struck atomic.Int64
				m.begin(f, &struck)
				w.rejectPartin()
				w.sweeps(m.sweeps)
				c := w.want("rejected", "to_approve")
				w.approve(c)
				w.sweeps(m.sweeps)

				w.equal("proposals", proposalStates(w.want("rejected", fixed)), []string{"executed"})
				w.wantSent("resend")
				w.wantNotices(f, c.ID, mainJobNotices...)
				w.equal("the mishap struck", struck.Load() > 0, true)
			})
		})
	}
}

func TestIndexLagLosesNothing(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		catchUp := f.Lag()
		partin := w.ours("PARTIN")
		run := w.ended(w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "12")).Runs[0])
		w.equal("the listed cases", len(w.cases()), 0)
		w.ingest(w.answer(partin).CONTRL(partin.Reference, "12"))
		w.sweep()
		catchUp()
		c := w.want("rejected", "to_approve")
		w.equal("subjects checked", run.Checked > 0, true)

		catchUp = f.Lag()
		w.approve(c)
		w.wantSent("resend")
		w.equal("the listed status", w.cases()[0].Status, "to_approve")
		w.equal("the case's outcome", w.read(c.ID).Outcome, fixed)
		w.refused(w.decide("admin", last(c), true), 409)
		catchUp()
		w.want("rejected", fixed)
	})
}

func TestSweepMakesUpForLostTimers(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		w.rejection()
		w.ingest(w.theirs("UTILMD", "DE01").Bytes())
		w.Settle()
		w.equal("timers were lost", f.LoseTimers() >= 2, true)
		w.sweeps(5)
		w.want("ack_due")
		w.sweeps(1)
		w.want("ack_due", "to_approve")
		w.sweeps(2)
		w.equal("proposals", proposalStates(w.want("rejected", "for_person")), []string{"expired"})
	}, agent("approval_window: 33m"))
}

func TestSweepSaysWhenTheBusTakesNothing(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		var mended atomic.Bool
		f.Inject(func(call cloudtest.Call, perform func(any) (any, error)) (any, error) {
			if call.Operation == "PutEvents" && !mended.Load() {
				return nil, cloudtest.Code("AccessDeniedException")
			}
			return perform(call.Input)
		})
		c, _ := w.rejection()
		w.wantFailure(f, "relay")
		w.sweeps(3)
		w.contains("the explanation", w.want("work_stuck", "failed").Explanation, "AccessDeniedException")

		mended.Store(true)
		w.sweeps(2)
		w.want("work_stuck", "no_action_needed")
		w.wantNotices(f, c.ID, event.CaseOpened, event.ProposalMade)
	})
}

func TestOnlyTheSweepRunsWhileNothingHappens(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		w.rejection()
		w.sweeps(12)
		f.ResetUsage()
		w.sweeps(12)
		idle := f.Usage()
		w.equal("invocations", idle.Invocations, map[string]int{"sweep": 12})
		w.equal("write units", idle.WriteUnits, 0)
	})
}

func TestSweepTriesHourlyWhatHasFailedForAnHour(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		outage := &fault{Read: "run#", Times: always}
		w.Fault(outage)
		run := w.ingest(w.ours("PARTIN").Bytes()).Runs[0]
		w.sweeps(14)
		f.ResetUsage()
		w.sweeps(12)
		w.equal("attempts in an hour", f.Usage().Invocations["wake"], 1)
		w.want("work_stuck", "failed")

		outage.remove()
		w.sweeps(13)
		w.ended(run)
		w.want("work_stuck", "no_action_needed")
	})
}

func TestSweepWakesAWorkflowWhoseDecisionWasLost(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		deadStream(f, new(atomic.Int64))
		w.approve(c)
		w.wantWorkflow(f, c, "RUNNING")
		w.sweeps(1)
		w.wantEnded(f, c)
		w.wantSent("resend")
	})
}

func TestTimerClosesACaseWhoseRoundWasLost(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.work("operator-1", c, "did")
		w.Advance(10 * time.Minute)
		deadStream(f, new(atomic.Int64))
		again := w.ours("PARTIN")
		w.ingest(again.Bytes(), w.accepting(again))
		w.Advance(7 * 24 * time.Hour)
		c = w.want("rejected", fixed)
		w.equal("trigger", w.ended(c.Timeline[len(c.Timeline)-1].Run).Trigger, "deadline")
	})
}

func TestG9FailingTimerAndFailingSendEndInCases(t *testing.T) {
	runOnLambda(t, func(w *world, f *functions) {
		c, _ := w.rejection()
		w.ingest(w.theirs("UTILMD", "DE01").Bytes())
		w.Settle()
		outages := []*fault{{Read: "intent#", Times: always}, {Read: "standing#exchange/", Times: always}}
		for _, outage := range outages {
			w.Fault(outage)
		}
		w.approve(c)
		w.sweeps(7)
		w.want("work_stuck", "failed", "failed")
		w.wantFailure(f, "deadline", "an injected fault")

		for _, outage := range outages {
			outage.remove()
		}
		w.sweeps(2)
		w.want("work_stuck", "no_action_needed", "no_action_needed")
		w.want("ack_due", "to_approve")
		w.wantSent("resend")
	})
}
