package main

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

type catalog struct{ Incoming, Outgoing []eventType }

// An eventType is an entry of the catalog, as a whole CloudEvent.
type eventType struct {
	event.Entry
	// Event is the entry's example in its envelope.
	Event  any
	Schema *jsonschema.Schema
}

// File returns the path of the schema within the docs.
func (t eventType) File() string { return path.Join(schemaDir, t.Type+".json") }

// produced holds the attributes that Klärfall reads of a producer's CloudEvent.
type produced struct {
	SpecVersion string `json:"specversion" jsonschema:"The version of CloudEvents."`
	ID          string `json:"id" jsonschema:"The producer's own. With source it is the event's identity, so keep it on a retry."`
	Source      string `json:"source" jsonschema:"The producer."`
	Type        string `json:"type" jsonschema:"What happened."`
	Data        any    `json:"data"`
}

var exampleTime = time.Date(2026, time.December, 14, 8, 5, 31, 0, time.UTC)

func newCatalog() (c catalog, err error) {
	for _, e := range event.Incoming() {
		t, err := describe(e, produced{"1.0", "4711", "market-system", e.Type, e.Example})
		if err != nil {
			return c, err
		}
		c.Incoming = append(c.Incoming, t)
	}
	for _, e := range event.Outgoing() {
		notice := event.Notice{Type: event.NoticeType(e.Type), Data: e.Example.(event.NoticeData)}
		t, err := describe(e, notice.CloudEvent(exampleTime))
		if err != nil {
			return c, err
		}
		t.fix("source", event.Source)
		c.Outgoing = append(c.Outgoing, t)
	}
	return c, nil
}

func (c catalog) all() []eventType { return slices.Concat(c.Incoming, c.Outgoing) }

func describe(e event.Entry, cloudEvent any) (eventType, error) {
	s, err := schemaOf(cloudEvent)
	if err == nil {
		s.Properties["data"], err = schemaOf(e.Example)
	}
	if err != nil {
		return eventType{}, fmt.Errorf("%s: %w", e.Type, err)
	}
	s.Schema = "https://json-schema.org/draft/2020-12/schema"
	s.Title, s.Description, s.Examples = e.Type, e.Meaning, []any{cloudEvent}
	t := eventType{e, cloudEvent, s}
	t.fix("specversion", "1.0")
	t.fix("type", e.Type)
	return t, nil
}

// fix allows an attribute only one value.
func (t eventType) fix(attribute string, value any) { t.Schema.Properties[attribute].Const = &value }

func schemaOf(v any) (*jsonschema.Schema, error) {
	s, err := jsonschema.ForType(reflect.TypeOf(v), &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[calendar.Date]():   {Type: "string", Format: "date"},
		reflect.TypeFor[calendar.Month]():  {Type: "string", Pattern: `^\d{4}-\d\d$`},
		reflect.TypeFor[decimal.Decimal](): {Types: []string{"string", "number"}},
	}})
	allowUnknown(s)
	return s, err
}

// allowUnknown lifts the library's ban on further fields of a struct. Klärfall
// ignores those of a producer, and may add to its own.
func allowUnknown(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	allowUnknown(s.Items)
	allowUnknown(s.AdditionalProperties)
	for _, property := range s.Properties {
		allowUnknown(property)
	}
}
