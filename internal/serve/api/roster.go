package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// shownVersions is ours. The agent's journal has all.
const shownVersions = 20

type (
	roster = body[client.Page[client.Agent]]
	// onSlug is a request with a body about one agent.
	onSlug[Body any] struct {
		BySlug
		Body Body
	}
)

func (s *Server) rosterRoutes() {
	route(s, "GET /v1/agents", policy.ReadAgent, operation("list-agents", "List the active agents"),
		func(ctx context.Context, _ policy.Principal, _ *struct{}) (*roster, error) {
			return s.roster(ctx, s.Agents.All())
		})
	route(s, "GET /v1/agents/catalog", policy.ReadAgent, operation("list-catalog", "List all agents, active or not"), s.catalog)
	route(s, "GET /v1/agents/{slug}", policy.ReadAgent, operation("get-agent", "Read an agent, or the shared rules, with its definition and versions"), s.agentDetail)
	route(s, "GET /v1/skills", policy.ReadAgent, operation("list-skills", "List what an agent can be made from"), s.parts)

	pause := func(on bool) func(context.Context, policy.Principal, *onSlug[*client.Remark]) (*roster, error) {
		return func(ctx context.Context, who policy.Principal, in *onSlug[*client.Remark]) (*roster, error) {
			if _, err := s.Agents.Now().Catalog.Get(in.Slug); err != nil {
				return nil, err
			}
			return s.halt(ctx, agents.Halt{Agent: in.Slug, By: who, Reason: reasonOf(in.Body)}, on)
		}
	}
	stop := func(on bool) func(context.Context, policy.Principal, *body[*client.Remark]) (*roster, error) {
		return func(ctx context.Context, who policy.Principal, in *body[*client.Remark]) (*roster, error) {
			return s.halt(ctx, agents.Halt{By: who, Reason: reasonOf(in.Body)}, on)
		}
	}
	route(s, "POST /v1/agents/{slug}/pause", policy.HaltAgent, operation("pause-agent", "Keep an agent from checking and sending"), pause(true))
	route(s, "POST /v1/agents/{slug}/pause/lift", policy.HaltAgent, operation("lift-pause", "Let it go on, and make up for the time"), pause(false))
	route(s, "POST /v1/stop", policy.HaltAgent, operation("stop-agents", "Keep all agents from checking and sending, even what is approved"), stop(true))
	route(s, "POST /v1/stop/lift", policy.LiftStop, operation("lift-stop", "Let them go on"), stop(false))
}

func (s *Server) halt(ctx context.Context, h agents.Halt, on bool) (*roster, error) {
	if h.By.IsAgent() {
		return nil, fmt.Errorf("%w: only people change an agent", policy.ErrDenied)
	}
	h.By.Roles = nil
	if err := s.Agents.SetHalt(ctx, h, on); err != nil {
		return nil, err
	}
	return s.roster(ctx, s.Agents.All())
}

func haltView(h *agents.Halt) *client.Halt {
	if h == nil {
		return nil
	}
	return &client.Halt{All: h.Agent == "", By: *personView(h.By), At: h.At, Reason: h.Reason}
}

// agent also finds one that is not active, and the shared rules.
func (s *Server) agent(slug string) (*agents.Agent, error) {
	if a := s.Agents.Now().Find(slug); a != nil {
		return a, nil
	}
	return nil, fmt.Errorf("agent %q: %w", slug, store.ErrNotFound)
}

func (s *Server) roster(ctx context.Context, all agents.Roster) (*roster, error) {
	month, err := s.budgets(ctx, policy.Principal{}, &budgetsInput{})
	page := client.Page[client.Agent]{Items: make([]client.Agent, len(all))}
	for i := 0; i < len(all) && err == nil; i++ {
		page.Items[i], err = s.agentView(ctx, all[i], month.Body)
	}
	return answer(page, err)
}

// definitionView has what a definition says by itself.
func definitionView(a *agents.Agent) client.Agent {
	view := client.Agent{
		Slug: a.Slug, Name: a.Name, Goal: a.Goal, Version: a.Version,
		Digest: a.Digest, Autonomy: string(a.Autonomy), DryRun: a.DryRun, Checks: []string{}, Tools: a.ToolNames(), Policies: map[string]string{},
		Mode: string(a.Mode), Models: []client.AgentModel{}, DataClass: string(a.DataClass), Memory: a.Memory,
		Account: a.Principal().ID, Role: a.Role, Desk: append([]string{}, a.Desk.Roles...), Cadence: []string{}, Triggers: []string{},
	}
	for _, check := range a.Checks {
		view.Checks = append(view.Checks, check.Name)
	}
	for _, tool := range a.Tools {
		view.Policies[tool.Name] = string(tool.Policy)
	}
	for _, p := range skill.Prohibited {
		view.Policies[p.Name] = string(skill.Never)
	}
	for _, t := range a.Triggers {
		view.Triggers = append(view.Triggers, cmp.Or(t.Event, t.Deadline, t.Cron))
		if t.Cron != "" {
			view.Cadence = append(view.Cadence, t.Cron)
		}
	}
	return view
}

