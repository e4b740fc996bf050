package counsel

import (
	"context"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/record/canon"
)

func askDigest(p inquiry.Purpose, r model.Request) string { return canon.Hash([]any{p, r}) }
func readDigest(tool, subject string) string              { return canon.Hash([]string{tool, subject}) }

func figuresDigest(tool string, arguments inquiry.FigureArguments) string {
	return readDigest(tool, canon.Hash(arguments))
}

// A divergence means that the inquiry now does something other than what is recorded.
type divergence string

func (d divergence) Error() string { return string(d) }

// A tape is an [inquiry.World] that answers from the record.
type tape struct {
	steps []Step
	// played counts the steps that were passed.
	played int
}

// next returns the next outcome, or errTapeEnded.
func (t *tape) next(digest, doing string) (*Step, error) {
	for t.played < len(t.steps) {
		step := &t.steps[t.played]
		t.played++
		if step.Digest != digest {
			return nil, divergence(fmt.Sprintf("Step %d differs: the run would now %s, and not as recorded.", t.played, doing))
		}
		if step.Kind != Asking && step.Kind != Postponed {
			return step, nil
		}
	}
	return nil, errTapeEnded
}

const errTapeEnded = divergence("The run would now take a step that is not in the record.")

func (t *tape) Ask(_ context.Context, p inquiry.Purpose, r model.Request) (model.Response, error) {
	step, err := t.next(askDigest(p, r), "ask the "+string(p)+" model")
	if err != nil {
		return model.Response{}, err
	}
	return step.outcome()
}

func (t *tape) Read(_ context.Context, tool, subject string) (string, error) {
	step, err := t.next(readDigest(tool, subject), "call the tool "+tool)
	if err != nil {
		return "", err
	}
	return step.Result, nil
}

func (t *tape) Figures(_ context.Context, tool string, arguments inquiry.FigureArguments) (string, bool, error) {
	step, err := t.next(figuresDigest(tool, arguments), "call the tool "+tool)
	if err != nil {
		return "", false, err
	}
	return step.Result, step.Known, nil
}

func (s *Step) outcome() (model.Response, error) {
	if s.Response == nil {
		return model.Response{}, s.Setback
	}
	return *s.Response, nil
}

// Replay conducts the inquiry again on the recorded answers, with no model and no tool.
// It returns how many steps it has repeated, and how the run departs from its record, or "".
func (t *Transcript) Replay(ctx context.Context) (repeated int, departure string) {
	player := &tape{steps: t.Steps}
	verdict, err := inquiry.Conduct(ctx, player, t.Dossier)
	unfinished := t.Verdict == nil || t.Verdict.Setback != nil && t.Verdict.Setback.Cause == inquiry.Changed
	switch {
	case unfinished && errors.Is(err, errTapeEnded):
	case err != nil:
		return player.played, err.Error()
	case player.played < len(t.Steps):
		return player.played, fmt.Sprintf("The run would now end after %d of its %d steps.", player.played, len(t.Steps))
	case !unfinished && canon.Hash(verdict) != canon.Hash(t.Verdict):
		return player.played, fmt.Sprintf("The same answers now give another result: %s in place of %s.", canon.JSON(verdict), canon.JSON(t.Verdict))
	}
	return player.played, ""
}
