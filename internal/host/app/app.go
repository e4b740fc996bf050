// Package app assembles the core from a configuration and a runtime's backends.
// A runtime then has two duties: serve API, and pass each outbox task to
// Deliver at least once when it is due.
package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/erasure"
	"github.com/klaerfall/klaerfall/internal/engine/notary"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/rounds"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/engine/sources"
	"github.com/klaerfall/klaerfall/internal/engine/talks"
	"github.com/klaerfall/klaerfall/internal/host/telemetry"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/blob"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/crew"
	"github.com/klaerfall/klaerfall/internal/report/notices"
	"github.com/klaerfall/klaerfall/internal/report/webhooks"
	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/serve/figures"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// Backends are what a runtime brings.
type Backends struct {
	Table table.Table
	Blobs blob.Store
	// Mail is nil without a mail server.
	Mail mail.Sender
	// Webhook returns the URL of a channel for notices, if the configuration does not say where that is.
	Webhook func(ctx context.Context, channel string) (string, error)
	// Monitor does the same for the heartbeat.
	Monitor func(ctx context.Context) (string, error)
	// WebhookSecret does the same for the secret of a webhook, such as "in/erp".
	WebhookSecret func(ctx context.Context, path string) (string, error)
	// ServerToken does the same for the token of an MCP server.
	ServerToken func(ctx context.Context, server string) (string, error)
	// Signer is nil if the deployment is not attested, and Wrapper if content is stored in the clear.
	Signer  keys.Signer
	Wrapper keys.Wrapper
	// Register outlives a restore of Table. It is needed with either of those two.
	Register blob.Store
	// Home names the place of Table. One that was last used in another has been restored.
	Home string
	// Connect is nil in a process that may call no model.
	Connect Connect
	// ObjectKey keys the hashes of MaLos. It is kept outside the table.
	ObjectKey []byte
	Clock     func() time.Time
	Log       *slog.Logger
	// Writer names the workload in the journal.
	Writer string
	// Alone says that no other process can be using Table.
	Alone bool
	// Relayed says that the runtime has a bus and approval workflows.
	Relayed bool
	// Unfinished counts the runs of a caller that have not ended. It is nil if the runtime cannot know.
	Unfinished func(caller string) int
	Probe      telemetry.Probe
	// Skills are added to the bundled ones, by a benchmark for example.
	Skills []skill.Skill
}

// An App is the assembled core.
type App struct {
	DB        *store.DB
	Agents    *agents.Live
	Door      *admission.Door
	Sources   *sources.Keeper
	Policy    *policy.Set
	Producers policy.Producers
	Desk      *decisions.Desk
	Counsel   *counsel.Office

	rounds     *rounds.Rounds
	executor   *decisions.Executor
	notices    *notices.Office
	beats      *notices.Heartbeat
	notary     *notary.Notary
	eraser     *erasure.Eraser
	courier    *webhooks.Courier
	webhooks   map[string]webhooks.Secret
	pin        deployment
	workshop   *changes.Workshop
	talks      *talks.Parlour
	site       *mako.Site
	oidc       OIDC
	url        string
	limits     Limits
	hurry      *hurry
	servers    clients
	thresholds skills.Thresholds
	backends   Backends
}

// New assembles the core. It reads and writes nothing in the table; see [App.Prepare].
func New(c Config, b Backends) (*App, error) {
	site, err := newSite(c, b)
	if err != nil {
		return nil, err
	}
	db, workload, err := newDB(c, b)
	if err != nil {
		return nil, err
	}
	if workload != nil && site.Market != nil {
		site.Market.Identify(workload.Vouch)
	}
	m := mako.New(site)
	all := append(skills.All(m, c.Settings), b.Skills...)
	for _, tool := range toolsOf(all) {
		b.Probe.Tool(tool)
		heedTurnstile(tool)
	}
	servers := c.Servers.assemble(db.Now, b)
	active, err := c.agents(all, servers.read)
	if err != nil {
		return nil, err
	}
	active.DB = db
	policies, files, err := c.loadPolicies()
	if err != nil {
		return nil, err
	}

	gate := &proposals.Gate{Policy: policies, Calendar: site.Calendar}
	desk := &decisions.Desk{DB: db, Agents: active, Gate: gate}
	a := &App{
		Desk:      desk,
		DB:        db,
		Agents:    active,
		Door:      &admission.Door{DB: db, Blobs: b.Blobs, Skills: all, Agents: active, Feed: c.feed(), WatchFrom: site.WatchFrom},
		Sources:   &sources.Keeper{DB: db, Feed: c.feed()},
		Policy:    policies,
		Producers: c.producers(),
		Counsel: &counsel.Office{
			DB: db, Agents: active, Policy: policies, Models: c.Models.Assemble(b.Connect),
			Budget: c.ModelBudget.limit(), Withheld: c.Withhold.classes(), Key: b.ObjectKey, Redraft: changes.Redraft,
			Figures: figures.Reader{DB: db, Agents: active}.Serve,
		},
		rounds:   &rounds.Rounds{DB: db, Agents: active, Gate: gate},
		executor: &decisions.Executor{Desk: desk, Instance: rand.Text(), Alone: b.Alone},
		notices:  newOffice(c, b, db, site.Calendar, active),
		beats:    c.Heartbeat.assemble(db, b),
		pin:      describe(c, site, files),
		hurry:    &hurry{patience: time.Duration(inForce(c.Limits.DeadlinePreview, defaultPatience)), now: db.Now},
		site:     &m.Site, oidc: c.OIDC, url: c.inboxURL(), limits: c.Limits, backends: b, servers: servers, thresholds: c.Specialists,
	}
	a.workshop = &changes.Workshop{DB: db, Agents: active, Desk: desk, Drafter: a.Counsel.Draft}
	a.talks = &talks.Parlour{DB: db, Counsel: a.Counsel, Desk: desk}
	a.rounds.Survey = crew.Crew{Workshop: a.workshop}.Survey
	return a, a.assembleCustody(c, b)
}

