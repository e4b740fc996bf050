package agents

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Connected reports whether any of the agent's skills has something to go by.
// Until then it has no sweeps, and nothing is expected of its sources.
func (a *Agent) Connected(ctx context.Context, db *store.DB) (bool, error) {
	for _, s := range a.skills {
		if len(s.Checks) == 0 {
			continue
		}
		if connected, err := s.Connected(ctx, db); connected || err != nil {
			return connected, err
		}
	}
	return a.Slug == Crew, nil
}

// Expected returns the subjects that the calendar calls for at a moment.
func (a *Agent) Expected(ctx context.Context, db *store.DB, now time.Time) (all []facts.Subject, _ error) {
	for _, s := range a.skills {
		if s.Expects == nil {
			continue
		}
		subjects, err := s.Expects(ctx, facts.NewReader(db), calendar.DateOf(now))
		if err != nil {
			return nil, err
		}
		all = append(all, subjects...)
	}
	return all, nil
}

// Dates returns the deadlines of the agent's connected skills that lie in a period.
func (a *Agent) Dates(ctx context.Context, db *store.DB, from, until time.Time) (all []skill.Date, _ error) {
	for _, s := range a.skills {
		if s.Dates == nil {
			continue
		}
		if connected, err := s.Connected(ctx, db); err != nil {
			return nil, err
		} else if connected {
			all = append(all, s.Dates(calendar.DateOf(from), calendar.DateOf(until))...)
		}
	}
	return slices.DeleteFunc(all, func(d skill.Date) bool { return d.At.Before(from) || d.At.After(until) }), nil
}

// Gauge measures the subject of a look. It may read more through the look's reader.
func (a *Agent) Gauge(ctx context.Context, look *Look) (sum skill.Share, _ error) {
	for _, s := range a.skills {
		if s.Gauge.Subject != look.Subject.Type {
			continue
		}
		share, err := s.Gauge.Run(ctx, a.Env(look.Read, look.At), look.Subject.ID)
		if err != nil {
			return skill.Share{}, err
		}
		sum = sum.Plus(share)
	}
	return sum, nil
}

// Guard returns that of the skill whose check gives this kind of finding, or nil.
func (a *Agent) Guard(kind string) skill.Guard {
	for _, s := range a.skills {
		if slices.ContainsFunc(s.Checks, func(c skill.Check) bool { return c.Name == kind }) {
			return s.Guard
		}
	}
	return nil
}
