package agents

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Under returns a copy of the agent that follows these shared rules besides its own.
func (a *Agent) Under(shared *Agent) *Agent {
	other := *a
	if a.Slug != Shared {
		other.book, other.SharedVersion = slices.Concat(shared.book, a.ownRules()), shared.Version
	}
	return &other
}

func (a *Agent) ownRules() rules.Book { return a.book[len(a.book)-len(a.Rules):] }

// Book returns the shared rules, and then the agent's own.
func (a *Agent) Book() rules.Book { return a.book }

// About returns a finding that no rule has changed, as conditions see it.
func (a *Agent) About(kind string, f *skill.Finding) policy.Finding {
	about := policy.Finding{Agent: a.Slug, Kind: kind, Category: f.Category, Partner: f.Partner, Codes: f.Codes, Risk: f.Risk(), Score: f.Score}
	if tool := a.usable(f.Remedy); tool != nil {
		about.Tool = tool.Name
	}
	return about
}

// Rule applies the agent's rules to a finding. options returns the remedies that its check has prepared besides the default.
func (a *Agent) Rule(kind string, f *skill.Finding, options func() ([]skill.Option, error)) error {
	if len(a.book) == 0 {
		return nil
	}
	about := a.About(kind, f)
	return a.book.Apply(about, f, func(tool string) (*skill.Call, error) {
		switch {
		case about.Tool == tool:
			return f.Remedy, nil
		case a.usable(&skill.Call{Tool: tool}) == nil:
			return nil, nil
		}
		all, err := options()
		if i := slices.IndexFunc(all, func(o skill.Option) bool { return o.Call != nil && o.Call.Tool == tool }); i >= 0 {
			return all[i].Call, nil
		}
		return nil, err
	})
}
