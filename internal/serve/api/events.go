package api

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/klaerfall/klaerfall/internal/engine/admission"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const exampleFile = "UNA:+.? 'UNB+UNOC:3+9900000000029:500+9900000000011:500+261214:0805+C0815'" +
	"UNH+1+CONTRL:D:3:UN:2.0b'UCI+P4711+9900000000011:500+9900000000029:500+4'UCM+1+PARTIN:D:20B:UN:1.1+4'UCS+3'UCD+12+2:2'UNT+6+1'UNZ+1+C0815'"

func (s *Server) eventRoutes() {
	route(s, "POST /v1/events", policy.PublishEvent,
		admitting("publish", "Publish CloudEvents: structured, binary or as a batch"), s.publish)
	route(s, "POST /v1/edifact", policy.PublishEvent,
		admitting("ingest", "Deliver one EDIFACT file that was sent or received"), s.ingest)
	route(s, "GET /v1/events", policy.ReadEvent, operation("list-events", "List admitted events, the newest first"), s.listEvents)
	route(s, "GET /v1/events/unknown", policy.ReadEvent, operation("list-unknown-types", "Count the events of unknown types"), s.listUnknown)

	// These two read their own bodies, so the document is told about them afterwards.
	paths := s.api.OpenAPI().Paths
	paths["/v1/events"].Post.RequestBody = cloudEventsBody()
	paths["/v1/events"].Post.Responses["204"] = &huma.Response{Description: "The type is not in the catalog. The event was counted and not stored."}
	s.takesFile("/v1/edifact", "application/edifact", exampleFile)
}

// takesFile tells the document about a route that reads its own body.
func (s *Server) takesFile(path, mediaType, example string) {
	s.api.OpenAPI().Paths[path].Post.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		mediaType: {Schema: &huma.Schema{Type: "string", Format: "binary"}, Example: example},
	}}
}

func admitting(id, summary string) huma.Operation {
	op := operation(id, summary)
	op.DefaultStatus = http.StatusAccepted
	return op
}

// Raw gives a handler the request itself, so that it can stream the body.
type Raw struct{ request *http.Request }

// Resolve implements [huma.Resolver].
func (r *Raw) Resolve(ctx huma.Context) []error {
	r.request, _ = humago.Unwrap(ctx)
	return nil
}

type admitted struct {
	Status int
	Repeat bool `header:"Klaerfall-Repeat" doc:"Whether the event had been admitted before."`
	Body   client.Admission
}

func accepted(t admission.Ticket) *admitted {
	return &admitted{http.StatusAccepted, t.Repeat, client.Admission{ID: t.ID, Source: t.Source, Runs: append([]string{}, t.Runs...), Warnings: t.Warnings}}
}

type ingestInput struct {
	Raw
	ReceivedAt time.Time `query:"received_at" doc:"When the file reached its receiver. By default its UNB time, read as UTC."`
	ArrivedAt  time.Time `query:"arrived_at" doc:"When it appeared in a folder. This counts as its receipt, unless its UNB time is before watch_from."`
	Source     string    `query:"source" default:"api" maxLength:"200" doc:"The source that has brought it."`
}

func (s *Server) ingest(ctx context.Context, who policy.Principal, in *ingestInput) (*admitted, error) {
	if in.request.ContentLength > edifact.MaxSize {
		return nil, edifact.ErrTooLarge
	}
	return s.deliver(ctx, who, s.Door.OpenFile, in.request, admission.Delivery{Source: in.Source, ReceivedAt: in.ReceivedAt, ArrivedAt: in.ArrivedAt})
}

// deliver admits the body of a request as one file.
func (s *Server) deliver(ctx context.Context, who policy.Principal, open admission.Opener, r *http.Request, how admission.Delivery) (*admitted, error) {
	if err := s.Producers.Allow(who, how.Source); err != nil {
		return nil, err
	}
	how.Producer = who.ID
	parcel, err := open(r.Body, how)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, problemf(http.StatusBadRequest, "the upload broke off, and nothing was stored; send the file again")
	}
	if err != nil {
		ticket, err := s.Door.FirstAnswer(ctx, err)
		return accepted(ticket), err
	}
	ticket, err := s.Door.Admit(ctx, parcel)
	return accepted(ticket), err
}

// publish reads and checks every event of a request before it stores any.
func (s *Server) publish(ctx context.Context, who policy.Principal, in *Raw) (*admitted, error) {
	events, batch, err := readCloudEvents(in.request)
	if err != nil {
		return nil, err
	}
	parcels := make([]*admission.Parcel, len(events))
	tickets := make([]admission.Ticket, len(events))
	for i, e := range events {
		if err := s.Producers.Allow(who, e.Source()); err != nil {
			return nil, inBatch(s.problem(ctx, err), batch, i)
		}
		if !s.Door.Takes(e.Type()) {
			continue
		}
		if parcels[i], err = s.Door.OpenEvent(e.Type(), e.Source(), e.ID(), e.Data(), who.ID); err == nil {
			defer parcels[i].Discard()
		} else if tickets[i], err = s.Door.FirstAnswer(ctx, err); err != nil {
			return nil, inBatch(s.problem(ctx, err), batch, i)
		}
	}

	out := &admitted{Status: http.StatusNoContent}
	var items []client.BatchItem
	for i, e := range events {
		if !s.Door.Takes(e.Type()) {
			if err := s.Door.CountUnknown(ctx, e.Type()); err != nil {
				return nil, err
			}
			items = append(items, client.BatchItem{ID: e.ID(), Status: http.StatusNoContent})
			continue
		}
		ticket := tickets[i]
		if parcels[i] != nil {
			if ticket, err = s.Door.Admit(ctx, parcels[i]); err != nil {
				return nil, err
			}
		}
		items = append(items, client.BatchItem{ID: ticket.ID, Status: http.StatusAccepted, Runs: ticket.Runs, Warnings: ticket.Warnings})
		out = accepted(ticket)
	}
	if batch && out.Status == http.StatusAccepted {
		out.Repeat, out.Body = false, client.Admission{ID: items[0].ID, Runs: []string{}, Items: items}
		for _, item := range items {
			out.Body.Runs = append(out.Body.Runs, item.Runs...)
		}
	}
	return out, nil
}

func (s *Server) listEvents(ctx context.Context, _ policy.Principal, in *Paging) (*body[client.Page[client.Event]], error) {
	docs, next, err := event.List(ctx, s.DB, in.Cursor, in.Limit)
	page := client.Page[client.Event]{Items: make([]client.Event, len(docs)), Next: next}
	for i, doc := range docs {
		e := &doc.Value
		page.Items[i] = client.Event{Source: e.Source, ID: e.ID, Type: e.Type, Time: e.Time, AdmittedAt: e.AdmittedAt, Folded: e.Folded, Runs: e.Runs}
	}
	return answer(page, err)
}

func (s *Server) listUnknown(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Page[client.UnknownType]], error) {
	tallies, err := s.Door.Unknown(ctx)
	page := client.Page[client.UnknownType]{Items: []client.UnknownType{}}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		page.Items = append(page.Items, client.UnknownType(tallies[name]))
	}
	return answer(page, err)
}
