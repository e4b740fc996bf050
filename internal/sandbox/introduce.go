package sandbox

import (
	"encoding/json"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// introduce is the tools that send a partner a file that was never sent before.
func (s *state) introduce(tool string, arguments json.RawMessage) (action, error) {
	var p connector.Parties
	if json.Unmarshal(arguments, &p) != nil || !mpidForm.MatchString(p.Sender) || !mpidForm.MatchString(p.Receiver) {
		return action{}, unprocessable("the arguments must be an object with the MP-IDs sender and receiver")
	}
	file := wire.File{Sender: p.Sender, Receiver: p.Receiver, Type: "PARTIN", PID: "37003", Email: Address(p.Sender), Revision: s.revision}
	if tool == connector.ToolAssign {
		file = wire.File{Sender: p.Sender, Receiver: p.Receiver, Type: "UTILMD", PID: "55071", Revision: s.revision}
	}
	return action{
		plan: connector.Preview{Targets: []string{p.Sender + ":" + p.Receiver}, Content: file.Draft()},
		send: func(t *turn, reference string) {
			file.Reference, file.At = reference, t.now
			script := t.state.scripts[file.Receiver]
			t.answer(t.handOver(file), script, t.now)
			if script.Introduces && file.Type == "PARTIN" {
				t.receive(theirPARTIN(p.Receiver, p.Sender, "37001"), t.now)
			}
		},
	}, nil
}

func theirPARTIN(partner, self, pid string) wire.File {
	return wire.File{Sender: partner, Receiver: self, Type: "PARTIN", PID: pid, Company: companies[partner], Email: Address(partner)}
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
