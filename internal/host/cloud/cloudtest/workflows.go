package cloudtest

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"
)

// A machine is as much of the States Language as the approval workflow uses: Task states that invoke Lambda.
type machine struct {
	StartAt string
	States  map[string]state
}

type state struct {
	Resource   string
	Parameters struct {
		FunctionName string
		// Payload is nil for "Payload.$": "$".
		Payload map[string]string
	}
	TimeoutSeconds int
	Retry, Catch   []struct {
		ErrorEquals []string
		MaxAttempts int
		Next        string
	}
	Next string
}

var readMachine = sync.OnceValues(func() (m machine, err error) {
	text, err := os.ReadFile(filepath.Join(root(), "statemachines", "approval.asl.json"))
	if err != nil {
		return m, err
	}
	err = json.Unmarshal(text, &m)
	return m, err
})

type workflows struct{ executions map[string]*execution }

// An execution is guarded by the cloud's lock.
type execution struct {
	status  string
	state   state
	input   []byte
	retries int
	// token is empty unless the state waits for it.
	token    string
	deadline time.Time
}

// Workflows returns the status of each execution, by its name.
func (c *Cloud) Workflows() map[string]string {
	statuses := map[string]string{}
	c.locked(func() {
		for name, e := range c.workflows.executions {
			statuses[name] = e.status
		}
	})
	return statuses
}

var executionName = regexp.MustCompile(`^[\w-]{1,80}$`)

func (c *Cloud) startExecution(in *sfn.StartExecutionInput) (*sfn.StartExecutionOutput, error) {
	m, err := readMachine()
	if err != nil || !executionName.MatchString(*in.Name) {
		return nil, Refuse(&types.InvalidName{})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := c.workflows.executions[*in.Name]; {
	case e == nil:
		e = &execution{status: "RUNNING", input: []byte(*in.Input)}
		c.workflows.executions[*in.Name] = e
		c.usage.Transitions++
		c.enter(e, m.StartAt)
	case e.status != "RUNNING":
		return nil, Refuse(&types.ExecutionAlreadyExists{})
	}
	return &sfn.StartExecutionOutput{}, nil
}

func (c *Cloud) enter(e *execution, name string) {
	if name == "" {
		c.end(e, "SUCCEEDED")
		return
	}
	m, _ := readMachine()
	e.state, e.retries = m.States[name], 0
	c.try(e)
}

func (c *Cloud) end(e *execution, status string) {
	e.status = status
	c.usage.Transitions++
}

func (c *Cloud) try(e *execution) {
	c.usage.Transitions++
	if e.state.Resource == "${InvokeAndWaitForTaskToken}" {
		e.token, e.deadline = strings.Repeat(rand.Text(), 32), c.Now().Add(time.Duration(e.state.TimeoutSeconds)*time.Second)
	}
	token, payload, stack := e.token, c.payload(e), c.stack
	target := stack.Ref(strings.Trim(e.state.Parameters.FunctionName, "${}") + "Function.Arn")

	c.jobs = append(c.jobs, func() {
		err := c.authorize(stack.Workflow, Request{Action: "lambda:InvokeFunction", Resource: target})
		if err == nil {
			_, err = c.Invoke(stack.functionAt(target), payload)
		}
		c.locked(func() {
			switch {
			case e.token != token: // it was used meanwhile
			case err != nil:
				c.fail(e, "States.TaskFailed")
			case token == "":
				c.enter(e, e.state.Next)
			}
		})
	})
}

func (c *Cloud) payload(e *execution) []byte {
	if e.state.Parameters.Payload == nil {
		return e.input
	}
	var input map[string]json.RawMessage
	c.check(json.Unmarshal(e.input, &input))
	input["$$.Task.Token"] = c.encode(e.token)
	payload := map[string]json.RawMessage{}
	for name, path := range e.state.Parameters.Payload {
		payload[strings.TrimSuffix(name, ".$")] = input[strings.TrimPrefix(path, "$.")]
	}
	return c.encode(payload)
}

func (c *Cloud) fail(e *execution, cause string) {
	e.token = ""
	covers := func(names []string) bool {
		return slices.Contains(names, cause) || slices.Contains(names, "States.ALL")
	}
	for _, retrier := range e.state.Retry {
		if !covers(retrier.ErrorEquals) {
			continue
		}
		if e.retries++; e.retries <= retrier.MaxAttempts {
			c.try(e)
			return
		}
		break
	}
	for _, catcher := range e.state.Catch {
		if covers(catcher.ErrorEquals) {
			c.enter(e, catcher.Next)
			return
		}
	}
	c.end(e, "FAILED")
}

func (c *Cloud) sendTaskSuccess(in *sfn.SendTaskSuccessInput) (*sfn.SendTaskSuccessOutput, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.workflows.executions {
		if e.token == *in.TaskToken {
			e.token, e.input = "", []byte(*in.Output)
			c.enter(e, e.state.Next)
			return &sfn.SendTaskSuccessOutput{}, nil
		}
	}
	return nil, Refuse(&types.TaskTimedOut{})
}

func (c *Cloud) timeOutWorkflows() {
	c.locked(func() {
		for _, e := range c.workflows.executions {
			if e.token != "" && !e.deadline.After(c.Now()) {
				c.fail(e, "States.Timeout")
			}
		}
	})
}

func (c *Cloud) listExecutions(in *sfn.ListExecutionsInput) *sfn.ListExecutionsOutput {
	out, prefix := &sfn.ListExecutionsOutput{}, strings.Replace(*in.StateMachineArn, ":stateMachine:", ":execution:", 1)
	for name, status := range c.Workflows() {
		if status == string(in.StatusFilter) {
			out.Executions = append(out.Executions, types.ExecutionListItem{ExecutionArn: new(prefix + ":" + name)})
		}
	}
	return out
}

func (c *Cloud) stopExecution(in *sfn.StopExecutionInput) *sfn.StopExecutionOutput {
	c.locked(func() {
		e := c.workflows.executions[(*in.ExecutionArn)[strings.LastIndex(*in.ExecutionArn, ":")+1:]]
		e.status, e.token = "ABORTED", ""
	})
	return &sfn.StopExecutionOutput{}
}
