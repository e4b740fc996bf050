// Package decisions is where people say yes or no, and where what they
// approved is carried out once.
//
// Its stored items have key prefixes of their own, so that on AWS only the API
// can write a decision and only the executor an intent. The executor takes its
// authority from those, never from a proposal's state.
package decisions

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A Desk takes people's decisions. It is safe for concurrent use, also across processes.
type Desk struct {
	DB     *store.DB
	Agents *agents.Live
	Gate   *proposals.Gate

	// met holds, by id, each acquaintance that is known to be stored.
	met sync.Map
}

// A Conflict means that the case or proposal is not in the state that the
// request assumes. Show the current one; repeating the request cannot succeed.
type Conflict struct {
	Reason Reason
	Detail string
}

// A Reason names a conflict for programs.
type Reason string

// The reasons.
const (
	Stale      Reason = "stale"
	Expired    Reason = "expired"
	Decided    Reason = "already_decided"
	WrongState Reason = "wrong_state"
)

func (c *Conflict) Error() string { return c.Detail }

func conflict(reason Reason, format string, args ...any) error {
	return &Conflict{reason, fmt.Sprintf(format, args...)}
}

// Invalid says what is wrong with a request. Have the person correct it.
type Invalid string

func (i Invalid) Error() string { return string(i) }

func invalid(format string, args ...any) error { return Invalid(fmt.Sprintf(format, args...)) }

// A Ballot holds what people decided about one proposal.
type Ballot struct {
	Approvals []Vote `json:"approvals,omitempty"`
	// Lapsed are the approvals of deputies whose right ended while the proposal waited.
	Lapsed    []Vote `json:"lapsed,omitempty"`
	Rejection *Vote  `json:"rejection,omitempty"`
	// Withdrawn says that a person has dismissed or dealt with the case while the proposal was approved.
	Withdrawn bool `json:"withdrawn,omitzero"`
	// Ruling settles an execution that was in doubt.
	Ruling *Ruling `json:"ruling,omitempty"`
}

// A Vote is one person's yes or no to one plan.
type Vote struct {
	By       policy.Principal `json:"by"`
	At       time.Time        `json:"at"`
	PlanHash string           `json:"plan_hash"`
	// Advisory marks a vote on a proposal that was shown as one that sends nothing.
	Advisory bool `json:"advisory,omitzero"`
}

// A Ruling is what a person found out about an execution that was in doubt.
type Ruling struct {
	By      policy.Principal  `json:"by"`
	Sent    bool              `json:"sent"`
	Receipt connector.Receipt `json:"receipt,omitzero"`
}

func ballotKey(proposal string) table.Key {
	return table.Key{Partition: "decision#" + proposal, Sort: "ballot"}
}

// Ballot returns the decisions on a proposal, as the next decision would find them.
func (d *Desk) Ballot(ctx context.Context, p *proposals.Proposal) (Ballot, error) {
	doc, err := store.Read[Ballot](ctx, d.DB, ballotKey(p.ID))
	if err != nil {
		return Ballot{}, err
	}
	if p.State == proposals.Proposed {
		_, err = doc.Value.lapse(ctx, d.DB, d.DB.Now())
	}
	return doc.Value, err
}
