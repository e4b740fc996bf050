package rounds

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// expectPage is how many subjects one commit can take, each with its head and a look.
const expectPage = 40

// expect gives the subjects that the calendar calls for a first fact and a first
// look. So a day on which nothing arrives is checked like any other.
func (r *Rounds) expect(ctx context.Context, a *agents.Agent) error {
	subjects, err := a.Expected(ctx, r.DB, r.DB.Now())
	if err != nil {
		return err
	}
	if subjects, err = facts.Unknown(ctx, r.DB, subjects); err != nil {
		return err
	}
	for page := range slices.Chunk(subjects, expectPage) {
		err := r.DB.Update(ctx, func(tx *store.Tx) error {
			entries := make([]facts.Entry, len(page))
			for i, s := range page {
				entries[i] = facts.Entry{Subject: s, Key: "called_for", Value: true}
				// The sweep goes by an index, which may not have the subject yet.
				outbox.Add(tx, outbox.Task{Kind: outbox.Look, Agent: a.Slug, Subject: s.String()})
			}
			return facts.Apply(ctx, tx, entries)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
