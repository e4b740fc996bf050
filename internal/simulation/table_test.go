package simulation

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

// faultyTable is the table as one process reaches it.
type faultyTable struct{ *process }

func (t faultyTable) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if err := t.read(); err != nil {
		return table.Item{}, err
	}
	return t.table.Get(ctx, key)
}

func (t faultyTable) Query(ctx context.Context, q table.Query) (table.Page, error) {
	// A listing asks its shards from goroutines of its own, which must neither
	// sleep nor draw a random number.
	if q.Index != table.Primary {
		return t.index.query(ctx, q, t.now)
	}
	if strings.HasPrefix(q.Partition, "counsel#") || strings.HasPrefix(q.Partition, "tally#") || strings.Contains(q.Partition, "#parked") {
		return t.table.Query(ctx, q)
	}
	if err := t.read(); err != nil {
		return table.Page{}, err
	}
	return t.table.Query(ctx, q)
}

func (t faultyTable) read() error {
	switch {
	case !t.survivesTravel():
		return errKilled
	case t.strikes(throttled):
		return table.ErrBusy
	case t.strikes(readFails):
		return errInjected
	}
	return nil
}

func (t faultyTable) Commit(ctx context.Context, writes []table.Write) error {
	switch {
	case !t.survivesTravel():
		return errKilled
	case t.strikes(crashBefore):
		return t.crash()
	case t.strikes(throttled):
		return table.ErrBusy
	case t.strikes(commitLost):
		return errInjected
	case t.relayed && t.strikes(commitLate):
		t.after(t.upTo(5*time.Second), t.running.name, func() { _ = t.land(writes) })
		return errInjected
	}
	if err := t.land(writes); err != nil {
		return err
	}
	switch {
	case t.strikes(crashAfter):
		return t.crash()
	case !t.survivesTravel():
		return errKilled
	case t.strikes(commitLands):
		return errInjected
	}
	return ctx.Err()
}

// land applies a commit, and tells everyone who watches the table.
func (w *world) land(writes []table.Write) error {
	err := w.table.Commit(w.Context(), writes)
	if errors.Is(err, table.ErrConflict) {
		w.reach("a commit loses a race")
	}
	if err != nil {
		return err
	}
	visible := w.now
	if w.relayed && w.chance(0.1) && w.strikes(indexLags) {
		visible = visible.Add(w.upTo(10 * time.Second))
	}
	w.index.pending = append(w.index.pending, update{visible, writes})
	c := w.enter(writes)
	for _, watch := range w.watchers {
		watch(c)
	}
	return nil
}

// An index is a copy of the table that takes the same commits, in order and some of them late.
type index struct {
	mu      sync.Mutex
	pending []update
	copy    *memory
}

type update struct {
	visible time.Time
	writes  []table.Write
}

func (x *index) query(ctx context.Context, q table.Query, now time.Time) (table.Page, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for ; len(x.pending) > 0 && !x.pending[0].visible.After(now); x.pending = x.pending[1:] {
		if err := x.copy.Commit(ctx, x.pending[0].writes); err != nil {
			return table.Page{}, err
		}
	}
	return x.copy.Query(ctx, q)
}
