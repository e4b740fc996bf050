package client

import (
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// A Person is known by the subject of a token.
type Person struct {
	ID   string `json:"id" minLength:"1" maxLength:"255"`
	Name string `json:"name,omitempty" maxLength:"255" nullable:"true"`
}

// Me is the caller.
type Me struct {
	Person
	Roles  []string `json:"roles" nullable:"false"`
	Rights []string `json:"rights" nullable:"false" doc:"The actions that policy permits, such as case.decide or deadline.read, with those that are lent."`

	StandsInFor          []Person  `json:"stands_in_for,omitempty" doc:"Those who are away now, and whose deputy the caller is."`
	ToConfirm            int       `json:"to_confirm,omitzero" doc:"How many deputies await a confirmation that the caller can give."`
	TooFewApproversUntil time.Time `json:"too_few_approvers_until,omitzero" doc:"Set while absences leave too few approvers for four eyes."`

	Unattested  bool  `json:"unattested,omitzero" doc:"The deployment does not sign its records."`
	Stop        *Halt `json:"stop,omitempty" doc:"Set while all agents are stopped."`
	SendingHeld bool  `json:"sending_held,omitzero" doc:"The data has been restored, and nothing is sent until an administrator says so."`
}

// A Refusal says why the caller cannot do something.
type Refusal struct {
	Reason string `json:"reason" enum:"no_right,other_desk,requester,already_approved,one_voice,expired,agent_inactive"`
	Detail string `json:"detail"`
}

// Counts say how many cases each view has. A snoozed case counts as snoozed and as open only.
type Counts struct {
	ToApprove    int `json:"to_approve"`
	ForPerson    int `json:"for_person"`
	Improvements int `json:"improvements"`
	Failed       int `json:"failed"`
	Open         int `json:"open"`
	Done         int `json:"done"`
	Snoozed      int `json:"snoozed"`
}

// A Filter narrows a listing of cases. A case must match all that is set.
//
// A request examines at most 1,000 cases. Its page may therefore be short, or
// empty, and still have a next one.
type Filter struct {
	Q         string `query:"q" maxLength:"100" doc:"Words that are each part of the id, partner, reference, codes, agent, category, kind, summary or the id of the model's run, or each part of the partner's name, in any letter case."`
	Partner   string `query:"partner" maxLength:"35" doc:"An MP-ID."`
	Reference string `query:"reference" maxLength:"35"`
	Code      string `query:"code" maxLength:"40"`
	Agent     string `query:"agent" maxLength:"64"`
	Category  string `query:"category" maxLength:"64"`
	Assignee  string `query:"assignee" maxLength:"255" doc:"A person's id, or nobody, or me, which includes those whom the caller stands in for."`
	Desk      string `query:"desk" maxLength:"64" doc:"A role, or mine for all of the caller's."`
	Like      string `query:"like" maxLength:"16"`
	Group     string `query:"group" maxLength:"32"`
	Rule      string `query:"rule" maxLength:"8" doc:"One that the case cites, such as P31. Give the agent too."`
}

// Values returns f as a query.
func (f Filter) Values() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{
		"q": f.Q, "partner": f.Partner, "reference": f.Reference, "code": f.Code, "agent": f.Agent,
		"category": f.Category, "assignee": f.Assignee, "desk": f.Desk, "like": f.Like, "group": f.Group, "rule": f.Rule,
	} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

// A Waiting proposal comes with its case, for deciding on several at once.
type Waiting struct {
	Case     Case     `json:"case"`
	Proposal Proposal `json:"proposal"`
	Refusal  *Refusal `json:"refusal,omitempty" doc:"Why the caller cannot approve it."`
}

// An Activity is a line of some case's timeline.
type Activity struct {
	Case    string `json:"case"`
	Summary string `json:"summary" doc:"That of the case, as it is now."`
	Moment
	// Actor is the id behind By. That of an agent starts with "agent:".
	Actor string `json:"actor" doc:"The subject of a person's token, or agent:SLUG."`
}

// An Edit replaces a proposal by one with other arguments, which voids its approvals.
type Edit struct {
	PlanHash  string          `json:"plan_hash" maxLength:"128" doc:"That of the plan that is edited."`
	Arguments json.RawMessage `json:"arguments" doc:"An object with new values for editable arguments. The others stay."`
	Reason    string          `json:"reason,omitempty" maxLength:"2000" nullable:"true"`
}

// An Assignment hands a case to a person.
type Assignment struct {
	To Person `json:"to"`
	Remark
}

// A Snooze takes a case out of its view until a time, which may not be after its deadline or its proposal's expiry.
type Snooze struct {
	Until time.Time `json:"until"`
	Remark
}

// A Closing ends a case with an outcome that a person vouches for.
type Closing struct {
	Outcome string `json:"outcome" enum:"fixed_by_human_with_agent,resolved_by_counterpart,no_action_needed,dismissed"`
	Remark
}

// Edit returns the new proposal, which waits for approval like any other.
func (c *Client) Edit(ctx context.Context, proposal string, e Edit) (Proposal, error) {
	return post[Proposal](ctx, c, "/v1/proposals/"+url.PathEscape(proposal)+"/edits", e)
}

// Assign hands a case to a person.
func (c *Client) Assign(ctx context.Context, id string, a Assignment) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/assign", a)
}

// Snooze puts a case aside.
func (c *Client) Snooze(ctx context.Context, id string, s Snooze) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/snooze", s)
}

// Close ends a case.
func (c *Client) Close(ctx context.Context, id string, closing Closing) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/close", closing)
}

// Cancel asks a run to stop.
func (c *Client) Cancel(ctx context.Context, run, reason string) (Run, error) {
	return post[Run](ctx, c, "/v1/runs/"+url.PathEscape(run)+"/cancel", Remark{reason})
}