func (s *Server) agentView(ctx context.Context, a *agents.Agent, month client.Budgets) (view client.Agent, err error) {
	_, inactive := s.Agents.Get(a.Slug)
	view = definitionView(a)
	view.Active, view.Models, view.Halt, view.Specialist = inactive == nil, modelViews(s.Counsel, a), haltView(a.Halted), s.specialistOf(a)
	if i := slices.IndexFunc(month.Agents, func(b client.Budget) bool { return b.Agent == a.Slug }); i >= 0 {
		view.Budget = month.Agents[i]
	}
	if a.Fault != nil {
		view.Fault = a.Fault.Error()
	}
	if view.Connected, err = a.Connected(ctx, s.DB); err != nil {
		return view, err
	}
	if a.Converses() {
		view.Connected = len(view.Models) > 0
	}
	if view.Active && view.Connected && a.Halted == nil {
		view.NextPass = a.NextSweep(s.DB.Now())
	}
	last, err := rounds.LastPass(ctx, s.DB, a)
	view.LastPass = client.Pass{Result: string(last.Result), At: last.At, Run: last.Run, Checked: last.Checked}
	return view, err
}

func (s *Server) agentDetail(ctx context.Context, _ policy.Principal, in *BySlug) (*body[client.AgentDetail], error) {
	a, err := s.agent(in.Slug)
	if err != nil {
		return nil, err
	}
	listed, err := s.roster(ctx, agents.Roster{a})
	if err != nil {
		return nil, err
	}
	seed, _ := s.Agents.Seed(a.Slug)
	d := client.AgentDetail{Agent: listed.Body.Items[0], YAML: agents.Export(a.Definition), Seeded: seed != nil, Rules: []client.Rule{}, Trust: []client.Trust{}}

	counted := a.Slug
	if counted == agents.Shared {
		counted = ""
	}
	sum, err := tally.Read(ctx, s.DB, counted, trust.Begin(s.DB.Now()))
	if err != nil {
		return nil, err
	}
	cited := sum.Since(time.Time{}).Rules
	for _, r := range a.Book() {
		d.Rules = append(d.Rules, client.Rule{
			ID: r.ID, Shared: !rules.Own(r.Number()), Text: r.Text, When: r.When, Effect: string(r.Effect), Value: cmp.Or(r.Desk, r.Risk, r.Tool), Cases: cited[r.ID],
		})
	}
	records, err := trust.Records(ctx, s.DB, a, sum)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		d.Trust = append(d.Trust, client.Trust{
			Tool: r.Tool, Level: string(r.Level), Dropped: r.Dropped, Unchanged: r.Unchanged, Decided: r.Decided, Bound: r.Bound(), Next: string(r.Next), Threshold: r.Threshold,
		})
	}
	d.Versions, err = s.versions(ctx, a, seed)
	return answer(d, err)
}

func (s *Server) versions(ctx context.Context, a, seed *agents.Agent) ([]client.Version, error) {
	all := []client.Version{}
	var before agents.Definition
	if a.Slug == agents.Shared {
		before = seed.Definition
	}
	for n := max(1, a.Version-shownVersions); n <= a.Version; n++ {
		v, err := agents.ReadVersion(ctx, s.DB, a.Slug, n)
		if err != nil {
			return nil, err
		}
		if n > a.Version-shownVersions {
			all = append(all, client.Version{
				Version: n, Digest: v.Digest, At: v.At, By: peoplePage(v.By).Items, Improvement: v.Improvement, Difference: agents.Difference(before, v.Definition),
			})
		}
		before = v.Definition
	}
	slices.Reverse(all)
	return all, nil
}

func (s *Server) parts(context.Context, policy.Principal, *struct{}) (*body[client.Parts], error) {
	parts := client.Parts{Events: event.Types()}
	for _, sk := range s.Agents.Skills {
		if slices.Contains(agents.Staff, sk.Name) {
			continue
		}
		view := client.Skill{Name: sk.Name, Checks: []string{}, Tools: []string{}, Events: []string{}, Deadlines: []string{}}
		for _, check := range sk.Checks {
			if view.Checks = append(view.Checks, check.Name); check.Clock != "" && !slices.Contains(view.Deadlines, check.Clock) {
				view.Deadlines = append(view.Deadlines, check.Clock)
			}
		}
		for _, tool := range sk.Tools {
			view.Tools = append(view.Tools, tool.Name)
		}
		for _, fold := range sk.Folds {
			if !slices.Contains(view.Events, fold.Event) {
				view.Events = append(view.Events, fold.Event)
			}
			if !slices.Contains(parts.Events, fold.Event) {
				parts.Events = append(parts.Events, fold.Event)
			}
		}
		parts.Skills = append(parts.Skills, view)
	}
	return answer(parts, nil)
}
