package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) policyRoutes() {
	route(s, "POST /v1/policy/explain", policy.ReadAgent, operation("explain-policy", "Say how policy decides a request, and why"),
		func(ctx context.Context, who policy.Principal, in *body[client.Question]) (*body[client.Explanation], error) {
			people, err := s.Desk.Known(ctx)
			if err != nil {
				return nil, err
			}
			if in.Body.Subject == "" && in.Body.Roles == nil {
				in.Body.Subject = who.ID
			}
			return answer(s.Explain(in.Body, append([]policy.Principal{who}, people...)))
		})
	route(s, "GET /v1/policy/faults", policy.ReadAgent, operation("list-policy-faults", "List where the policies and the agents do not fit together"),
		func(context.Context, policy.Principal, *struct{}) (*body[client.Page[string]], error) {
			return answer(client.Page[string]{Items: s.PolicyFaults()}, nil)
		})
}

// Explain makes no request. It needs the routes to have been built, and no store.
func (s *Server) Explain(q client.Question, people []policy.Principal) (client.Explanation, error) {
	q.Subject = cmp.Or(q.Subject, "someone")
	for _, a := range s.Agents.Now().Catalog {
		people = append(people, a.Principal())
	}
	if i := slices.IndexFunc(people, func(p policy.Principal) bool { return p.ID == q.Subject || p.Name == q.Subject }); i >= 0 && q.Roles == nil {
		q.Subject, q.Roles = people[i].ID, people[i].Roles
	}
	ask, err := s.request(&q)
	if err != nil {
		return client.Explanation{}, err
	}
	x := s.Policy.Explain(policy.Action(q.Action), ask)
	view := client.Explanation{Question: q, Allowed: x.Denial == nil, Deciding: policyTexts(x.Deciding), Unmet: policyTexts(x.Unmet)}
	if x.Denial != nil {
		view.Denial = x.Denial.Error()
	}
	return view, nil
}

func policyTexts(all []policy.Quotation) []client.PolicyText {
	texts := make([]client.PolicyText, len(all))
	for i, q := range all {
		texts[i] = client.PolicyText(q)
	}
	return texts
}

// request fills in the question's defaults, and returns it as the product would put it.
func (s *Server) request(q *client.Question) (func(*policy.Set) error, error) {
	who, action, c := policy.Principal{ID: q.Subject, Roles: q.Roles}, policy.Action(q.Action), &q.Context
	if who.IsAgent() {
		c.Agent = cmp.Or(c.Agent, strings.TrimPrefix(who.ID, policy.AgentPrefix))
	}
	switch action {
	case policy.Propose, policy.Approve, policy.Execute:
		catalog := s.Agents.Now().Catalog
		i := slices.IndexFunc(catalog, func(a *agents.Agent) bool { return a.Tool(q.Resource) != nil && cmp.Or(c.Agent, a.Slug) == a.Slug })
		if i < 0 {
			return nil, problemf(http.StatusUnprocessableEntity, "%s takes a tool that the agent has; `klaerfall agents --json` lists them", action)
		}
		a := catalog[i]
		c.Agent, c.Autonomy, c.Risk, c.Targets = a.Slug, cmp.Or(c.Autonomy, string(a.Level(q.Resource))), cmp.Or(c.Risk, "medium"), max(c.Targets, 1)
		e := policy.Effect{
			Tool: q.Resource, ToolPolicy: string(a.Tool(q.Resource).Policy), Agent: c.Agent, Autonomy: c.Autonomy,
			Kind: c.Kind, Risk: c.Risk, Partner: c.Partner, Targets: c.Targets, Approvals: c.Approvals,
		}
		if c.Requester {
			e.Requester = who.ID
		}
		return func(set *policy.Set) error { return set.AllowEffect(who, action, e) }, nil
	case policy.SendToModel:
		q.Resource, c.Purpose, c.Class = cmp.Or(q.Resource, "planning"), cmp.Or(c.Purpose, "planning"), cmp.Or(c.Class, "market")
		e := policy.Egress{Model: q.Resource, Agent: c.Agent, Purpose: c.Purpose, Class: c.Class}
		if m := s.Counsel.Models[q.Resource]; m != nil {
			e.Driver, e.ID = m.Driver, m.ID
		}
		return func(set *policy.Set) error { return set.AllowEgress(who, e) }, nil
	default:
		return s.routeRequest(q, who)
	}
}

// unrouted are the rights that a route asks for besides its own.
var unrouted = []registration{{"enter-absence", policy.ManageAbsence}, {"stand-in", policy.StandIn}, {"enter", policy.WritePartner}, {"adopt-change", policy.GrantTier}}

func (s *Server) routeRequest(q *client.Question, who policy.Principal) (func(*policy.Set) error, error) {
	var rights []string
	for _, r := range slices.Concat(s.registered, unrouted) {
		if rights = append(rights, string(r.right)); string(r.right) == q.Action && cmp.Or(q.Resource, r.operation) == r.operation {
			q.Resource = r.operation
			return func(set *policy.Set) error { return set.AllowRoute(who, r.right, r.operation) }, nil
		}
	}
	slices.Sort(rights)
	return nil, problemf(http.StatusUnprocessableEntity, "no route has this action and operation id; the actions are tool.propose, tool.approve, tool.execute, model.send, %s",
		strings.Join(slices.Compact(rights), ", "))
}

// PolicyFaults returns each route that is granted to nobody, each policy about something that does not exist, and each agent's faults.
func (s *Server) PolicyFaults() []string {
	faults := []string{}
	callers := []policy.Principal{{ID: "someone"}}
	for _, role := range s.Policy.Named("Role") {
		callers = append(callers, policy.Principal{ID: "someone", Roles: []string{role}})
	}
	for _, id := range s.Policy.Named("Person") {
		callers = append(callers, policy.Principal{ID: id})
	}
	for _, r := range s.registered {
		if !slices.ContainsFunc(callers, func(who policy.Principal) bool { return s.Policy.AllowRoute(who, r.right, r.operation) == nil }) {
			faults = append(faults, fmt.Sprintf("the route %s is granted to no role; permit %s to one", r.operation, r.right))
		}
	}

	catalog := s.Agents.Now().Catalog
	for _, kind := range []struct {
		name   string
		exists func(id string) bool
	}{
		{"Route", func(id string) bool {
			return slices.ContainsFunc(slices.Concat(s.registered, unrouted), func(r registration) bool { return r.operation == id })
		}},
		{"Tool", func(id string) bool { return catalog.Tool(id) != nil }},
		{"Model", func(id string) bool { return s.Counsel.Models[id] != nil }},
		{"Agent", func(id string) bool {
			return slices.ContainsFunc(catalog, func(a *agents.Agent) bool { return a.Principal().ID == id })
		}},
	} {
		for _, id := range slices.DeleteFunc(s.Policy.Named(kind.name), kind.exists) {
			faults = append(faults, fmt.Sprintf("a policy names %s::%q, which nothing here uses; correct the name, or remove the policy", kind.name, id))
		}
	}
	for _, a := range s.Agents.All() {
		for _, fault := range (agents.Inspector{Policy: s.Policy}).Inspect(a) {
			faults = append(faults, "agents."+a.Slug+": "+fault)
		}
	}
	return faults
}
