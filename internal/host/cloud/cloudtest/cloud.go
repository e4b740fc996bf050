// Package cloudtest runs the real Lambda handlers within a test, on the real SDK
// clients, against stand-ins for the services.
//
// The wiring is read from template.yaml and the workflow from its ASL, and every
// call is held to its function's role. The stand-ins are as unkind as AWS says it
// may be: a used token is refused, a timer knows no seconds, and an asynchronous
// invocation gets three attempts. Retries wait for nothing.
package cloudtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"
	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/table"
)

// A Config is a [Cloud]'s surroundings.
type Config struct {
	Now func() time.Time
	// Secrets holds the value of each secret, by its logical id or else its name.
	Secrets map[string]string
	// Mail gets what SES is given.
	Mail mail.Sender
	// Bedrock is the URL of the server that gets the calls to it, once the role has allowed them.
	Bedrock string
	// Table may wrap the table of each instance.
	Table func(table.Table) table.Table
}

// A Cloud is one account with one stack. It is safe for concurrent use.
type Cloud struct {
	Config
	// Workers is how many invocations a step has under way at once.
	Workers int
	tb      testing.TB

	database  *database
	stream    stream
	timers    timers
	workflows workflows

	mu        sync.Mutex
	stack     *Stack
	root      string
	warm      map[string][]lambda.Handler
	jobs      []func()
	stalled   map[string][][]byte
	faults    []Fault
	objects   map[objectKey][]byte
	published []Published
	failures  []Failure
	usage     Usage
	logs      bytes.Buffer
}

// New returns an account with nothing deployed.
func New(tb testing.TB, config Config) *Cloud {
	tb.Helper()
	c := &Cloud{Config: config, Workers: 8, tb: tb, database: newDatabase(tb), objects: map[objectKey][]byte{}, stalled: map[string][][]byte{}}
	c.timers.schedules, c.workflows.executions = map[string]schedule{}, map[string]*execution{}
	c.timers.nextSweep = c.Now().Add(sweepRate)
	c.ResetUsage()
	return c
}

func (c *Cloud) check(err error) {
	if err != nil {
		c.tb.Errorf("cloudtest: %v", err)
	}
}

func (c *Cloud) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

// Stack returns what is deployed.
func (c *Cloud) Stack() (s *Stack) {
	c.locked(func() { s = c.stack })
	return s
}

// Deploy creates or updates the stack, with the deployment package in root. All
// instances are replaced. If Prepare fails, the stack rolls back.
func (c *Cloud) Deploy(parameters map[string]string, root string) error {
	next, err := NewStack(parameters)
	if err != nil {
		return err
	}
	swap := func() {
		c.stack, next, c.root, root, c.warm = next, c.stack, root, c.root, map[string][]lambda.Handler{}
	}
	update := cfn.Event{RequestType: cfn.RequestUpdate, ResourceProperties: map[string]any{"MarketRole": next.Property("Prepare", "MarketRole")}}
	c.locked(swap)
	if err = c.Provision("api", update); err != nil {
		c.locked(swap)
	}
	return err
}

// Provision calls a function as a custom resource, and returns the reason for its failure.
func (c *Cloud) Provision(function string, e cfn.Event) error {
	answers := make(chan cfn.Response, 1)
	cloudFormation := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var answer cfn.Response
		c.check(json.NewDecoder(r.Body).Decode(&answer))
		answers <- answer
	}))
	defer cloudFormation.Close()
	e.ResponseURL = cloudFormation.URL
	if _, err := c.Invoke(function, c.encode(e)); err != nil {
		return err
	}
	if answer := <-answers; answer.Status != cfn.StatusSuccess {
		return errors.New(answer.Reason)
	}
	return nil
}

func (c *Cloud) encode(v any) []byte {
	text, err := json.Marshal(v)
	c.check(err)
	return text
}

func (c *Cloud) later(job func()) { c.locked(func() { c.jobs = append(c.jobs, job) }) }

// Step does all that the services would do next, side by side, and reports
// whether there was anything. The sweep comes when nothing else is left.
func (c *Cloud) Step() bool {
	c.pollStream()
	c.fireTimers()
	c.timeOutWorkflows()
	var jobs []func()
	c.locked(func() { jobs, c.jobs = c.jobs, nil })
	if len(jobs) == 0 {
		return c.sweepIfDue()
	}
	var group errgroup.Group
	group.SetLimit(c.Workers)
	for _, job := range jobs {
		group.Go(func() error { job(); return nil })
	}
	return group.Wait() == nil
}
