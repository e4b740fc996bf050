// Package counsel brings cases before an agent's models, and their answers back.
//
// No round calls a model. It leaves the case in the agent's queue, and a
// consultation later takes all the cases that are alike in one run. That run
// records each step before and after it takes it, so it can be resumed and
// replayed. What the model may say, and how that is checked, is in package inquiry.
package counsel

import (
	"context"
	"errors"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Office is safe for concurrent use, also across processes.
type Office struct {
	DB     *store.DB
	Agents *agents.Live
	Policy *policy.Set
	Models map[string]*Model
	// Budget is the deployment's, for a month.
	Budget budgets.Limit
	// Withheld holds the classes that no model sees, whatever agents and policies say.
	Withheld []skill.DataClass
	// Key goes into each hash of a request that is stored as a key, since a request may hold a MaLo.
	Key []byte
	// Redraft takes what a model has made of an instruction, or nil.
	Redraft func(context.Context, *cases.Handle, *inquiry.Drafted) error
	Figures Figures
}

// A Model is one that the configuration names.
type Model struct {
	Name, Driver, ID string
	// Place says where it runs, for people.
	Place string
	// Structured means that the provider enforces the schema, and so gives other answers.
	Structured bool
	Price      budgets.Price
	MaxTokens  int
	Timeout    time.Duration
	Connect    func(context.Context) (model.Client, error)
}

// Model returns the agent's model for a purpose, or nil.
func (o *Office) Model(a *agents.Agent, p inquiry.Purpose) *Model {
	switch names := a.Models.OrDefault(); {
	case a.Mode == agents.Coded:
		return nil
	case p == inquiry.Reading:
		return o.Models[names.Reading]
	default:
		return o.Models[names.Planning]
	}
}

// A postponement stops a consultation until a time.
type postponement struct{ until time.Time }

func (p *postponement) Error() string { return "the consultation goes on later" }

// Consult works off an agent's queue, one run at a time.
func (o *Office) Consult(ctx context.Context, slug string) error {
	a, err := o.Agents.Get(slug)
	if err != nil {
		return nil //nolint:nilerr // an agent that was switched off asks nothing
	}
	err = o.drain(ctx, a, o.DB.Now().Add(outbox.Shift))
	if later, ok := errors.AsType[*postponement](err); ok {
		return outbox.Share(ctx, o.DB, task(slug, later.until))
	}
	return err
}

func (o *Office) drain(ctx context.Context, a *agents.Agent, shiftEnd time.Time) error {
	for {
		s, err := o.sit(ctx, a)
		if err != nil || s.Prefix == "" {
			return err
		}
		var outcome *conclusion
		if s.Run != "" {
			if outcome, err = o.conduct(ctx, a, s, shiftEnd); err != nil {
				return err
			}
		}
		if err := o.adjourn(ctx, a, s, outcome, shiftEnd); err != nil {
			return err
		}
	}
}

// inShift returns a postponement once the handler has worked long enough.
func (o *Office) inShift(end time.Time) error {
	if now := o.DB.Now(); !now.Before(end) {
		return &postponement{now}
	}
	return nil
}
