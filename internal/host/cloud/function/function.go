// Package function is what all Lambda functions share: how they start, what
// they tell each other, and how they log. It knows nothing of the engine, so
// that the small functions stay small.
package function

import (
	"context"
	"io"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"
	_ "time/tzdata" // provided.al2023 has no zone data

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/port/table/dynamo"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// An Env is all that a function takes from its surroundings.
type Env struct {
	// Name is the function's folder, and its name in logs and in the journal.
	Name string
	// Var returns an environment variable that template.yaml sets.
	Var func(name string) string
	// Root is the directory of the deployment package.
	Root  string
	AWS   aws.Config
	Table table.Table
	Clock func() time.Time
	Log   *slog.Logger
}

// DB returns the table as the engine uses it.
func (e Env) DB() *store.DB {
	// The only cases that are opened through it are about stuck work, and without channels or webhooks their tasks do nothing.
	return &store.DB{Table: e.Table, Clock: e.Clock, Writer: e.Name, Relayed: true, Notifies: true, NotifiesAll: true, Hooked: func(string) bool { return true }}
}

// Connect completes an Env from its Name, Var and AWS. It makes no call.
func (e Env) Connect(logs io.Writer) Env {
	e.Table = dynamo.New(dynamodb.NewFromConfig(e.AWS), e.Var("KLAERFALL_TABLE")).Apart(store.KeyPrefix, e.Var("KLAERFALL_KEYS"))
	e.Log = newLog(logs).With("function", e.Name)
	return e
}

// A Factory makes the handler of one instance, which gets one invocation at a time.
type Factory func(Env) lambda.Handler

// Start serves invocations until Lambda ends the process.
func Start(name string, factory Factory) {
	cfg, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	env := Env{Name: name, Var: os.Getenv, Root: filepath.Dir(os.Args[0]), AWS: cfg, Clock: time.Now}.Connect(os.Stdout)
	// The runtime library would print each error in full, a [Refusal] too.
	log.SetOutput(io.Discard)
	lambda.Start(factory(env))
}

// Handler adapts handle to Lambda, and logs how it fails.
func Handler[In, Out any](env Env, handle func(context.Context, In) (Out, error)) lambda.Handler {
	return lambda.NewHandler(func(ctx context.Context, in In) (out Out, err error) {
		returned := false
		defer func() {
			if !returned {
				env.Log.ErrorContext(ctx, "the invocation crashed", "stack", string(debug.Stack()))
			} else if err != nil {
				env.Log.ErrorContext(ctx, "the invocation failed", "error", err)
			}
		}()
		out, err = handle(ctx, in)
		returned = true
		return out, err
	})
}

// Done is the result of a handler whose caller needs none.
type Done struct{}

// A Message asks wake, deadline or execute for work. Schedules and workflows keep
// messages across upgrades, so a field never changes its meaning.
type Message struct {
	// Task is in the outbox, and is removed once it is done.
	Task *outbox.Task `json:"task,omitempty"`
	// Proposal stands alone when a workflow ends without a task.
	Proposal string `json:"proposal,omitempty"`
	// Again marks a delivery by the sweep.
	Again bool `json:"again,omitempty"`
}

// A Refusal is the error for an event that cannot be taken. Its reason may
// quote the event, so it goes to the failure queue and never to a log.
type Refusal struct{ Reason error }

func (r *Refusal) Error() string { return r.Reason.Error() }
