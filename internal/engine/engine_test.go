package engine_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

const us, partner = "9900000000011", "9900000000029"

var monday = time.Date(2026, time.December, 14, 8, 10, 0, 0, time.UTC)

// An engine runs the bundled agent on a real table, and keeps what it publishes.
type engine struct {
	t         *testing.T
	now       time.Time
	db        *store.DB
	door      *admission.Door
	rounds    *rounds.Rounds
	executor  *decisions.Executor
	published []event.CloudEvent
}

// newEngine takes the status with which the market system answers an execution.
func newEngine(t *testing.T, status int) *engine {
	t.Helper()
	tab, err := embedded.OpenFS(vfs.NewMem(), "table")
	must(t, err)
	t.Cleanup(func() { must(t, tab.Close()) })
	e := &engine{t: t, now: monday}
	e.db = &store.DB{Table: tab, Clock: func() time.Time { return e.now }, Relayed: true}

	site := mako.Site{Self: []string{us}, Calendar: calendar.New(), ObjectKey: []byte("key"), Market: market(t, status)}
	all := skills.All(mako.New(site), skills.Settings{})
	bundled, err := skills.Definitions(nil)
	must(t, err)
	definition, err := agents.Parse(bundled["mako-exception-handler"], []byte("autonomy: act_with_approval"))
	must(t, err)
	agent, err := agents.New(definition, all)
	must(t, err)
	policies, err := policy.Load()
	must(t, err)

	roster, gate := &agents.Live{DB: e.db, Seeds: []agents.Seed{{Agent: agent}}}, &proposals.Gate{Policy: policies, Calendar: site.Calendar}
	must(t, roster.Register(t.Context()))
	e.door = &admission.Door{DB: e.db, Skills: all, Agents: roster}
	e.rounds = &rounds.Rounds{DB: e.db, Agents: roster, Gate: gate}
	e.executor = &decisions.Executor{Desk: &decisions.Desk{DB: e.db, Agents: roster, Gate: gate}}
	return e
}

// market resends anything as R1, and can never say afterwards whether it did.
func market(t *testing.T, status int) *connector.Client {
	t.Helper()
	mux := http.NewServeMux()
	answer := func(pattern string, status int, body any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	answer("POST /tools/resend/preview", http.StatusOK, connector.Preview{Targets: []string{"P1"}, Content: "UNB"})
	answer("POST /tools/resend/execute", status, connector.Receipt{References: []string{"R1"}, SentAt: monday})
	answer("GET /actions/", http.StatusOK, connector.Action{Status: connector.Unknown})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	client, err := connector.New(connector.Config{URL: server.URL, PreviewToken: "preview", ExecuteToken: "execute"})
	must(t, err)
	return client
}

func (e *engine) ingest(files ...[]byte) {
	e.t.Helper()
	for _, file := range files {
		parcel, err := e.door.OpenFile(bytes.NewReader(file), admission.Delivery{Producer: "producer"})
		must(e.t, err)
		_, err = e.door.Admit(e.t.Context(), parcel)
		must(e.t, err)
		e.advance(0)
	}
}

// advance moves the clock, and delivers tasks until none is due.
func (e *engine) advance(d time.Duration) {
	e.t.Helper()
	e.now = e.now.Add(d)
	for {
		due, err := outbox.Overdue(e.t.Context(), e.db, e.now.Add(time.Nanosecond), 100)
		must(e.t, err)
		if len(due) == 0 {
			return
		}
		for _, task := range due {
			must(e.t, e.deliver(task))
		}
		must(e.t, outbox.Remove(e.t.Context(), e.db, due))
	}
}

func (e *engine) deliver(task outbox.Task) error {
	switch ctx := e.t.Context(); task.Kind {
	case outbox.Run:
		return e.rounds.Run(ctx, task.Run)
	case outbox.Look, outbox.Timer:
		return e.rounds.Look(ctx, task)
	case outbox.Rouse:
		return e.rounds.Rouse(ctx, facts.ParseSubject(task.Subject))
	case outbox.Review:
		return e.rounds.Review(ctx, facts.ParseSubject(task.Subject))
	case outbox.Fold:
		return e.door.Fold(ctx, task.Event)
	case outbox.Execute:
		return e.executor.Execute(ctx, task.Proposal)
	case outbox.Expire:
		return e.executor.Expire(ctx, task.Proposal)
	case outbox.Attend:
		return e.executor.Attend(ctx, task.Case)
	case outbox.Publish:
		for _, n := range task.Notices {
			e.published = append(e.published, n.CloudEvent(task.Due))
		}
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
