package cloudtest

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/klaerfall/klaerfall/internal/host/cloud"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/host/cloud/relay"
	"github.com/klaerfall/klaerfall/internal/host/cloud/workflow"
	"github.com/klaerfall/klaerfall/internal/host/models"
)

// factories are what the mains in functions/ start.
var factories = map[string]function.Factory{
	"api": cloud.API, "wake": cloud.Wake(models.Within), "deadline": cloud.Deadline, "execute": cloud.Execute,
	"approval": workflow.Approval, "relay": relay.Stream, "sweep": relay.Sweep,
}

// A Stack is what the template makes of some parameters.
type Stack struct {
	Functions map[string]Function
	// Timers and Workflow are the roles of Scheduler and Step Functions.
	Timers, Workflow Role

	template template
}

// A Function is one of the template's.
type Function struct {
	ARN       string
	Role      Role
	MemoryMB  int
	Variables map[string]string
}

// NewStack evaluates the template. It does not check the parameters.
func NewStack(parameters map[string]string) (*Stack, error) {
	source, err := readSource()
	if err != nil {
		return nil, err
	}
	t := template{source, parameters}
	s := &Stack{Functions: map[string]Function{}, template: t}
	var errs [2]error
	s.Timers, errs[0] = t.role("TimerRole")
	s.Workflow, errs[1] = t.role("WorkflowRole")
	err = errors.Join(errs[:]...)
	for name := range factories {
		f, invalid := t.function(strings.ToUpper(name[:1]) + name[1:] + "Function")
		s.Functions[name], err = f, errors.Join(err, invalid)
	}
	return s, err
}

// Ref evaluates a logical id, or one with an attribute such as "Table.Arn".
func (s *Stack) Ref(reference string) string { return s.template.text(reference) }

func (t template) function(id string) (Function, error) {
	var p struct {
		Role        string
		MemorySize  string
		Environment struct{ Variables map[string]string }
	}
	own := t.Resources[id].Properties
	err := errors.Join(
		convert(t.resolve(t.Globals.Function), &p),
		convert(t.resolve(map[string]any{"Role": own["Role"], "MemorySize": own["MemorySize"], "Environment": own["Environment"]}), &p),
	)
	if err != nil {
		return Function{}, err
	}
	f := Function{ARN: t.text(id + ".Arn"), Variables: p.Environment.Variables}
	f.MemoryMB, _ = strconv.Atoi(p.MemorySize)
	f.Role, err = t.role(strings.TrimPrefix(p.Role, arn("Role", "")))
	return f, err
}

func (s *Stack) functionAt(arn string) string {
	for name, f := range s.Functions {
		if f.ARN == arn {
			return name
		}
	}
	panic("the stack has no function " + arn)
}

// targets returns the functions that a rule sends an event to.
func (s *Stack) targets(rule string, event []byte) (names []string, err error) {
	var p struct {
		EventPattern any
		Targets      []struct{ Arn string }
	}
	var value any
	if err := errors.Join(s.template.properties(rule, &p), json.Unmarshal(event, &value)); err != nil || !matches(p.EventPattern, value) {
		return nil, err
	}
	for _, target := range p.Targets {
		names = append(names, s.functionAt(target.Arn))
	}
	return names, nil
}

// streamFilter returns the pattern of the records that the relay gets.
func (s *Stack) streamFilter() (pattern any, err error) {
	type mapping struct {
		FilterCriteria struct{ Filters []struct{ Pattern string } }
	}
	var p struct {
		mapping
		Events struct{ Outbox struct{ Properties mapping } }
	}
	// SAM's translation moves the event into a resource of its own.
	if err := errors.Join(s.template.properties("RelayFunction", &p), s.template.properties("RelayFunctionOutbox", &p)); err != nil {
		return nil, err
	}
	filters := slices.Concat(p.FilterCriteria.Filters, p.Events.Outbox.Properties.FilterCriteria.Filters)
	err = json.Unmarshal([]byte(filters[0].Pattern), &pattern)
	return pattern, err
}
