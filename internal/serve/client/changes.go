package client

import (
	"context"
	"net/url"
	"time"
)

// A Draft is a whole definition, as someone wants it.
type Draft struct {
	YAML   string `json:"yaml" maxLength:"200000" example:"{slug: shared, rules: [{text: Be brief.}]}"`
	Base   *int   `json:"base,omitempty" nullable:"true" minimum:"0" maximum:"1000000000" doc:"The version that it was made from, or 0 for a new agent. What others have changed since is then kept."`
	Reason string `json:"reason,omitempty" maxLength:"2000" nullable:"true"`
}

// A Judgement says what a change would come to now.
type Judgement struct {
	Agent      string   `json:"agent"`
	Difference string   `json:"difference" doc:"A unified diff, which is empty if nothing would change."`
	Faults     []string `json:"faults" nullable:"false"`
	Clashes    []string `json:"clashes" nullable:"false" doc:"The keys and rules that someone else has changed in another way."`
	Widens     []string `json:"widens" nullable:"false" doc:"The keys and rules for which it takes a second person."`
}

// An Improvement is the change that a case of that kind proposes.
type Improvement struct {
	Judgement
	ID     string   `json:"id"`
	Origin string   `json:"origin" enum:"person,instruction,objections,earned,crew"`
	Cases  []string `json:"cases,omitempty" doc:"Those that gave rise to it."`
	YAML   string   `json:"yaml"`
	Digest string   `json:"digest" doc:"A revision and an adoption name it."`
	// Rule counts from 1.
	Rule     int      `json:"rule,omitzero" doc:"If all that it does is add or change one rule: that rule's place in the definition."`
	Restores string   `json:"restores,omitempty" doc:"A tool that gets its dropped level back."`
	Drafting bool     `json:"drafting,omitzero" doc:"A model has yet to draft the rule."`
	Modelled bool     `json:"modelled,omitzero" doc:"A model has picked the rule's condition and effect."`
	State    string   `json:"state" enum:"proposed,signed,adopted,declined"`
	SignedBy *Person  `json:"signed_by,omitempty"`
	Version  int      `json:"version,omitzero" doc:"The one that it has become."`
	Backtest Backtest `json:"backtest"`

	PullRequest string `json:"pull_request,omitempty" doc:"The address of one that was made from it."`
}

// A Backtest says which recorded cases a change would have treated otherwise.
type Backtest struct {
	Done        bool         `json:"done"`
	From        time.Time    `json:"from,omitzero"`
	Total       int          `json:"total"`
	Examined    int          `json:"examined"`
	Differ      int          `json:"differ"`
	Unknown     int          `json:"unknown" doc:"Erased, or the record does not say whether a preferred remedy was at hand."`
	Differences []Difference `json:"differences" nullable:"false" doc:"The first 200."`
	Untested    []string     `json:"untested,omitempty" doc:"The changed keys whose effect no recorded finding can show."`
}

// A Difference is one such case.
type Difference struct {
	Case      string    `json:"case"`
	Kind      string    `json:"kind"`
	Partner   string    `json:"partner,omitempty"`
	Reference string    `json:"reference,omitempty"`
	Now       Treatment `json:"now"`
	Then      Treatment `json:"then" doc:"With the change."`
}

// A Treatment is what an agent does about a finding.
type Treatment struct {
	Step string `json:"step" enum:"none,wait,person,close,advise,dry_run,approve,act"`
	Tool string `json:"tool,omitempty"`
	Risk string `json:"risk,omitempty"`
	Desk string `json:"desk,omitempty"`
}

// An Instruction is a person's words on a case.
type Instruction struct {
	Text string `json:"text" minLength:"1" maxLength:"500" doc:"It becomes a rule's sentence, which no erasure reaches, so name no person."`
}

// An Adoption names the change that a person has read.
type Adoption struct {
	Digest string `json:"digest" maxLength:"64"`
}

// A Revision replaces an improvement's definition.
type Revision struct {
	Adoption
	YAML string `json:"yaml" maxLength:"200000"`
}

// A Reversal goes back to a version.
type Reversal struct {
	Version int `json:"version" minimum:"0" maximum:"1000000000" doc:"0 removes all that was saved."`
	Remark
}

// A Restoration gives a tool its dropped level back.
type Restoration struct {
	Tool string `json:"tool" maxLength:"64"`
	Remark
}

func improvementPath(id string) string { return "/v1/improvements/" + url.PathEscape(id) }

// Judge says what a draft would change, and saves nothing.
func (c *Client) Judge(ctx context.Context, d Draft) (Judgement, error) {
	return post[Judgement](ctx, c, "/v1/drafts/preview", d)
}

// Improve opens an improvement.
func (c *Client) Improve(ctx context.Context, d Draft) (Improvement, error) {
	return post[Improvement](ctx, c, "/v1/improvements", d)
}

// Instruct opens an improvement with a rule made from a case.
func (c *Client) Instruct(ctx context.Context, caseID, text string) (Improvement, error) {
	return post[Improvement](ctx, c, "/v1/cases/"+url.PathEscape(caseID)+"/instruct", Instruction{text})
}

// Improvement reads one.
func (c *Client) Improvement(ctx context.Context, id string) (Improvement, error) {
	return Get[Improvement](ctx, c, improvementPath(id))
}

// Revise changes an improvement, which voids its signature and starts its backtest again.
func (c *Client) Revise(ctx context.Context, id, digest, yaml string) (Improvement, error) {
	return post[Improvement](ctx, c, improvementPath(id)+"/revise", Revision{Adoption{digest}, yaml})
}

// Adopt signs an improvement.
func (c *Client) Adopt(ctx context.Context, id, digest string) (Improvement, error) {
	return post[Improvement](ctx, c, improvementPath(id)+"/adopt", Adoption{digest})
}

// Revert proposes and signs the way back to a version.
func (c *Client) Revert(ctx context.Context, slug string, r Reversal) (Improvement, error) {
	return post[Improvement](ctx, c, agentPath(slug)+"/revert", r)
}

// Restore proposes and signs that a tool gets its dropped level back.
func (c *Client) Restore(ctx context.Context, slug string, r Restoration) (Improvement, error) {
	return post[Improvement](ctx, c, agentPath(slug)+"/restore", r)
}
