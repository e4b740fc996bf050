package api

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// catalog adds the specialists that are not switched on. They are nowhere else, so that a site pays nothing for them.
func (s *Server) catalog(ctx context.Context, _ policy.Principal, _ *struct{}) (*roster, error) {
	known := s.Agents.Now().Catalog
	page, err := s.roster(ctx, known)
	if err != nil {
		return nil, err
	}
	dormant, err := Dormant()
	page.Body.Items = append(page.Body.Items, slices.DeleteFunc(dormant, func(a client.Agent) bool {
		_, unknown := known.Get(a.Slug)
		return unknown == nil
	})...)
	return page, err
}

// Dormant returns each specialist of this build as it is before the configuration switches it on.
func Dormant() (all []client.Agent, _ error) {
	declared := skills.Specialists()
	parts := specialist.Skills(&mako.Site{}, declared)
	for _, sp := range declared {
		d, err := agents.Parse(sp.Definition())
		if err != nil {
			return nil, err
		}
		a, err := agents.New(d, parts)
		if err != nil {
			return nil, err
		}
		view := definitionView(a)
		view.Specialist, view.LastPass.Result = specialistView(sp), "unknown"
		view.Specialist.Dormant = true
		all = append(all, view)
	}
	return all, nil
}

// specialistOf returns nil for any other agent.
func (s *Server) specialistOf(a *agents.Agent) *client.Specialist {
	i := slices.IndexFunc(s.Specialists, func(sp *specialist.Specialist) bool { return sp.Slug == a.Slug })
	if i < 0 {
		return nil
	}
	view := specialistView(s.Specialists[i])
	window, _ := a.Desk.EscalateAfter.MarshalText()
	view.Window = string(window)
	for name, server := range s.Servers {
		if slices.Contains(server.Reads, view.Tool) {
			view.Server = name
		}
	}
	return view
}

func specialistView(sp *specialist.Specialist) *client.Specialist {
	view := &client.Specialist{
		Arm: string(sp.Arm), Record: sp.Record.Name, Key: sp.Record.Key, Tool: sp.Record.Tool(), Window: sp.Window,
		Thresholds: []client.Threshold{}, Example: canon.JSON(sp.ExampleEvent()),
	}
	for _, c := range sp.Codes {
		view.Codes = append(view.Codes, client.ResultCode{Code: c.Name, Score: c.Score, Title: c.Title.English})
	}
	for _, l := range sp.Limits {
		view.Thresholds = append(view.Thresholds, client.Threshold{Name: l.Name, Value: l.String(), About: l.About, Basis: l.Basis})
	}
	return view
}
