// Package skill says what a skill is: folds that turn events into facts, checks
// that turn facts into findings, and tools that act on findings. The engine
// knows skills only through these types.
package skill

import (
	"context"
	"io"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Skill is a named bundle. Skills may share a fold, a tool, a field or a read by listing the same pointer.
type Skill struct {
	Name   string
	Folds  []*Fold
	Checks []Check
	Tools  []*Tool
	// Fields are all that its briefs and reads can pass to a model.
	Fields []*Field
	Reads  []*Read

	// Source, unless zero, is the subject whose first fact connects the skill.
	Source facts.Subject
	// Expects returns the subjects that the calendar calls for, whether or not an event has named them.
	Expects func(ctx context.Context, r *facts.Reader, today calendar.Date) ([]facts.Subject, error)
	// Dates returns at least the deadlines from one day up to and including another.
	Dates func(from, until calendar.Date) []Date
	// Guard stands before every call that is made for one of its findings.
	Guard Guard
	Gauge Gauge
}

// Connected reports whether the skill has something to go by.
func (s *Skill) Connected(ctx context.Context, db *store.DB) (bool, error) {
	if s.Source == (facts.Subject{}) {
		return true, nil
	}
	return facts.Known(ctx, db, s.Source)
}

// A Fold turns events of one type into facts.
type Fold struct {
	Event string
	// Accept, if set, refuses an event that must not be stored, with the cause and the remedy.
	Accept func(*event.Event) error
	// Source, if set, names the subject that counts as incomplete while a large event is being folded, or none.
	Source func(*event.Event) facts.Subject
	// Run emits the event's entries. It reads neither facts nor the clock, and
	// emits the same entries in the same order every time, so that it can be
	// resumed by skipping those that are stored.
	Run func(e *event.Event, content io.Reader, emit func(facts.Entry) error) error
}

// A Check finds one kind of problem in one type of subject.
type Check struct {
	// Name is also the kind of its findings and cases.
	Name    string
	Subject string
	// Clock names the deadline that the check passes to [Env.Near], if any.
	Clock string
	// Awaits says whose files could undo a result that rests on a deadline having come.
	Awaits feed.Direction
	// Run is a function of what it reads through env. An error makes the check
	// unknown for this subject, which is never the same as clean.
	Run func(ctx context.Context, env *Env, id string) (Result, error)
}

// A Result is clean if it has no finding.
type Result struct {
	Finding *Finding
	// Brief describes the finding for a model. Without it, none sees the finding.
	Brief func(context.Context) (*Brief, error)
	// Because says of a clean result what has settled the problem, in a sentence
	// for operators. If there is a case, its timeline ends with it.
	Because string
	// Remedied says of a clean result that it took an act of our own side.
	Remedied bool
	// Instead names a subject whose finding covers this one's problem, and which
	// should be looked at again.
	Instead facts.Subject
	// Alert says of a clean result that the check is to run again when anything that it has read changes, as if it had a case.
	Alert bool
	// Ask is put to the agent's reading model, once for each subject.
	Ask *Question
}

// Folds returns the distinct folds of skills for one event type.
func Folds(skills []Skill, eventType string) []*Fold {
	var folds []*Fold
	for _, s := range skills {
		for _, f := range s.Folds {
			if f.Event == eventType && !slices.Contains(folds, f) {
				folds = append(folds, f)
			}
		}
	}
	return folds
}

// Accept returns the first objection of a fold to an event.
func Accept(skills []Skill, e *event.Event) error {
	for _, f := range Folds(skills, e.Type) {
		if f.Accept == nil {
			continue
		}
		if err := f.Accept(e); err != nil {
			return err
		}
	}
	return nil
}
