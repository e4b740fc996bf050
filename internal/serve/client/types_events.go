package client

import (
	"encoding/json"
	"time"
)

// An Admission answers an event, and every repeat of it alike.
type Admission struct {
	ID       string   `json:"id" doc:"The event's id. For a batch, that of its first event."`
	Source   string   `json:"source,omitempty" doc:"The event's source. For a file, it is made from its sender and receiver."`
	Runs     []string `json:"runs" nullable:"false"`
	Warnings []string `json:"warnings,omitempty" doc:"Defects of the file that did not stop the reading."`
	// Items is set for a batch only.
	Items []BatchItem `json:"items,omitempty"`
	// Repeat comes from the header that marks a repeat, since its body is the first answer's.
	Repeat bool `json:"-"`
}

// RepeatHeader is "true" on the answer to an event that had been admitted before.
const RepeatHeader = "Klaerfall-Repeat"

// A BatchItem is the answer that one event of a batch would have got by itself.
type BatchItem struct {
	ID       string   `json:"id"`
	Status   int      `json:"status"`
	Runs     []string `json:"runs,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// An Event is an admitted event, without its content.
type Event struct {
	Source     string    `json:"source"`
	ID         string    `json:"id"`
	Type       string    `json:"type"`
	Time       time.Time `json:"time"`
	AdmittedAt time.Time `json:"admitted_at"`
	Folded     bool      `json:"folded" doc:"False while a large file is still being read."`
	Runs       []string  `json:"runs,omitempty"`
}

// An UnknownType counts the deliveries of an event type that is not in the catalog.
type UnknownType struct {
	Type  string    `json:"type"`
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// An Exchange is an interchange with the verdict on each of its transactions.
type Exchange struct {
	Type       string    `json:"type"`
	Sparte     string    `json:"sparte" enum:"strom,gas"`
	ReceivedAt time.Time `json:"received_at"`
	Total      int       `json:"transactions"`
	Replaces   string    `json:"replaces,omitempty" doc:"The reference of the interchange that this one is a resend of."`
	Page[Verdict]
}

// A Verdict is what has become of one transaction.
type Verdict struct {
	Document string `json:"document,omitempty"`
	ID       string `json:"id,omitempty"`
	PID      string `json:"pid,omitempty"`
	Verdict  string `json:"verdict" enum:"accepted,rejected,pending"`
}

// An Agent is a definition in use, or in this build.
type Agent struct {
	Slug      string            `json:"slug"`
	Name      string            `json:"name"`
	Goal      string            `json:"goal"`
	Active    bool              `json:"active"`
	Version   int               `json:"version" doc:"0 for an agent that is not active."`
	Digest    string            `json:"digest"`
	Autonomy  string            `json:"autonomy" enum:"propose,act_with_approval,act"`
	DryRun    bool              `json:"dry_run"`
	Checks    []string          `json:"checks" nullable:"false"`
	Tools     []string          `json:"tools" nullable:"false"`
	Policies  map[string]string `json:"policies" doc:"The policy of each tool, and never for what no agent may do."`
	Connected bool              `json:"connected" doc:"Whether its source has been heard from. Until then it finds nothing."`

	Mode      string       `json:"mode" enum:"coded,planned,investigating"`
	Models    []AgentModel `json:"models" nullable:"false"`
	DataClass string       `json:"data_class" enum:"market,partner_text,location,customer" doc:"The most sensitive that may reach its models, if policy permits it too."`
	Memory    bool         `json:"memory"`

	Account  string    `json:"account" doc:"What policies and the journal know it as."`
	Role     string    `json:"role"`
	Desk     []string  `json:"desk" nullable:"false"`
	Cadence  []string  `json:"cadence" nullable:"false" doc:"Its cron lines."`
	Budget   Budget    `json:"budget" doc:"This month's."`
	LastPass Pass      `json:"last_pass"`
	NextPass time.Time `json:"next_pass,omitzero"`
	Halt     *Halt     `json:"halt,omitempty" doc:"Set while it is paused, or all agents are stopped."`
	Fault    string    `json:"fault,omitempty" doc:"Why what was saved no longer fits this build or configuration."`

	Triggers   []string    `json:"triggers" nullable:"false" doc:"Its events, deadlines and cron lines."`
	Specialist *Specialist `json:"specialist,omitempty"`
}

// A RunRequest starts a run by hand. Without parameters it is a sweep.
type RunRequest struct {
	Parameters Parameters `json:"parameters,omitzero"`
}

// Parameters choose the subjects of a run.
type Parameters struct {
	_        struct{}  `nullable:"true"`
	Subjects []Subject `json:"subjects,omitempty" maxItems:"200" doc:"Not together with since."`
	Since    string    `json:"since,omitempty" format:"date" nullable:"true" doc:"Sweep the subjects whose facts changed on this day or later."`
}

// A Run is one round of one agent.
type Run struct {
	ID        string    `json:"id"`
	Agent     string    `json:"agent"`
	Version   int       `json:"version"`
	Trigger   string    `json:"trigger" enum:"event,deadline,cron,manual,look,consult" doc:"consult asks a model, and checks nothing."`
	Status    string    `json:"status" enum:"running,done,capped,skipped,cancelled,quarantined"`
	Note      string    `json:"note,omitempty"`
	Checked   int       `json:"checked" doc:"Subjects visited."`
	Unknown   int       `json:"unknown" doc:"Those of them on which a check could not run."`
	Proposed  int       `json:"proposed"`
	Cost      Cost      `json:"cost" doc:"What its models have taken, or what is reserved for them."`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// A Journal is a whole chain, checked as it was read.
type Journal struct {
	Chain    string            `json:"chain"`
	Head     string            `json:"head" doc:"The hash of the last record's header."`
	Verified bool              `json:"verified"`
	Problem  string            `json:"problem,omitempty" doc:"The first record that does not verify."`
	Records  []json.RawMessage `json:"records" nullable:"false"`
}

// Health says that the service answers.
type Health struct {
	Status string `json:"status" enum:"ok"`
}
