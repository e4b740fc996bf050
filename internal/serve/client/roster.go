package client

import (
	"context"
	"net/url"
	"time"
)

// A Pass is an agent's last sweep.
type Pass struct {
	Result  string    `json:"result" enum:"checked,unchanged,incomplete,unknown" doc:"unchanged: it found nothing to check. unknown: it has not happened."`
	At      time.Time `json:"at,omitzero" doc:"When it ended, or was due."`
	Run     string    `json:"run,omitempty"`
	Checked int       `json:"checked"`
}

// A Halt is a pause of one agent, or the stop of all.
type Halt struct {
	All    bool      `json:"all"`
	By     Person    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
}

// An AgentDetail is an agent, or the shared rules, with all that people can change.
type AgentDetail struct {
	Agent
	YAML     string    `json:"yaml" doc:"The whole definition."`
	Seeded   bool      `json:"seeded" doc:"Whether the build or the configuration defines it too, which is version 0."`
	Rules    []Rule    `json:"rules" nullable:"false" doc:"The shared ones, and then its own."`
	Trust    []Trust   `json:"trust" nullable:"false"`
	Versions []Version `json:"versions" nullable:"false" doc:"The last 20, the newest first."`
}

// A Rule is one that is in force.
type Rule struct {
	ID     string `json:"id"`
	Shared bool   `json:"shared"`
	Text   string `json:"text"`
	When   string `json:"when,omitempty"`
	Effect string `json:"effect,omitempty" enum:"hold,route,raise,prefer,close"`
	Value  string `json:"value,omitempty" doc:"The effect's desk, risk or tool."`
	Cases  int    `json:"cases" doc:"How many have come to cite it in the last 13 weeks."`
}

// Trust is what people have made of an agent's proposals with one tool, at its present level.
type Trust struct {
	Tool      string  `json:"tool"`
	Level     string  `json:"level" enum:"propose,act_with_approval,act"`
	Dropped   bool    `json:"dropped" doc:"The level is below that of the definition."`
	Unchanged int     `json:"unchanged"`
	Decided   int     `json:"decided"`
	Bound     float64 `json:"bound" doc:"The least share of unchanged approvals, with 95 % confidence."`
	Next      string  `json:"next,omitempty"`
	Threshold float64 `json:"threshold,omitzero" doc:"The bound that earns the next level."`
}

// A Version is one saved definition.
type Version struct {
	Version     int       `json:"version"`
	Digest      string    `json:"digest"`
	At          time.Time `json:"at"`
	By          []Person  `json:"by" nullable:"false" doc:"Empty for a change to the build or the configuration."`
	Improvement string    `json:"improvement,omitempty"`
	Difference  string    `json:"difference" doc:"From the version before, as a unified diff."`
}

// Parts are what an agent can be made from.
type Parts struct {
	Skills []Skill  `json:"skills" nullable:"false"`
	Events []string `json:"events" nullable:"false"`
}

// A Skill is a bundle of checks and tools.
type Skill struct {
	Name      string   `json:"name"`
	Checks    []string `json:"checks" nullable:"false"`
	Tools     []string `json:"tools" nullable:"false"`
	Events    []string `json:"events" nullable:"false" doc:"Those that give it facts."`
	Deadlines []string `json:"deadlines" nullable:"false"`
}

func agentPath(slug string) string { return "/v1/agents/" + url.PathEscape(slug) }

// Agent reads one agent, or with the slug shared the rules for all.
func (c *Client) Agent(ctx context.Context, slug string) (AgentDetail, error) {
	return Get[AgentDetail](ctx, c, agentPath(slug))
}

// Halt pauses an agent or, without a slug, stops all; or it ends that. It returns the active agents.
func (c *Client) Halt(ctx context.Context, slug string, on bool, reason string) (Page[Agent], error) {
	path := agentPath(slug) + "/pause"
	if slug == "" {
		path = "/v1/stop"
	}
	if !on {
		path += "/lift"
	}
	return post[Page[Agent]](ctx, c, path, Remark{reason})
}

// A Question asks how policy decides a request.
type Question struct {
	Subject  string        `json:"subject,omitempty" nullable:"true" maxLength:"255" doc:"A token's subject, or agent:SLUG. Without it and roles, the caller."`
	Roles    []string      `json:"roles,omitempty" maxItems:"50" doc:"By default those of the subject, as far as they are known."`
	Action   string        `json:"action" maxLength:"64" example:"case.work"`
	Resource string        `json:"resource,omitempty" nullable:"true" maxLength:"64" doc:"An operation id, a tool or a model. For a route, the first with that action by default."`
	Context  PolicyContext `json:"context,omitzero"`
}

// A PolicyContext is that of a request about a tool or a model.
type PolicyContext struct {
	_         struct{} `nullable:"true"`
	Agent     string   `json:"agent,omitempty" nullable:"true" maxLength:"64"`
	Autonomy  string   `json:"autonomy,omitempty" nullable:"true" maxLength:"32"`
	Kind      string   `json:"kind,omitempty" nullable:"true" maxLength:"64"`
	Risk      string   `json:"risk,omitempty" nullable:"true" maxLength:"16"`
	Partner   string   `json:"partner,omitempty" nullable:"true" maxLength:"35"`
	Targets   int      `json:"targets,omitzero" nullable:"true" minimum:"0" maximum:"1000"`
	Approvals int      `json:"approvals,omitzero" nullable:"true" minimum:"0" maximum:"1000"`
	Requester bool     `json:"requester,omitzero" nullable:"true"`
	Purpose   string   `json:"purpose,omitempty" nullable:"true" maxLength:"16"`
	Class     string   `json:"class,omitempty" nullable:"true" maxLength:"16"`
}

// An Explanation answers a [Question].
type Explanation struct {
	Question Question     `json:"question" doc:"With its defaults filled in."`
	Allowed  bool         `json:"allowed"`
	Denial   string       `json:"denial,omitempty"`
	Deciding []PolicyText `json:"deciding" nullable:"false" doc:"The permits that allow it, or the forbids that apply."`
	Unmet    []PolicyText `json:"unmet" nullable:"false" doc:"The permits for this action, if it is denied since none of them applies."`
}

// A PolicyText is one Cedar policy.
type PolicyText struct {
	ID    string `json:"id"`
	Place string `json:"place"`
	Text  string `json:"text"`
}

// Explain asks how policy decides a request, and makes none.
func (c *Client) Explain(ctx context.Context, q Question) (Explanation, error) {
	return post[Explanation](ctx, c, "/v1/policy/explain", q)
}
