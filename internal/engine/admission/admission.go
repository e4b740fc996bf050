// Package admission takes events in. An event is acknowledged only once it is
// committed, together with its facts or the task that folds them, and the
// rounds that it starts (G1).
package admission

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/blob"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxInline is the largest file that is kept in its event's item.
const maxInline = 64 << 10

// ErrUnusable means that the event's content cannot be taken. Nothing was
// stored, and sending the same again cannot help.
var ErrUnusable = errors.New("cannot be used")

// A Door admits events. It is safe for concurrent use, also across processes.
type Door struct {
	DB     *store.DB
	Blobs  blob.Store
	Skills []skill.Skill
	Agents *agents.Live
	Feed   feed.Feed
	// WatchFrom, unless zero, is the time before which a file is history.
	WatchFrom time.Time
	// Turn, if set, waits until no other admission writes the subjects of these entries. It only spares lost races.
	Turn func([]facts.Entry) (done func())
}

// A Ticket is the answer to an event, and to every repeat of it.
type Ticket struct {
	Source   string
	ID       string
	Runs     []string
	Repeat   bool
	Warnings []string
}

func ticket(e *event.Event, repeat bool) Ticket {
	t := Ticket{Source: e.Source, ID: e.ID, Runs: e.Runs, Repeat: repeat}
	for _, w := range e.Interchange.Warnings {
		t.Warnings = append(t.Warnings, w.String())
	}
	return t
}

// A Parcel is an event that has been read and found usable, and is not stored yet.
type Parcel struct {
	event   event.Event
	content *spool
	// via names the source that has brought it.
	via string
}

// Admit stores a parcel, and releases it.
func (d *Door) Admit(ctx context.Context, p *Parcel) (Ticket, error) {
	defer p.content.Close()
	e := p.event
	e.History = e.Type == event.TypeInterchange && e.Time.Before(d.WatchFrom)
	entries, err := d.keep(ctx, &e, p.content)
	if err != nil {
		return Ticket{}, err
	}

	if !e.History {
		if err := d.Agents.Refresh(ctx); err != nil {
			return Ticket{}, err
		}
	}
	if d.Turn != nil {
		defer d.Turn(entries)()
	}
	var t Ticket
	err = d.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[event.Event](ctx, tx, event.Key(e.Identity()))
		if err != nil {
			return err
		}
		if !doc.Exists() {
			doc.Value = e
			store.Save(tx, doc)
			err = cmp.Or(d.Feed.Hear(ctx, tx, p.via, e.Identity()), d.admit(ctx, tx, &doc.Value, entries))
		}
		t = ticket(&doc.Value, doc.Exists())
		return err
	})
	return t, err
}

// keep puts a small file into its event and returns its facts, and stores a large one as a blob.
func (d *Door) keep(ctx context.Context, e *event.Event, content *spool) (entries []facts.Entry, err error) {
	if content.file == nil {
		if entries, e.Folded, err = d.foldSmall(e, content.head.Bytes()); err != nil {
			return nil, err
		}
	}
	if !e.Folded {
		return nil, d.putBlob(ctx, e, content)
	}
	e.Content = content.head.Bytes()
	e.Marks, err = facts.MarksOf(entries)
	return entries, err
}

func (d *Door) admit(ctx context.Context, tx *store.Tx, e *event.Event, entries []facts.Entry) error {
	id := e.Identity()
	e.AdmittedAt = tx.Now
	facts.Tie(tx, entries, event.KeyPrefix+id)
	if e.History {
		countHistory(tx, historyOf(e), entries)
	}
	for _, a := range d.Agents.All() {
		if concerned, err := d.concerns(ctx, a, e, entries); err != nil {
			return err
		} else if concerned {
			run := runs.Create(tx, runs.Run{
				ID: runs.ID(a.Slug, "event", id), Agent: a.Slug,
				Trigger: runs.Trigger{Kind: "event", Event: id, Digest: e.Digest()},
				Scope:   runs.Scope{Subjects: facts.Subjects(entries), Large: !e.Folded},
			})
			e.Runs = append(e.Runs, run.Value.ID)
		}
	}
	switch {
	case !e.Folded:
		outbox.Add(tx, outbox.Task{Kind: outbox.Fold, Event: id})
		return d.mark(ctx, tx, e, facts.BeginReading)
	case e.History:
		return facts.Backfill(ctx, tx, entries, e.Time, d.WatchFrom)
	}
	start(tx, e)
	return facts.Apply(ctx, tx, entries)
}

// concerns reports whether an event starts a round of the agent. Most files are nothing to most agents.
func (d *Door) concerns(ctx context.Context, a *agents.Agent, e *event.Event, entries []facts.Entry) (bool, error) {
	switch {
	case !a.Subscribes(e) || e.History:
		return false, nil
	case e.Folded && !slices.ContainsFunc(facts.Subjects(entries), func(s facts.Subject) bool { return a.Covers(s.Type) }):
		return false, nil
	case e.Type != event.TypeInterchange:
		return true, nil // it may be the very event that connects the agent
	}
	return a.Connected(ctx, d.DB)
}

func start(tx *store.Tx, e *event.Event) {
	for _, run := range e.Runs {
		runs.Start(tx, run)
	}
}

var errSeveralChunks = errors.New("several chunks")

// foldSmall returns the facts of an event if they fit the commit that admits it.
func (d *Door) foldSmall(e *event.Event, content []byte) (entries []facts.Entry, small bool, err error) {
	chunks := facts.Chunker{Full: func([]facts.Entry) error { return errSeveralChunks }}
	for _, f := range skill.Folds(d.Skills, e.Type) {
		err := f.Run(e, bytes.NewReader(content), chunks.Add)
		if errors.Is(err, errSeveralChunks) {
			return nil, false, nil
		}
		if err != nil {
			return nil, false, err
		}
	}
	return chunks.Rest(), true, nil
}
