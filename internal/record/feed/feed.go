// Package feed knows whether each source of events flows. While one does not,
// the lack of a message proves nothing (G2).
package feed

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// The names of sources that no producer chooses.
const (
	All    = "all"    // every event, from wherever
	API    = "api"    // files that come through the API under no other name
	Bucket = "bucket" // files that are put into the bucket
)

// A Direction says whose files are meant. The zero value is [Both].
type Direction string

// The directions.
const (
	Sent     Direction = "sent"
	Received Direction = "received"
	Both     Direction = "both"
	// Events is for a source, or a check, that has nothing to do with EDIFACT.
	Events Direction = "events"
)

func (d Direction) overlaps(other Direction) bool {
	if d == Events || other == Events {
		return d == other
	}
	return !(d == Sent && other == Received || d == Received && other == Sent) //nolint:staticcheck // as one would say it
}

// A Source is one way by which events arrive.
type Source struct {
	Name    string
	Carries Direction
	// SilentAfter is how long within Hours no event may arrive before that is an
	// outage. Zero means that it never is.
	SilentAfter time.Duration
	Hours       calendar.Hours
	// Watched means that a watcher of folders reports how far it has come.
	Watched bool
}

// ID stands for a source's name in keys and tasks, where a producer's own text must not appear.
func ID(name string) string { return canon.ID(16, "source", name) }

// A Feed is the sources that a deployment has named. Events from others are taken, and nobody waits for them.
type Feed struct {
	Sources  []Source
	Calendar *calendar.Calendar
}

// Find returns the source with that [ID].
func (f Feed) Find(id string) (Source, bool) {
	i := slices.IndexFunc(f.Sources, func(s Source) bool { return ID(s.Name) == id })
	if i < 0 {
		return Source{}, false
	}
	return f.Sources[i], true
}

// A Hold is the error of a conclusion that a source cannot bear out yet. Look again later.
type Hold struct{ Status }

func (h *Hold) Error() string {
	switch h.State {
	case Reading:
		return fmt.Sprintf("the files of the source %s are still being read", h.Name)
	case CatchingUp:
		return fmt.Sprintf("events from the source %s have only just begun to arrive again", h.Name)
	}
	return fmt.Sprintf("no event has arrived from the source %s since %s", h.Name, calendar.Spell(h.Since))
}

// Flowing returns a [*Hold] unless every source of files in that direction flows.
func (f Feed) Flowing(ctx context.Context, db *store.DB, now time.Time, d Direction) error {
	for _, s := range f.Sources {
		if !s.Carries.overlaps(d) || s.SilentAfter == 0 && !s.Watched {
			continue
		}
		status, err := f.Status(ctx, db, s, now)
		if err != nil {
			return err
		}
		if status.State != Flowing {
			return &Hold{status}
		}
	}
	return nil
}

// Read returns a [*Hold] while a watcher works through a backlog, whose next file may undo any finding.
func (f Feed) Read(ctx context.Context, db *store.DB, now time.Time) error {
	for _, s := range f.Sources {
		if !s.Watched {
			continue
		}
		doc, err := store.Read[Record](ctx, db, recordKey(ID(s.Name)))
		if err != nil {
			return err
		}
		if status := watcherStatus(s, doc.Value, now); status.State == Reading {
			return &Hold{status}
		}
	}
	return nil
}
