package counsel_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store/storetest"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

const (
	us, partner, other = "9900000000011", "9900000000029", "9900000000037"
	malo               = "41373559241"
	slug               = "mako-exception-handler"
	// gathered is long enough for the next consultation to be due.
	gathered = 40 * time.Second
)

var monday = time.Date(2026, time.December, 14, 8, 10, 0, 0, time.UTC)

const configuration = `
self: [9900000000011]
oidc: {issuer: 'https://login.example.com', audience: klaerfall}
mail: {from: mako@us.example, host: 127.0.0.1}
connector: {url: %q, preview_token: {file: preview}, execute_token: {file: execute}}
partners: {9900000000029: {email: mako@partner.example}, 9900000000037: {email: mako@other.example}}
extra_policies: [own.cedar]
models:
  planning: {driver: openai, url: 'http://127.0.0.1:1', id: large, price: {input: 3, output: 15}, structured_output: %t}
  reading: {driver: openai, url: 'http://127.0.0.1:1', id: small, price: {input: 1, output: 5}}
agents:
  mako-exception-handler: {%s}
%s
`

// A setup is what a test changes. agent is the inside of a YAML map, and permits lists classes.
type setup struct {
	agent, config, policy string
	permits               []string
	structured            bool
}

// A site is the assembled core with a scripted model, a market system and a mail server.
type site struct {
	*app.App
	t      *testing.T
	now    time.Time
	table  *faulty
	market string

	plan, read func(model.Request) (model.Response, error)
	// planned and readings hold the requests that have reached each model, and sent all that has gone out.
	planned, readings []model.Request
	sent              []string
}

