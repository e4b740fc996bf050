package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// producer is the name under which the market delivers its files, and that of their source.
const producer = sandbox.Source

const leftOut = "left out a file of the practice market"

// preload admits the seeded morning before any round can run. Its files are
// hours old, so a round between a file and its answer would find that overdue.
func preload(ctx context.Context, c app.Config, b app.Backends, market *sandbox.Market) error {
	b.Writer = "demo"
	core, err := app.New(c, b)
	if err != nil {
		return err
	}
	if err := core.Prepare(ctx); err != nil {
		return err
	}
	_, err = market.Flush(ctx, func(ctx context.Context, file []byte) error {
		parcel, err := open(core.Door, file)
		if err != nil {
			b.Log.WarnContext(ctx, leftOut, "error", err)
			return nil
		}
		_, err = core.Door.Admit(ctx, parcel)
		return err
	})
	return err
}

func open(door *admission.Door, item []byte) (*admission.Parcel, error) {
	kind := sandbox.KindOf(item)
	if kind != sandbox.Event {
		return door.Opener(kind == sandbox.Mail)(bytes.NewReader(item), admission.Delivery{Producer: producer, Source: producer})
	}
	var e sandbox.CloudEvent
	if err := json.Unmarshal(item, &e); err != nil {
		return nil, err
	}
	return door.OpenEvent(e.Type, e.Source, e.ID, e.Data, producer)
}

// A carrier takes the market's files to the API, as any producer would.
type carrier struct {
	market *sandbox.Market
	core   *local.Runtime
	issuer *demoissuer.Issuer
	url    string
	log    *slog.Logger
}

// keepCarrying plays the folder that a market system writes its files to.
func (c carrier) keepCarrying(ctx context.Context) {
	retry := time.NewTicker(5 * time.Second)
	defer retry.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.market.Pending():
		case <-retry.C:
		}
		c.carry(ctx)
	}
}

// carry ingests the market's waiting files. It lets the core finish first, since
// no real partner answers before the call that sent the message has returned.
func (c carrier) carry(ctx context.Context) {
	settle := func() {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_ = c.core.Settle(ctx) // a busy core gets the files all the same
	}
	settle()
	if _, err := c.market.Flush(ctx, c.ingest); err != nil && ctx.Err() == nil {
		c.log.WarnContext(ctx, "could not ingest a file of the practice market", "error", err)
	}
	settle()
}

// settle carries the files too, but waits for the core however long it takes.
func (c carrier) settle(ctx context.Context) error {
	if err := c.core.Settle(ctx); err != nil {
		return err
	}
	c.carry(ctx)
	return c.core.Settle(ctx)
}

func (c carrier) ingest(ctx context.Context, file []byte) error {
	token, err := c.issuer.Token(producer, []string{"producer"}, c.core.DB.Now().Add(tokenLife))
	if err != nil {
		return err
	}
	api := &client.Client{URL: c.url, Token: token}
	err = client.Patiently(ctx, func() (err error) {
		if kind := sandbox.KindOf(file); kind == sandbox.Event {
			_, err = api.Publish(ctx, file)
		} else {
			_, err = api.Deliver(ctx, bytes.NewReader(file), client.Delivery{Source: producer, Mail: kind == sandbox.Mail})
		}
		return err
	}, func(p *client.Problem) { c.log.InfoContext(ctx, "the practice market waits", "limit", p.Reason) })
	if p, ok := errors.AsType[*client.Problem](err); ok && p.Status == http.StatusUnprocessableEntity {
		c.log.WarnContext(ctx, leftOut, "error", err)
		return nil
	}
	return err
}
