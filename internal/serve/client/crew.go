package client

import (
	"context"
	"net/url"
	"time"
)

// Crew is the improvement crew's own figures, and the line that it works within.
type Crew struct {
	Signed   int `json:"signed"`
	Declined int `json:"declined"`
	Ignored  int `json:"ignored" doc:"Open for more than seven days."`
	Waiting  int `json:"waiting"`
	// Whole is false if the figures are of the latest proposals only.
	Whole     bool        `json:"whole" doc:"False if there are more than these, the latest 200."`
	People    []Signatory `json:"people" nullable:"false"`
	Proposals []Fate      `json:"proposals" nullable:"false" doc:"The newest first."`
	Tiers     Tiers       `json:"tiers"`
}

// A Signatory counts what one person has made of the crew's proposals.
type Signatory struct {
	Person
	Signed   int `json:"signed"`
	Declined int `json:"declined"`
}

// A Fate is what people have made of one proposal.
type Fate struct {
	Case     string    `json:"case"`
	Summary  string    `json:"summary"`
	Pattern  string    `json:"pattern" enum:"idle_rule,same_edit,noise,bounces,missed_deadlines"`
	State    string    `json:"state" enum:"waiting,ignored,signed,declined"`
	By       []Person  `json:"by" nullable:"false"`
	OpenedAt time.Time `json:"opened_at"`
	Seconds  int       `json:"seconds" doc:"Until it was decided, or until now."`
}

// Tiers are in the crew's definition, and change only with two signatures.
type Tiers struct {
	Display string   `json:"display" enum:"off,warn,apply"`
	Files   []string `json:"files" nullable:"false" doc:"The patterns of tier (b)."`
}

// A Setting is one of the inbox's display settings.
type Setting struct {
	Name  string      `json:"name" enum:"start_view,page_size"`
	Value string      `json:"value" doc:"The one in force."`
	Last  *Adjustment `json:"last,omitempty"`
}

// An Adjustment is the last thing that has happened to a setting.
type Adjustment struct {
	Step  string    `json:"step" enum:"warned,applied,undone"`
	Value string    `json:"value" doc:"What was, or would have been, applied."`
	Why   string    `json:"why"`
	By    Person    `json:"by"`
	At    time.Time `json:"at"`
}

// A PullRequest is one that was made from an improvement.
type PullRequest struct {
	URL string `json:"url" maxLength:"300" pattern:"^https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?/[A-Za-z0-9._/-]*$"`
}

// Crew reads its figures and tiers.
func (c *Client) Crew(ctx context.Context) (Crew, error) { return Get[Crew](ctx, c, "/v1/crew") }

// Display lists the display settings.
func (c *Client) Display(ctx context.Context) (Page[Setting], error) {
	return Get[Page[Setting]](ctx, c, "/v1/display")
}

// Undo takes back what the crew has applied to a setting.
func (c *Client) Undo(ctx context.Context, name string) (Page[Setting], error) {
	return post[Page[Setting]](ctx, c, "/v1/display/"+url.PathEscape(name)+"/undo", struct{}{})
}

// Link puts a pull request on an improvement's timeline.
func (c *Client) Link(ctx context.Context, id, address string) (Improvement, error) {
	return post[Improvement](ctx, c, improvementPath(id)+"/pull-request", PullRequest{address})
}
