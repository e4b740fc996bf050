package directory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// A Note is a record in a partner's chain: a deferral was set or lifted.
type Note struct {
	Kind string           `json:"-"`
	At   time.Time        `json:"-"`
	By   policy.Principal `json:"by"`
	// Until is zero if the deferral was lifted.
	Until  calendar.Date `json:"until,omitzero"`
	Reason string        `json:"reason,omitempty"`
}

// Chain names the chain of what people have noted on a partner.
func Chain(mpid string) string { return "partner/" + mpid }

func chainKey(mpid string) table.Key {
	return table.Key{Partition: "definition#partners/" + mpid, Sort: "chain"}
}

// Defer keeps a partner from being written to up to and including a day. It replaces any deferral that holds.
func (d Directory) Defer(ctx context.Context, who policy.Principal, mpid string, until calendar.Date, reason string) error {
	today := calendar.DateOf(d.DB.Now())
	switch last := today.AddDays(ledgers.MaxDays); {
	case d.Site.Ours(mpid):
		return fmt.Errorf("%w: %s is one of our own MP-IDs; name the partner's", ErrInvalid, mpid)
	case strings.TrimSpace(reason) == "":
		return fmt.Errorf("%w: a deferral needs a reason; say why the partner is not to be chased", ErrInvalid)
	case until.Before(today), last.Before(until):
		return fmt.Errorf("%w: a deferral cannot end on %s; give a day from %s to %s", ErrInvalid, until, today, last)
	}
	return d.note(ctx, mpid, Note{Kind: "deferred", By: who, Until: until, Reason: strings.TrimSpace(reason)})
}

// Lift ends a deferral early.
func (d Directory) Lift(ctx context.Context, who policy.Principal, mpid, reason string) error {
	return d.note(ctx, mpid, Note{Kind: "lifted", By: who, Reason: strings.TrimSpace(reason)})
}

// note changes the fact in the commit that records it, which also rouses the cases that rest on it.
func (d Directory) note(ctx context.Context, mpid string, n Note) error {
	if err := mako.CheckNote(n.Reason); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return d.DB.Update(ctx, func(tx *store.Tx) error {
		r := facts.NewReader(d.DB)
		p, err := d.Site.Profile(ctx, r, mpid)
		if err != nil {
			return err
		}
		old := p.Deferral
		switch {
		case n.Until.IsZero() && !Deferred(p, tx.Now):
			return ErrNotDeferred
		case old.Until == n.Until && old.Reason == n.Reason && old.By == n.By.String():
			return nil // a repeat
		}
		if err := record(ctx, tx, mpid, n.Kind, n); err != nil {
			return err
		}
		signature := mako.Sign(n.By.String(), tx.Now, old.Revision)
		return r.Apply(ctx, tx, []facts.Entry{mako.Deferral{Signature: signature, Until: n.Until, Reason: n.Reason}.Fact(mpid)})
	})
}

// Deferred reports whether a partner's deferral holds at a moment.
func Deferred(p *mako.Profile, now time.Time) bool {
	return p.Deferral.Holds(func(t time.Time) bool { return !now.Before(t) })
}

// Head returns the end of a partner's chain.
func (d Directory) Head(ctx context.Context, mpid string) (journal.Head, error) {
	doc, err := store.Read[journal.Head](ctx, d.DB, chainKey(mpid))
	if err != nil {
		return journal.Head{}, err
	}
	return doc.Value, nil
}

// Notes returns the deferrals in a partner's chain, the newest first.
func (d Directory) Notes(ctx context.Context, mpid string) ([]Note, error) {
	head, err := d.Head(ctx, mpid)
	if err != nil || head.Seq == 0 {
		return nil, err
	}
	records, err := journal.Read(ctx, d.DB, Chain(mpid), head)
	records = slices.DeleteFunc(records, func(r journal.Record) bool { return r.Header.Kind == entryKind || r.Payload.Erased })
	notes := make([]Note, len(records))
	for i, r := range records {
		n := &notes[len(notes)-1-i]
		if err := json.Unmarshal(r.Payload.Data, n); err != nil {
			return nil, err
		}
		n.Kind, n.At = r.Header.Kind, r.Header.Time
	}
	return notes, err
}
