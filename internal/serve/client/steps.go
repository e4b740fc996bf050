package client

import (
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// A RunDetail is a run with what its record says.
type RunDetail struct {
	Run
	Verified bool   `json:"verified" doc:"If false, nothing is taken from the record."`
	Problem  string `json:"problem,omitempty" doc:"The first record that does not verify, unless the run is quarantined already."`

	Task     string    `json:"task,omitempty" enum:"plan,investigate,read,sort,draft,analyse,assist" doc:"Set for the trigger consult."`
	Cases    []string  `json:"cases" nullable:"false" doc:"Those that a model was asked about."`
	Steps    []Step    `json:"steps" nullable:"false"`
	Setbacks []Setback `json:"setbacks" nullable:"false" doc:"Why its answers were not used."`
}

// A Step is one record of a consultation. A call of a model is two: asking, and how that ended.
type Step struct {
	Kind    string    `json:"kind" enum:"asking,answered,postponed,unanswered,reused,read"`
	At      time.Time `json:"at" doc:"Its clock reading."`
	Purpose string    `json:"purpose,omitempty" enum:"planning,reading"`
	Model   string    `json:"model,omitempty"`

	Request *ModelRequest `json:"request,omitempty" doc:"After the first turn of a conversation, only what is new."`
	Answer  *Turn         `json:"answer,omitempty" doc:"As the model gave it, before any check."`
	Stop    string        `json:"stop,omitempty" enum:"ended,wants_tool,cut_off,refused,malformed"`
	Usage   *Usage        `json:"usage,omitempty"`
	Cost    Cost          `json:"cost" doc:"For asking, what was reserved. Otherwise, what was spent."`
	Until   time.Time     `json:"until,omitzero" doc:"For asking, when the answer counts as lost. For postponed, when the model is asked again."`
	Setback *Setback      `json:"setback,omitempty"`
	From    string        `json:"from,omitempty" doc:"The run that paid for a reused answer."`

	Tool    string `json:"tool,omitempty"`
	Subject string `json:"subject,omitempty"`
	Result  string `json:"result,omitempty" doc:"What the tool has read."`
}

// A ModelRequest is what goes to a model, before a driver puts it into its provider's form.
type ModelRequest struct {
	System    string          `json:"system,omitempty"`
	Messages  []Turn          `json:"messages" nullable:"false"`
	Tools     []ModelTool     `json:"tools,omitempty"`
	Schema    json.RawMessage `json:"schema,omitempty" doc:"That of the answer."`
	MaxTokens int             `json:"max_tokens"`
}

// A Turn is one message of a conversation.
type Turn struct {
	Role    string     `json:"role"`
	Text    string     `json:"text,omitempty"`
	Calls   []ToolCall `json:"calls,omitempty"`
	Results []string   `json:"results,omitempty" doc:"One for each call of the turn before."`
}

// A ModelTool is something that a model may ask to have read.
type ModelTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}

// A ToolCall is a model's wish. Neither of its parts need be valid.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Usage counts tokens as the provider does. None is in two of the counters.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// A Replay says whether a run does again what its record says.
type Replay struct {
	Run         Run      `json:"run"`
	Result      string   `json:"result" enum:"same,diverged,quarantined"`
	Repeated    int      `json:"repeated" doc:"The steps of a consultation, or the subjects of a round."`
	Skipped     int      `json:"skipped" doc:"The subjects that cannot be compared, since their facts have changed or a check is unknown, or that come after the first 1,000."`
	Divergences []string `json:"divergences" nullable:"false"`
}

// Steps reads a run with its record.
func (c *Client) Steps(ctx context.Context, run string) (RunDetail, error) {
	return Get[RunDetail](ctx, c, "/v1/runs/"+url.PathEscape(run)+"/steps")
}

// Replay repeats a run from its record, and quarantines it if that does not verify.
func (c *Client) Replay(ctx context.Context, run string) (Replay, error) {
	return post[Replay](ctx, c, "/v1/runs/"+url.PathEscape(run)+"/replay", struct{}{})
}
