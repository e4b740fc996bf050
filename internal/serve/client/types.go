package client

import (
	"encoding/json"
	"time"
)

// These types are the public JSON of the API. Fields may be added; none may be
// removed or change its meaning.

// A Page is part of a listing.
type Page[T any] struct {
	Items []T    `json:"items" nullable:"false"`
	Next  string `json:"next" doc:"Pass it back as cursor for the next page. Empty on the last."`
}

// A Subject is what a case is about.
type Subject struct {
	Type string `json:"type" maxLength:"64" example:"exchange"`
	ID   string `json:"id" minLength:"1" maxLength:"400" doc:"For an exchange: sender:receiver:reference."`
}

// A Case is a case as listings show it.
type Case struct {
	ID        string    `json:"id"`
	Agent     string    `json:"agent"`
	Kind      string    `json:"kind" doc:"The check that found it."`
	Status    string    `json:"status" enum:"open,to_approve,for_person,failed,done"`
	Subject   Subject   `json:"subject"`
	Summary   string    `json:"summary"`
	Note      string    `json:"note" doc:"Why the case has its status."`
	Category  string    `json:"category"`
	Risk      string    `json:"risk" enum:"low,medium,high"`
	Score     int       `json:"score"`
	Partner   string    `json:"partner,omitempty"`
	Reference string    `json:"reference,omitempty"`
	Rules     []string  `json:"rules,omitempty" doc:"Those that have acted on it, such as P31."`
	Codes     []string  `json:"codes,omitempty"`
	Due       time.Time `json:"due,omitzero" doc:"The market deadline at stake."`
	Erased    bool      `json:"erased,omitzero" doc:"Its content has been erased."`
	Stale     bool      `json:"stale" doc:"Not done after 7 days."`
	OpenedAt  time.Time `json:"opened_at"`
	ClosedAt  time.Time `json:"closed_at,omitzero"`
	Outcome   string    `json:"outcome,omitempty" enum:"fixed_by_agent,fixed_by_human_with_agent,resolved_by_counterpart,no_action_needed,dismissed"`

	Desk         []string  `json:"desk" nullable:"false" doc:"The roles that may work on it, besides admin. Empty is all whom policy permits."`
	Escalated    bool      `json:"escalated" doc:"Nobody answered in time, so the desk has been widened."`
	Assignee     *Person   `json:"assignee,omitempty"`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
	Like         string    `json:"like,omitempty" doc:"The same for waiting proposals of one agent, kind, tool and set of codes, and with the same draft of a model's, if any."`
	Group        string    `json:"group,omitempty" doc:"The same for cases that are one problem. Only agents with a model have groups."`

	AssigneeAwayUntil time.Time `json:"assignee_away_until,omitzero"`
	Deputy            *Person   `json:"deputy,omitempty" doc:"Who stands in while the assignee is away."`
}

// A CaseDetail is all of a case.
type CaseDetail struct {
	Case
	Evidence    json.RawMessage `json:"evidence" doc:"Its shape depends on the kind."`
	Fingerprint string          `json:"fingerprint"`
	Calendar    string          `json:"calendar,omitempty" doc:"The digest of the calendar that gave due."`
	Explanation string          `json:"explanation" doc:"Made by code, never by a model."`
	Advice      string          `json:"advice"`
	Proposals   []Proposal      `json:"proposals" nullable:"false" doc:"The oldest first. Only the last can be alive."`
	Timeline    []Moment        `json:"timeline" nullable:"false"`
	Meanings    []Meaning       `json:"meanings" nullable:"false" doc:"One for each code."`
	Page        string          `json:"page,omitempty" doc:"The slug of the knowledge page on its process."`
	Actions     []string        `json:"actions" nullable:"false" doc:"What the caller can do now: approve, reject, edit, settle, did, propose-again, retry, claim, release, assign, comment, snooze, wake, request, instruct, dismiss, close."`
	Refusal     *Refusal        `json:"refusal,omitempty" doc:"Why the caller cannot approve the waiting proposal or, if there is none, work on the case."`
	Counsel     *Counsel        `json:"counsel,omitempty" doc:"What a model has made of it."`
	Memory      *Memory         `json:"memory,omitempty" doc:"The note that the agent's model keeps on its subject."`
}

