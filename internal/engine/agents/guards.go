package agents

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Inspector finds what would assemble, and then silently not work.
type Inspector struct {
	Policy *policy.Set
	// People are those who have signed in. Without any, whoever has a role that no policy names is taken to be an operator too.
	People []policy.Principal
	// Others are the agents that shared rules apply to.
	Others Roster
}

// Inspect returns each fault of an agent, or of the shared rules. It begins with its key, as [Locate] takes it.
func (in Inspector) Inspect(a *Agent) (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	shared := len(a.book) - len(a.Rules)
	for i, e := range a.ownRules() {
		if err := cmp.Or(a.book.Contradiction(shared+i), in.rule(a, e)); err != nil {
			fault("rule %d: %v", i+1, err)
		}
	}
	if a.Slug == Shared || a.Disabled {
		return faults
	}

	for _, role := range slices.Concat(a.Desk.Roles, a.Desk.EscalateTo) {
		if err := in.admits(role); err != nil {
			fault("desk: %v", err)
		}
	}
	for _, tool := range a.Tools {
		effect := policy.Effect{Tool: tool.Name, ToolPolicy: string(tool.Policy), Agent: a.Slug, Autonomy: string(a.Level(tool.Name)), Risk: "low", Targets: 1}
		ask := func(s *policy.Set) error { return s.AllowEffect(a.Principal(), policy.Propose, effect) }
		if len(in.Policy.Explain(policy.Propose, ask).Deciding) == 0 && tool.Policy != skill.Never {
			fault("role is %q, which no policy permits to propose %s; use market-agent, or take the tool away", a.Role, tool.Name)
			break
		}
	}
	if a.Mode == Coded && (a.DataClass != skill.Market || a.Models != Models{} || a.Memory) {
		fault("mode is coded, so nothing uses what data_class, models or memory grants; remove that, or choose a mode with a model")
	}
	sweeps := len(a.schedules) > 0
	if !sweeps && !a.Converses() && !slices.ContainsFunc(a.Triggers, func(t Trigger) bool { return t.Event != "" }) {
		fault("triggers has no event and no cron, so no finding would reach anybody; add one")
	}
	for _, check := range a.Checks {
		if _, timed := a.leads[check.Clock]; check.Clock != "" && !timed && !sweeps {
			fault("triggers has neither the deadline %s nor a cron, so a finding of %s would reach nobody; add one", check.Clock, check.Name)
		}
	}
	return faults
}

func (in Inspector) rule(a *Agent, e rules.Entry) error {
	bound := Roster{a}
	if a.Slug == Shared {
		bound = in.Others
	}
	finds := func(kind string) bool {
		return slices.ContainsFunc(bound, func(a *Agent) bool { return a.Finds(kind) })
	}
	if e.Tool != "" && bound.Tool(e.Tool) == nil {
		return fmt.Errorf("tool is %.40q, which the agent does not have; prefer one of its own", e.Tool)
	}
	if e.Desk != "" {
		if err := in.admits(e.Desk); err != nil {
			return fmt.Errorf("desk: %w", err)
		}
	}
	if e.Condition == nil {
		return nil
	}
	for _, c := range e.Condition.Clauses {
		if c.Field == "kind" && !finds(c.Value) || c.Field == "tool" && c.Value != "" && bound.Tool(c.Value) == nil ||
			c.Field == "risk" && c.Value != "low" && skill.LeastScore[c.Value] == 0 {
			return fmt.Errorf("when: no finding of the agent has the %s %.40q; copy it from a case", c.Field, c.Value)
		}
	}
	return nil
}

func (in Inspector) admits(role string) error {
	candidates := append(slices.Clone(in.People), policy.Principal{ID: "someone", Roles: []string{role}})
	if len(in.People) == 0 && !slices.Contains(in.Policy.Named("Role"), role) {
		candidates = append(candidates, policy.Principal{ID: "someone", Roles: []string{role, "operator"}})
	}
	for _, who := range candidates {
		if slices.Contains(who.Roles, role) && in.Policy.AllowRoute(who, policy.WorkCase, "claim") == nil {
			return nil
		}
	}
	return fmt.Errorf("policy lets neither the role %.40q work on cases, nor anyone with it who has signed in; correct it, or have one of them open the inbox", role)
}
