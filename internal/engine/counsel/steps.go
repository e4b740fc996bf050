package counsel

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// The kinds of record in a consultation's chain. Each header holds the clock reading of its step.
const (
	briefed   = "briefed"
	concluded = "concluded"

	Asking     = "asking"     // a call is about to be made, and its cost is reserved
	Answered   = "answered"   // the model has answered it
	Postponed  = "postponed"  // the model was busy, and is asked again
	Unanswered = "unanswered" // there will be no answer
	Reused     = "reused"     // an earlier run has the answer to the same request
	Looked     = "read"       // a tool has read for the model
)

// A Step is the payload of the records between the briefing and the conclusion.
type Step struct {
	Kind string    `json:"-"`
	At   time.Time `json:"-"`
	// Digest is that of the whole request, or of the tool and its subject.
	Digest  string          `json:"digest"`
	Purpose inquiry.Purpose `json:"purpose,omitempty"`
	Model   string          `json:"model,omitempty"`

	// Request leaves out what an earlier step has, and so after the first turn is one message.
	Request  *model.Request  `json:"request,omitempty"`
	Response *model.Response `json:"response,omitempty"`
	// Cost is what is reserved, or what was spent in the end.
	Cost budgets.Amount `json:"cost,omitzero"`
	// Until is when a call counts as lost, or when the next is made.
	Until   time.Time        `json:"until,omitzero"`
	Setback *inquiry.Setback `json:"setback,omitempty"`
	// From is the run that paid for a reused answer.
	From string `json:"from,omitempty"`

	Tool    string `json:"tool,omitempty"`
	Subject string `json:"subject,omitempty"`
	Result  string `json:"result,omitempty"`
	// Chart and Known are those of a [Figure].
	Chart jsontext.Value `json:"chart,omitempty"`
	Known bool           `json:"known,omitzero"`
}

// A Transcript is what a consultation's chain says.
type Transcript struct {
	Cases   []string
	Dossier *inquiry.Dossier
	Steps   []Step
	// Verdict is nil until the run has concluded.
	Verdict *inquiry.Verdict
	// Spent is what the conversation had cost before this run.
	Spent budgets.Amount

	cleared clearance
}

// Transcribe reads the records of a consultation, or returns an error that wraps [store.ErrErased].
func Transcribe(records []journal.Record) (*Transcript, error) {
	t := &Transcript{}
	for _, r := range records {
		if r.Payload.Erased {
			return nil, fmt.Errorf("%s: %w", r.Header.Chain, store.ErrErased)
		}
		var err error
		switch h := r.Header; h.Kind {
		case briefed:
			var b briefing
			err = json.Unmarshal(r.Payload.Data, &b)
			t.Cases, t.Dossier, t.Spent, t.cleared = b.Cases, &b.Dossier, b.Spent, b.Cleared
		case concluded:
			err = json.Unmarshal(r.Payload.Data, &t.Verdict)
		case Asking, Answered, Postponed, Unanswered, Reused, Looked:
			step := Step{Kind: h.Kind, At: h.Time}
			err = json.Unmarshal(r.Payload.Data, &step)
			t.Steps = append(t.Steps, step)
		}
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", r.Header.Seq, err)
		}
	}
	if t.Dossier == nil {
		return nil, fmt.Errorf("there is no record of the kind %s", briefed)
	}
	return t, nil
}
