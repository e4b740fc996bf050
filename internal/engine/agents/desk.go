package agents

import (
	"errors"
	"fmt"
	"slices"
)

// A Desk says whose work an agent's cases are.
type Desk struct {
	// Roles is empty if the cases go to everyone whom policy lets work on cases.
	Roles []string `json:"roles"`
	// EscalateTo holds the roles that are added when a case has been for a person for EscalateAfter.
	EscalateTo    []string `json:"escalate_to"`
	EscalateAfter Window   `json:"escalate_after"`
}

// Overseer is the role that sits at every desk, so that no case is left without anyone.
const Overseer = "admin"

// Of returns the roles of a case.
func (d Desk) Of(escalated bool) []string {
	roles := slices.Clone(d.Roles)
	for _, role := range d.EscalateTo {
		if escalated && len(roles) > 0 && !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	return roles
}

// Seats reports whether someone with these roles may work on a case.
func (d Desk) Seats(roles []string, escalated bool) bool {
	seated := append(d.Of(escalated), Overseer)
	return len(d.Roles) == 0 || slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(seated, role) })
}

// Routed returns the desk that works on a case which rules have sent to these roles.
func (d Desk) Routed(roles ...string) Desk {
	if len(roles) > 0 {
		d.Roles = roles
	}
	return d
}

// A Figure is the one number that says whether an agent is worth having.
type Figure struct {
	Name    string  `json:"name"`
	Measure Measure `json:"measure"`
	// Kinds are the checks whose cases count. Empty is all.
	Kinds []string `json:"kinds"`
	// Baseline is what the site measured before it had the agent. Without one, a share has its first reading.
	Baseline *float64 `json:"baseline"`
}

// A Measure says how a week's figure is taken.
type Measure string

// The measures.
const (
	CasesOpened Measure = "cases_opened"
	MedianHours Measure = "median_hours"
	// Share is what the gauges of the agent's skills read in its last sweep, in per cent.
	Share Measure = "share"
)

func (a *Agent) checkDesk() error {
	if slices.Contains(slices.Concat(a.Desk.Roles, a.Desk.EscalateTo), "") {
		return errors.New("desk has an empty role; name one that your issuer gives, such as operator")
	}
	if !slices.Contains([]Measure{CasesOpened, MedianHours, Share}, a.Figure.Measure) {
		return fmt.Errorf("figure.measure is %q; use %s, %s or %s", a.Figure.Measure, CasesOpened, MedianHours, Share)
	}
	if b := a.Figure.Baseline; b != nil && !(*b >= 0 && *b <= 1e9) {
		return errors.New("figure.baseline must be a number from 0 to a billion")
	}
	return nil
}
