package acceptance

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/goccy/go-yaml"
	"golang.org/x/sync/singleflight"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/cloud/stacktest"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// patience is how long a scenario waits for a deployed stack. It covers a
// timer's two minutes and Lambda's retries, and ends before the sweep would step in.
const patience = 170 * time.Second

// shared is the stack of `make test-aws`, or nil.
var shared *site

// A site is a deployed stack with its accounts.
type site struct {
	*stacktest.Stack
	tokens      map[string]string
	marketToken string
	command     string

	mu     sync.Mutex
	config app.Config
	looks  singleflight.Group
}

// afterAll ends what the tests have started between them.
var afterAll = func() {}

func runAll(m *testing.M) int {
	defer func() { afterAll() }()
	return m.Run()
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the stand-in for DynamoDB makes much garbage
	debug.SetMemoryLimit(2 << 30)
	target := os.Getenv("KLAERFALL_TEST_AWS")
	if target == "" {
		if code := runAll(m); code != 0 {
			os.Exit(code)
		}
		os.Exit(unusedGrants())
	}
	ctx, code := context.Background(), 1
	shared = &site{tokens: map[string]string{}, config: app.Config{Agents: map[string]yaml.RawMessage{}}}
	if err := shared.create(ctx, target); err != nil {
		log.Print(err)
	} else {
		code = runAll(m)
	}
	if shared.Stack != nil {
		if err := shared.Delete(ctx); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(code)
}

func (s *site) create(ctx context.Context, target string) error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	s.command = filepath.Join(root, "bin", "klaerfall")
	agent()(&s.config)
	onTheStack(&s.config)
	if s.Stack, err = stacktest.Create(ctx, root, target, settingsOf(s.config)); err != nil {
		return err
	}
	if s.marketToken, err = s.Secret(ctx, "SandboxTokenArn"); err != nil {
		return err
	}
	if s.tokens["producer"], err = s.ProducerToken(ctx); err != nil {
		return err
	}
	signIn, err := client.Get[client.SignIn](ctx, &client.Client{URL: s.Outputs["ApiUrl"]}, "/v1/sign-in")
	for _, account := range []string{"operator-1", "operator-2", "admin", "auditor", outsider} {
		if err == nil {
			s.tokens[account], err = s.SignIn(ctx, signIn.ClientID, account, strings.Fields(accounts[account])...)
		}
	}
	return err
}

// deployed is one scenario's driver for that site. Its clock is the real one.
type deployed struct {
	*site
	tb testing.TB
}

func (d deployed) check(err error) {
	d.tb.Helper()
	if err != nil {
		d.tb.Fatal(err)
	}
}

func (d deployed) ctx() context.Context { return context.WithoutCancel(d.tb.Context()) }

func (d deployed) API(account string) *client.Client {
	return &client.Client{URL: d.Outputs["ApiUrl"], Token: d.tokens[account]}
}

func (d deployed) Market() *client.Client {
	return &client.Client{URL: d.Outputs["SandboxUrl"], Token: d.marketToken}
}

func (d deployed) Now() time.Time { return time.Now().UTC() }

func (d deployed) Advance(by time.Duration) {
	if by > patience {
		d.tb.Fatalf("a deployed stack cannot skip %s", by)
	}
	<-time.After(by)
}

// Settle waits for the work that is due now. What other scenarios add meanwhile is theirs.
func (d deployed) Settle() {
	d.tb.Helper()
	began := time.Now()
	d.Await(func() error {
		due, err, _ := d.looks.Do("", func() (any, error) { return d.Due(d.ctx()) })
		if err == nil && slices.ContainsFunc(due.([]outbox.Task), func(t outbox.Task) bool {
			return t.Due.Before(began) && t.Kind != outbox.Timer && t.Kind != outbox.Expire
		}) {
			err = fmt.Errorf("work is left: %v", due)
		}
		return err
	})
}

func (d deployed) Await(condition func() error) {
	d.tb.Helper()
	d.check(stacktest.Poll(d.ctx(), patience, condition))
}

func (d deployed) Fault(*fault) { d.tb.Fatal("a deployed stack takes no faults") }

// Restart is a stack update.
func (d deployed) Restart(changes ...option) {
	d.tb.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, change := range changes {
		change(&d.config)
	}
	d.check(d.Update(d.ctx(), settingsOf(d.config)))
}

func (d deployed) Publish(source, detailType string, detail []byte) {
	d.check(d.Stack.Publish(d.ctx(), source, detailType, detail))
}

func (d deployed) Drop(key string, content []byte) { d.check(d.Stack.Drop(d.ctx(), key, content)) }

func (d deployed) Published() []events.EventBridgeEvent {
	all, err := d.Stack.Published(d.ctx())
	d.check(err)
	return all
}

// Workflow returns an error as the status, since an execution may be yet to start.
func (d deployed) Workflow(proposal string) string {
	status, err := d.Stack.Workflow(d.ctx(), proposal)
	if err != nil {
		return err.Error()
	}
	return status
}
