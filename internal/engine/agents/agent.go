package agents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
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
	// Version is 0 until the definition has been recorded. SharedVersion is that of the rules for all agents.
	Version, SharedVersion int
	// Halted says why the agent does nothing for now, or is nil.
	Halted *Halt
	// Fault says why a saved definition no longer fits this build. The agent is then not active.
	Fault  error
	Checks []skill.Check
	Tools  []*skill.Tool
	Fields []*skill.Field
	Reads  []*skill.Read
	// Feed says when a deadline that has passed proves nothing.
	Feed feed.Feed
	// Reader is its checks' way to other systems, if they have one.
	Reader skill.Reader

	// revision is that of all agents when this one was read, or -1.
	revision int64
	// book holds the shared rules, and then its own.
	book      rules.Book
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

func (a *Agent) assemble(skills []skill.Skill) (err error) {
	if a.book, err = rules.Compile(a.Rules); err != nil || a.Slug == Shared {
		return err
	}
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
	return cmp.Or(a.grant(skills), a.checkDesk())
}

// grant leaves the agent those tools of its skills that the definition gives it.
func (a *Agent) grant(skills []skill.Skill) error {
	for _, name := range a.Definition.Tools {
		switch has := func(s skill.Skill) bool { return slices.ContainsFunc(s.Tools, named(name)) }; {
		case !slices.ContainsFunc(skills, has):
			return fmt.Errorf("tools: no skill has a tool %q; the agent's have %v", name, a.ToolNames())
		case a.Advises:
			return fmt.Errorf("tools: %s writes, and the agent only advises; remove tools, or advises", name)
		case a.Tool(name) == nil:
			return fmt.Errorf("tools: none of the agent's skills uses %s; remove it, or add a skill that does", name)
		}
	}
	a.Tools = slices.DeleteFunc(a.Tools, func(t *skill.Tool) bool {
		return a.Advises || a.Definition.Tools != nil && !slices.Contains(a.Definition.Tools, t.Name)
	})
	for _, name := range slices.Sorted(maps.Keys(a.Levels)) {
		if a.Tool(name) == nil || !slices.Contains(Autonomies, a.Levels[name]) {
			return fmt.Errorf("levels.%s must name one of the agent's tools %v, with propose, act_with_approval or act", name, a.ToolNames())
		}
	}
	return nil
}

func named(name string) func(*skill.Tool) bool {
	return func(t *skill.Tool) bool { return t.Name == name }
}

// ToolNames returns those of the tools that the agent may use.
func (a *Agent) ToolNames() []string {
	names := make([]string, len(a.Tools))
	for i, t := range a.Tools {
		names[i] = t.Name
	}
	return names
}

// Finds reports whether one of the agent's checks gives this kind of finding.
func (a *Agent) Finds(kind string) bool {
	return slices.ContainsFunc(a.Checks, func(c skill.Check) bool { return c.Name == kind })
}

// At returns a copy of the agent that has another level for one tool.
func (a *Agent) At(tool string, level Autonomy) *Agent {
	other := *a
	other.Levels = map[string]Autonomy{}
	maps.Copy(other.Levels, a.Levels)
	other.Levels[tool] = level
	return &other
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
	if i := slices.IndexFunc(a.Tools, named(name)); i >= 0 {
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
