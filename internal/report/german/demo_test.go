package german_test

import (
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/demo"
	"github.com/klaerfall/klaerfall/internal/report/german"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// TestDemoMorning works through the demo's cases, and reads all that an operator would.
func TestDemoMorning(t *testing.T) {
	m := startMorning(t)
	ctx, first, second := t.Context(), m.as("operator-1"), m.as("operator-2")
	m.readAll()

	waiting := m.cases("to_approve")
	if len(waiting) < 4 {
		t.Fatalf("the morning has only %d proposals", len(waiting))
	}
	for i, c := range waiting {
		p := c.Proposals[len(c.Proposals)-1]
		yes := client.Decision{Approve: true, PlanHash: p.PlanHash}
		m.refused(m.as("auditor").Decide(ctx, p.ID, yes))
		m.refused(first.Decide(ctx, p.ID, client.Decision{Approve: true, PlanHash: "other"}))
		m.refused(first.Work(ctx, c.ID, "propose-again", ""))
		m.refused(first.Settle(ctx, p.ID, client.DoubtSettlement{}))
		switch i {
		case 0:
			m.done(first.Decide(ctx, p.ID, client.Decision{PlanHash: p.PlanHash, Reason: "Nein."}))
			m.done(first.Work(ctx, c.ID, "propose-again", "")) // and left to expire
		case 1:
			m.done(first.Work(ctx, c.ID, "dismiss", "Erledigt."))
			m.refused(first.Work(ctx, c.ID, "did", ""))
		default:
			m.done(first.Decide(ctx, p.ID, yes))
			if p.ApprovalsNeeded == 2 {
				m.refused(first.Decide(ctx, p.ID, yes))
				m.done(second.Decide(ctx, p.ID, yes))
			}
		}
		m.refused(first.Decide(ctx, p.ID, yes))
	}
	m.refused(first.Case(ctx, "none"))
	m.done(first.Work(ctx, m.cases("for_person")[0].ID, "did", ""))
	m.readAll()

	m.elapsed.Add(int64(7 * 24 * time.Hour))
	run, err := first.RunNow(ctx, "mako-exception-handler", "", client.Parameters{})
	m.done(run, err)
	m.readAll()
	run, err = client.Get[client.Run](ctx, first, "/v1/runs/"+run.ID)
	m.done(run, err)
	m.read(run.Note)
	m.saw("opened", "proposed", "approved", "rejected", "executed", "did", "expired", "closed")
}

func TestDemoTriage(t *testing.T) {
	m := startMorning(t)
	ctx, first, second := t.Context(), m.as("operator-1"), m.as("operator-2")
	waiting := m.cases("to_approve")
	i := slices.IndexFunc(waiting, func(c client.CaseDetail) bool { return c.Kind == "not_registered" })
	if i < 0 {
		t.Fatal("the morning has no mail to a partner who does not know us")
	}
	id, p := waiting[i].ID, waiting[i].Proposals[0]

	m.done(first.Work(ctx, id, "claim", ""))
	m.refused(second.Work(ctx, id, "claim", ""))
	m.done(first.Work(ctx, id, "release", ""))
	m.done(second.Work(ctx, id, "comment", "Bitte ansehen."))
	m.refused(second.Work(ctx, id, "comment", " "))
	m.refused(second.Work(ctx, id, "retry", ""))
	m.done(first.Assign(ctx, id, client.Assignment{To: client.Person{ID: "operator-2"}}))
	m.refused(first.Assign(ctx, id, client.Assignment{To: client.Person{ID: "nobody"}}))
	m.refused(first.Snooze(ctx, id, client.Snooze{Until: monday}))
	m.refused(first.Snooze(ctx, id, client.Snooze{Until: p.ExpiresAt}))
	m.done(first.Snooze(ctx, id, client.Snooze{Until: monday.Add(time.Hour)}))
	m.done(first.Work(ctx, id, "wake", ""))
	for _, arguments := range []string{`{}`, `{"sender": "x"}`, `{"to": "a, b"}`, `{"note": "\u001b"}`, `{"note": ""}`} {
		m.refused(first.Edit(ctx, p.ID, client.Edit{PlanHash: p.PlanHash, Arguments: []byte(arguments)}))
	}
	m.done(first.Edit(ctx, p.ID, client.Edit{PlanHash: p.PlanHash, Arguments: []byte(`{"note": "Danke."}`)}))
	m.done(first.Close(ctx, id, client.Closing{Outcome: "no_action_needed"}))
	m.refused(first.Cancel(ctx, "none", ""))

	m.refused(first.Assign(ctx, id, client.Assignment{Remark: client.Remark{Reason: strings.Repeat("x", 2001)}}))
	m.refused(first.DecideAll(ctx, slices.Repeat([]client.BulkDecision{{Proposal: p.ID}}, 201)))
	m.refused(first.Cases(ctx, "none"))
	m.refused(first.Case(ctx, "ä"))
	m.readAll()
	m.saw("claimed", "released", "commented", "assigned", "snoozed", "woken", "edited", "closed")
}

var monday = time.Date(2026, time.December, 14, 9, 0, 0, 0, time.UTC)

type morning struct {
	t       *testing.T
	info    demo.Info
	elapsed atomic.Int64
	seen    map[string]bool
	kinds   map[string]bool
}

func startMorning(t *testing.T) *morning {
	m := &morning{t: t, seen: map[string]bool{}, kinds: map[string]bool{}}
	ready, ended := make(chan demo.Info, 1), make(chan struct{})
	options := demo.Options{
		Dir: t.TempDir(), Listen: "127.0.0.1:0", Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Clock: func() time.Time { return monday.Add(time.Duration(m.elapsed.Load())) },
		Ready: func(info demo.Info) { ready <- info },
	}
	go func() {
		defer close(ended)
		if err := demo.Run(t.Context(), options); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-ended })
	select {
	case m.info = <-ready:
	case <-ended:
		t.FailNow()
	}
	return m
}

