package decisions

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// recollect finds out whether an action went out in the time that a restore has
// lost. The status is NotDone if it can go out, and an obstacle means that it must wait.
func (x *execution) recollect(ctx context.Context, key string) (connector.Action, *obstacle, error) {
	fresh := connector.Action{Status: connector.NotDone}
	if x.tool.Inward {
		return fresh, nil, nil
	}
	s, err := restore.Read(ctx, x.DB)
	switch {
	case err != nil:
		return fresh, nil, err
	case s.Held():
		return fresh, queued("Sending is held after a restore, until an administrator releases it."), nil
	case !s.Wary(x.tx.Now) && !s.Doubts(x.c.Case):
		return fresh, nil, nil
	}
	action := connector.Action{Status: connector.Unknown}
	if x.tool.Lookup != nil {
		if action, err = x.tool.Lookup(ctx, key); err != nil {
			return fresh, passing("After a restore, the market system is first asked whether this was sent, and that failed: %v.", err), ctx.Err()
		}
	}
	if action.Status == connector.Unknown && !s.Doubts(x.c.Case) {
		return fresh, nil, nil
	}
	return action, nil, nil
}

// remember stores the intent that the restore has lost, and makes no call.
func (x *execution) remember(ctx context.Context, key string, doc *store.Doc[intent], action connector.Action) error {
	doc.Value = intent{Proposal: x.p.ID, Owner: x.Instance, NotAfter: time.Time{}.Add(callWindow)} // it began at no known time
	store.Save(x.tx, doc)
	x.p.Key, x.c.Vetted = key, true
	if action.Status != connector.Done {
		x.doubt("It may have gone out in the time that a restore has lost.")
		return nil
	}
	x.c.Record("recollected", x.p.Set(proposals.Executing, "The market system says that this was sent in the time that a restore has lost."))
	return x.received(ctx, action.Receipt)
}
