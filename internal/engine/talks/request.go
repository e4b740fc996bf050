package talks

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// Request has what a turn has prepared proposed, in the person's own right and as their request (G5). It returns the case.
func (p *Parlour) Request(ctx context.Context, who policy.Principal, id, run string) (caseID string, _ error) {
	c, err := p.Read(ctx, who, id)
	if err != nil {
		return "", err
	}
	a, err := p.Partner(who, c.Agent)
	if err == nil {
		err = p.Obstacle(a)
	}
	i := slices.IndexFunc(c.Turns, func(t Turn) bool { return t.Run == run })
	switch {
	case err != nil:
		return "", err
	case i < 0 || c.Agent != agents.Personal:
		return "", errUnprepared
	}
	_, t, err := p.Record(ctx, c.Turns[i])
	if err != nil {
		return "", err
	}
	if t == nil || t.Verdict == nil || t.Verdict.Prepared == nil || !slices.Contains(c.Cases, t.Verdict.Prepared.Case) {
		return "", errUnprepared
	}
	prepared := t.Verdict.Prepared
	return prepared.Case, p.Desk.Relay(ctx, who, decisions.Relayed{
		Through: cases.Author{By: a.Principal(), Run: run}, Case: prepared.Case, Basis: prepared.Basis, Tool: prepared.Tool, Draft: prepared.Draft,
		Also: func(tx *store.Tx) error {
			doc, err := store.Get[Conversation](ctx, tx, p.key(who, id))
			if err != nil {
				return err
			}
			if doc.Value.Turns[i].Requested {
				return conflict("you have had this proposed already; the case shows what became of it")
			}
			doc.Value.Turns[i].Requested = true
			store.Save(tx, doc)
			return nil
		},
	})
}

var errUnprepared = conflict("that answer has prepared no proposal")
