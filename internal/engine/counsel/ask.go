package counsel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// These numbers are ours.
const (
	// A model that is busy is asked again after firstPause, and then after twice as long each time.
	firstPause = 15 * time.Second
	// recording is how long after a call's timeout its answer may still be on its way into the record.
	recording = 15 * time.Second
	// framing is the tokens that a provider may add to a request, as for tools.
	framing = 1000
	// maxResponse is in bytes, and keeps a step within an item.
	maxResponse = 128 << 10
	// maxCount is more tokens than any request of ours can have.
	maxCount = 1_000_000
)

func (s *session) Ask(ctx context.Context, p inquiry.Purpose, r model.Request) (model.Response, error) {
	if response, err := s.tape.Ask(ctx, p, r); !errors.Is(err, errTapeEnded) {
		return response, err
	}
	q := &question{session: s, base: Step{Digest: askDigest(p, r), Purpose: p}, model: s.Model(s.agent, p), request: r}
	if q.model != nil {
		q.base.Model, q.request.MaxTokens = q.model.ID, q.model.MaxTokens
	}
	step, err := q.ask(ctx)
	switch {
	case err != nil:
		return model.Response{}, err
	case step.Kind == Postponed:
		return model.Response{}, &postponement{step.Until}
	}
	return step.outcome()
}

// A question is one request that the record has no outcome for.
type question struct {
	*session
	base    Step
	model   *Model
	request model.Request
}

func (q *question) step(kind string) Step {
	step := q.base
	step.Kind = kind
	return step
}

func (q *question) unanswered(cause inquiry.Cause, detail string) Step {
	step := q.step(Unanswered)
	step.Setback = &inquiry.Setback{Cause: cause, Detail: fmt.Sprintf("%.500s", detail)}
	return step
}

func (q *question) ask(ctx context.Context) (Step, error) {
	var last Step
	if n := len(q.tape.steps); n > 0 {
		last = q.tape.steps[n-1]
	}
	switch {
	case q.DB.Now().Before(last.Until):
		return Step{}, &postponement{last.Until} // the pause is not over, or another worker may be in the middle of the call
	case last.Kind == Asking:
		// The call may have been charged, so its reservation stays, and it is not made again.
		lost := q.unanswered(inquiry.Lost, "")
		lost.Cost = last.Cost
		return q.take(ctx, func(*store.Tx, *runs.Run) (Step, error) { return lost, nil })
	}
	if err := q.inShift(q.shiftEnd); err != nil {
		return Step{}, err
	}
	asking, err := q.take(ctx, func(tx *store.Tx, run *runs.Run) (Step, error) { return q.prepare(ctx, tx, run) })
	if err != nil || asking.Kind != Asking {
		return asking, err
	}

	// The reservation is durable. If we stop from here on, the answer counts as lost. A shutdown waits instead.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), q.model.Timeout+recording)
	defer cancel()
	result := q.call(ctx, asking)

	// Only this process has the answer, so it is worth a few tries to keep it.
	for try := 1; ; try++ {
		step, err := q.settle(ctx, asking, result)
		if _, overtaken := errors.AsType[*postponement](err); err == nil || overtaken || try == 3 {
			return step, err
		}
	}
}

