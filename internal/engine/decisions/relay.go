package decisions

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Relayed is a request that a person's own agent has prepared.
type Relayed struct {
	Through cases.Author
	// Basis is what [BasisOf] gave when it was prepared.
	Case, Basis, Tool string
	// Draft is for the tool's prose, the one argument that a model may write (G6).
	Draft string
	// Also adds to the same commit.
	Also func(*store.Tx) error
}

// BasisOf changes with a case's evidence, and with each proposal.
func BasisOf(c *cases.Case) string { return fmt.Sprint(c.Finding.Fingerprint(), "/", c.Proposals) }

// Relay is [Desk.Request] or, for a remedy that is no offer, [Desk.ProposeAgain]. It asks policy as their routes would.
// The person is the requester, even of a proposal that is only renewed (G5).
func (d *Desk) Relay(ctx context.Context, who policy.Principal, r Relayed) error {
	return d.work(ctx, who, r.Case, func(c *cases.Handle, p *proposals.Handle) error {
		offers, err := d.Offers(ctx, c.Case)
		if err == nil {
			err = r.Also(c.Tx)
		}
		if err != nil {
			return err
		}
		if r.Basis != BasisOf(c.Case) {
			return conflict(WrongState, "case %s has changed since this was prepared; ask your agent again", c.ID)
		}
		c.RecordFor(r.Through, "prepared", cases.Entry{Text: fmt.Sprintf("Prepared on behalf of %s, by their own agent.", who)})
		i := slices.IndexFunc(offers, func(o Offer) bool { return o.Tool.Name == r.Tool })
		if i < 0 && r.Draft == "" && c.Finding.Remedy != nil && c.Finding.Remedy.Tool == r.Tool {
			return d.relayRemedy(who, c, p)
		}
		if err := d.Gate.Policy.AllowRoute(who, policy.WorkCase, "request"); err != nil {
			return err
		}
		var changes json.RawMessage
		if i >= 0 && r.Draft != "" {
			changes = canon.JSON(map[string]string{offers[i].Tool.Prose: r.Draft})
		}
		return d.request(ctx, who, c, p, wish{tool: r.Tool, changes: changes, steered: true})
	})
}

func (d *Desk) relayRemedy(who policy.Principal, c *cases.Handle, p *proposals.Handle) error {
	if err := d.Gate.Policy.AllowRoute(who, policy.WorkCase, "propose-again"); err != nil {
		return err
	}
	if err := d.proposeAgain(who, c, p, ""); err != nil {
		return err
	}
	if by := c.Request.By; by != "" && by != who.ID {
		return conflict(WrongState, "someone else has asked for this remedy, and stays its requester; propose it again on the case itself")
	}
	c.Request.By, c.Request.Steered = who.ID, true
	return nil
}
