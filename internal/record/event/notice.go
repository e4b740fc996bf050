package event

import (
	"cmp"
	"fmt"
	"time"
)

// A Notice is one of our own events.
type Notice struct {
	Type NoticeType `json:"type"`
	Data NoticeData `json:"data"`
}

// NoticeData holds ids and states and no content, since a bus is out of erasure's reach.
type NoticeData struct {
	Case     string `json:"case" jsonschema:"The case, to be read at /v1/cases/{id}."`
	Sequence int    `json:"sequence" jsonschema:"The number of the record in the case's chain. Events arrive in any order, and this puts those of a case back in theirs."`
	Agent    string `json:"agent" jsonschema:"The slug of the case's agent."`
	Kind     string `json:"kind" jsonschema:"The kind of the case's finding."`
	Risk     string `json:"risk" jsonschema:"low, medium or high."`
	Status   string `json:"status" jsonschema:"The case's status after this record: open, to_approve, for_person, failed or done. In run_concluded, how the run ended."`
	Outcome  string `json:"outcome,omitempty" jsonschema:"How the case ended, if it has."`
	Proposal string `json:"proposal,omitempty" jsonschema:"The proposal concerned, if any."`
	Run      string `json:"run,omitempty" jsonschema:"The round that made the change, if one did."`

	Head    string `json:"head,omitempty" jsonschema:"In case_closed and run_concluded: the hash of the chain's record with that sequence."`
	About   string `json:"about,omitempty" jsonschema:"In classifier_disagreement, which has no case: the reply."`
	Model   string `json:"model,omitempty" jsonschema:"In classifier_disagreement: the model's verdict, which counts."`
	Pattern string `json:"pattern,omitempty" jsonschema:"In classifier_disagreement: the verdict of the patterns."`
}

// Source is that of all our own events.
const Source = "klaerfall"

// A CloudEvent is a notice as subscribers get it.
type CloudEvent struct {
	SpecVersion string     `json:"specversion" jsonschema:"The version of CloudEvents."`
	ID          string     `json:"id" jsonschema:"The same each time that this event is delivered."`
	Source      string     `json:"source" jsonschema:"The same for every stack."`
	Type        NoticeType `json:"type" jsonschema:"What happened."`
	Time        time.Time  `json:"time" jsonschema:"When the change was committed."`
	Subject     string     `json:"subject" jsonschema:"The case, or else the reply or the run."`
	Data        NoticeData `json:"data"`
}

// CloudEvent returns the notice of a commit at time t. A record may give rise to several types, but to each only once.
func (n Notice) CloudEvent(t time.Time) CloudEvent {
	subject := cmp.Or(n.Data.Case, n.Data.About, n.Data.Run)
	return CloudEvent{
		SpecVersion: "1.0", ID: fmt.Sprintf("%s.%d.%s", subject, n.Data.Sequence, n.Type),
		Source: Source, Type: n.Type, Time: t.UTC(), Subject: subject, Data: n.Data,
	}
}
