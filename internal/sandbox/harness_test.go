package sandbox_test

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox"
)

const (
	self  = sandbox.DefaultSelf
	strom = "9900000000029"
	gas   = "9800000001102"
)

var monday = time.Date(2026, 12, 14, 9, 5, 20, 0, time.UTC)

// A harness is a market behind a real server and the real client.
type harness struct {
	// mails counts those of the last drain.
	mails int
	*sandbox.Market
	t      *testing.T
	dir    string
	now    atomic.Pointer[time.Time]
	server *httptest.Server
	client *connector.Client
}

func newHarness(t *testing.T, now time.Time) *harness {
	t.Helper()
	h := &harness{t: t, dir: t.TempDir()}
	h.now.Store(&now)
	h.start()
	t.Cleanup(h.stop)
	return h
}

func (h *harness) config() sandbox.Config {
	return sandbox.Config{Dir: h.dir, Now: func() time.Time { return *h.now.Load() }, PreviewToken: "look", ExecuteToken: "act"}
}

func (h *harness) start() {
	h.t.Helper()
	var err error
	h.Market, err = sandbox.Open(h.config())
	must(h.t, err)
	h.server = httptest.NewServer(h.Handler())
	h.client, err = connector.New(connector.Config{URL: h.server.URL, PreviewToken: "look", ExecuteToken: "act"})
	must(h.t, err)
}

func (h *harness) stop() {
	h.server.Close()
	must(h.t, h.Close())
}

func (h *harness) restart() {
	h.stop()
	h.start()
}

func (h *harness) advance(d time.Duration) { h.now.Store(new(h.now.Load().Add(d))) }

// http calls a route directly, and returns the status and the body.
func (h *harness) http(method, path, token, body string) (int, string) {
	r := httptest.NewRequestWithContext(h.t.Context(), method, path, strings.NewReader(body))
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	w := httptest.NewRecorder()
	h.Handler().ServeHTTP(w, r)
	return w.Code, strings.TrimSpace(w.Body.String())
}

func (h *harness) put(path, body string) {
	h.t.Helper()
	if status, answer := h.http(http.MethodPut, path, "", body); status != http.StatusOK {
		h.t.Fatalf("PUT %s: %s", path, answer)
	}
}

// sentKeys returns the key of each call in /sent.
func (h *harness) sentKeys() (keys []string) {
	var sent struct{ Items []struct{ Key string } }
	_, body := h.http(http.MethodGet, "/sent", "", "")
	must(h.t, json.Unmarshal([]byte(body), &sent))
	for _, item := range sent.Items {
		keys = append(keys, item.Key)
	}
	return keys
}

// approve previews and returns the request that would execute that plan.
func (h *harness) approve(tool string, args connector.Arguments) connector.ExecuteRequest {
	h.t.Helper()
	arguments, err := json.Marshal(args)
	must(h.t, err)
	plan, err := h.client.Preview(h.t.Context(), tool, arguments)
	must(h.t, err)
	return connector.ExecuteRequest{Arguments: arguments, Plan: plan, NotAfter: h.now.Load().Add(30 * time.Second)}
}

// send previews and executes, and returns the new reference.
func (h *harness) send(tool, key string, args connector.Arguments) string {
	h.t.Helper()
	receipt, err := h.client.Execute(h.t.Context(), tool, key, h.approve(tool, args))
	must(h.t, err)
	return receipt.References[0]
}

// A file is what the reader made of a delivery.
type file struct {
	edifact.Interchange
	raw          []byte
	transactions []edifact.Transaction
	verdicts     []edifact.Verdict
	emails       []string
}

func (f file) arguments() connector.Arguments {
	return connector.Arguments{Sender: f.Sender.ID, Receiver: f.Receiver.ID, Reference: f.Reference}
}

// drain takes the waiting files, each of which must read without a warning.
func (h *harness) drain() (files []file) {
	h.t.Helper()
	h.mails = 0
	n, err := h.Flush(h.t.Context(), func(_ context.Context, raw []byte) (err error) {
		if sandbox.KindOf(raw) == sandbox.Mail {
			h.mails++
			return nil
		}
		f := file{raw: raw}
		f.Interchange, err = edifact.Read(bytes.NewReader(raw), edifact.Visitor{
			Transaction: func(x edifact.Transaction) error { f.transactions = append(f.transactions, x); return nil },
			Verdict:     func(v edifact.Verdict) error { f.verdicts = append(f.verdicts, v); return nil },
			Contact:     func(c edifact.Contact) error { f.emails = append(f.emails, c.Email); return nil },
		})
		if len(f.Warnings) > 0 {
			h.t.Errorf("warnings %v in\n%s", f.Warnings, raw)
		}
		files = append(files, f)
		return err
	})
	must(h.t, err)
	same(h.t, n, len(files)+h.mails)
	return files
}

// answers drains the queue into one line for each verdict.
func (h *harness) answers() (lines []string) {
	h.t.Helper()
	for _, f := range h.drain() {
		for _, v := range f.verdicts {
			words := []string{f.Type, string(v.Result), v.Reference, v.Document, v.Transaction}
			for _, fault := range v.Faults {
				words = append(words, fault.Code)
			}
			lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
	}
	return lines
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
