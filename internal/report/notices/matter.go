package notices

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A matter is a case as it stands now.
type matter struct {
	*cases.Case
	// expires is when its approval does, if one is awaited.
	expires time.Time
	records []record
}

func (o *Office) read(ctx context.Context, id string, withRecords bool) (*matter, error) {
	m := &matter{}
	err := o.DB.Update(ctx, func(tx *store.Tx) error { // it writes nothing
		c, err := cases.Get(ctx, tx, cases.Author{}, id)
		if err != nil {
			return err
		}
		if m.Case = c.Case; c.Status != cases.ToApprove {
			return nil
		}
		p, err := proposals.Last(ctx, c)
		if p != nil && p.State == proposals.Proposed {
			m.expires = p.ExpiresAt
		}
		return err
	})
	if err == nil && withRecords {
		m.records, err = readRecords(ctx, o.DB, m.Case)
	}
	return m, err
}

// deadlines returns the market's and that of the approval, as far as there are any.
func (m *matter) deadlines() []time.Time {
	return slices.DeleteFunc([]time.Time{m.Finding.Due, m.expires}, time.Time.IsZero)
}

// needs reports whether an entry is still worth telling. A snooze hides no deadline.
func (m *matter) needs(e entry, now time.Time) bool {
	if e.Deadline {
		return m.Status.NeedsPeople() && slices.ContainsFunc(m.deadlines(), e.At.Equal)
	}
	return m.Status == e.Status && !m.SnoozedUntil.After(now)
}

// A record is one of a case's chain.
type record struct {
	cases.Entry
	kind string
	at   time.Time
}

func readRecords(ctx context.Context, db *store.DB, c *cases.Case) ([]record, error) {
	chain, err := journal.Read(ctx, db, cases.Chain(c.ID), c.Chain)
	if err != nil {
		return nil, err
	}
	if len(chain) != c.Chain.Seq {
		return nil, fmt.Errorf("case %s has %d of its %d records", c.ID, len(chain), c.Chain.Seq)
	}
	records := make([]record, len(chain))
	for i, r := range chain {
		records[i] = record{kind: r.Header.Kind, at: r.Header.Time}
		if records[i].Entry, err = cases.EntryOf(&r); err != nil {
			return nil, fmt.Errorf("record %d of case %s: %w", r.Header.Seq, c.ID, err)
		}
	}
	return records, nil
}

// reason returns "" for a record that asks nothing new of anyone.
func (m *matter) reason(seq int) reason {
	r, before := m.records[seq-1], m.records[:seq-1]
	switch {
	case !r.Status.NeedsPeople() || !m.Status.NeedsPeople():
		return ""
	case r.kind == "escalated":
		return escalated
	case r.kind == "approved" && r.Status == cases.ToApprove:
		return seconded
	case r.kind == "proposed", seq == 1, before[seq-2].Status != r.Status:
		return arrived
	case r.Finding != nil && !r.Finding.Due.Equal(lastDue(before)):
		return redated
	}
	return ""
}

func lastDue(records []record) time.Time {
	for _, r := range slices.Backward(records) {
		if r.Finding != nil {
			return r.Finding.Due
		}
	}
	return time.Time{}
}
