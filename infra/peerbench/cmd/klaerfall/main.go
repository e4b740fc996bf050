// Command klaerfall runs the workload on the runtime of `klaerfall serve`, with
// synced writes, policy and the journal. The drivers call the core as a library,
// as they call the peers, or with -http go through the API with signed tokens.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/infra/peerbench/internal/workload"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

var (
	dir      = flag.String("dir", "", "data directory, on a real disk (required); it may hold earlier cases")
	overHTTP = flag.Bool("http", false, "go through the HTTP API")
	waiting  = flag.Int("waiting", 0, "first store this many cases that go on waiting for approval")
	closed   = flag.Int("closed", 0, "first store copies of this many closed cases")
)

func main() {
	local.Tune()
	workload.Main("klaerfall", open)
}

type engine struct {
	*local.Runtime
	door
	news    *news
	closers []io.Closer
}

// A door is how a driver reaches the core.
type door interface {
	publish(ctx context.Context, e workload.Event) (run string, err error)
	proposal(ctx context.Context, caseID string) (workload.Proposal, error)
	approve(ctx context.Context, proposal, planHash string) error
}

func open(remote *workload.Remote, drivers int) (workload.Engine, error) {
	if *dir == "" {
		return nil, errors.New("-dir is required")
	}
	if *closed > 0 {
		if err := storeClosed(remote, *closed); err != nil {
			return nil, err
		}
	}
	if *waiting > 0 {
		if err := storeWaiting(remote, drivers); err != nil {
			return nil, err
		}
	}
	return start(remote, drivers)
}

func start(remote *workload.Remote, drivers int) (*engine, error) {
	issuer, err := startIssuer()
	if err != nil {
		return nil, err
	}
	config := app.Config{
		Self: []string{"9900000000011"}, Data: *dir, OIDC: issuer.config(),
		Agents: map[string]yaml.RawMessage{agent: []byte(definition)}, Disabled: []string{"mako-exception-handler"},
	}
	b, disk, err := local.Open(config, slog.Default())
	if err != nil {
		return nil, err
	}
	e := &engine{news: &news{Table: b.Table}, closers: []io.Closer{disk, issuer}}
	started := make(chan struct{})
	defer close(started)
	e.news.keyed = func() *store.DB { <-started; return e.DB }
	b.Table, b.Skills = e.news, []skill.Skill{newSkill(remote)}
	if e.Runtime, err = local.Start(context.Background(), config, b); err != nil {
		return nil, err
	}
	e.door = library{e.App}
	if *overHTTP {
		e.door, err = serve(e.Handler, issuer, drivers)
	}
	return e, err
}

// Drain leaves in the outbox only the timers of cases that are waiting.
func (e *engine) Drain() error { return e.Runtime.Drain(context.Background()) }

func (e *engine) Close() (err error) {
	e.Stop()
	for _, c := range e.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

func (e *engine) Admit(ctx context.Context, event workload.Event) (workload.Run, error) {
	id, err := e.publish(ctx, event)
	return &run{engine: e, id: id, event: event.ID}, err
}

type run struct {
	*engine
	id, event, caseID string
}

func (r *run) ID() string { return r.id }

func (r *run) AwaitProposal(ctx context.Context) (_ workload.Proposal, err error) {
	if r.caseID, err = r.news.proposed.Take(ctx, r.event); err != nil {
		return workload.Proposal{}, err
	}
	return r.proposal(ctx, r.caseID)
}

func (r *run) Approve(ctx context.Context, planHash string) error {
	return r.approve(ctx, firstProposal(r.caseID), planHash)
}

func firstProposal(caseID string) string { return caseID + "-1" }

func (r *run) AwaitClosed(ctx context.Context) (workload.Outcome, error) {
	return r.news.closed.Take(ctx, r.event)
}
