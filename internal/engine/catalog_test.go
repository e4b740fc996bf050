package engine_test

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// everyEnding takes a case down each of its ways, and returns what was published.
func everyEnding(t *testing.T) (published []event.CloudEvent) {
	t.Helper()
	approve := func(e *engine) { e.decide(e.rejection(), true, "anna", "ben") }
	for _, way := range []struct {
		execution int
		steps     func(*engine)
	}{
		{http.StatusOK, func(e *engine) { approve(e); e.accept("R1") }},
		{http.StatusUnprocessableEntity, approve},
		{http.StatusInternalServerError, func(e *engine) { approve(e); e.advance(time.Minute) }},
		{http.StatusOK, func(e *engine) { e.decide(e.rejection(), false, "anna") }},
		{http.StatusOK, func(e *engine) { e.rejection(); e.advance(30 * 24 * time.Hour); e.advance(30 * 24 * time.Hour) }},
		{http.StatusOK, func(e *engine) { e.rejection(); e.accept("P1") }},
		{http.StatusOK, func(e *engine) { e.rejection(); e.ingest(e.answer("C2").CONTRL("P1", "13")) }},
		{http.StatusOK, func(e *engine) { e.rounds.Agents.All()[0].Caps.Subjects = 0; e.rejection() }},
	} {
		e := newEngine(t, way.execution)
		way.steps(e)
		published = append(published, e.published...)
	}
	return published
}

func TestWhatIsPublishedIsTheCatalog(t *testing.T) {
	published := everyEnding(t)
	for _, e := range published {
		text, err := os.ReadFile("../../docs/events/" + string(e.Type) + ".json")
		must(t, err)
		var schema jsonschema.Schema
		must(t, json.Unmarshal(text, &schema))
		resolved, err := schema.Resolve(nil)
		must(t, err)
		var detail any
		must(t, json.Unmarshal(canon.JSON(e), &detail))
		must(t, resolved.Validate(detail))
	}

	for _, entry := range event.Outgoing() {
		if entry.Type == string(event.ClassifierDisagreement) || entry.Type == string(event.RunConcluded) {
			continue // they take a model and a webhook, and so are an acceptance scenario's
		}
		example := entry.Example.(event.NoticeData)
		if !slices.ContainsFunc(published, func(e event.CloudEvent) bool { return string(e.Type) == entry.Type && alike(e.Data, example) }) {
			t.Errorf("no %s was published that is like its example %+v", entry.Type, example)
		}
	}
}

func alike(a, b event.NoticeData) bool {
	return a.Kind == b.Kind && a.Risk == b.Risk && a.Status == b.Status && a.Outcome == b.Outcome &&
		len(a.Proposal) == len(b.Proposal) && len(a.Run) == len(b.Run)
}

func TestWhatIsAdmittedIsTheCatalog(t *testing.T) {
	e := newEngine(t, http.StatusOK)
	for _, s := range e.door.Skills {
		for _, fold := range s.Folds {
			if !event.Known(fold.Event) {
				t.Errorf("%s folds %s, which is not in the catalog", s.Name, fold.Event)
			}
		}
	}

	for _, entry := range event.Incoming() {
		parcel, err := e.door.OpenEvent(entry.Type, "catalog", entry.Type, canon.JSON(entry.Example), "producer")
		must(t, err)
		ticket, err := e.door.Admit(t.Context(), parcel)
		must(t, err)
		stored, err := store.Read[event.Event](t.Context(), e.db, event.Key((&event.Event{Source: "catalog", ID: entry.Type}).Identity()))
		must(t, err)
		if stored.Value.Type != entry.Type || len(ticket.Warnings) > 0 {
			t.Errorf("the example of %s is stored as %q, with the warnings %q", entry.Type, stored.Value.Type, ticket.Warnings)
		}
	}
}
