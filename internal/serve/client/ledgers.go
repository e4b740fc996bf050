package client

import (
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// An Offer is an action that a person may ask for on a case, besides its remedy.
type Offer struct {
	Tool      string              `json:"tool"`
	Policy    string              `json:"policy" enum:"one_person,four_eyes"`
	Arguments json.RawMessage     `json:"arguments" doc:"As code has prepared them."`
	Editable  []string            `json:"editable" nullable:"false" doc:"The arguments that the request may set."`
	Choices   map[string][]string `json:"choices,omitempty" doc:"The values that some of those can have."`
}

// An OfferRequest has an offer proposed. Whoever makes it cannot approve it.
type OfferRequest struct {
	Tool      string          `json:"tool" maxLength:"64" example:"log_note"`
	Arguments json.RawMessage `json:"arguments,omitempty" doc:"Values for editable arguments."`
	Remark
}

// A LedgerChange sets an entry, or lifts it.
type LedgerChange struct {
	Ledger string `json:"ledger" enum:"exception,resend_note,follow_up,contact_address,contract_state,log_note" example:"log_note"`
	Key    string `json:"key,omitempty" maxLength:"64" doc:"In an exception, the check that it switches off."`
	Value  string `json:"value,omitempty" maxLength:"254" doc:"The address, or the state of the contract."`
	Until  string `json:"until,omitempty" maxLength:"10" doc:"The last day of an exception, or the day of a follow-up."`
	Text   string `json:"text,omitempty" maxLength:"2000"`
	Lift   bool   `json:"lift,omitempty"`
}

// A LedgerEntry is one that stands.
type LedgerEntry struct {
	LedgerChange
	By string    `json:"by" doc:"A person, or the tool of an approved proposal."`
	At time.Time `json:"at"`
}

// StandingRejections are those of one partner that nothing has made good.
type StandingRejections struct {
	Items   []RejectedStream `json:"items" nullable:"false"`
	Partial bool             `json:"partial,omitzero" doc:"Whether only the latest rejected files were looked at."`
}

// A RejectedStream is one kind of message to a partner.
type RejectedStream struct {
	Type         string    `json:"type,omitempty" doc:"Absent if only the answers have been seen."`
	PIDs         string    `json:"pids,omitempty"`
	Transactions int       `json:"transactions"`
	Codes        []string  `json:"codes,omitempty"`
	References   []string  `json:"references" nullable:"false"`
	Since        time.Time `json:"since"`
}

// Offers lists what may be asked for on a case.
func (c *Client) Offers(ctx context.Context, id string) ([]Offer, error) {
	page, err := Get[Page[Offer]](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/offers")
	return page.Items, err
}

// Request has one of them proposed.
func (c *Client) Request(ctx context.Context, id string, r OfferRequest) (CaseDetail, error) {
	return post[CaseDetail](ctx, c, "/v1/cases/"+url.PathEscape(id)+"/request", r)
}

// Ledgers lists the entries about a partner, a Bilanzkreis, a day or a month.
func (c *Client) Ledgers(ctx context.Context, about string) ([]LedgerEntry, error) {
	page, err := Get[Page[LedgerEntry]](ctx, c, "/v1/ledgers/"+url.PathEscape(about))
	return page.Items, err
}

// ChangeLedger changes one, and returns them all.
func (c *Client) ChangeLedger(ctx context.Context, about string, change LedgerChange) ([]LedgerEntry, error) {
	page, err := post[Page[LedgerEntry]](ctx, c, "/v1/ledgers/"+url.PathEscape(about), change)
	return page.Items, err
}

// Rejections reads a partner's standing rejections.
func (c *Client) Rejections(ctx context.Context, mpid string) (StandingRejections, error) {
	return Get[StandingRejections](ctx, c, "/v1/partners/"+url.PathEscape(mpid)+"/rejections")
}
