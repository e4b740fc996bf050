package client

import (
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// A Specialist is the part of an agent that is declared in code.
type Specialist struct {
	Arm        string          `json:"arm" enum:"common,bkv,lf,nb,msb"`
	Dormant    bool            `json:"dormant" doc:"The configuration has not switched it on."`
	Record     string          `json:"record" doc:"The name under which an event carries its data."`
	Key        string          `json:"key"`
	Tool       string          `json:"tool" doc:"The read tool that it calls if an event does not."`
	Server     string          `json:"server,omitempty" doc:"The one that is granted for that tool."`
	Window     string          `json:"window" doc:"How long its desk has before a case escalates."`
	Codes      []ResultCode    `json:"codes" nullable:"false"`
	Thresholds []Threshold     `json:"thresholds" nullable:"false"`
	Example    json.RawMessage `json:"example" doc:"A CloudEvent that gives a finding."`
}

// A ResultCode is one thing that a specialist can find.
type ResultCode struct {
	Code  string `json:"code"`
	Score int    `json:"score"`
	Title string `json:"title"`
}

// A Threshold is one in force.
type Threshold struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	About string `json:"about"`
	Basis string `json:"basis,omitempty" doc:"The rule that is claimed to set it, unverified. Without one, the default is ours."`
}

// Reach returns the tools that an agent reads with and acts with.
func (a Agent) Reach() []string {
	if a.Specialist == nil {
		return a.Tools
	}
	return append([]string{a.Specialist.Tool}, a.Tools...)
}

// A Fact is one thing that events have said about a subject. Its value is another party's word.
type Fact struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// A PreviewRequest names one of a case's offers, or without a tool its remedy.
type PreviewRequest struct {
	Tool      string          `json:"tool,omitempty" nullable:"true" maxLength:"64" example:"log_note"`
	Arguments json.RawMessage `json:"arguments,omitempty" doc:"Values for editable arguments of an offer."`
}

// A Preview is the plan that a proposal would have now.
type Preview struct {
	Plan     Plan      `json:"plan"`
	PlanHash string    `json:"plan_hash"`
	At       time.Time `json:"at"`
}

// Preview proposes nothing, and sends nothing.
func (c *Client) Preview(ctx context.Context, id string, r PreviewRequest) (Preview, error) {
	return post[Preview](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/preview", r)
}
