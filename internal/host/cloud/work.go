package cloud

import (
	"context"
	"fmt"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
)

// A wakeInput is one of the two. What a producer wrote is within the event's
// detail, and so cannot pass for a task.
type wakeInput struct {
	function.Message
	events.EventBridgeEvent
}

// Wake makes the function that admits events, runs the checks and asks the
// models. It is given the drivers, so that no other function links their SDKs.
func Wake(drivers Drivers) function.Factory {
	return func(env function.Env) lambda.Handler {
		c := newCore(env)
		c.connect = c.withKey(drivers(env.AWS))
		return c.wake()
	}
}

// Deadline is [Wake] without models, for timers.
func Deadline(env function.Env) lambda.Handler { return newCore(env).wake() }

func (c *core) wake() lambda.Handler {
	return observed(c, func(ctx context.Context, in wakeInput) (done function.Done, err error) {
		if in.Task != nil {
			return done, c.work(ctx, in.Message)
		}
		return done, c.probe().Arrival(ctx, func(ctx context.Context) error { return c.receive(ctx, in.EventBridgeEvent) })
	})
}

// Execute is the function that sends what has been approved, and notices.
func Execute(env function.Env) lambda.Handler {
	c := newCore(env)
	c.sends = true
	return observed(c, func(ctx context.Context, m function.Message) (done function.Done, err error) {
		if m.Task != nil {
			return done, c.work(ctx, m)
		}
		return done, c.attempt(ctx, outbox.Task{Kind: outbox.Execute, Proposal: m.Proposal})
	})
}

// work does a task and removes it. After an error Lambda or the workflow tries
// again, and then the sweep does. By then the failure is worth a case (G9), and
// one more message in the failure queue would add nothing.
func (c *core) work(ctx context.Context, m function.Message) error {
	err := c.attempt(ctx, *m.Task)
	switch {
	case err == nil:
		return outbox.Remove(ctx, c.bare, []outbox.Task{*m.Task})
	case m.Again:
		return cases.Stuck(ctx, c.bare, *m.Task, err)
	}
	return err
}

func (c *core) attempt(ctx context.Context, task outbox.Task) error {
	if task.Kind.Outward() != c.sends {
		return fmt.Errorf("a task of the kind %q is not for %s", task.Kind, c.Name)
	}
	err := c.join(ctx)
	if err == nil {
		err = c.app.Deliver(ctx, task)
	}
	if err != nil {
		c.About(task).WarnContext(ctx, "a task failed and will be tried again", "error", err, c.watch.read())
		return err
	}
	c.About(task).InfoContext(ctx, "done", c.watch.read())
	return nil
}
