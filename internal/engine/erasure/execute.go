package erasure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/restore"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Outcome is how a confirmed request has ended.
type Outcome struct {
	At time.Time `json:"at"`
	// Refused says why nothing was erased.
	Refused string `json:"refused,omitempty"`
	// Kept counts the files and consultations that a hold on something else has kept.
	Kept int `json:"kept,omitzero"`
	// Again says that it must be applied once more when sending is released.
	Again bool `json:"again,omitzero"`
}

func outcomePlace(id string) table.Key { return table.Key{Partition: "erasure#" + id, Sort: "outcome"} }

// Outcome returns nil for a request that has not ended.
func (e *Eraser) Outcome(ctx context.Context, id string) (*Outcome, error) {
	doc, err := store.Read[Outcome](ctx, e.DB, outcomePlace(id))
	if err != nil || !doc.Exists() {
		return nil, err
	}
	return &doc.Value, nil
}

// A listing is an erasure in the register. It does not say who has asked for it.
type listing struct {
	Target
	Keys []string `json:"keys"`
}

const listed = "register/erasures/"

// Execute carries a request out, on the authority of its two people.
func (e *Eraser) Execute(ctx context.Context, id string) error {
	doc, err := store.Read[Request](ctx, e.DB, requestPlace(id))
	if err != nil {
		return err
	}
	request := &doc.Value
	if ended, err := e.Outcome(ctx, id); err != nil || ended != nil || request.ConfirmedBy.ID == "" || !request.ConfirmedBy.Apart(request.By) {
		return err
	}
	r, err := e.reach(ctx, request.Target)
	if err != nil {
		return err
	}
	kept, err := e.kept(ctx)
	if err != nil {
		return err
	}
	if obstacle := r.obstacle(kept); obstacle != nil {
		return e.conclude(ctx, id, Outcome{Refused: obstacle.Error()})
	}
	keys := slices.DeleteFunc(r.keys(), kept.has)
	if err := e.Register.Put(ctx, listed+id, bytes.NewReader(canon.JSON(listing{request.Target, keys}))); err != nil {
		return err
	}
	if err := e.destroy(ctx, r, kept, id); err != nil {
		return err
	}
	return e.conclude(ctx, id, Outcome{Kept: len(r.keys()) - len(keys)})
}

// conclude makes a case of a refusal, since two people believe that it is done (G9).
func (e *Eraser) conclude(ctx context.Context, id string, o Outcome) error {
	return e.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Outcome](ctx, tx, outcomePlace(id))
		if err != nil {
			return err
		}
		doc.Value, doc.Value.At = o, tx.Now
		store.Save(tx, doc)
		if o.Refused == "" {
			return nil
		}
		trouble := cases.Trouble{Agent: cases.System, Kind: "erasure_refused", Subject: facts.Subject{Type: "erasure", ID: id}}
		return trouble.Report(ctx, tx, cases.SystemAuthor(), skill.Finding{
			Score:       60,
			Evidence:    canon.JSON(trouble.Subject),
			Summary:     fmt.Sprintf("Erasure %s was not carried out", id),
			Explanation: fmt.Sprintf("Something has changed since it was confirmed: %s.", o.Refused),
			Advice:      "Ask for the erasure again once that is settled, and dismiss this case.",
		})
	})
}

// Repeat applies each erasure that the register has and the table does not remember.
func (e *Eraser) Repeat(ctx context.Context) error {
	state, err := restore.Read(ctx, e.DB)
	if err != nil {
		return err
	}
	names, err := e.Register.List(ctx, listed)
	for _, name := range names {
		err = errors.Join(err, e.repeat(ctx, name, state.Held()))
	}
	return err
}

func (e *Eraser) repeat(ctx context.Context, name string, again bool) error {
	id := path.Base(name)
	if ended, err := e.Outcome(ctx, id); err != nil || ended != nil && !ended.Again {
		return err
	}
	content, err := e.Register.Open(ctx, name)
	if err != nil {
		return err
	}
	defer content.Close()
	var l listing
	if err := json.UnmarshalRead(content, &l); err != nil {
		return fmt.Errorf("%s is %w: %w", name, store.ErrDamaged, err)
	}
	r, err := e.reach(ctx, l.Target)
	if errors.Is(err, store.ErrNotFound) {
		r, err = &reach{}, nil // the case was opened after the backup
	}
	if err != nil {
		return err
	}
	// What the erasure has spared is spared again, and a hold that the table remembers had been lifted by then.
	r.shared = slices.DeleteFunc(r.shared, func(key string) bool { return !slices.Contains(l.Keys, key) })
	r.own = append(r.own, l.Keys...)
	kept, err := e.kept(ctx)
	if err != nil {
		return err
	}
	clear(kept.keys)
	if err := e.destroy(ctx, r, kept, id); err != nil {
		return err
	}
	return e.conclude(ctx, id, Outcome{Again: again})
}
