package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// WebhookPrefix and its name are a webhook's identity, and the source of its events.
const WebhookPrefix = "webhook:"

type webhookInput struct {
	Raw
	Name string `path:"name" maxLength:"40"`
}

func (s *Server) webhookRoutes() {
	// The route is open, since the caller has no token. Its signature makes it a producer, which policy then judges.
	const path = "/v1/webhooks/{name}"
	route(s, "POST "+path, policy.ReadService, admitting("receive-webhook", "Publish one event, signed by Standard Webhooks"), s.receiveWebhook)
	s.takesFile(path, "application/json", `{"type": "gate_closure_warning", "data": {"delivery_day": "2026-12-15"}}`)
	s.api.OpenAPI().Paths[path].Post.Responses["204"] = s.api.OpenAPI().Paths["/v1/events"].Post.Responses["204"]
}

func (s *Server) receiveWebhook(ctx context.Context, _ policy.Principal, in *webhookInput) (*admitted, error) {
	secret := s.Webhooks[in.Name]
	if secret == nil {
		return nil, problemf(http.StatusNotFound, "there is no webhook of this name; add it under webhooks.in")
	}
	text, err := io.ReadAll(io.LimitReader(in.request.Body, maxEvent+1))
	switch {
	case err != nil:
		return nil, problemf(http.StatusBadRequest, "the upload broke off, and nothing was stored; send it again")
	case len(text) > maxEvent:
		return nil, problemf(http.StatusRequestEntityTooLarge, "an event has at most 256 KB; send a larger file to /v1/edifact")
	}
	keys, err := secret(ctx)
	if err != nil {
		return nil, err
	}
	id, at, err := keys.Verify(in.request.Header, text, s.DB.Now())
	if err != nil {
		return nil, err
	}
	who := policy.Principal{ID: WebhookPrefix + in.Name, Roles: []string{"producer"}}
	if err := errors.Join(s.Policy.AllowRoute(who, policy.PublishEvent, "receive-webhook"), s.Limits.allow(who.ID, policy.PublishEvent, false, s.DB.Now())); err != nil {
		return nil, err
	}

	// A sender's retry has the same id and a later time, and is a repeat (G1). A replay has both the same.
	attempt := table.Key{Partition: "webhook#" + canon.ID(26, in.Name, id, store.Stamp(at)), Sort: "attempt"}
	if seen, err := store.Read[time.Time](ctx, s.DB, attempt); err != nil {
		return nil, err
	} else if seen.Exists() {
		return nil, problemf(http.StatusConflict, "this very message has been taken before, so it is a replay; sign each attempt with its own time")
	}
	out, err := s.admitWebhook(ctx, who, id, text)
	if err != nil {
		return nil, err
	}
	return out, s.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[time.Time](ctx, tx, attempt)
		if err == nil {
			doc.Value = tx.Now
			store.Save(tx, doc)
		}
		return err
	})
}

func (s *Server) admitWebhook(ctx context.Context, who policy.Principal, id string, text []byte) (*admitted, error) {
	var message struct {
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	if err := checkDepth(text, maxDepth); err != nil {
		return nil, problemf(http.StatusBadRequest, "%v", err)
	}
	if json.Unmarshal(text, &message) != nil || message.Type == "" || len(message.Type)+len(id) > 512 {
		return nil, problemf(http.StatusBadRequest, `the body must be {"type": the event's type, "data": its data}, and type and webhook-id at most 512 bytes together`)
	}
	if !s.Door.Takes(message.Type) {
		return &admitted{Status: http.StatusNoContent}, s.Door.CountUnknown(ctx, message.Type)
	}
	var ticket admission.Ticket
	parcel, err := s.Door.OpenEvent(message.Type, who.ID, id, message.Data, who.ID)
	if err == nil {
		ticket, err = s.Door.Admit(ctx, parcel)
	} else {
		ticket, err = s.Door.FirstAnswer(ctx, err)
	}
	return accepted(ticket), err
}
