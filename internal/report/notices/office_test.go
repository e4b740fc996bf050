package notices_test

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/notices"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An office has one channel, and a clock and an outbox that only the test moves.
type office struct {
	*notices.Office
	t    *testing.T
	now  time.Time
	sent []notices.Message
	// sending runs within the next send.
	sending func()
}

func newOffice(t *testing.T, ch notices.Channel) *office {
	t.Helper()
	table, err := embedded.OpenFS(vfs.NewMem(), "table")
	must(t, err)
	t.Cleanup(func() { must(t, table.Close()) })
	o := &office{t: t, now: time.Date(2026, 11, 10, 9, 0, 0, 0, time.UTC)}
	ch.Name, ch.Language, ch.Schedule.Lead = "chat", notices.English, time.Hour
	ch.Way = notices.Way{Room: notices.ByWebhook(nil, nil).Room, Send: func(_ context.Context, m notices.Message) error {
		o.sent = append(o.sent, m)
		if meanwhile := o.sending; meanwhile != nil {
			o.sending = nil
			meanwhile()
		}
		return nil
	}}
	o.Office = &notices.Office{
		DB:  &store.DB{Table: table, Clock: func() time.Time { return o.now }, Notifies: true, NotifiesAll: ch.Log},
		Log: slog.New(slog.DiscardHandler), URL: "https://klaerfall.example", Channels: []*notices.Channel{&ch}, Agents: &agents.Live{},
	}
	return o
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// raise opens or updates the n-th case, and has its records queued.
func (o *office) raise(n int, f skill.Finding) {
	o.t.Helper()
	ctx := o.t.Context()
	if f.Evidence = canon.JSON(n); f.Summary == "" {
		f.Summary = "Case " + strconv.Itoa(n)
	}
	must(o.t, o.DB.Update(ctx, func(tx *store.Tx) error {
		s, err := cases.GetStanding(ctx, tx, cases.SystemAuthor(), "agent", facts.Subject{Type: "thing", ID: strconv.Itoa(n)})
		must(o.t, err)
		c, err := s.Raise(ctx, "odd", &f)
		if err == nil && c.Status == cases.Open {
			c.Move(cases.Failed, "failed", cases.Entry{Text: "It failed."})
		}
		return err
	}))
	o.deliver(outbox.Notify)
}

func (o *office) pending(kind outbox.Kind) (tasks []outbox.Task) {
	for task, err := range outbox.Pending(o.t.Context(), o.DB) {
		if must(o.t, err); task.Kind == kind {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func (o *office) deliver(kind outbox.Kind) {
	for {
		due := slices.DeleteFunc(o.pending(kind), func(task outbox.Task) bool { return task.Due.After(o.now) })
		if len(due) == 0 {
			return
		}
		for _, task := range due {
			if kind == outbox.Notify {
				must(o.t, o.Queue(o.t.Context(), task.Records))
			} else {
				must(o.t, o.Post(o.t.Context(), task.Channel))
			}
		}
		must(o.t, outbox.Remove(o.t.Context(), o.DB, due))
	}
}

func (o *office) advance(d time.Duration) {
	o.now = o.now.Add(d)
	o.deliver(outbox.Post)
}

func (o *office) want(titles ...string) {
	o.t.Helper()
	var got []string
	for _, m := range o.sent {
		got = append(got, strings.TrimPrefix(m.Title, "Klärfall: "))
	}
	if diff := cmp.Diff(titles, got); diff != "" {
		o.t.Fatalf("messages (-want +got):\n%s", diff)
	}
}

func TestFiveHundredCasesInFourMinutesAreOneMessage(t *testing.T) {
	o := newOffice(t, notices.Channel{})
	for n := range 500 {
		f := skill.Finding{Score: n % 50}
		switch n {
		case 400:
			f.Due = o.now.Add(24 * time.Hour)
		case 300:
			f.Score = 90
		}
		o.raise(n, f)
		o.advance(500 * time.Millisecond)
	}
	if posts := len(o.pending(outbox.Post)); posts > 3 {
		t.Errorf("%d posts are pending; the cases should share them", posts)
	}
	o.advance(2 * time.Minute)
	o.want("500 cases are waiting")
	m := o.sent[0]
	if len(m.Items) != 15 || m.Items[0].Text != "Case 400" || m.Items[1].Text != "Case 300" || m.Rest != "And 485 more." {
		t.Errorf("got %+v", m)
	}
	if diff := cmp.Diff([]notices.Link{{"Failed (500)", "https://klaerfall.example/inbox/?view=failed"}}, m.Views); diff != "" {
		t.Errorf("views (-want +got):\n%s", diff)
	}
}

func TestASteadyFlowCannotPutItsMessageOffForEver(t *testing.T) {
	o := newOffice(t, notices.Channel{})
	for n := range 20 {
		o.want()
		o.raise(n, skill.Finding{})
		o.advance(30 * time.Second)
	}
	o.want("20 cases are waiting")
}

func TestAFloodOfDeadlinesIsAFewMessages(t *testing.T) {
	o := newOffice(t, notices.Channel{})
	for n := range 50 {
		o.raise(n, skill.Finding{Due: o.now.Add(20 * time.Minute)})
		o.advance(0)
	}
	o.advance(time.Minute)
	o.want("Deadline near: Case 0", "Deadline near: Case 1", "Deadline near: Case 2", "Deadline near: 47 cases are waiting")
}

func TestWarningsComeBeforeWhatIsLongOverdue(t *testing.T) {
	o := newOffice(t, notices.Channel{})
	for n, left := range []time.Duration{-24 * time.Hour, 40 * time.Minute, 20 * time.Minute} {
		o.raise(n, skill.Finding{Due: o.now.Add(left)})
	}
	o.advance(time.Minute)
	o.want("Deadline near: 3 cases are waiting")
	var got []string
	for _, item := range o.sent[0].Items {
		got = append(got, item.Heading)
	}
	want := []string{
		"Deadline near · Failed · low risk · due Tue 2026-11-10 10:20",
		"Deadline near · Failed · low risk · due Tue 2026-11-10 10:40",
		"Failed · low risk · overdue since Mon 2026-11-09 10:00",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("headings (-want +got):\n%s", diff)
	}
}

func TestADeadlineThatComesDuringASendFollowsAtOnce(t *testing.T) {
	o := newOffice(t, notices.Channel{})
	o.sending = func() {
		o.raise(2, skill.Finding{Due: o.now.Add(time.Minute)})
		must(t, o.Post(t.Context(), "chat"))
		o.want("Deadline near: Case 1")
	}
	o.raise(1, skill.Finding{Due: o.now.Add(time.Minute)})
	o.advance(0)
	o.want("Deadline near: Case 1", "Deadline near: Case 2")
}

func TestAWarningFollowsItsDeadlineAndComesOnce(t *testing.T) {
	o := newOffice(t, notices.Channel{Schedule: notices.Schedule{Digest: []calendar.TimeOfDay{8 * 60}}})
	o.raise(1, skill.Finding{Due: o.now.Add(5 * time.Hour)})
	sooner := o.now.Add(3 * time.Hour)
	o.raise(1, skill.Finding{Due: sooner})
	o.advance(119 * time.Minute)
	o.want()
	o.advance(time.Minute)
	o.want("Deadline near: Case 1")

	o.raise(1, skill.Finding{Due: sooner, Score: 90})
	o.advance(5 * time.Hour)
	o.want("Deadline near: Case 1")
}

func TestALogLeavesNothingOut(t *testing.T) {
	o := newOffice(t, notices.Channel{Log: true})
	for n := range 35 {
		o.raise(n, skill.Finding{})
	}
	o.advance(time.Minute)
	o.want("Activity (15)", "Activity (15)", "Activity (15)", "Activity (15)", "Activity (10)")
}
