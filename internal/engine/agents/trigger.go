package agents

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Trigger wakes an agent. It has exactly one of Event, Deadline and Cron.
// Every agent can also be run by hand.
type Trigger struct {
	Event string `json:"event,omitempty"`
	// Field, if set, limits the trigger to the events in which it has the value Is.
	Field string `json:"field,omitempty"`
	Is    string `json:"is,omitempty"`

	// Deadline names a check's clock. Lead is how long before it the finding is
	// raised; a negative lead is a period of grace.
	Deadline string `json:"deadline,omitempty"`
	Lead     string `json:"lead,omitempty"`

	// Cron has five fields, and is read in TimeZone, by default Europe/Berlin.
	Cron     string `json:"cron,omitempty"`
	TimeZone string `json:"time_zone,omitempty"`
}

func (a *Agent) addTrigger(t Trigger, skills []skill.Skill) error {
	switch t {
	case Trigger{}:
		return errors.New("it is empty; give event, deadline or cron")
	case Trigger{Event: t.Event, Field: t.Field, Is: t.Is}:
		if !event.Known(t.Event) && skill.Folds(skills, t.Event) == nil {
			return fmt.Errorf("there is no event type %q; use one of %s", t.Event, strings.Join(event.Types(), ", "))
		}
		if (t.Field == "") != (t.Is == "") {
			return errors.New("field and is go together; give both or neither")
		}
		if t.Field != "" && !slices.Contains(event.Fields(t.Event), t.Field) {
			return fmt.Errorf("%s has no field %q; use one of %v", t.Event, t.Field, event.Fields(t.Event))
		}
		return nil
	case Trigger{Deadline: t.Deadline, Lead: t.Lead}:
		return a.addDeadline(t)
	case Trigger{Cron: t.Cron, TimeZone: t.TimeZone}:
		return a.addSchedule(t)
	}
	return errors.New("it mixes kinds; give event, or deadline with lead, or cron with time_zone")
}

func (a *Agent) addDeadline(t Trigger) error {
	if t.Deadline == "" || !slices.ContainsFunc(a.Checks, func(c skill.Check) bool { return c.Clock == t.Deadline }) {
		return fmt.Errorf("no check of the agent's skills has a deadline named %q", t.Deadline)
	}
	if _, twice := a.leads[t.Deadline]; twice {
		return fmt.Errorf("the deadline %q has a trigger already; keep one", t.Deadline)
	}
	lead, err := time.ParseDuration(cmp.Or(t.Lead, "0s"))
	if err != nil {
		return fmt.Errorf("lead is %q; write a time such as 20m", t.Lead)
	}
	a.leads[t.Deadline] = lead
	return nil
}

func (a *Agent) addSchedule(t Trigger) error {
	zone, err := time.LoadLocation(cmp.Or(t.TimeZone, "Europe/Berlin"))
	if err != nil || t.TimeZone == "Local" { // that would differ from host to host
		return fmt.Errorf("time_zone is %q; use a name such as Europe/Berlin", t.TimeZone)
	}
	spec, err := cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse("CRON_TZ=UTC " + t.Cron)
	if err != nil {
		return fmt.Errorf("cron is %q (%w); write five fields such as %q", t.Cron, err, "0 7 * * MON-FRI")
	}
	// The search covers five years, and so a leap day, from any start.
	if spec.Next(time.Unix(0, 0)).IsZero() {
		return fmt.Errorf("cron is %q, which names a day that never comes", t.Cron)
	}
	a.schedules = append(a.schedules, schedule{spec, zone})
	return nil
}

// A schedule is evaluated on the wall clock of its zone, so that each time of
// day fires once a day: a time that the spring change skips fires an hour
// later, and one that the autumn change repeats fires only once.
type schedule struct {
	spec cron.Schedule
	zone *time.Location
}

func (s schedule) next(after time.Time) time.Time {
	// Around a clock change, a time that the wall clock has passed may be yet to fire.
	wall := inZone(after.In(s.zone), time.UTC).Add(-time.Hour)
	for {
		if wall = s.spec.Next(wall); wall.IsZero() {
			return wall
		}
		if t := inZone(wall, s.zone); t.After(after) {
			return t.UTC()
		}
	}
}

func inZone(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// NextSweep returns the first time after the given one at which a cron trigger
// fires, or zero if none ever does.
func (a *Agent) NextSweep(after time.Time) time.Time {
	var first time.Time
	for _, s := range a.schedules {
		if t := s.next(after); !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// Subscribes reports whether an event starts a round of the agent.
func (a *Agent) Subscribes(e *event.Event) bool {
	return slices.ContainsFunc(a.Triggers, func(t Trigger) bool { return t.Event == e.Type && (t.Field == "" || e.MayHave(t.Field, t.Is)) })
}
