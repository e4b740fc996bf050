// Package restore knows whether the table has gone back in time. One that has
// does not remember what was sent since, so nothing goes out until an
// administrator says so, and then nothing goes out unasked (G4).
package restore

import (
	"context"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// wary is ours: for how long after a release every action is looked up before it goes out.
const wary = 35 * 24 * time.Hour

// Chain records each restore, release and new log.
const Chain = "restores"

// A State is that of the last restore, if there was one.
type State struct {
	// Home names the place of the table. A restored one has another.
	Home       string       `json:"home"`
	RestoredAt time.Time    `json:"restored_at,omitzero"`
	ReleasedAt time.Time    `json:"released_at,omitzero"`
	Chain      journal.Head `json:"chain,omitzero"`
}

// Place is where the state is kept.
var Place = table.Key{Partition: "definition#", Sort: "restore"}

// Read returns the state.
func Read(ctx context.Context, db *store.DB) (State, error) {
	doc, err := store.Read[State](ctx, db, Place)
	if err != nil {
		return State{}, err
	}
	return doc.Value, nil
}

// Held reports whether nothing may be sent.
func (s State) Held() bool { return !s.RestoredAt.IsZero() && s.ReleasedAt.IsZero() }

// Wary reports whether an action must be looked up before it goes out.
func (s State) Wary(now time.Time) bool { return now.Before(s.ReleasedAt.Add(wary)) }

// Doubts reports whether the action of a case may have gone out in the time that was lost.
func (s State) Doubts(c *cases.Case) bool { return !c.Vetted && !c.OpenedAt.After(s.ReleasedAt) }

var held = cases.Trouble{Agent: cases.System, Kind: "sending_held", Subject: facts.Subject{Type: "table", ID: "restore"}}

// Notice holds sending if the table was last used in another home.
func Notice(ctx context.Context, db *store.DB, home string) error {
	return db.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[State](ctx, tx, Place)
		if err != nil || doc.Value.Home == home {
			return err
		}
		s := &doc.Value
		s.Home = home
		store.Save(tx, doc)
		if !doc.Exists() {
			return nil
		}
		s.RestoredAt, s.ReleasedAt = tx.Now, time.Time{}
		journal.Append(tx, Chain, &s.Chain, "restored", map[string]string{"home": home})
		outbox.Add(tx, outbox.Task{Kind: outbox.Erase})
		outbox.Add(tx, outbox.Task{Kind: outbox.Notarize})
		return held.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
			Score:       90,
			Evidence:    canon.JSON(map[string]string{"home": home}),
			Summary:     "The data has been restored, and sending is held",
			Explanation: "Klärfall does not remember what was decided and sent after the backup. Checks and approvals go on, and nothing is sent.",
			Advice:      "Deliver again all files and events since the backup, and look at what is approved. An administrator then runs `klaerfall resume`.",
		})
	})
}

// A Resumption is the record of an administrator's word.
type Resumption struct {
	cases.Author
	Released bool `json:"released,omitzero"`
	// OldOrigin and NewOrigin are set if a new log begins.
	OldOrigin string `json:"old_origin,omitempty"`
	NewOrigin string `json:"new_origin,omitempty"`
}

// Resume releases sending if it is held, and records r unless nothing has happened.
func Resume(ctx context.Context, tx *store.Tx, r *Resumption) error {
	doc, err := store.Get[State](ctx, tx, Place)
	if err != nil {
		return err
	}
	s := &doc.Value
	if r.Released = s.Held(); !r.Released && r.NewOrigin == "" {
		return nil
	}
	journal.Append(tx, Chain, &s.Chain, "resumed", r)
	store.Save(tx, doc)
	if !r.Released {
		return nil
	}
	s.ReleasedAt = tx.Now
	outbox.Add(tx, outbox.Task{Kind: outbox.Erase}) // once more, for what has been delivered again
	return held.Resolve(ctx, tx, r.Author, "Sending has been released.")
}
