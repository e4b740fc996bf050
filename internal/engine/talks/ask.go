package talks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxTurns is ours.
const maxTurns = 12

// Partner returns the agent if the person may talk to it. It shows them nothing that they could not read themselves.
func (p *Parlour) Partner(who policy.Principal, slug string) (*agents.Agent, error) {
	a, err := p.Counsel.Agents.Now().Catalog.Get(slug)
	switch {
	case err != nil || !a.Converses():
		return nil, fmt.Errorf("agent %q: %w among those that take questions", slug, store.ErrNotFound)
	case who.IsAgent():
		return nil, fmt.Errorf("%w: only people have conversations", policy.ErrDenied)
	case slug == agents.Analyst:
		return a, p.Counsel.Policy.AllowRoute(who, policy.ReadAnalytics, "get-analytics")
	}
	return a, p.Counsel.Policy.AllowRoute(who, policy.ReadCase, "get-case")
}

// Obstacle says why an agent can answer nobody for now, or returns nil.
func (p *Parlour) Obstacle(a *agents.Agent) error {
	switch _, inactive := p.Counsel.Agents.Get(a.Slug); {
	case inactive != nil || a.Halted != nil:
		return conflict("this agent is switched off or halted; its page among the agents says which")
	case p.Counsel.Model(a, inquiry.Planning) == nil:
		return conflict("this agent needs a language model, and has none; an administrator can configure one, and all else works without")
	case p.Counsel.Permit(a, inquiry.Planning, skill.Market) != nil:
		return conflict("no data may go to this agent's model; `klaerfall egress` says why")
	}
	return nil
}

// Begin starts a conversation. A person's own agent takes the case that is named, or else the most pressing ones.
func (p *Parlour) Begin(ctx context.Context, who policy.Principal, slug, caseID, question string) (id string, _ error) {
	a, err := p.Partner(who, slug)
	if err != nil {
		return "", err
	}
	c := Conversation{Agent: slug, Title: counsel.Masked(strings.TrimSpace(question))}
	switch {
	case slug == agents.Analyst && caseID != "":
		return "", decisions.Invalid("the analyst reads figures and no single case; ask my-agent about one")
	case caseID != "":
		c.Cases = []string{caseID}
	case slug == agents.Personal:
		if c.Cases, err = p.pressing(ctx, who); err != nil {
			return "", err
		}
	}
	err = p.DB.Update(ctx, func(tx *store.Tx) error {
		c.ID, c.At = newID(tx), tx.Now
		return p.ask(ctx, tx, a, who, &store.Add(tx, p.key(who, c.ID), c).Value, question)
	})
	return c.ID, err
}

// Ask adds a question, once the last has its answer.
func (p *Parlour) Ask(ctx context.Context, who policy.Principal, id, question string) error {
	return p.DB.Update(ctx, func(tx *store.Tx) error {
		doc, err := store.Get[Conversation](ctx, tx, p.key(who, id))
		if err != nil {
			return err
		}
		if !doc.Exists() {
			return notFound(id)
		}
		a, err := p.Partner(who, doc.Value.Agent)
		if err != nil {
			return err
		}
		store.Save(tx, doc)
		return p.ask(ctx, tx, a, who, &doc.Value, question)
	})
}

func (p *Parlour) ask(ctx context.Context, tx *store.Tx, a *agents.Agent, who policy.Principal, c *Conversation, question string) (err error) {
	x := inquiry.Exchange{Today: calendar.DateOf(tx.Now).String()}
	if x.Question, err = words(question); err != nil {
		return err
	}
	if err := p.Obstacle(a); err != nil {
		return err
	}
	var spent budgets.Amount
	if x.Earlier, spent, err = p.past(ctx, c); err != nil {
		return err
	}
	if a.Slug == agents.Personal {
		if err := p.brief(ctx, who, c.Cases, &x); err != nil {
			return err
		}
	}
	run := p.Counsel.Put(tx, a, who, x, spent)
	store.Tie(tx, p.Personal(who.ID), runs.Chain(run))
	c.Turns = append(c.Turns, Turn{Run: run})
	return nil
}

// words returns what a person has typed as it is stored, and as a model gets it.
func words(text string) (string, error) {
	text = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\t", " ").Replace(text))
	if text == "" || strings.ContainsFunc(text, inquiry.Unseen) {
		return "", decisions.Invalid("the text is empty, or has a character that cannot be seen; type it again")
	}
	return counsel.Masked(text), nil
}

// past needs only the last turn, whose record has the earlier ones.
func (p *Parlour) past(ctx context.Context, c *Conversation) ([]inquiry.Pair, budgets.Amount, error) {
	if len(c.Turns) == 0 {
		return nil, budgets.Amount{}, nil
	}
	run, t, err := p.Record(ctx, c.Turns[len(c.Turns)-1])
	switch {
	case err != nil:
	case t == nil || c.Title == "":
		err = conflict("this conversation can no longer be read in full; begin a new one")
	case run.Status == runs.Running:
		err = conflict("the last question has no answer yet; wait for it")
	case len(c.Turns) == maxTurns:
		err = conflict("a conversation takes %d questions at most; begin a new one", maxTurns)
	default:
		x := t.Dossier.Exchange
		return append(slices.Clone(x.Earlier), inquiry.Pair{Question: x.Question, Answer: t.Verdict.Explanation}), t.Spent.Plus(run.Cost), nil
	}
	return nil, budgets.Amount{}, err
}
