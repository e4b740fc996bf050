package notices

import (
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/absences"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// CallGap is the least time between two messages to an on-call channel. It is ours.
const CallGap = 5 * time.Minute

// OnCall has a channel told of its cases again and again, until someone claims them.
type OnCall struct {
	Every time.Duration
	// Risks and Kinds say which cases. Without Kinds, any will do.
	Risks, Kinds []string
	// Hours are those of a Werktag. The zero value is all day.
	Hours    Hours
	DaysOff  DaysOff
	Calendar *calendar.Calendar
}

// DaysOff says when someone is on call on a day that is no Werktag.
type DaysOff string

// The choices. The zero value is SameHours.
const (
	SameHours DaysOff = "same_hours"
	AllDay    DaysOff = "all_day"
	Never     DaysOff = "never"
)

func (c *OnCall) wants(kind string, f *skill.Finding) bool {
	return slices.Contains(c.Risks, f.Risk()) && (len(c.Kinds) == 0 || slices.Contains(c.Kinds, kind))
}

// reason narrows why others are told of a record, and adds that a case has become risky enough.
func (c *OnCall) reason(m *matter, seq int, why reason) reason {
	switch {
	case !c.wants(m.Kind, &m.Finding) || !m.Status.NeedsPeople():
		return ""
	case why != "" && why != redated:
		return why
	}
	for _, before := range slices.Backward(m.records[:seq-1]) {
		if before.Finding != nil {
			if is := m.records[seq-1].Finding; is != nil && c.wants(m.Kind, is) && !c.wants(m.Kind, before.Finding) {
				return arrived
			}
			break
		}
	}
	return ""
}

// heldBefore reports whether someone had the case before a record that was not their own doing.
func (m *matter) heldBefore(seq int) bool {
	taken := func(r record) bool { return r.kind == "claimed" || r.kind == "assigned" }
	return m.Assignee.ID != "" && m.records[seq-1].By.ID != m.Assignee.ID && !slices.ContainsFunc(m.records[seq:], taken)
}

func (c *OnCall) onDuty(day calendar.Date, clock calendar.TimeOfDay) bool {
	if (c.DaysOff == AllDay || c.DaysOff == Never) && !c.Calendar.IsWerktag(day) {
		return c.DaysOff == AllDay
	}
	return c.Hours == Hours{} || c.Hours.Contain(clock)
}

// from returns the first moment, from t on, at which someone is on call.
func (c *OnCall) from(t time.Time) time.Time {
	if c.onDuty(calendar.DateOf(t), calendar.TimeOf(t)) {
		return t
	}
	for day := calendar.DateOf(t); ; day = day.AddDays(1) {
		for _, clock := range []calendar.TimeOfDay{0, c.Hours.From} {
			if at := clock.On(day); at.After(t) && c.onDuty(day, clock) {
				return at
			}
		}
	}
}

// next returns when the next call is due, or zero if no case waits.
func (c *OnCall) next(b backlog, st state, now time.Time) time.Time {
	var moments []time.Time
	if len(b.calls) > 0 {
		moments = append(moments, st.RemindAt)
	}
	if len(b.news) > 0 {
		moments = append(moments, b.newsAt(Schedule{}, st, now))
	}
	if len(moments) == 0 {
		return time.Time{}
	}
	due := slices.MinFunc(moments, time.Time.Compare)
	return c.from(later(later(due, st.Minute.Add(CallGap)), later(st.RetryAt, now)))
}

// calls holds an entry for each waiting case that the channel has heard of. Only posts write it.
func (ch *Channel) calls() store.Shards {
	return store.Shards{Name: "notice#" + ch.Name + "#calls", Count: 4}
}

func (ch *Channel) callKey(id string) table.Key {
	return table.Key{Partition: ch.calls().For(id), Sort: id}
}

// call sends one message about all of the channel's cases that nobody has. A case that is claimed or
// snoozed keeps its entry, so the calls go on if it is released, wakes up or loses its assignee to a holiday.
func (o *Office) call(ctx context.Context, ch *Channel, b backlog, s state) (attempt, error) {
	now := o.DB.Now()
	if due := ch.OnCall.next(b, s, now); due.IsZero() || due.After(now) {
		return attempt{}, nil
	}
	all := slices.Concat(b.calls, b.news)
	matters, err := o.readAll(ctx, all, false)
	if err != nil {
		return attempt{}, err
	}
	away, err := absences.Read(ctx, o.DB, now)
	if err != nil {
		return attempt{}, err
	}
	waits := func(m *matter) bool { return m.Status.NeedsPeople() && ch.OnCall.wants(m.Kind, &m.Finding) }
	var told []entry
	for _, e := range all {
		m := matters[e.Case]
		if nobodys := away.Cover(m.Assignee, now).ID == ""; waits(m) && (nobodys || e.Held) {
			e.Status = m.Status
			told = append(told, e)
		}
	}

	lines := linesOf(told, matters, now)
	w := writer{ch.Language, o.URL, now}
	m := w.waiting(lines, ch.Way.Room)
	if len(lines) > 0 && !slices.ContainsFunc(lines, func(l *line) bool { return l.latest.Seq > 0 }) {
		m.Title += " · " + w.unclaimed
	}
	// Each reminder has an id of its own, or a mailbox would take it for a repeat.
	m.ID = canon.ID(26, ch.Name, canon.Hash(told), store.Stamp(s.RemindAt), canon.Hash(m))
	result, err := ch.deliver(ctx, m)
	if err != nil || result.failure != nil {
		return result, err
	}

	// If we stop here, the message is sent again.
	ctx = context.WithoutCancel(ctx)
	result.remindAt = now.Truncate(time.Minute).Add(ch.OnCall.Every)
	if err := o.keepCalls(ctx, ch, b.calls, matters, waits); err != nil {
		return result, err
	}
	return result, o.remove(ctx, ch, b.news)
}

// keepCalls leaves an entry for exactly those of the matters that still wait. It writes only what differs.
func (o *Office) keepCalls(ctx context.Context, ch *Channel, calls []entry, matters map[string]*matter, waits func(*matter) bool) error {
	kept := map[string]bool{}
	for _, e := range calls {
		kept[e.Case] = true
	}
	var changed []string
	for id, m := range matters {
		if waits(m) != kept[id] {
			changed = append(changed, id)
		}
	}
	for batch := range slices.Chunk(changed, table.MaxWrites) {
		err := o.DB.Update(ctx, func(tx *store.Tx) error {
			for _, id := range batch {
				if kept[id] {
					tx.Delete(ch.callKey(id))
					continue
				}
				doc, err := store.Get[entry](ctx, tx, ch.callKey(id))
				if err != nil {
					return err
				}
				doc.Value = entry{Case: id}
				store.Save(tx, doc)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
