package skill

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	strict "github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// A Policy says who must agree before a tool acts. No agent can loosen it.
type Policy string

// The policies.
const (
	OnePerson Policy = "one_person"
	FourEyes  Policy = "four_eyes"
	Never     Policy = "never"
)

// People returns how many different people must approve.
func (p Policy) People() int {
	if p == OnePerson {
		return 1
	}
	return 2
}

// A Tool is an action on the world outside. Every tool speaks the connector's
// contract, with its errors, whether or not a market system is behind it.
type Tool struct {
	Name string
	// About tells a model what the tool does.
	About  string
	Policy Policy
	Schema func() *jsonschema.Resolved
	// Asks marks a tool that only asks the partner to put things right.
	Asks bool
	// Mails marks one that sends a mail, and Inward one that writes to our own ledgers alone.
	Mails, Inward bool
	// Attended marks one that waits for a person under any autonomy.
	Attended bool
	// Editable names the arguments that an approver may change. None of them says what the finding is about.
	Editable []string
	// Choices holds the values that some of those can have.
	Choices map[string][]string
	// Prose names the one argument that a model may draft, if there is one.
	Prose string
	// Missing, if not empty, names what the deployment lacks to use the tool.
	Missing string

	Preview func(ctx context.Context, arguments json.RawMessage) (connector.Preview, error)
	Execute func(ctx context.Context, key string, req connector.ExecuteRequest) (connector.Receipt, error)
	// Lookup is nil if the system behind the tool cannot be asked.
	Lookup func(ctx context.Context, key string) (connector.Action, error)
	// Offer returns the arguments with which a person may ask for the tool on a
	// case, or nil. It is nil itself if the tool is only ever a remedy.
	Offer func(ctx context.Context, env *Env, on Occasion) (json.RawMessage, error)
	// Effect says what follows from an execution. It is a pure function.
	Effect func(arguments json.RawMessage, receipt connector.Receipt) (Effect, error)
	// Dispute says why a receipt that a person gives cannot be that of a call made
	// at the time attempted, and what to do; or it returns "". It is nil if the
	// tool's effect does not depend on references.
	Dispute func(ctx context.Context, env *Env, arguments json.RawMessage, receipt connector.Receipt, attempted time.Time) (string, error)
}

// An Occasion is a case on the day that a person looks at it.
type Occasion struct {
	Kind    string
	Subject facts.Subject
	Finding *Finding
	Today   calendar.Date
}

// Call returns the call of the tool with these arguments.
func (t *Tool) Call(arguments any) *Call { return &Call{t.Name, canon.JSON(arguments)} }

// An Effect is what an action changed.
type Effect struct {
	Facts []facts.Entry
	// AnswerDue is how long the finding may stand before it goes to a person.
	// It is zero if the check can tell that from Facts.
	AnswerDue time.Time
}

// SchemaOf derives a tool's parameter schema from the type of its arguments. It
// does so on first use, so that a function's start does not grow with each tool.
func SchemaOf[Arguments any]() func() *jsonschema.Resolved {
	return sync.OnceValue(func() *jsonschema.Resolved {
		schema, err := jsonschema.For[Arguments](nil)
		if err != nil {
			panic(err)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			panic(err)
		}
		return resolved
	})
}

// Validate checks arguments against the tool's schema. It also refuses repeated
// names and invalid UTF-8, which the market system might read differently.
func (t *Tool) Validate(arguments json.RawMessage) error {
	var value any
	err := strict.Unmarshal(arguments, &value)
	if err == nil {
		err = t.Schema().Validate(value)
	}
	if err != nil {
		return fmt.Errorf("arguments of %s: %w", t.Name, err)
	}
	return nil
}
