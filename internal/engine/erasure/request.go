package erasure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// window is ours: how long a request waits for its second person.
const window = 7 * 24 * time.Hour

// A Request is two people's wish to have something erased. Only the API can write one.
type Request struct {
	ID string `json:"id"`
	Target
	// Reference is a ticket or the like. It stays readable.
	Reference   string           `json:"reference,omitempty"`
	By          policy.Principal `json:"by"`
	At          time.Time        `json:"at"`
	ConfirmedBy policy.Principal `json:"confirmed_by,omitzero"`
	Chain       journal.Head     `json:"chain,omitzero"`
}

// Lapsed reports whether it can no longer be confirmed.
func (r *Request) Lapsed(now time.Time) bool {
	return r.ConfirmedBy.ID == "" && now.Sub(r.At) >= window
}

const requests = "decision#erasures"

func requestPlace(id string) table.Key { return table.Key{Partition: requests, Sort: id} }

func conflict(reason decisions.Reason, format string, args ...any) error {
	return &decisions.Conflict{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// byPerson holds four eyes in code, so that no policy can grant it away (G5).
func byPerson(who policy.Principal) error {
	if who.ID == "" || who.IsAgent() {
		return fmt.Errorf("%w: only people decide what is erased or kept", policy.ErrDenied)
	}
	return nil
}

// Ask stores the first person's request.
func (e *Eraser) Ask(ctx context.Context, who policy.Principal, t Target, reference string) (r *Request, err error) {
	if err := byPerson(who); err != nil {
		return nil, err
	}
	if err := e.known(ctx, t); err != nil {
		return nil, err
	}
	err = e.DB.Update(ctx, func(tx *store.Tx) error {
		id := canon.ID(12, tx.ID)
		r = &store.Create(tx, requestPlace(id), Request{ID: id, Target: t, Reference: reference, By: who, At: tx.Now}).Value
		journal.Append(tx, "erasure/"+id, &r.Chain, "requested", *r)
		return e.allowed(ctx, t)
	})
	return r, err
}

// Confirm is the second person's word, after which there is no way back.
func (e *Eraser) Confirm(ctx context.Context, who policy.Principal, id string) (r *Request, err error) {
	if err := byPerson(who); err != nil {
		return nil, err
	}
	err = e.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Request](ctx, tx, requestPlace(id))
		if err != nil {
			return err
		}
		switch r = &doc.Value; {
		case !doc.Exists():
			return fmt.Errorf("erasure %.40q: %w", id, store.ErrNotFound)
		case r.ConfirmedBy.ID != "":
			return conflict(decisions.Decided, "%s has confirmed erasure %s already", r.ConfirmedBy, id)
		case !who.Apart(r.By):
			return fmt.Errorf("%w: you asked for this erasure, so another person must confirm it", policy.ErrDenied)
		case r.Lapsed(tx.Now):
			return conflict(decisions.Expired, "erasure %s was asked for more than 7 days ago; ask again", id)
		}
		r.ConfirmedBy = who
		journal.Append(tx, "erasure/"+id, &r.Chain, "confirmed", cases.Author{By: who})
		store.Save(tx, doc)
		outbox.Add(tx, outbox.Task{Kind: outbox.Erase, Erasure: id})
		return e.allowed(ctx, r.Target)
	})
	return r, err
}

// known refuses a slip of the pen, which would otherwise erase or keep nothing and say that it had.
func (e *Eraser) known(ctx context.Context, t Target) error {
	if (t.Case == "") == (t.Subject == facts.Subject{}) {
		return decisions.Invalid("name either a case or a subject")
	}
	if e.DB.Ring == nil {
		return conflict(decisions.WrongState, "this deployment does not seal its content")
	}
	if t.Case != "" {
		_, err := cases.Read(ctx, e.DB, t.Case)
		return err
	}
	if t.Subject.Type == person {
		return e.hasSpoken(ctx, t.Subject.ID)
	}
	known, err := facts.Known(ctx, e.DB, t.Subject)
	if err == nil && !known {
		err = fmt.Errorf("subject %.100q: %w; write it as TYPE/ID, as a case shows it", t.Subject, store.ErrNotFound)
	}
	return err
}

func (e *Eraser) hasSpoken(ctx context.Context, account string) error {
	facts, err := store.ReadKey(ctx, e.DB, e.Personal(account))
	if err != nil || len(facts.Wrapped) > 0 {
		return err
	}
	questions, err := store.Tied(ctx, e.DB, e.Personal(account))
	if err == nil && len(questions) == 0 {
		err = fmt.Errorf("a question or a fact of the account %.100q: %w; give the id that its tokens have as sub", account, store.ErrNotFound)
	}
	return err
}

func (e *Eraser) allowed(ctx context.Context, t Target) error {
	r, err := e.reach(ctx, t)
	if err != nil {
		return err
	}
	kept, err := e.kept(ctx)
	if err != nil {
		return err
	}
	return r.obstacle(kept)
}

// obstacle returns a [*decisions.Conflict] if r must not be erased now.
func (r *reach) obstacle(kept *kept) error {
	if i := slices.IndexFunc(r.own, kept.has); i >= 0 {
		return conflict(decisions.WrongState, "%s is under a legal hold, which an administrator must lift first", r.own[i])
	}
	if i := slices.IndexFunc(r.cases, func(c *cases.Case) bool { return c.Status != cases.Done }); i >= 0 {
		return conflict(decisions.WrongState, "case %s is not closed; close or dismiss it first", r.cases[i].ID)
	}
	return nil
}

// Requests returns all, the newest first.
func (e *Eraser) Requests(ctx context.Context) (all []*Request, _ error) {
	for doc, err := range store.All[Request](ctx, e.DB, table.Query{Partition: requests}) {
		if err != nil {
			return nil, err
		}
		all = append(all, &doc.Value)
	}
	slices.SortFunc(all, func(a, b *Request) int { return b.At.Compare(a.At) })
	return all, nil
}