// API builds the routes, with the pages of the inbox.
func (a *App) API(ctx context.Context) (http.Handler, error) {
	verifier, err := auth.New(ctx, auth.Config{
		Issuer: a.oidc.Issuer, Audience: a.oidc.Audience, RolesClaim: a.oidc.RolesClaim,
		DiscoveryURL: a.oidc.DiscoveryURL, ProducerClient: a.oidc.ProducerClient, Now: a.DB.Clock,
	})
	if err != nil {
		return nil, fmt.Errorf("oidc: %w", err)
	}
	specialists, err := a.thresholds.Active()
	if err != nil {
		return nil, err
	}
	var routes http.Handler
	server := &api.Server{
		Specialists: specialists, Servers: a.servers,
		Protocols: a.protocols(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { routes.ServeHTTP(w, r) })),
		DB:        a.DB, Door: a.Door, Sources: a.Sources, Rounds: a.rounds, Desk: a.Desk, Counsel: a.Counsel, Site: a.site,
		Talks: a.talks, Notary: a.notary, Eraser: a.eraser, Webhooks: a.webhooks,
		Agents: a.Agents, Workshop: a.workshop, Policy: a.Policy, Producers: a.Producers, Verify: verifier.Verify, Log: a.backends.Log,
		Limits: api.Limits{
			Rate: int(inForce(a.limits.RequestsPerSecond, defaultRate)), Runs: int(inForce(a.limits.Runs, defaultRuns)),
			Unfinished: a.backends.Unfinished, Refused: a.backends.Probe.Refused,
		},
		SignIn: client.SignIn{Issuer: a.oidc.Issuer, DiscoveryURL: a.oidc.DiscoveryURL, ClientID: cmp.Or(a.oidc.LoginClient, a.oidc.Audience)},
	}
	routes = server.Handler()
	if len(a.pin.Policies) > 0 {
		for _, fault := range server.PolicyFaults() {
			a.backends.Log.WarnContext(ctx, "the policies have a fault", "fault", fault)
		}
	}
	return a.withInbox(a.backends.Probe.Handler(routes), server.SignIn, verifier), nil
}

// Prepare makes sure that the grants fit and the table is this deployment's, records any change to
// the configuration and the definitions, and sets the timers of cron triggers and notices.
func (a *App) Prepare(ctx context.Context) error {
	if err := a.servers.compare(ctx, a.backends.Log); err != nil {
		return err
	}
	if err := pin(ctx, a.DB, a.pin); err != nil {
		return err
	}
	if err := a.prepareCustody(ctx); err != nil {
		return err
	}
	if err := a.prepareAgents(ctx); err != nil {
		return err
	}
	if err := a.Desk.Resume(ctx); err != nil {
		return err
	}
	for _, agent := range a.Agents.All() {
		if err := a.rounds.Schedule(ctx, agent); err != nil {
			return err
		}
	}
	if err := a.Sources.Resume(ctx); err != nil {
		return err
	}
	if err := a.beats.Resume(ctx); err != nil {
		return err
	}
	return a.notices.Resume(ctx)
}

// Sweep starts a sweep of each agent that is connected.
func (a *App) Sweep(ctx context.Context) error {
	for _, agent := range a.Agents.All() {
		connected, err := agent.Connected(ctx, a.DB)
		if connected && agent.Halted == nil {
			_, err = a.rounds.RunNow(ctx, agent.Principal(), agent.Slug, "", runs.Scope{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ErrUnprepared means that the table holds no deployment yet.
var ErrUnprepared = errors.New("the table has never been prepared")

// Join is Prepare for a process that may not write definitions. It reports
// whether Prepare has run under this very configuration. Until then, runs name
// their definition by its digest alone.
func (a *App) Join(ctx context.Context) (prepared bool, err error) {
	doc, err := store.Read[pinned](ctx, a.DB, pinKey)
	if err != nil {
		return false, err
	}
	if !doc.Exists() {
		return false, ErrUnprepared
	}
	if err := admits(doc, a.pin); err != nil {
		return false, err
	}
	prepared = canon.Hash(doc.Value.Deployment) == canon.Hash(a.pin)
	if err := a.Agents.Refresh(ctx); err != nil {
		return false, err
	}
	for _, agent := range a.Agents.All() {
		prepared = prepared && agent.Version > 0
	}
	return prepared, nil
}

func newSite(c Config, b Backends) (mako.Site, error) {
	site := mako.Site{Self: c.Self, Calendar: calendar.New(c.Holidays...), ObjectKey: b.ObjectKey, Mail: b.Mail, Addresses: map[string]string{}}
	if !c.WatchFrom.IsZero() {
		site.WatchFrom = c.WatchFrom.At(0, 0)
	}
	if c.Mail != nil {
		site.MailFrom = c.Mail.From
	}
	for id, partner := range c.Partners {
		site.Addresses[id] = partner.Email
	}
	if c.Connector == nil {
		return site, nil
	}
	var err error
	site.Market, err = c.Connector.Client()
	return site, err
}

// toolsOf returns each tool once, though skills may share it.
func toolsOf(all []skill.Skill) (tools []*skill.Tool) {
	for _, s := range all {
		for _, tool := range s.Tools {
			if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}
