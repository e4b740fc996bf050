package client

import (
	"context"
	"net/url"
	"time"
)

// Conversations are the caller's own with one agent, and what they should know before they ask.
type Conversations struct {
	Items []Topic `json:"items" nullable:"false" doc:"The newest first."`
	Next  string  `json:"next,omitempty"`
	// Unavailable is the detail of the 409 that a question would get.
	Unavailable string      `json:"unavailable,omitempty" doc:"Why the agent cannot answer, such as that it has no model."`
	Model       *AgentModel `json:"model,omitempty"`
	Readers     []string    `json:"readers" nullable:"false" doc:"The roles and people who can read each question, answer and remembered fact in the record."`
}

// A Topic is a conversation without its turns.
type Topic struct {
	ID    string    `json:"id"`
	Agent string    `json:"agent"`
	Title string    `json:"title" doc:"The first question, or empty once that is erased."`
	At    time.Time `json:"at"`
	Cases []string  `json:"cases,omitempty" doc:"Those that the agent is shown."`
}

// A Conversation is one person's with one agent.
type Conversation struct {
	Topic
	Answers []Answer `json:"answers" nullable:"false" doc:"One for each question, the oldest first."`
	Budget  Budget   `json:"budget" doc:"That of this conversation."`
}

// An Answer is a question with what has come of it.
type Answer struct {
	Run      string    `json:"run"`
	At       time.Time `json:"at"`
	Question string    `json:"question" doc:"As the model has got it."`
	State    string    `json:"state" enum:"pending,answered,unknown,erased"`
	Text     string    `json:"text,omitempty" doc:"A model's words. With the state unknown, they say what is missing."`
	Setback  *Setback  `json:"setback,omitempty" doc:"With the state unknown: why there are no such words."`
	Charts   []Chart   `json:"charts,omitempty"`
	Prepared *Prepared `json:"prepared,omitempty"`
	Remember string    `json:"remember,omitempty" doc:"A fact that the model suggests. Only the person can store it."`
}

// Prepared is a proposal that the person can ask for.
type Prepared struct {
	Case      string `json:"case"`
	Tool      string `json:"tool"`
	Draft     string `json:"draft,omitempty" doc:"A model's words, which would be part of the plan."`
	Requested bool   `json:"requested"`
}

// An Asking is a person's question.
type Asking struct {
	Text string `json:"text" minLength:"1" maxLength:"2000"`
}

// A FirstQuery begins a conversation.
type FirstQuery struct {
	Asking
	Case string `json:"case,omitempty" nullable:"true" maxLength:"64" pattern:"^[ -~]*$" doc:"For my-agent. Without one, it is shown the most pressing cases of your desks."`
}

// An AnswerName names the answer whose proposal is wanted.
type AnswerName struct {
	Run string `json:"run" maxLength:"64"`
}

// A Remembered fact goes to the caller's own agent with each question.
type Remembered struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// A Reminder is a fact that is to be remembered.
type Reminder struct {
	Text string `json:"text" minLength:"1" maxLength:"300"`
}

func conversationPath(id string) string { return "/v1/conversations/" + url.PathEscape(id) }

// Conversations lists a page of the caller's own.
func (c *Client) Conversations(ctx context.Context, agent, cursor string) (Conversations, error) {
	return Get[Conversations](ctx, c, agentPath(agent)+"/conversations?limit=20&cursor="+url.QueryEscape(cursor))
}

// Begin starts a conversation. Its answer is pending.
func (c *Client) Begin(ctx context.Context, agent, caseID, question string) (Conversation, error) {
	return post[Conversation](ctx, c, agentPath(agent)+"/conversations", FirstQuery{Asking{question}, caseID})
}

// Ask adds a question.
func (c *Client) Ask(ctx context.Context, id, question string) (Conversation, error) {
	return post[Conversation](ctx, c, conversationPath(id)+"/questions", Asking{question})
}

// Conversation reads one.
func (c *Client) Conversation(ctx context.Context, id string) (Conversation, error) {
	return Get[Conversation](ctx, c, conversationPath(id))
}

// RequestPrepared has what an answer has prepared proposed. The caller cannot approve it.
func (c *Client) RequestPrepared(ctx context.Context, id, run string) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, conversationPath(id)+"/request", AnswerName{run})
}

// Remembered lists the caller's facts.
func (c *Client) Remembered(ctx context.Context) (Page[Remembered], error) {
	return Get[Page[Remembered]](ctx, c, "/v1/me/facts")
}

// Remember adds one.
func (c *Client) Remember(ctx context.Context, text string) (Page[Remembered], error) {
	return post[Page[Remembered]](ctx, c, "/v1/me/facts", Reminder{text})
}

// ForgetFact deletes one.
func (c *Client) ForgetFact(ctx context.Context, id string) (Page[Remembered], error) {
	return post[Page[Remembered]](ctx, c, "/v1/me/facts/"+url.PathEscape(id)+"/forget", struct{}{})
}
