package skill

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// An Env is a check's only way to facts, read tools and the clock. It notes what was
// read and which moments were asked about, so that the engine knows what the
// result depends on and when it can next change.
type Env struct {
	Facts *facts.Reader
	// Asks says that the agent has models, so that a [Question] gets an [Answer].
	Asks bool
	// Reader is nil if no server is granted. Readings holds what [Env.Read] has got from it.
	Reader   Reader
	Readings []Reading

	now   time.Time
	leads map[string]time.Duration
	wake  time.Time
	// elapsed counts the moments that were asked about and had come.
	elapsed int
}

// NewEnv returns an Env at one clock reading. leads holds the lead time of each
// deadline that the agent has a trigger for.
func NewEnv(reader *facts.Reader, now time.Time, leads map[string]time.Duration) *Env {
	return &Env{Facts: reader, now: now, leads: leads}
}

// Passed reports whether t has come. If not, the check runs again then.
func (e *Env) Passed(t time.Time) bool {
	if e.come(t) {
		return true
	}
	if e.wake.IsZero() || t.Before(e.wake) {
		e.wake = t
	}
	return false
}

// Today returns the day in Berlin. What depends on it holds until midnight.
func (e *Env) Today() calendar.Date {
	today := calendar.DateOf(e.now)
	e.Passed(today.At(24, 0).UTC())
	return today
}

// Near reports whether a deadline on the named clock is within the agent's lead
// time, or past. An agent with no trigger on that clock is not woken for it.
func (e *Env) Near(clock string, due time.Time) bool {
	lead, triggered := e.leads[clock]
	if !triggered {
		return e.come(due)
	}
	return e.Passed(due.Add(-lead))
}

func (e *Env) come(t time.Time) bool {
	if e.now.Before(t) {
		return false
	}
	e.elapsed++
	return true
}

// Elapsed counts how often [Env.Passed] and [Env.Near] have said yes. If it rises
// during a check, the result may rest on something not having arrived in time.
func (e *Env) Elapsed() int { return e.elapsed }

// Wake returns the first moment at which an answer of this Env would differ, or zero.
func (e *Env) Wake() time.Time { return e.wake }
