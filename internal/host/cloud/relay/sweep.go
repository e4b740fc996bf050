package relay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/host/cloud/function"
	"github.com/klaerfall/klaerfall/internal/port/keys/kms"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These numbers are ours.
const (
	// Grace is how late a task may be before the sweep takes it for lost. It
	// covers a timer's two minutes, and a handler's [outbox.Shift].
	Grace = 3 * time.Minute
	// perShard bounds one sweep. The next takes the rest.
	perShard = 100
	// patience is how many sweeps find the same task before that is a case.
	patience = 3
	// hourly is how many sweeps an hour has.
	hourly = 12
)

// A laggard is the oldest overdue task of its kind.
type laggard struct {
	Task   string `json:"task"`
	Sweeps int    `json:"sweeps"`
}

// rests reports whether old tasks of the kind sit this sweep out. After an hour
// of failing they are tried once an hour, since each attempt may run until its timeout.
func (l laggard) rests() bool { return l.Sweeps > hourly && l.Sweeps%hourly != 0 }

var laggardsKey = table.Key{Partition: "sweep#", Sort: "laggards"}

var errNeverEnds = errors.New("it is handed over again and again and never ends; the function's log may show a timeout or a crash")

// Sweep is the function that delivers overdue tasks again. A lapsed call to the
// market system is one of them, since its task stays until it is concluded.
// It is also the custom resource that clears the way for the stack's deletion.
func Sweep(env function.Env) lambda.Handler {
	c := newCourier(env)
	if arn := env.Var("KLAERFALL_SIGNING_KEY"); arn != "" {
		c.db.Sign = (&attest.Workload{DB: c.db, Root: kms.New(env.AWS, arn)}).Sign
	}
	return function.Handler(env, func(ctx context.Context, e cfn.Event) (done function.Done, err error) {
		if e.RequestType == "" {
			return done, c.sweep(ctx)
		}
		_, err = cfn.LambdaWrap(c.deployed)(ctx, e)
		return done, err
	})
}

func (c *courier) deployed(ctx context.Context, e cfn.Event) (id string, _ map[string]any, err error) {
	if e.RequestType == cfn.RequestDelete {
		err = c.workflows.StopAll(ctx)
	}
	return "teardown", nil, err
}

func (c *courier) sweep(ctx context.Context) error {
	tasks, err := outbox.Overdue(ctx, c.db, c.Clock().Add(-Grace), perShard)
	if err != nil {
		return err
	}
	laggards, err := store.Read[map[outbox.Kind]laggard](ctx, c.db, laggardsKey)
	if err != nil {
		return err
	}
	errs := c.each(ctx, tasks, func(ctx context.Context, task outbox.Task) error {
		if laggards.Value[task.Kind].rests() && c.Clock().Sub(task.Due) > time.Hour {
			return nil
		}
		return c.deliver(ctx, task, true)
	})
	if err := c.watch(ctx, laggards.Value, tasks, errs); err != nil {
		return err
	}
	c.Count(ctx, "OverdueTasks", len(tasks), "swept")
	return nil
}

// watch opens a case for each kind of work that does not go through (G9), and
// closes it once none of that kind is overdue.
func (c *courier) watch(ctx context.Context, before map[outbox.Kind]laggard, tasks []outbox.Task, errs []error) error {
	oldest := map[outbox.Kind]int{}
	for i, task := range tasks {
		if j, seen := oldest[task.Kind]; !seen || task.Due.Before(tasks[j].Due) {
			oldest[task.Kind] = i
		}
	}

	var err error
	now := map[outbox.Kind]laggard{}
	for kind, i := range oldest {
		l := laggard{Task: tasks[i].ID, Sweeps: 1}
		if was := before[kind]; was.Task == l.Task {
			l.Sweeps = was.Sweeps + 1
		}
		if now[kind] = l; l.Sweeps >= patience && !before[kind].rests() {
			err = errors.Join(err, cases.Stuck(ctx, c.db, tasks[i], cmp.Or(errs[i], errNeverEnds)))
		}
	}
	for kind := range before {
		if _, still := now[kind]; !still {
			err = errors.Join(err, cases.Unstuck(ctx, c.db, kind))
		}
	}
	if err != nil || maps.Equal(now, before) {
		return err
	}
	return c.db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[map[outbox.Kind]laggard](ctx, tx, laggardsKey)
		if err == nil {
			doc.Value = now
			store.Save(tx, doc)
		}
		return err
	})
}
