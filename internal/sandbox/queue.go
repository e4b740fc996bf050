package sandbox

import (
	"context"
	"fmt"
)

// Pending signals that files wait for [Market.Flush]: after Open if any were
// left, and whenever one is added. Signals coalesce. A failed Flush sends none,
// so that a loop does not spin; it should try again after a pause of its own.
// With a shared [Log], only the files that this process adds are signalled.
func (m *Market) Pending() <-chan struct{} { return m.pending }

func (m *Market) signalPending() {
	select {
	case m.pending <- struct{}{}:
	default:
	}
}

// Flush hands the waiting files, of any [Kind], to deliver, oldest first, until none is left or
// deliver fails. A file leaves the queue only after deliver has returned nil,
// so it may come again after a crash. Deliver may call the market's routes, but
// not Flush; concurrent calls of Flush take turns. Those of different
// processes do not: they may deliver the same file, but never skip one.
func (m *Market) Flush(ctx context.Context, deliver func(ctx context.Context, file []byte) error) (delivered int, err error) {
	m.flushing.Lock()
	defer m.flushing.Unlock()
	for {
		next, err := view(ctx, m, (*state).head)
		if err != nil || next.file == nil {
			return delivered, err
		}
		if err := ctx.Err(); err != nil {
			return delivered, err
		}
		if err := deliver(ctx, next.file); err != nil {
			return delivered, fmt.Errorf("sandbox: deliver a file: %w", err)
		}
		delivered++
		err = m.update(ctx, func(t *turn) error {
			if t.state.delivered == next.place { // or another process was faster
				t.entry.Delivered = 1
			}
			return nil
		})
		if err != nil {
			return delivered, err
		}
	}
}

// A waiting file's place is the number of files that were ever queued before it.
type waiting struct {
	file  []byte
	place int
}

// head returns a copy of the oldest waiting file, if there is one.
func (s *state) head() (waiting, error) {
	if len(s.queue) == 0 {
		return waiting{}, nil
	}
	return waiting{file: cook(s.queue[0]), place: s.delivered}, nil
}

func (t *turn) queue(file []byte) { t.entry.Queued = append(t.entry.Queued, file) }
