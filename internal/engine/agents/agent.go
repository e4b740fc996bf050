package agents

import (
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Agent is a definition joined with the code that it names.
type Agent struct {
	Definition
	Digest string
	// Version is set by [Register].
	Version int
	Checks  []skill.Check
	Tools   []*skill.Tool
	Fields  []*skill.Field
	Reads   []*skill.Read
	// Feed says when a deadline that has passed proves nothing.
	Feed feed.Feed

	skills    []skill.Skill
	leads     map[string]time.Duration
	schedules []schedule
}

// New checks a definition against the skills of this build.
func New(d Definition, skills []skill.Skill) (*Agent, error) {
	a := &Agent{Definition: d, Digest: canon.Hash(d), leads: map[string]time.Duration{}}
	if err := a.assemble(skills); err != nil {
		return nil, fmt.Errorf("agent %q: %w", d.Slug, err)
	}
	return a, nil
}

func (a *Agent) assemble(skills []skill.Skill) error {
	if err := a.validate(); err != nil {
		return err
	}
	names := make([]string, len(skills))
	for i, s := range skills {
		names[i] = s.Name
	}
	for n, name := range a.Skills {
		i := slices.Index(names, name)
		if i < 0 || slices.Index(a.Skills, name) < n {
			return fmt.Errorf("skills: %q is unknown or listed twice; this build has %v", name, names)
		}
		a.skills = append(a.skills, skills[i])
		a.Checks = append(a.Checks, skills[i].Checks...)
		a.Tools, a.Fields, a.Reads = union(a.Tools, skills[i].Tools), union(a.Fields, skills[i].Fields), union(a.Reads, skills[i].Reads)
	}
	for _, tool := range a.Tools {
		if skill.IsProhibited(tool.Name) {
			return fmt.Errorf("skills: one has the tool %s, which no agent may use", tool.Name)
		}
	}
	for i, t := range a.Triggers {
		if err := a.addTrigger(t, skills); err != nil {
			return fmt.Errorf("trigger %d: %w", i+1, err)
		}
	}
	return a.checkDesk()
}

func union[T comparable](all, more []T) []T {
	for _, x := range more {
		if !slices.Contains(all, x) {
			all = append(all, x)
		}
	}
	return all
}

// Principal is the agent as policies and the journal know it.
func (a *Agent) Principal() policy.Principal {
	return policy.Principal{ID: policy.AgentPrefix + a.Slug, Roles: []string{a.Role}}
}

// Tool returns the agent's tool of that name, or nil.
func (a *Agent) Tool(name string) *skill.Tool {
	if i := slices.IndexFunc(a.Tools, func(t *skill.Tool) bool { return t.Name == name }); i >= 0 {
		return a.Tools[i]
	}
	return nil
}

// SubjectTypes returns the types of subject that the agent has checks for.
func (a *Agent) SubjectTypes() []string {
	types := make([]string, len(a.Checks))
	for i, c := range a.Checks {
		types[i] = c.Subject
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Covers reports whether the agent has a check for subjects of this type.
func (a *Agent) Covers(subjectType string) bool {
	return slices.ContainsFunc(a.Checks, func(c skill.Check) bool { return c.Subject == subjectType })
}

// A Roster holds the active agents.
type Roster []*Agent

// Get returns the agent with that slug, or an error that wraps [store.ErrNotFound].
func (r Roster) Get(slug string) (*Agent, error) {
	if i := slices.IndexFunc(r, func(a *Agent) bool { return a.Slug == slug }); i >= 0 {
		return r[i], nil
	}
	return nil, fmt.Errorf("agent %q: %w among the active agents", slug, store.ErrNotFound)
}

// Tool returns the tool of that name if any of the agents has it, and otherwise nil.
func (r Roster) Tool(name string) *skill.Tool {
	for _, a := range r {
		if tool := a.Tool(name); tool != nil {
			return tool
		}
	}
	return nil
}
