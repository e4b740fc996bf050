package eval

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/model"
)

// pauses are ours: how long a busy model is left alone before each further try.
var pauses = []time.Duration{15 * time.Second, 30 * time.Second, time.Minute}

// partnerWords is the tool with which an investigation has the reading model asked.
const partnerWords = "partner_words"

// A world is the [inquiry.World] of one scenario, and notes what happens in it.
type world struct {
	*counsel.Rehearsal
	exam *Exam
	// before is what earlier scenarios have spent.
	before, spent budgets.Amount
	calls         int
	tools         []string
	last          string
}

func (w *world) Read(ctx context.Context, tool, subject string) (string, error) {
	w.tools = append(w.tools, tool)
	return w.Rehearsal.Read(ctx, tool, subject)
}

func (w *world) Ask(ctx context.Context, p inquiry.Purpose, r model.Request) (model.Response, error) {
	m := w.exam.models.of(p)
	r.MaxTokens = m.MaxTokens
	most := m.AtMost(r)
	if !(budgets.Limit{Tokens: w.exam.Most.Tokens, USD: &w.exam.Most.USD}).Allows(w.before.Plus(w.spent).Plus(most)) {
		return model.Response{}, fmt.Errorf("the next call of the model %q could spend more than was stated; see that its server keeps to max_tokens", m.Name)
	}
	response, err := w.persist(ctx, m, r)
	if err != nil {
		return response, fmt.Errorf("the model %q: %w", m.Name, err)
	}
	cost := m.Price.Of(response.Usage)
	if cost.Tokens == 0 {
		cost = most // as in a budget, for a server that does not count
	}
	if p == inquiry.Reading && len(r.Messages) == 1 && w.calls > 0 {
		w.tools = append(w.tools, partnerWords)
	}
	w.spent, w.calls, w.last = w.spent.Plus(cost), w.calls+1, response.Message.Text
	return response, nil
}

// persist sits out throttling. Before any answer, a provider that is busy more likely is down, and that is said at once.
func (w *world) persist(ctx context.Context, m *counsel.Model, r model.Request) (model.Response, error) {
	for try := 0; ; try++ {
		response, err := call(ctx, m, r)
		if !errors.Is(err, model.ErrBusy) || try == len(pauses) || w.before.Plus(w.spent).Tokens == 0 {
			return response, err
		}
		select {
		case <-w.exam.After(pauses[try]):
		case <-ctx.Done():
			return response, ctx.Err()
		}
	}
}

func call(ctx context.Context, m *counsel.Model, r model.Request) (model.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	client, err := m.Connect(ctx)
	if err != nil {
		return model.Response{}, err
	}
	return client.Complete(ctx, r)
}

// Figures is never called, since no scenario is a person's question.
func (w *world) Figures(context.Context, string, inquiry.FigureArguments) (string, bool, error) {
	return "", false, errors.ErrUnsupported
}
