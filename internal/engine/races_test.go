package engine_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// answerDue is that of the PARTIN which [engine.sent] ingests.
var answerDue = time.Date(2026, time.December, 15, 11, 0, 0, 0, time.UTC)

func (e *engine) sent() { e.ingest(partin("P1", monday).Bytes()) }

// lookElsewhere has another worker look at P1, with that clock and that table.
func (e *engine) lookElsewhere(now time.Time, tab table.Table) {
	e.t.Helper()
	db := store.DB{Table: tab, Clock: func() time.Time { return now }, Writer: e.db.Writer}
	other := &rounds.Rounds{DB: &db, Agents: e.rounds.Agents, Gate: e.rounds.Gate}
	must(e.t, other.Look(e.t.Context(), outbox.Task{Agent: "mako-exception-handler", Subject: "exchange/" + us + ":" + partner + ":P1"}))
}

// unreadable fails every read of facts, and runs meanwhile before the first failure.
type unreadable struct {
	table.Table
	meanwhile func()
}

func (u *unreadable) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if !strings.HasPrefix(key.Partition, "facts#") {
		return u.Table.Get(ctx, key)
	}
	if u.meanwhile != nil {
		u.meanwhile()
		u.meanwhile = nil
	}
	return table.Item{}, errors.New("unreadable")
}

func (e *engine) wantOpen(kinds ...string) {
	e.t.Helper()
	open, _, err := cases.List(e.t.Context(), e.db, "open", "", 100)
	must(e.t, err)
	var got []string
	for _, c := range open {
		got = append(got, c.Value.Kind)
	}
	if diff := cmp.Diff(kinds, got); diff != "" {
		e.t.Fatalf("the open cases (-want +got):\n%s", diff)
	}
}

func TestSlowClockDoesNotTakeADeadlineBack(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	e.sent()
	e.advance(answerDue.Sub(e.now))
	e.wantOpen("unanswered")
	e.lookElsewhere(answerDue.Add(-time.Second), e.db.Table)
	e.wantOpen("unanswered")
}

func TestRetryIsNotLeftToATimerThatHasJustFired(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	e.sent()
	e.accept("P1")
	e.advance(answerDue.Sub(e.now))
	// This look began ten seconds before the timer, and commits after it.
	e.lookElsewhere(answerDue.Add(-10*time.Second), &unreadable{Table: e.db.Table})
	e.advance(time.Hour)
	e.wantOpen()
}

func TestOutageIsNotReportedForASubjectThatHasJustRecovered(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	e.sent()
	e.lookElsewhere(e.now, &unreadable{Table: e.db.Table})
	e.lookElsewhere(e.now, &unreadable{e.db.Table, func() { e.lookElsewhere(e.now, e.db.Table) }})
	e.advance(time.Hour)
	e.wantOpen()
}

func (e *engine) timers() (all []outbox.Task) {
	for task, err := range outbox.Pending(e.t.Context(), e.db) {
		if must(e.t, err); task.Kind == outbox.Timer && task.Due.Before(answerDue) {
			all = append(all, task)
		}
	}
	slices.SortFunc(all, func(a, b outbox.Task) int { return a.Due.Compare(b.Due) })
	return all
}

func TestTimerThatComesAgainBeginsNoSeriesOfItsOwn(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	e.sent()
	e.db.Table = &unreadable{Table: e.db.Table}
	e.lookElsewhere(e.now, e.db.Table)
	first := e.timers()[0]
	e.advance(first.Due.Sub(e.now))
	e.now = e.timers()[0].Due.Add(-time.Second)
	must(t, e.deliver(first))
	if got := e.timers(); len(got) != 1 {
		t.Errorf("the check is tried again by %+v, want one timer", got)
	}
}

func TestLooksThinOutWhileAFileIsBeingRead(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	e.sent()
	mark := func(change func(context.Context, *store.Tx, facts.Subject, string) error) {
		must(t, e.db.Update(t.Context(), func(tx *store.Tx) error {
			return change(t.Context(), tx, mako.Link{Sender: partner, Receiver: us}.Source(), "large")
		}))
	}
	wantPause := func(least, most time.Duration) {
		t.Helper()
		if got := e.timers(); len(got) != 1 || got[0].Due.Sub(e.now) < least || got[0].Due.Sub(e.now) > most {
			t.Fatalf("at %v the next looks are %+v, want one in %v to %v", e.now, got, least, most)
		}
	}
	wait := func(d time.Duration) {
		for end := e.now.Add(d); e.now.Before(end); {
			e.advance(e.timers()[0].Due.Sub(e.now))
		}
	}

	for range 2 { // the second file starts afresh
		mark(facts.BeginReading)
		e.lookElsewhere(e.now, e.db.Table)
		wantPause(15*time.Second, 15*time.Second)
		wait(4 * time.Minute)
		wantPause(time.Minute, 75*time.Second)
		wait(2 * time.Hour)
		wantPause(15*time.Minute, 15*time.Minute)

		mark(facts.EndReading)
		e.advance(15 * time.Minute)
		if got := e.timers(); len(got) != 0 {
			t.Fatalf("after the file, %+v still wait for it", got)
		}
	}
}

// interrupted runs meanwhile before its first read of a proposal.
type interrupted struct {
	table.Table
	meanwhile func()
}

func (i *interrupted) Get(ctx context.Context, key table.Key) (table.Item, error) {
	if meanwhile := i.meanwhile; meanwhile != nil && strings.HasPrefix(key.Sort, "proposal#") {
		i.meanwhile = nil
		meanwhile()
	}
	return i.Table.Get(ctx, key)
}

func TestCaseThatIsDismissedAsItsSendIsRecordedKeepsItsClaim(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	id := e.rejection()
	e.decide(id, true, "a")
	e.vote(id, true, "b")
	e.db.Table = &interrupted{e.db.Table, func() { e.advance(0) }}
	must(t, e.executor.Dismiss(t.Context(), operator("c"), id, ""))
	c, err := cases.Read(t.Context(), e.db, id)
	must(t, err)
	if c.Outcome != cases.Dismissed || c.Action == nil || !c.ClaimsUntil.After(e.now) {
		t.Errorf("the case ends as %s, with the action %+v and a claim until %v", c.Outcome, c.Action, c.ClaimsUntil)
	}
}
