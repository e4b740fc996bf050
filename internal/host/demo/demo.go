// Package demo runs Klärfall on loopback, with the practice market and a sign-in
// of its own. The core knows nothing of either: it is configured with their
// addresses like any other deployment.
package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/goccy/go-yaml"
	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/skills"
)

// The practice market's credentials protect nothing.
const (
	previewToken = "practice-preview"
	executeToken = "practice-execute"
)

// Options are the flags of `klaerfall demo`. Zero values mean what the
// directory was last run with, or else the defaults.
type Options struct {
	Dir    string
	Listen string
	Empty  bool
	Self   string
	// Specialists switches them all on.
	Specialists bool
	// Metrics is the address for Prometheus, if any. It is not remembered.
	Metrics string
	Log     *slog.Logger
	// Clock defaults to [time.Now].
	Clock func() time.Time
	// Ready is called once everything answers and demo.json is written.
	Ready func(Info)
}

// Run returns when ctx is done.
func Run(ctx context.Context, o Options) (err error) {
	s, err := loadSettings(o)
	if err != nil {
		return err
	}
	firstStart := s.API == ""
	// A folder of its own keeps the demo's sign-in off real data, should Dir hold any.
	config := app.Config{Self: []string{s.Self}, Data: filepath.Join(o.Dir, "core")}
	backends, closer, err := local.Open(config, o.Log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closer.Close()) }()
	if backends.Signer, err = signer(ctx, o.Dir); err != nil {
		return err
	}
	if o.Clock != nil {
		backends.Clock = o.Clock
	}
	// The directory is ours from here on, and nobody must take an old file for "ready".
	if err := os.RemoveAll(filepath.Join(o.Dir, infoFile)); err != nil {
		return err
	}

	ports, err := s.listen(ctx, o.Listen)
	if err != nil {
		return err
	}
	defer ports.close()
	key, err := demoissuer.LoadOrCreateKey(filepath.Join(o.Dir, "issuer.pem"))
	if err != nil {
		return err
	}
	issuer, err := demoissuer.Start(ports.issuer, key)
	if err != nil {
		return err
	}
	defer issuer.Close()
	issuer.Offer(people, backends.Clock)
	market, err := sandbox.Open(sandbox.Config{Dir: filepath.Join(o.Dir, "market"), Now: backends.Clock, PreviewToken: previewToken, ExecuteToken: executeToken})
	if err != nil {
		return err
	}
	defer market.Close()
	if !s.Empty {
		if err := market.Seed(s.Self); err != nil {
			return fmt.Errorf("%w; or start with --empty", err)
		}
		if err := market.SeedAgents(ctx); err != nil {
			return err
		}
	}
	if err := s.save(o.Dir); err != nil {
		return err
	}

	// The market outlives the core, which may be in the middle of a call when it is told to stop.
	marketCtx, stopMarket := context.WithCancel(context.WithoutCancel(ctx))
	defer stopMarket()
	go func() { _ = local.Serve(marketCtx, ports.market, market.Handler()) }()
	go func() { _ = market.ServeSMTP(ports.mail) }()

	configure(&config, issuer.URL(), ports, s.Empty)
	if s.Specialists {
		if err := employ(ctx, &config, market, firstStart); err != nil {
			return err
		}
	}
	if err := errors.Join(config.Validate(), local.ConnectMail(config, &backends)); err != nil {
		return err
	}
	if firstStart {
		if err := preload(ctx, config, backends, market); err != nil {
			return err
		}
	}
	monitor, err := local.OpenMonitor(ctx, o.Metrics, o.Log)
	if err != nil {
		return err
	}
	defer monitor.Close()
	backends.Probe = monitor.Probe
	core, err := local.Start(ctx, config, backends)
	if err != nil {
		return err
	}
	defer core.Stop()

	group, ctx := errgroup.WithContext(ctx)
	monitor.Watch(ctx, core)
	group.Go(func() error { return local.Serve(ctx, ports.api, core.Handler) })
	group.Go(func() error {
		c := carrier{market, core, issuer, url(ports.api), o.Log}
		c.carry(ctx)
		if firstStart && !s.Empty {
			// This gives each agent's figure its first reading.
			if err := errors.Join(core.Settle(ctx), core.Sweep(ctx), core.Settle(ctx)); err != nil {
				return err
			}
		}
		info, err := publish(o.Dir, s, ports, issuer, backends.Clock())
		if err != nil {
			return err
		}
		info.Settle = c.settle
		o.Ready(info)
		c.keepCarrying(ctx)
		return nil
	})
	return group.Wait()
}

func configure(c *app.Config, issuer string, p *ports, empty bool) {
	c.URL = url(p.api)
	c.OIDC = app.OIDC{Issuer: issuer, Audience: demoissuer.Audience}
	c.Connector = &app.Connector{URL: url(p.market), PreviewToken: app.Secret{Value: previewToken}, ExecuteToken: app.Secret{Value: executeToken}}
	c.Mail = &app.Mail{From: sandbox.Address(c.Self[0]), Host: "127.0.0.1", Port: port(p.mail), TLS: "none"}
	// The market speaks only when it is spoken to, so its source has no limit: an idle demo is no outage.
	c.Sources = app.Sources{producer: {}}
	c.Agents = map[string]yaml.RawMessage{}
	bundled, _ := skills.Definitions(nil) // they are compiled in
	for slug := range bundled {
		if !slices.Contains(agents.Staff, slug) {
			c.Agents[slug] = yaml.RawMessage("autonomy: act_with_approval")
		}
	}
	c.DayAhead.CustomerEmail, c.Onboarding.Bilanzkreise = sandbox.Address(sandbox.Customer), []string{sandbox.Bilanzkreis}
	if !empty {
		c.Partners = map[string]app.Partner{}
		for _, mpid := range sandbox.Newcomers {
			c.Partners[mpid] = app.Partner{Email: sandbox.Address(mpid)}
		}
	}
}