func (m *morning) as(account string) *client.Client {
	return &client.Client{URL: m.info.URL, Token: m.info.Tokens[account]}
}

// cases returns a view once the work that is due is done.
func (m *morning) cases(view string) []client.CaseDetail {
	m.t.Helper()
	m.done(nil, m.info.Settle(m.t.Context()))
	listed, err := m.as("operator-1").Cases(m.t.Context(), view)
	m.done(listed, err)
	details := make([]client.CaseDetail, len(listed))
	for i, c := range listed {
		details[i], err = m.as("operator-1").Case(m.t.Context(), c.ID)
		m.done(details[i], err)
	}
	return details
}

func (m *morning) readAll() {
	m.t.Helper()
	for _, c := range append(m.cases("open"), m.cases("done")...) {
		m.read(c.Summary, c.Note, c.Explanation, c.Advice)
		for _, meaning := range c.Meanings {
			m.read(meaning.Meaning)
		}
		for _, moment := range c.Timeline {
			m.kinds[moment.Kind] = true
			m.read(moment.Text)
		}
		if c.Refusal != nil {
			m.read(c.Refusal.Detail)
		}
	}
}

func (m *morning) read(texts ...string) {
	m.t.Helper()
	for _, english := range texts {
		if english == "" || m.seen[english] {
			continue
		}
		m.seen[english] = true
		got := german.Text(english)
		if word := german.Leftover(got); word != "" || got == english {
			m.t.Errorf("English is left (%q) in\n%s", strings.TrimSpace(word), got)
		} else if testing.Verbose() {
			m.t.Log(got)
		}
	}
}

func (m *morning) saw(kinds ...string) {
	m.t.Helper()
	for _, kind := range kinds {
		if !m.kinds[kind] {
			m.t.Errorf("no timeline has a record of the kind %s", kind)
		}
	}
}

func (m *morning) done(_ any, err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *morning) refused(_ any, err error) {
	m.t.Helper()
	problem, ok := errors.AsType[*client.Problem](err)
	if !ok || problem.Status >= http.StatusInternalServerError {
		m.t.Fatalf("got %v, want a refusal", err)
	}
	m.read(problem.Error())
}
