package decisions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// maxSnooze is ours.
const maxSnooze = 30 * 24 * time.Hour

// triage changes an unfinished case on behalf of someone at its desk.
func (d *Desk) triage(ctx context.Context, who policy.Principal, id string, change func(*cases.Handle) error) error {
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := cases.Get(ctx, tx, cases.Author{By: who}, id)
		if err != nil {
			return err
		}
		if c.Status == cases.Done {
			return conflict(WrongState, "case %s is already closed, as %s", id, c.Outcome)
		}
		if err := d.atDesk(who, c.Case); err != nil {
			return err
		}
		if err := change(c); err != nil {
			return err
		}
		return d.meet(ctx, tx, who)
	})
}

// Claim tells colleagues that who is on a case. It keeps nobody from acting, since four eyes take two.
func (d *Desk) Claim(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		switch c.Assignee.ID {
		case who.ID:
		case "":
			c.Assignee = person(who)
			c.Record("claimed", cases.Entry{Text: fmt.Sprintf("Claimed by %s.", who), Reason: reason})
		default:
			return conflict(WrongState, "%s already has case %s; assign it to yourself if you are taking over", c.Assignee, id)
		}
		return nil
	})
}

// Release gives a case back to its desk. Anyone there may, since its holder may be away.
func (d *Desk) Release(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		if c.Assignee.ID != "" {
			c.Assignee = policy.Principal{}
			c.Record("released", cases.Entry{Text: fmt.Sprintf("Released by %s.", who), Reason: reason})
		}
		return nil
	})
}

// Assign hands a case to someone who has worked here before, named by id or by name.
func (d *Desk) Assign(ctx context.Context, who policy.Principal, id, name, reason string) error {
	to, err := d.colleague(ctx, who, name)
	if err != nil {
		return err
	}
	staff, err := d.Staff(ctx)
	if err != nil {
		return err
	}
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		seated := func(as policy.Principal) bool { return d.atDesk(as, c.Case) == nil }
		if !seated(to) && !slices.ContainsFunc(staff.Mandates(to), seated) {
			return invalid("%s is not at the desk of this case; choose someone who is", to)
		}
		if c.Assignee.ID != to.ID {
			c.Assignee = person(to)
			c.Record("assigned", cases.Entry{Text: fmt.Sprintf("Assigned to %s by %s.", to, who), Reason: reason})
		}
		return nil
	})
}

// Comment adds to the timeline of any case, from any desk.
func (d *Desk) Comment(ctx context.Context, who policy.Principal, id, text string) error {
	if strings.TrimSpace(text) == "" {
		return invalid("the comment is empty; write something")
	}
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		c, err := cases.Get(ctx, tx, cases.Author{By: who}, id)
		if err != nil {
			return err
		}
		if c.Erased {
			return conflict(WrongState, "case %s has been erased, and takes no more comments", id)
		}
		c.Record("commented", cases.Entry{Text: fmt.Sprintf("%s commented.", who), Reason: text})
		return d.meet(ctx, tx, who)
	})
}

// Snooze takes a case out of its view until a time, or until something happens to it.
func (d *Desk) Snooze(ctx context.Context, who policy.Principal, id string, until time.Time, reason string) error {
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		p, err := proposals.Last(ctx, c)
		switch now, due := c.Tx.Now, c.Finding.Due; {
		case err != nil:
			return err
		case c.Status == cases.Open:
			return conflict(WrongState, "case %s waits for no person, so there is nothing to snooze", id)
		case !until.After(now) || until.Sub(now) > maxSnooze:
			return invalid("a snooze ends within the next 30 days; choose another time")
		case due.After(now) && !until.Before(due):
			return invalid("the deadline is %s; choose an earlier time", calendar.Spell(due))
		case p != nil && p.State == proposals.Proposed && !until.Before(p.ExpiresAt):
			return invalid("the proposal expires on %s; choose an earlier time", calendar.Spell(p.ExpiresAt))
		}
		c.SnoozedUntil = until.UTC().Truncate(time.Millisecond)
		c.Record("snoozed", cases.Entry{Text: fmt.Sprintf("Snoozed by %s until %s.", who, calendar.Spell(until)), Reason: reason})
		c.AttendAt(c.SnoozedUntil)
		return nil
	})
}

// Wake ends a snooze early.
func (d *Desk) Wake(ctx context.Context, who policy.Principal, id, reason string) error {
	return d.triage(ctx, who, id, func(c *cases.Handle) error {
		if !c.SnoozedUntil.IsZero() {
			c.SnoozedUntil = time.Time{}
			c.Record("woken", cases.Entry{Text: fmt.Sprintf("%s ended the snooze.", who), Reason: reason})
		}
		return nil
	})
}
