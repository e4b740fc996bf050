package client

import (
	"context"
	"net/url"
	"strings"
	"time"
)

// Onboarding says how far one grid operator has come. A time that is absent has not been seen.
type Onboarding struct {
	Partner    string    `json:"partner"`
	Name       string    `json:"name,omitempty"`
	Stage      string    `json:"stage" enum:"new,written,answered,known,has_partin,done"`
	SupplyFrom string    `json:"supply_from,omitempty" format:"date"`
	WrittenAt  time.Time `json:"written_at,omitzero" doc:"Our last mail."`
	Replies    []Reply   `json:"replies" nullable:"false" doc:"The latest ten, the newest first, without their text."`
	PARTIN     string    `json:"partin" enum:"none,sent,accepted"`
	ZOE        string    `json:"zoe" enum:"none,sent,accepted"`
	FollowUp   string    `json:"follow_up,omitempty" format:"date" doc:"The day of a follow-up that is open."`
}

// A Reply is a received mail with its verdict.
type Reply struct {
	ID          string    `json:"id"`
	Partner     string    `json:"partner,omitempty"`
	From        string    `json:"from"`
	Subject     string    `json:"subject,omitempty"`
	Date        time.Time `json:"date"`
	Text        string    `json:"text,omitempty" doc:"The first 1000 characters, without quoted history."`
	Attachments []string  `json:"attachments,omitempty"`

	Verdict    string  `json:"verdict" enum:"confirmed,in_progress,needs_data,needs_contract,other_address,not_responsible,out_of_office,bounce,other"`
	Confidence float64 `json:"confidence"`
	Quotation  string  `json:"quotation,omitempty"`
	By         string  `json:"by" enum:"pattern,model,person"`
	Person     string  `json:"person,omitempty"`
	Sorted     bool    `json:"sorted" doc:"Whether the verdict counts. If not, it waits for the model or for a person."`
	// These say how the verdict came about.
	Pattern      string `json:"pattern" doc:"The verdict of the patterns."`
	Disagreement bool   `json:"disagreement,omitzero" doc:"Whether the model has given another."`
	Run          string `json:"run,omitempty" doc:"The run that asked the model."`
	Setback      string `json:"setback,omitempty" doc:"Why the model gave no verdict."`
}

// Verdicts lists those on a reply.
var Verdicts = strings.Fields("confirmed in_progress needs_data needs_contract other_address not_responsible out_of_office bounce other")

// A Ruling is a person's verdict on a reply.
type Ruling struct {
	Verdict string `json:"verdict" enum:"confirmed,in_progress,needs_data,needs_contract,other_address,not_responsible,out_of_office,bounce,other" example:"confirmed"`
	Partner string `json:"partner,omitempty" maxLength:"35" nullable:"true" doc:"An MP-ID, if the reply names none or the wrong one."`
}

// Reply reads one.
func (c *Client) Reply(ctx context.Context, id string) (Reply, error) {
	return Get[Reply](ctx, c, "/v1/replies/"+url.PathEscape(id))
}

// Sort gives a reply its verdict.
func (c *Client) Sort(ctx context.Context, id string, r Ruling) (Reply, error) {
	return post[Reply](ctx, c, "/v1/replies/"+url.PathEscape(id)+"/verdict", r)
}