func newSite(t *testing.T, with setup) *site {
	t.Helper()
	s := &site{t: t, now: monday, table: &faulty{Table: storetest.New(t, monday).Table}, plan: picks("", ""), read: quotes("other")}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /tools/{name}/preview", func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Arguments connector.Arguments }
		_ = json.NewDecoder(r.Body).Decode(&call)
		_ = json.NewEncoder(w).Encode(connector.Preview{Targets: []string{call.Arguments.Reference}, Content: "LOC+172+" + malo})
	})
	mux.HandleFunc("POST /tools/{name}/execute", func(w http.ResponseWriter, r *http.Request) {
		s.sent = append(s.sent, r.PathValue("name"))
		_ = json.NewEncoder(w).Encode(connector.Receipt{References: []string{"R1"}, SentAt: s.now})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.market = server.URL
	s.start(with)
	return s
}

// start starts the site again on the same table.
func (s *site) start(with setup) {
	s.t.Helper()
	var policies strings.Builder
	for _, class := range with.permits {
		fmt.Fprintf(&policies, "permit (principal, action == Action::\"model.send\", resource) when { context.class == %q };\n", class)
	}
	dir := s.t.TempDir()
	for name, text := range map[string]string{
		"klaerfall.yaml": fmt.Sprintf(configuration, s.market, with.structured, with.agent, with.config),
		"own.cedar":      policies.String() + with.policy, "preview": "p", "execute": "e",
	} {
		must(s.t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	config, err := app.LoadConfig(filepath.Join(dir, "klaerfall.yaml"))
	must(s.t, err)
	s.App, err = app.New(config, app.Backends{
		Table: s.table, Mail: s, ObjectKey: []byte("key"), Clock: func() time.Time { return s.now }, Log: slog.New(slog.DiscardHandler),
		Connect: func(_ context.Context, e model.Endpoint) (model.Client, error) { return scripted{s, e.Name}, nil },
	})
	must(s.t, err)
}

func (s *site) Send(_ context.Context, m mail.Message) error {
	s.sent = append(s.sent, m.To+"\n"+m.Body)
	return nil
}

// faulty has a commit fail before or after it lands.
type faulty struct {
	table.Table
	fault func() (lands bool, err error)
	// before, unless nil, runs while a commit is on its way.
	before func([]table.Write)
}

func (f *faulty) Commit(ctx context.Context, writes []table.Write) error {
	if f.before != nil {
		f.before(writes)
	}
	if f.fault == nil {
		return f.Table.Commit(ctx, writes)
	}
	lands, err := f.fault()
	if lands {
		if err := f.Table.Commit(ctx, writes); err != nil {
			return err
		}
	}
	return err
}

func (s *site) ingest(files ...[]byte) {
	s.t.Helper()
	for _, file := range files {
		parcel, err := s.Door.OpenFile(bytes.NewReader(file), admission.Delivery{Producer: "producer"})
		must(s.t, err)
		_, err = s.Door.Admit(s.t.Context(), parcel)
		must(s.t, err)
	}
	s.advance(0)
}

func (s *site) file(to, reference string) wire.File {
	return wire.File{Sender: us, Receiver: to, Reference: reference, At: s.now.Add(-time.Minute), Type: "UTILMD", PID: "55001"}
}

// rejection returns a file of ours, and the APERAK that rejects it.
func (s *site) rejection(by, reference, code, text string) [][]byte {
	f := s.file(by, reference)
	v := f.Verdicts()[0]
	v.Code, v.Text = code, text
	return [][]byte{f.Bytes(), wire.Answer{Sender: by, Receiver: us, Reference: "A" + reference, At: s.now}.APERAK(v)}
}

func (s *site) reject(by, reference, code, text string) {
	s.t.Helper()
	s.ingest(s.rejection(by, reference, code, text)...)
}

// advance moves the clock from task to task.
func (s *site) advance(d time.Duration) {
	s.t.Helper()
	must(s.t, s.try(d))
}

func (s *site) try(d time.Duration) error {
	for end := s.now.Add(d); ; {
		due, err := outbox.Overdue(s.t.Context(), s.DB, end.Add(time.Millisecond), 1000)
		if len(due) == 0 || err != nil {
			s.now = later(s.now, end)
			return err
		}
		slices.SortFunc(due, func(a, b outbox.Task) int { return a.Due.Compare(b.Due) })
		s.now = later(s.now, due[0].Due)
		due = slices.DeleteFunc(due, func(t outbox.Task) bool { return t.Due.After(s.now) })
		for _, task := range due {
			if err := s.Deliver(s.t.Context(), task); err != nil {
				return err
			}
		}
		if err := outbox.Remove(s.t.Context(), s.DB, due); err != nil {
			return err
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// open returns the open cases of a kind.
func (s *site) open(kind string) (all []*cases.Case) {
	s.t.Helper()
	docs, _, err := cases.Find(s.t.Context(), s.DB, cases.Search{View: "open", Limit: 1000})
	must(s.t, err)
	for _, doc := range docs {
		if doc.Value.Kind == kind {
			all = append(all, &doc.Value)
		}
	}
	return all
}

// the returns the one open case of a kind, which must have that status.
func (s *site) the(kind string, status cases.Status) *cases.Case {
	s.t.Helper()
	all := s.open(kind)
	if len(all) != 1 || all[0].Status != status {
		s.t.Fatalf("want one case of the kind %s that is %s, got %s", kind, status, canon.JSON(all))
	}
	return all[0]
}

func (s *site) proposal(c *cases.Case) *proposals.Proposal {
	s.t.Helper()
	p, err := proposals.Read(s.t.Context(), s.DB, c)
	must(s.t, err)
	return p
}

func operator(id string) policy.Principal {
	return policy.Principal{ID: id, Roles: []string{"operator"}}
}

func (s *site) approve(c *cases.Case, people ...string) {
	s.t.Helper()
	p := s.proposal(c)
	for _, id := range people {
		_, _, err := s.Desk.Decide(s.t.Context(), operator(id), p.ID, decisions.Decision{Approve: true, PlanHash: p.Plan.Hash()})
		must(s.t, err)
	}
	s.advance(0)
}

// timeline returns the case's whole chain as text.
func (s *site) timeline(c *cases.Case) string {
	s.t.Helper()
	records, err := journal.Read(s.t.Context(), s.DB, cases.Chain(c.ID), c.Chain)
	must(s.t, err)
	must(s.t, journal.Verify(cases.Chain(c.ID), records, c.Chain))
	return string(canon.JSON(records))
}

func (s *site) replay(run string) *rounds.Replay {
	s.t.Helper()
	replay, err := (&rounds.Rounds{DB: s.DB, Agents: s.Desk.Agents}).Replay(s.t.Context(), run)
	must(s.t, err)
	return replay
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%s", part, text)
		}
	}
}

func look(c *cases.Case) outbox.Task {
	return outbox.Task{Kind: outbox.Look, Agent: slug, Subject: c.Subject.String()}
}