// prepare returns a step of the kind Asking, with its cost reserved, or the outcome that makes a call needless.
func (q *question) prepare(ctx context.Context, tx *store.Tx, run *runs.Run) (Step, error) {
	switch {
	case run.CancelledBy.ID != "":
		return q.unanswered(inquiry.Cancelled, ""), nil
	case q.model == nil || !q.cleared.asks(q.base.Purpose):
		return q.unanswered(inquiry.NotPermitted, ""), nil
	}
	if step, err := q.reuse(ctx, tx); err != nil || step.Kind == Reused {
		return step, err
	}

	most := q.model.AtMost(q.request)
	account, err := budgets.Open(ctx, tx, budgets.MonthOf(tx.Now), q.agent.Slug)
	if err != nil {
		return Step{}, err
	}
	need := fmt.Sprintf("the call could take %d tokens and USD %.4f", most.Tokens, most.USD.Dollars())
	switch agent, deployment := account.With(most); {
	case !q.Budget.Allows(deployment):
		return q.unanswered(inquiry.DeploymentBudget, need), nil
	case !q.agent.Budget.Month.Allows(agent):
		return q.unanswered(inquiry.AgentBudget, need), nil
	case q.agent.Converses() && !q.agent.Budget.Run.Allows(q.spent.Plus(run.Cost).Plus(most)):
		return q.unanswered(inquiry.ConversationBudget, need), nil
	case !q.agent.Budget.Run.Allows(run.Cost.Plus(most)):
		return q.unanswered(inquiry.RunBudget, need), nil
	}
	account.Charge(most)
	run.Cost = run.Cost.Plus(most)

	step := q.step(Asking)
	step.Request, step.Cost, step.Until = &q.request, most, tx.Now.Add(q.model.Timeout+recording)
	if turns := q.request.Messages; len(turns) > 1 {
		step.Request = &model.Request{Messages: turns[len(turns)-1:], MaxTokens: q.request.MaxTokens}
	}
	return step, nil
}

// AtMost is what a request can cost. No tokeniser makes more than one token of a byte.
func (m *Model) AtMost(r model.Request) budgets.Amount {
	return m.Price.AtMost(len(canon.JSON(r))+framing, m.MaxTokens)
}

func (q *question) call(ctx context.Context, asking Step) Step {
	ctx, cancel := context.WithTimeout(ctx, q.model.Timeout)
	defer cancel()
	client, err := q.model.Connect(ctx)
	if err != nil {
		return q.unanswered(inquiry.Rejected, err.Error())
	}
	response, err := client.Complete(ctx, q.request)
	switch {
	case errors.Is(err, model.ErrRejected):
		return q.unanswered(inquiry.Rejected, err.Error())
	case errors.Is(err, model.ErrBusy):
		step := q.unanswered(inquiry.Unavailable, err.Error())
		if next := q.DB.Now().Add(firstPause << q.pauses()); next.Before(q.sitting.Patience) {
			step.Kind, step.Until = Postponed, next
		}
		return step
	case err != nil:
		step := q.unanswered(inquiry.Unavailable, err.Error())
		step.Cost = asking.Cost // it may have been charged
		return step
	}
	if len(canon.JSON(response)) > maxResponse {
		response.Message, response.Stop = model.Message{Role: model.Assistant}, model.CutOff
	}
	step := q.step(Answered)
	step.Response, step.Cost = &response, q.model.Price.Of(response.Usage)
	if u := response.Usage; u.Total() == 0 || !credible(u.Input) || !credible(u.Output) || !credible(u.CacheRead) || !credible(u.CacheWrite) {
		step.Cost = asking.Cost // a server that does not count must not get past the budget
	}
	return step
}

func credible(tokens int) bool { return tokens >= 0 && tokens <= maxCount }

func (q *question) pauses() (n int) {
	for _, step := range q.tape.steps {
		if step.Kind == Postponed {
			n++
		}
	}
	return n
}

// settle records how a call ended, and gives back what it has not cost.
func (q *question) settle(ctx context.Context, asking, result Step) (Step, error) {
	return q.take(ctx, func(tx *store.Tx, run *runs.Run) (Step, error) {
		account, err := budgets.Open(ctx, tx, budgets.MonthOf(asking.At), q.agent.Slug)
		if err != nil {
			return Step{}, err
		}
		difference := result.Cost.Minus(asking.Cost)
		account.Charge(difference)
		run.Cost = run.Cost.Plus(difference)
		if result.Kind == Answered {
			err = q.shelve(ctx, tx)
		}
		return result, err
	})
}
