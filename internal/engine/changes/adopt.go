package changes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/trust"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// patience is ours: how long a signature waits for the second.
const patience = 7 * 24 * time.Hour

// A Signing holds who has adopted an improvement.
type Signing struct {
	// First waits for a second person.
	First *Signature `json:"first,omitempty"`
	// Version is the one that the change has become.
	Version int `json:"version,omitzero"`
}

// A Signature is one person's yes to one change.
type Signature struct {
	By     policy.Principal `json:"by"`
	At     time.Time        `json:"at"`
	Digest string           `json:"digest"`
}

func signingKey(id string) table.Key { return table.Key{Partition: "decision#" + id, Sort: "signing"} }

// Signer returns the person who has signed the change as it is, or nil.
func (s *Signing) Signer(c *Change, now time.Time) *policy.Principal {
	if s.First == nil || s.First.Digest != c.Digest() || now.Sub(s.First.At) > patience {
		return nil
	}
	return &s.First.By
}

// Signing returns that of an improvement.
func (w *Workshop) Signing(ctx context.Context, id string) (*Signing, error) {
	doc, err := store.Read[Signing](ctx, w.DB, signingKey(id))
	if err != nil {
		return nil, err
	}
	return &doc.Value, nil
}

// Adopt signs the change with that digest. It takes effect at once unless it
// widens the agent as that is now, and then with the second person (G5).
func (w *Workshop) Adopt(ctx context.Context, who policy.Principal, id, digest string) error {
	err := w.DB.Update(ctx, func(tx *store.Tx) error {
		c, draft, err := take(ctx, tx, who, id, digest)
		if err != nil {
			return err
		}
		signing, err := store.Get[Signing](ctx, tx, signingKey(id))
		if err != nil {
			return err
		}
		if signing.Value.Version > 0 {
			return conflict(decisions.WrongState, "the change has been adopted already")
		}
		j, err := w.judgeFor(ctx, tx, who, draft.Value.Change)
		if err != nil {
			return err
		}
		store.Save(tx, signing)
		signers := []policy.Principal{who}
		switch first := signing.Value.Signer(&draft.Value.Change, tx.Now); {
		case len(j.Widenings) == 0:
		case first == nil:
			signing.Value.First, draft.Value.Awaits = &Signature{who, tx.Now, digest}, ""
			store.Save(tx, draft)
			c.Move(cases.ForPerson, "signed", cases.Entry{Text: fmt.Sprintf("Signed by %s. It widens the agent, so a second person must adopt it.", who), PlanHash: digest})
			return nil
		case !who.Apart(*first):
			return fmt.Errorf("%w: you have signed this change, and it widens the agent, so another person must adopt it", policy.ErrDenied)
		case slices.Contains(j.Widenings, "tiers") && !w.mayGrant(*first) && !w.mayGrant(who):
			return fmt.Errorf("%w: one of the two who move the line between the tiers must be an administrator", policy.ErrDenied)
		default:
			signers = []policy.Principal{*first, who}
		}
		if signing.Value.Version, err = w.enact(ctx, c, &draft.Value, j, signers); err != nil {
			return err
		}
		c.Close(cases.FixedByHumanWithAgent, cases.Entry{Text: fmt.Sprintf("Adopted by %s, as version %d.", who, signing.Value.Version), PlanHash: digest})
		return nil
	})
	if err != nil {
		return err
	}
	return w.Agents.Refresh(ctx)
}

func (w *Workshop) mayGrant(who policy.Principal) bool {
	return w.Desk.Gate.Policy.AllowRoute(who, policy.GrantTier, "adopt-change") == nil
}

// judgeFor makes tx depend on the agents being as they were judged.
func (w *Workshop) judgeFor(ctx context.Context, tx *store.Tx, who policy.Principal, c Change) (Judgement, error) {
	if err := w.Agents.Refresh(ctx); err != nil {
		return Judgement{}, err
	}
	w.Agents.Require(tx, w.Agents.Now().Shared) // before the judgement, which may then only be newer
	j, err := w.Judge(ctx, c)
	switch {
	case err != nil:
		return j, err
	case j.Was != nil && !j.Was.Desk.Seats(who.Roles, true):
		return j, fmt.Errorf("%w: the agent belongs to a desk at which you have no role", policy.ErrDenied)
	}
	return j, j.refusal("")
}

func (w *Workshop) enact(ctx context.Context, c *cases.Handle, d *Draft, j Judgement, signers []policy.Principal) (version int, _ error) {
	slug := j.Is.Slug
	for _, tool := range j.Is.ToolNames() {
		raised := j.Was != nil && j.Is.Level(tool).Above(j.Was.Level(tool))
		if len(signers) == 2 && (tool == d.Restores || raised) {
			if err := trust.Restore(ctx, c.Tx, cases.Author{By: signers[1]}, slug, tool); err != nil {
				return 0, err
			}
		}
	}
	if slug == agents.Shared {
		slug = ""
	}
	outbox.Add(c.Tx, outbox.Task{Kind: outbox.Reconsider, Agent: slug})
	signers = slices.Clone(signers)
	for i, p := range signers {
		signers[i] = policy.Principal{ID: p.ID, Name: p.Name}
	}
	return w.Agents.Save(ctx, c.Tx, agents.Version{Definition: j.Is.Definition, By: signers, Improvement: c.ID})
}

// Sign proposes a change and adopts it, in one step.
func (w *Workshop) Sign(ctx context.Context, who policy.Principal, c Change, reason string) (id string, err error) {
	if id, err = w.Propose(ctx, who, c, "", reason); err != nil {
		return "", err
	}
	return id, w.Adopt(ctx, who, id, c.Digest())
}
