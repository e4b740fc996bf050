package sandbox

import (
	"encoding/json"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// introduce is send_partin and assign, which send a partner a file that was never sent before.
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
