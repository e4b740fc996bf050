package decisions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// people holds everyone who has signed in. The issuer keeps the accounts, so nobody else is known.
const people = "decision#people"

// These times are ours. Whoever has not been seen for the longer one may have left the company.
const (
	seenAnew  = 7 * 24 * time.Hour
	forgotten = 100 * 24 * time.Hour
)

// An acquaintance has the name and the roles of someone's latest token.
type acquaintance struct {
	policy.Principal
	Seen time.Time `json:"seen,omitzero"`
	// Visitor marks someone who has never worked on a case.
	Visitor bool `json:"visitor,omitzero"`
}

func personKey(id string) table.Key { return table.Key{Partition: people, Sort: canon.ID(26, id)} }

// meet is part of all work on a case. It notes who does it, and holds a deputy to the absence.
func (d *Desk) meet(ctx context.Context, tx *store.Tx, who policy.Principal) error {
	if err := holdMandate(ctx, tx, who); err != nil || who.IsAgent() {
		return err
	}
	return d.note(ctx, tx, who, true)
}

// Greet notes that who has signed in, and so counts as present and can be named in an absence.
func (d *Desk) Greet(ctx context.Context, who policy.Principal) error {
	return d.DB.Update(ctx, func(tx *store.Tx) error { return d.note(ctx, tx, who, false) })
}

// note reads once in a process for each person, and writes about once a week.
func (d *Desk) note(ctx context.Context, tx *store.Tx, who policy.Principal, working bool) error {
	who.For = nil
	current := func(a acquaintance) bool {
		return alike(a.Principal, who) && tx.Now.Sub(a.Seen) < seenAnew && (!working || !a.Visitor)
	}
	if known, ok := d.met.Load(who.ID); ok && current(known.(acquaintance)) {
		return nil
	}
	doc, err := store.Get[acquaintance](ctx, tx, personKey(who.ID))
	if err != nil {
		return err
	}
	if current(doc.Value) {
		d.met.Store(who.ID, doc.Value)
		return nil
	}
	doc.Value = acquaintance{who, tx.Now, !working && (doc.Value.Visitor || !doc.Exists())}
	store.Save(tx, doc)
	return recount(ctx, tx)
}

func alike(a, b policy.Principal) bool {
	return a.ID == b.ID && a.Name == b.Name && slices.Equal(a.Roles, b.Roles)
}

func person(who policy.Principal) policy.Principal {
	return policy.Principal{ID: who.ID, Name: who.Name}
}

// People returns those whom a case can be assigned to, by name.
func (d *Desk) People(ctx context.Context) ([]policy.Principal, error) {
	return d.everyone(ctx, func(a acquaintance) bool { return !a.Visitor })
}

// Known returns those who have signed in lately, by name.
func (d *Desk) Known(ctx context.Context) ([]policy.Principal, error) {
	now := d.DB.Now()
	return d.everyone(ctx, func(a acquaintance) bool { return now.Sub(a.Seen) < forgotten })
}

func (d *Desk) everyone(ctx context.Context, keep func(acquaintance) bool) (all []policy.Principal, _ error) {
	for doc, err := range store.All[acquaintance](ctx, d.DB, table.Query{Partition: people}) {
		if err != nil {
			return nil, err
		}
		if keep(doc.Value) {
			all = append(all, doc.Value.Principal)
		}
	}
	slices.SortFunc(all, func(a, b policy.Principal) int { return strings.Compare(a.String(), b.String()) })
	return all, nil
}

func (d *Desk) colleague(ctx context.Context, who policy.Principal, name string) (policy.Principal, error) {
	return pick(ctx, d.People, who, name, invalid("nobody called %.100q has worked on a case yet; they can claim it themselves", name))
}

func (d *Desk) acquainted(ctx context.Context, who policy.Principal, name string) (policy.Principal, error) {
	return pick(ctx, d.Known, who, name, invalid("nobody called %.100q has signed in lately; have them open the inbox once", name))
}

// pick finds someone by id or by name, and returns missing if there is nobody.
func pick(ctx context.Context, among func(context.Context) ([]policy.Principal, error), who policy.Principal, name string, missing error) (policy.Principal, error) {
	if name == who.ID {
		return who, nil
	}
	all, err := among(ctx)
	if i := slices.IndexFunc(all, func(p policy.Principal) bool { return p.ID == name }); i >= 0 {
		return all[i], nil
	}
	all = slices.DeleteFunc(all, func(p policy.Principal) bool { return !strings.EqualFold(p.Name, name) })
	switch {
	case err != nil:
		return policy.Principal{}, err
	case len(all) == 0:
		return policy.Principal{}, missing
	case len(all) > 1:
		return policy.Principal{}, invalid("several people are called %.100q; give the id", name)
	}
	return all[0], nil
}

// DeskOf returns the desk of a case's agent, unless a rule names another. A case without an active agent is everyone's.
func (d *Desk) DeskOf(c *cases.Case) agents.Desk {
	if a, err := d.Agents.Get(c.Agent); err == nil {
		return a.Desk.Routed(c.Finding.Ruling.Routes()...)
	}
	return agents.Desk{}
}

func (d *Desk) atDesk(who policy.Principal, c *cases.Case) error { return seated(who, d.DeskOf(c), c) }

// atEveryDesk is for deciding, which a rule may take from someone and give to nobody.
func atEveryDesk(who policy.Principal, a *agents.Agent, c *cases.Case) error {
	err := seated(who, a.Desk, c)
	for _, role := range c.Finding.Ruling.Routes() {
		err = cmp.Or(err, seated(who, a.Desk.Routed(role), c))
	}
	return err
}

func seated(who policy.Principal, desk agents.Desk, c *cases.Case) error {
	if !desk.Seats(who.Holder().Roles, c.Escalated) {
		return &Refusal{OtherDesk, fmt.Errorf("%w: this case is for the desk %s, and you have no role there",
			policy.ErrDenied, strings.Join(desk.Of(c.Escalated), ", "))}
	}
	return nil
}
