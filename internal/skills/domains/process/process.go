// Package process holds the specialists for the market processes that every role runs.
package process

import (
	"time"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Process is one market process in the system that runs it.
type Process struct {
	State      string    `json:"state" enum:"running completed failed" jsonschema:"Where it stands."`
	Sparte     string    `json:"sparte" enum:"strom gas" jsonschema:"The commodity."`
	Type       string    `json:"message_type" jsonschema:"Of the message that began it, such as UTILMD."`
	PID        string    `json:"pid" jsonschema:"That message's Prüfidentifikator."`
	BegunAt    time.Time `json:"begun_at" jsonschema:"When that message was handed over."`
	Outbox     string    `json:"outbox" enum:"delivered queued dead_letter" jsonschema:"What our own outbox says of it."`
	APERAK     string    `json:"aperak" enum:"none positive negative" jsonschema:"The partner's answer so far."`
	Reason     string    `json:"reason,omitzero" jsonschema:"The code of a negative one."`
	Supported  bool      `json:"pid_supported" jsonschema:"Whether the format version in force has that PID."`
	MasterData bool      `json:"master_data" jsonschema:"Whether the location's master data is there."`
	Contract   bool      `json:"nb_contract" jsonschema:"Whether there is a contract with the grid operator."`
	Family     string    `json:"family,omitzero" enum:"gpke_anmeldung gas_anmeldung wim_kuendigung wim_anmeldung wim_ende wim_verpflichtung" jsonschema:"Sets the answer window, unless due_at does."`
	DueAt      time.Time `json:"due_at,omitzero" jsonschema:"When the business answer is due."`
}

var processes = sp.Describe[Process](sp.Kind{Name: "process", Key: "process_id", About: "A market process."})

const (
	failed    = "de.mako.process.failed"
	timedOut  = "de.mako.aperak.timeout"
	rejected  = "de.mako.aperak.rejected"
	completed = "de.mako.process.completed"
)

const exampleProcess = `{"state": "running", "sparte": "strom", "message_type": "UTILMD", "pid": "55001", "begun_at": "2026-10-13T08:00:00Z",
	"outbox": "dead_letter", "aperak": "none", "pid_supported": true, "master_data": true, "nb_contract": true, "family": "gpke_anmeldung"}`
