package agents

import (
	"errors"
	"fmt"
	"slices"
)

// These agents work for people and on Klärfall itself. Each has the one skill of its own name, which has no check and no tool.
const (
	Analyst  = "analyst"
	Personal = "my-agent"
	Crew     = "improvement-crew"
)

// Staff lists them.
var Staff = []string{Analyst, Personal, Crew}

// Converses reports whether the agent answers questions, and so has no rounds.
func (d *Definition) Converses() bool { return d.Slug == Analyst || d.Slug == Personal }

func (d *Definition) validateStaff() error {
	staff := func(name string) bool { return slices.Contains(Staff, name) }
	switch {
	case d.Slug != Crew && d.Tiers != nil:
		return fmt.Errorf("tiers belongs to %s alone; remove it", Crew)
	case !staff(d.Slug) && slices.ContainsFunc(d.Skills, staff):
		return fmt.Errorf("skills: each of %v belongs to the agent of that name; remove it", Staff)
	case !staff(d.Slug):
		return nil
	case !slices.Equal(d.Skills, []string{d.Slug}):
		return fmt.Errorf("skills must stay [%s], since this agent may hold no tool", d.Slug)
	case d.Converses() && len(d.Triggers) > 0:
		return errors.New("triggers must be empty, since only a question starts this agent")
	case slices.ContainsFunc(d.Triggers, func(t Trigger) bool { return t.Cron == "" }):
		return errors.New("triggers may have only a cron, since this agent has no checks")
	}
	return d.Tiers.validate()
}
