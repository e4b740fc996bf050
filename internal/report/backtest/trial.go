package backtest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Treatment is what an agent does about a finding.
type Treatment struct {
	// Step is none, wait, person, close, advise, dry_run, approve or act.
	Step string `json:"step"`
	Tool string `json:"tool,omitempty"`
	Risk string `json:"risk,omitempty"`
	// Desk holds the roles, with commas between.
	Desk string `json:"desk,omitempty"`
}

var (
	errOutside = errors.New("not a case that the change concerns")
	// errUnknown is for content that is erased, and for a remedy whose call only the facts of that time could give.
	errUnknown = errors.New("the record does not say")
)

// A source is an agent's cases of one kind.
type source struct{ agent, kind string }

// A pair is an agent as it is and as it would be. Either may be nil.
type pair struct{ now, then *agents.Agent }

type trial struct {
	db      *store.DB
	policy  *policy.Set
	judged  changes.Judgement
	sources map[source]pair
}

// newTrial has no sources for a change that does not assemble.
func newTrial(w *changes.Workshop, j changes.Judgement) *trial {
	t := &trial{w.DB, w.Desk.Gate.Policy, j, map[source]pair{}}
	active := w.Agents.All()
	switch {
	case j.Is == nil:
	case j.Is.Slug == agents.Shared:
		for _, a := range active {
			for _, check := range a.Checks {
				t.sources[source{a.Slug, check.Name}] = pair{a, a.Under(j.Is)}
			}
		}
	default:
		// For a check that is new to the agent, another's cases show what it finds.
		for _, check := range j.Is.Checks {
			if i := slices.IndexFunc(active, func(a *agents.Agent) bool { return a.Finds(check.Name) }); i >= 0 && !finds(j.Was, check.Name) {
				t.sources[source{active[i].Slug, check.Name}] = pair{nil, j.Is}
			}
		}
		if j.Was != nil {
			for _, check := range j.Was.Checks {
				if finds(j.Was, check.Name) {
					t.sources[source{j.Was.Slug, check.Name}] = pair{j.Was, j.Is}
				}
			}
		}
	}
	return t
}

func finds(a *agents.Agent, kind string) bool { return a != nil && !a.Disabled && a.Finds(kind) }

// tested holds the keys that decide a treatment, and those that decide nothing.
var tested = []string{"name", "figure", "role", "skills", "tools", "advises", "disabled", "autonomy", "levels", "dry_run", "desk", "rules"}

func (t *trial) untested() []string {
	if t.judged.Was == nil || t.judged.Is == nil {
		return nil
	}
	return slices.DeleteFunc(agents.Changed(t.judged.Was.Definition, t.judged.Is.Definition), func(key string) bool { return slices.Contains(tested, key) })
}

func (t *trial) total(ctx context.Context, from time.Time) (n int, _ error) {
	opened := map[string]tally.Counts[string]{}
	for s := range t.sources {
		if _, read := opened[s.agent]; !read {
			sum, err := tally.Read(ctx, t.db, s.agent, from)
			if err != nil {
				return 0, err
			}
			opened[s.agent] = sum.Since(from).Opened
		}
		n += opened[s.agent][s.kind]
	}
	return n, nil
}

// try returns nil for a case that would have been the same.
func (t *trial) try(ctx context.Context, id string) (*Difference, error) {
	c, err := cases.Read(ctx, t.db, id)
	if err != nil {
		return nil, err
	}
	p, concerned := t.sources[source{c.Agent, c.Kind}]
	switch {
	case !concerned:
		return nil, errOutside
	case c.Erased:
		return nil, errUnknown
	}
	records, err := journal.Read(ctx, t.db, cases.Chain(id), c.Chain)
	if err != nil {
		return nil, err
	}
	for i := range records {
		if kind := records[i].Header.Kind; kind != "opened" && kind != "updated" {
			continue
		}
		entry, err := cases.EntryOf(&records[i])
		if err != nil || entry.Finding == nil {
			return nil, errUnknown
		}
		now, unknown := t.treat(p.now, c.Kind, entry.Finding)
		then, err := t.treat(p.then, c.Kind, entry.Finding)
		if err = errors.Join(unknown, err); err != nil {
			return nil, err
		}
		if now != then {
			return &Difference{id, c.Kind, c.Finding.Partner, c.Finding.Reference, now, then}, nil
		}
	}
	return nil, nil
}

func (t *trial) treat(a *agents.Agent, kind string, recorded *skill.Finding) (Treatment, error) {
	if !finds(a, kind) {
		return Treatment{Step: "none"}, nil
	}
	f := recorded.Unruled()
	err := a.Rule(kind, f, func() ([]skill.Option, error) {
		if r := recorded.Ruling; r != nil && r.Preferred {
			return []skill.Option{{Call: recorded.Remedy}}, nil
		}
		return nil, errUnknown
	})
	c := &cases.Case{Kind: kind, Finding: *f}
	is := Treatment{Step: "person", Risk: f.Risk(), Desk: strings.Join(a.Desk.Routed(f.Ruling.Routes()...).Roles, ", ")}
	switch next := c.Next(f); {
	case f.Ruling != nil && f.Ruling.Closed:
		return Treatment{Step: "close"}, err
	case next == skill.Wait:
		is.Step = "wait"
	case next == skill.Act:
		is.Step, is.Tool = t.propose(a, c)
	}
	return is, err
}

// propose takes the plan to have one target, and no guard to hold it back.
func (t *trial) propose(a *agents.Agent, c *cases.Case) (step, name string) {
	tool := a.Tool(c.Finding.Remedy.Tool)
	if tool == nil || tool.Missing != "" || tool.Policy == skill.Never {
		return "person", ""
	}
	effect := proposals.Effect(a, c, &proposals.Plan{Tool: tool.Name, Targets: []string{""}}, tool.Policy)
	switch mode := proposals.ModeOf(a, tool.Name); {
	case t.policy.AllowEffect(a.Principal(), policy.Propose, effect) != nil:
		return "person", ""
	case mode != proposals.Send:
		return string(mode), tool.Name
	case proposals.Autonomous(a, tool, c):
		return "act", tool.Name
	}
	return "approve", tool.Name
}
