package decisions

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// resume takes up a proposal that has an intent and no result.
func (x *execution) resume(ctx context.Context) (*call, error) {
	doc, err := store.Get[intent](ctx, x.tx, intentKey(x.p.Key))
	if err != nil {
		return nil, err
	}
	orphaned := x.Alone && doc.Value.Owner != x.Instance
	if !orphaned && x.tx.Now.Before(doc.Value.settled()) {
		// Its owner may be in the middle of the call.
		outbox.Add(x.tx, outbox.Task{Kind: outbox.Execute, Proposal: x.p.ID, Due: doc.Value.settled()})
		return nil, nil
	}
	if !orphaned || x.tool == nil || x.tool.Lookup == nil || !x.tx.Now.Before(doc.Value.settled()) {
		return nil, x.inquire(ctx, doc)
	}

	// The process that made the call is dead, most likely before it called. If
	// the other system has not heard of the key, the same call is made at once;
	// should the first still be on its way, the key makes them one action.
	restored, err := restore.Read(ctx, x.DB)
	if err != nil {
		return nil, err
	}
	if action, err := x.tool.Lookup(ctx, x.p.Key); err == nil && !restored.Held() && action.Status == connector.NotDone {
		look, _, err := x.recheck(ctx)
		if err != nil {
			return nil, err
		}
		if look != nil {
			again := x.intend(x.p.Key, doc, look)
			again.repeated = true
			return again, nil
		}
	}
	return nil, x.inquire(ctx, doc)
}

// inquire asks the other system about a call whose caller is no longer waiting for it.
func (x *execution) inquire(ctx context.Context, doc *store.Doc[intent]) error {
	if x.tool == nil || x.tool.Lookup == nil {
		x.doubt("There is no way to ask.")
		return nil
	}
	action, err := x.tool.Lookup(ctx, x.p.Key)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && action.Status == connector.Done:
		return x.received(ctx, action.Receipt)
	case x.tx.Now.Before(doc.Value.settled()):
		x.c.Record("postponed", x.p.Set(proposals.Executing, "It is not yet known whether it was sent. Klärfall asks again once the call can no longer take effect."))
		x.retryAt(doc.Value.settled())
	case err == nil && action.Status == connector.NotDone:
		doc.Value.Unsent = true
		store.Save(x.tx, doc)
		x.yield(passing("The market system confirms that the call had no effect."))
	case err == nil:
		x.doubt("The market system cannot say.")
	case x.p.Setbacks+1 < patience:
		x.c.Record("postponed", x.p.Set(proposals.Executing, fmt.Sprintf("Asking whether it was sent failed: %v. Klärfall asks again.", err)))
		x.setback()
	default:
		x.doubt(fmt.Sprintf("Asking keeps failing: %v.", err))
	}
	return nil
}

func (x *execution) doubt(why string) {
	x.c.HandOver("in_doubt", x.p.Set(proposals.InDoubt, fmt.Sprintf(
		"It is not known whether this was sent, so it is not sent again. %s Find out in the sending system, then say so with `klaerfall settle %s`.", why, x.p.ID)))
	x.c.LookAgain()
}

// obey draws the consequences of a person's ruling on a doubt, if there is one.
func (x *execution) obey(ctx context.Context) error {
	ballot, err := store.Get[Ballot](ctx, x.tx, ballotKey(x.p.ID))
	if err != nil || ballot.Value.Ruling == nil {
		return err
	}
	doc, err := store.Get[intent](ctx, x.tx, intentKey(x.p.Key))
	if err != nil {
		return err
	}
	if ruling := ballot.Value.Ruling; ruling.Sent {
		if ruling.Receipt.SentAt.IsZero() {
			ruling.Receipt.SentAt = doc.Value.began()
		}
		return x.landed(ctx, ruling.Receipt)
	}
	// One person's word must not send what took two to approve, so this proposal ends.
	doc.Value.Unsent = true
	store.Save(x.tx, doc)
	x.c.HandOver("failed", x.p.Set(proposals.Failed, "Nothing was sent. Have it proposed again, or deal with it yourself."))
	x.c.LookAgain()
	return nil
}