// A Proposal is a plan and what has become of it.
type Proposal struct {
	ID              string     `json:"id"`
	Tool            string     `json:"tool"`
	Policy          string     `json:"policy" enum:"one_person,four_eyes,never"`
	State           string     `json:"state" enum:"proposed,approved,executing,executed,rejected,expired,superseded,failed,in_doubt"`
	Mode            string     `json:"mode" enum:"send,advise,dry_run" doc:"Only send makes an approval send anything."`
	Plan            Plan       `json:"plan"`
	PlanHash        string     `json:"plan_hash" doc:"SHA-256 of the plan's canonical JSON (RFC 8785). Empty once the plan is erased."`
	Difference      string     `json:"difference,omitempty" doc:"A unified diff against the proposal before."`
	Requester       string     `json:"requester,omitempty" doc:"Who asked for it, and so cannot approve it."`
	Approvals       []Approval `json:"approvals" nullable:"false"`
	ApprovalsNeeded int        `json:"approvals_needed"`
	ExpiresAt       time.Time  `json:"expires_at"`
	References      []string   `json:"references,omitempty" doc:"The UNB references that it was sent under."`
	SentAt          time.Time  `json:"sent_at,omitzero"`
	Editable        []string   `json:"editable,omitempty" doc:"The arguments that an approver may change."`
	Editor          *Person    `json:"editor,omitempty" doc:"Who made it by editing the one before."`
	Steered         bool       `json:"steered" doc:"A model has picked the plan or drafted part of it. Say so wherever it can be approved."`
	Lapsed          []Approval `json:"lapsed,omitempty" doc:"Approvals that no longer count, since the deputy's right ended while it waited."`
	TooFewApprovers bool       `json:"too_few_approvers,omitzero" doc:"Absences keep it from getting its four eyes before it expires. Given with its case, and in listings."`
}

// A Plan is exactly what will be sent.
type Plan struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Targets   []string        `json:"targets" nullable:"false"`
	Content   string          `json:"content"`
}

// A Meaning explains a code of CONTRL or APERAK.
type Meaning struct {
	Code    string `json:"code"`
	Meaning string `json:"meaning" doc:"Empty for a code that this version does not know."`
	Page    string `json:"page,omitempty" doc:"The slug of its knowledge page."`
}

// An Approval is one person's yes.
type Approval struct {
	By    string    `json:"by" doc:"The subject of the person's token."`
	Name  string    `json:"name,omitempty"`
	For   *Person   `json:"for,omitempty" doc:"The absent person in whose right a deputy approved."`
	Until time.Time `json:"until,omitzero" doc:"A deputy's approval lapses then, or when the absence is ended, unless the sending has begun."`
	At    time.Time `json:"at"`
}

// A Moment is a line of a timeline.
type Moment struct {
	At       time.Time `json:"at"`
	Kind     string    `json:"kind"`
	By       string    `json:"by"`
	For      *Person   `json:"for,omitempty" doc:"The absent person in whose right a deputy acted."`
	Text     string    `json:"text"`
	Reason   string    `json:"reason,omitempty" doc:"A person's own words."`
	Status   string    `json:"status" doc:"The case's status afterwards."`
	Proposal string    `json:"proposal,omitempty"`
	Run      string    `json:"run,omitempty"`
}

// A Decision is a yes or no to one plan. Who decides comes from the token alone.
type Decision struct {
	_        struct{} `additionalProperties:"true"`
	Approve  bool     `json:"approve"`
	PlanHash string   `json:"plan_hash" maxLength:"128"`
	Reason   string   `json:"reason,omitempty" maxLength:"2000" nullable:"true"`
}

// A BulkDecision is a decision that names its proposal.
type BulkDecision struct {
	_        struct{} `additionalProperties:"true"`
	Proposal string   `json:"proposal" minLength:"1" maxLength:"64"`
	Decision
}

// BulkDecisions are taken one by one, each under the rules of a single decision.
type BulkDecisions struct {
	Items []BulkDecision `json:"items" maxItems:"200" nullable:"false"`
}

// A BulkResult is the answer that one decision would have got by itself.
type BulkResult struct {
	Proposal string `json:"proposal"`
	Status   int    `json:"status"`
	Reason   string `json:"reason,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

// BulkResults are in the order of the decisions.
type BulkResults struct {
	Items []BulkResult `json:"items" nullable:"false"`
}

// A Remark goes with a person's action on a case.
type Remark struct {
	Reason string `json:"reason,omitempty" maxLength:"2000" nullable:"true"`
}

// A DoubtSettlement says what became of an execution that is in doubt.
type DoubtSettlement struct {
	Sent      bool      `json:"sent"`
	Reference string    `json:"reference,omitempty" maxLength:"35" nullable:"true" doc:"The UNB reference that a market message was sent under."`
	SentAt    time.Time `json:"sent_at,omitzero" nullable:"true" doc:"By default, the time of the attempt."`
	Reason    string    `json:"reason,omitempty" maxLength:"2000" nullable:"true"`
}

// SignIn says where a person gets a token: by the code flow with PKCE, as a public client.
type SignIn struct {
	Issuer string `json:"issuer"`
	// DiscoveryURL is where the issuer is reached, if not under its own name.
	DiscoveryURL string `json:"discovery_url,omitempty"`
	ClientID     string `json:"client_id"`
}
