package acceptance

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/port/model/modeltest"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const self = sandbox.DefaultSelf

// start is a Tuesday, 10:00 in Berlin.
var start = time.Date(2026, 11, 10, 9, 0, 0, 0, time.UTC)

// accounts maps each account to its roles. The last ones are agents that were given a person's role.
var accounts = map[string]string{
	"operator-1": "operator", "operator-2": "operator", "admin": "admin", "deputy": "deputy",
	"auditor": "auditor", "producer": "producer", "agent:helper": "operator", outsider: "outside-agent admin",
	"agent:analyst": "admin", "agent:my-agent": "admin", "agent:improvement-crew": "admin", "agent:" + handler: "admin",
}

var issuerKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// A runtime is Klärfall within the test's process. Its storage outlives stop.
type runtime interface {
	http.Handler
	start(app.Config)
	settle()
	stop()
	// table is the one that no fault strikes, and outside all that has left it: blobs, logs, events and workflows.
	table() table.Table
	outside() string
	forgetRegister()
}

var runtimes = []struct {
	name string
	open func(*rig) runtime
}{
	{"local", onPebble},
	{"lambda", onLambda},
}

// A rig is the driver for such a runtime, on a clock that only the test moves.
type rig struct {
	tb      testing.TB
	log     *slog.Logger
	logged  bytes.Buffer
	config  app.Config
	runtime runtime
	faults  *faults
	market  *sandbox.Market
	issuer  *demoissuer.Issuer
	// model is nil until an option brings one.
	model atomic.Pointer[modeltest.Script]

	elapsed                  atomic.Int64
	tokens                   map[string]string
	url, marketURL, modelURL string
}

// forgetful lets go of each cleanup that has run. Package testing keeps them until the
// last test ends, and with them every scenario's table, which the collector then walks.
type forgetful struct{ testing.TB }

func (f forgetful) Cleanup(do func()) {
	f.TB.Cleanup(func() {
		defer func() { do = nil }()
		do()
	})
}

func newRig(tb testing.TB, open func(*rig) runtime, options ...option) *rig {
	tb.Helper()
	tb = forgetful{tb}
	r := &rig{tb: tb, faults: &faults{}, tokens: map[string]string{}}
	r.log = slog.New(slog.NewTextHandler(io.MultiWriter(tb.Output(), &r.logged), nil))
	r.config = app.Config{Self: []string{self}, Agents: map[string]yaml.RawMessage{}}
	r.startIssuer()
	r.startMarket()
	agent()(&r.config)
	r.apply(options)

	r.runtime = open(r)
	r.runtime.start(r.config)
	tb.Cleanup(r.runtime.stop)
	r.url = r.serve(r.runtime)
	return r
}

func (r *rig) apply(options []option) {
	rigs.Store(&r.config, r)
	defer rigs.Delete(&r.config)
	for _, change := range options {
		change(&r.config)
	}
}

func (r *rig) check(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

func (r *rig) listen() net.Listener {
	ln, err := new(net.ListenConfig).Listen(r.tb.Context(), "tcp", "127.0.0.1:0")
	r.check(err)
	return ln
}

func (r *rig) serve(h http.Handler) string {
	server := httptest.NewServer(h)
	r.tb.Cleanup(server.Close)
	return server.URL
}

func (r *rig) startIssuer() {
	key, err := issuerKey()
	r.check(err)
	issuer, err := demoissuer.Start(r.listen(), key)
	r.check(err)
	r.tb.Cleanup(func() { _ = issuer.Close() })
	for account, role := range accounts {
		r.tokens[account], err = issuer.Token(account, strings.Fields(role), start.AddDate(2, 0, 0))
		r.check(err)
	}
	r.issuer, r.config.OIDC = issuer, app.OIDC{Issuer: issuer.URL(), Audience: demoissuer.Audience}
}

func (r *rig) startMarket() {
	var err error
	r.market, err = sandbox.Open(sandbox.Config{Dir: r.tb.TempDir(), Now: r.Now, PreviewToken: "preview", ExecuteToken: "execute"})
	r.check(err)
	r.tb.Cleanup(func() { _ = r.market.Close() })
	r.marketURL = r.serve(r.faults.around(r.market.Handler()))
	mailbox := r.listen()
	go func() { _ = r.market.ServeSMTP(mailbox) }()

	r.config.Connector = &app.Connector{URL: r.marketURL, PreviewToken: app.Secret{Value: "preview"}, ExecuteToken: app.Secret{Value: "execute"}}
	r.config.Mail = &app.Mail{From: sandbox.Address(self), Host: "127.0.0.1", Port: mailbox.Addr().(*net.TCPAddr).Port, TLS: "none"}
}

func (r *rig) API(account string) *client.Client {
	return &client.Client{URL: r.url, Token: r.tokens[account]}
}

func (r *rig) Market() *client.Client { return &client.Client{URL: r.marketURL} }

func (r *rig) Now() time.Time { return start.Add(time.Duration(r.elapsed.Load())) }

func (r *rig) Advance(d time.Duration) {
	r.Settle()
	r.elapsed.Add(int64(d))
	r.Settle()
}

// Settle also restarts a runtime that a fault has killed.
func (r *rig) Settle() {
	for busy := true; busy; {
		r.runtime.settle()
		delivered, err := r.market.Flush(context.WithoutCancel(r.tb.Context()), func(ctx context.Context, file []byte) error {
			if r.faults.dead.Load() {
				return errKilled
			}
			_, err := r.API("producer").Deliver(ctx, bytes.NewReader(file), client.Delivery{Mail: sandbox.KindOf(file) == sandbox.Mail})
			return err
		})
		if busy = delivered > 0; r.faults.dead.Load() {
			r.Restart()
			busy, err = true, nil
		}
		r.check(err)
	}
}

func (r *rig) Await(condition func() error) {
	r.tb.Helper()
	r.Settle()
	r.check(condition())
}

func (r *rig) Fault(f *fault) { r.faults.add(f) }

func (r *rig) Restart(changes ...option) {
	r.runtime.stop()
	r.faults.dead.Store(false)
	r.apply(changes)
	r.runtime.start(r.config)
}
