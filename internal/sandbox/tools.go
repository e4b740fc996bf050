package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// An action is a tool applied to its arguments: what it would send, and how.
type action struct {
	plan connector.Preview
	// send carries the plan out under the new UNB reference.
	send func(t *turn, reference string)
}

// prepare depends on nothing but the arguments, the archive and the revision.
func (s *state) prepare(tool string, arguments json.RawMessage) (action, error) {
	var build func(subject, int) action
	switch tool {
	case connector.ToolResend:
		build = resend
	case connector.ToolAcknowledge:
		build = acknowledge
	case connector.ToolSendPARTIN, connector.ToolAssign:
		return s.introduce(tool, arguments)
	case connector.ToolStopService:
		return stopService(arguments)
	case connector.ToolRequestAllocation:
		return requestAllocation(arguments)
	default:
		return action{}, refuse(http.StatusNotFound, "there is no tool %q, only resend, acknowledge, send_partin, assign, stop_service and request_allocation", tool)
	}
	sub, err := s.resolve(arguments)
	if err != nil {
		return action{}, err
	}
	return build(sub, s.revision), nil
}

// execute returns the receipt for key, sending the plan if key has none yet.
func (t *turn) execute(tool, key string, req connector.ExecuteRequest) (connector.Receipt, error) {
	if first, ok := t.state.receipts[key]; ok {
		return first, nil
	}
	switch {
	case key == "":
		return connector.Receipt{}, refuse(http.StatusBadRequest, "the header %s is required", connector.KeyHeader)
	case req.NotAfter.IsZero():
		return connector.Receipt{}, unprocessable("not_after is required")
	case t.now.After(req.NotAfter) || t.state.fence.After(req.NotAfter):
		return connector.Receipt{}, refuse(http.StatusGone, "not_after passed at %s", req.NotAfter.UTC().Format(time.RFC3339))
	}
	act, err := t.state.prepare(tool, req.Arguments)
	if err != nil {
		return connector.Receipt{}, err
	}
	if act.plan.Content != req.Plan.Content || !slices.Equal(act.plan.Targets, req.Plan.Targets) {
		return connector.Receipt{}, refuse(http.StatusConflict, "the plan differs from what would be sent now; preview it again")
	}
	reference := t.reference()
	act.send(t, reference)
	t.entry.Receipt = &connector.Receipt{References: []string{reference}, SentAt: t.now}
	return *t.entry.Receipt, nil
}

func resend(sub subject, revision int) action {
	if !sub.archived {
		return resendUnseen(sub, revision)
	}
	file := sub.file
	file.Revision = revision
	return action{
		plan: connector.Preview{Targets: sub.targets(), Content: file.Draft()},
		send: func(t *turn, reference string) {
			file.Reference, file.At = reference, t.now
			t.answer(t.handOver(file), t.state.scripts[file.Receiver], t.now)
		},
	}
}

// resendUnseen resends what the archive lacks. There is no file to hand over,
// but the partner answers as if it had got one.
func resendUnseen(sub subject, revision int) action {
	notes := []string{fmt.Sprintf("Resend of %s. The practice market has no copy of it and shows only the envelope.", sub.Reference)}
	for _, named := range sub.Transactions {
		notes = append(notes, "Resend "+describe(named))
	}
	return action{
		plan: connector.Preview{Targets: sub.targets(), Content: wire.DraftOutline(sub.Sender, sub.Receiver, revision, notes...)},
		send: func(t *turn, reference string) {
			t.answer(sub.arrivalAs(reference), t.state.scripts[sub.Receiver], t.now)
		},
	}
}

func acknowledge(sub subject, revision int) action {
	received := sub.arrival
	answer := wire.Answer{Sender: sub.Receiver, Receiver: sub.Sender, Test: received.Test, Revision: revision}
	return action{
		plan: connector.Preview{Targets: sub.targets(), Content: received.draftAcceptance(answer)},
		send: func(t *turn, reference string) {
			if sub.archived {
				answer.Reference, answer.At = reference, t.now
				t.queue(received.acceptance(answer))
			}
		},
	}
}

// stopService has nothing to stop. The call shows in /sent.
func stopService(arguments json.RawMessage) (action, error) {
	var stop connector.Stop
	if json.Unmarshal(arguments, &stop) != nil || !mpidForm.MatchString(stop.Sender) {
		return action{}, unprocessable("the arguments must be an object with the MP-ID sender")
	}
	return action{
		plan: connector.Preview{Targets: []string{stop.Sender + ":day_ahead"}, Content: "Stop making and submitting the schedules of " + stop.Sender + "."},
		send: func(*turn, string) {},
	}, nil
}

func requestAllocation(arguments json.RawMessage) (action, error) {
	var a connector.Allocation
	if json.Unmarshal(arguments, &a) != nil || !mpidForm.MatchString(a.Partner) || a.Bilanzkreis == "" || a.GasDay == "" {
		return action{}, unprocessable("the arguments must be an object with the MP-ID partner, bilanzkreis and gas_day")
	}
	return action{
		plan: connector.Preview{
			Targets: []string{a.Partner + ":" + a.Bilanzkreis + ":" + a.GasDay},
			Content: fmt.Sprintf("Ask %s for the allocation of %s on the gas day %s.", a.Partner, a.Bilanzkreis, a.GasDay),
		},
		send: func(*turn, string) {},
	}, nil
}

// handOver archives f and gives Klärfall a copy, as a market system's folders would.
func (t *turn) handOver(f wire.File) arrival {
	t.entry.Archived = append(t.entry.Archived, f)
	t.queue(f.Bytes())
	return arrivalOf(f)
}
