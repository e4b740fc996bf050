package directory

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// entryKind is that of a record about any ledger but the deferrals.
const entryKind = "entered"

// Enter sets or lifts an entry about a partner in a person's name, and records that in the partner's chain.
func (d Directory) Enter(ctx context.Context, who policy.Principal, l mako.Ledger, c ledgers.Change) error {
	c.On = calendar.DateOf(d.DB.Now()).String()
	e, err := c.Entry(l)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	switch {
	case mako.IsPartner(c.About) && !d.Site.Ours(c.About), l == mako.ContractStates && ident.CheckEIC(c.About) == nil:
	case l == mako.LogNotes && (isDay(c.About) || isDay(c.About+"-01") || ident.CheckEIC(c.About) == nil):
	default:
		return fmt.Errorf("%w: this entry cannot be about %.40q; name a partner by its MP-ID", ErrInvalid, c.About)
	}
	if l == mako.LogNotes {
		e.Key = ""
	}
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		r := facts.NewReader(d.DB)
		old, err := mako.ReadEntry(ctx, r, c.About, l, e.Key)
		if err != nil {
			return err
		}
		if c.Lift && !old.Stands() {
			return fmt.Errorf("%w: there is no such entry to lift", ErrInvalid)
		}
		e.Signature = mako.Sign(who.String(), tx.Now, old.Revision)
		if err := record(ctx, tx, c.About, entryKind, e); err != nil {
			return err
		}
		return facts.Backfill(ctx, tx, []facts.Entry{ledgers.Fact(c.About, e)}, tx.Now, time.Time{})
	})
}

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func record(ctx context.Context, tx *store.Tx, mpid, kind string, payload any) error {
	head, err := store.Get[journal.Head](ctx, tx, chainKey(mpid))
	if err == nil {
		journal.AppendSealed(tx, Chain(mpid), &head.Value, kind, payload)
		store.Save(tx, head)
	}
	return err
}
