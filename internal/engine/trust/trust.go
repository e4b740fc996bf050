// Package trust is how an agent earns autonomy, and loses it. A level rises only
// by a definition that two people adopt. It falls by a ceiling, which any process may set.
package trust

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A standing is an agent's with one tool.
type standing struct {
	// Ceiling, if set, is the highest level that it has, whatever its definition says.
	Ceiling agents.Autonomy `json:"ceiling,omitempty"`
	// Since is when its level last changed. Earlier decisions say nothing about the next.
	Since time.Time `json:"since,omitzero"`
	// Spent counts its actions in the hour that began at Hour.
	Hour  time.Time `json:"hour,omitzero"`
	Spent int       `json:"spent,omitzero"`
}

func place(agent, tool string) table.Key {
	return table.Key{Partition: "trust#" + agent + "#" + tool, Sort: "standing"}
}

func (s *standing) limit(level agents.Autonomy) agents.Autonomy {
	if s.Ceiling != "" && level.Above(s.Ceiling) {
		return s.Ceiling
	}
	return level
}

// AtStake reports whether an action rests on trust: nobody has approved it, or the level was earned.
// One that people have approved under the agent's own autonomy is their decision, and costs the agent nothing.
func AtStake(a *agents.Agent, tool string, autonomous bool) bool {
	return autonomous || a.Level(tool).Above(a.Autonomy) && a.Autonomy == agents.Propose
}

// Lowered returns the agent with the level that it really has for a tool.
func Lowered(ctx context.Context, tx *store.Tx, a *agents.Agent, tool string) (*agents.Agent, error) {
	if !AtStake(a, tool, a.Level(tool) == agents.Act) {
		return a, nil
	}
	doc, err := store.Get[standing](ctx, tx, place(a.Slug, tool))
	if err != nil {
		return nil, err
	}
	if level := doc.Value.limit(a.Level(tool)); level != a.Level(tool) {
		return a.At(tool, level), nil
	}
	return a, nil
}

// Spend counts an action that is about to be taken. One past the agent's burst drops the level, and must not be.
func Spend(ctx context.Context, c *cases.Handle, a *agents.Agent, tool string, autonomous bool) (within bool, _ error) {
	if !AtStake(a, tool, autonomous) {
		return true, nil
	}
	doc, err := store.Get[standing](ctx, c.Tx, place(a.Slug, tool))
	if err != nil {
		return false, err
	}
	s := &doc.Value
	if c.Tx.Now.Sub(s.Hour) >= time.Hour {
		s.Hour, s.Spent = c.Tx.Now, 0
	}
	if s.Spent++; s.Spent <= a.Burst {
		store.Save(c.Tx, doc)
		return true, nil
	}
	return false, drop(ctx, c.Tx, a, tool, autonomous, fmt.Sprintf("It was about to use it more than %d times within an hour.", a.Burst))
}

// Judge drops the level if a case has come to a person although the agent has acted on it (G8).
func Judge(ctx context.Context, c *cases.Handle, a *agents.Agent) error {
	action := c.Action
	if action == nil || action.Tool == "" || c.Status != cases.ForPerson || c.Finding.Ruling.Binds() && c.Finding.Ruling.Next != skill.Person {
		return nil
	}
	tool := action.Tool
	action.Tool = ""
	c.Record("counted", cases.Entry{Text: fmt.Sprintf("The action has not cleared the finding, which counts against the agent's autonomy with %s.", tool)})
	return drop(ctx, c.Tx, a, tool, action.Autonomous, fmt.Sprintf("Its action has not cleared the finding of case %s.", c.ID))
}

func dropped(agent, tool string) cases.Trouble {
	return cases.Trouble{Agent: agent, Kind: "autonomy_dropped", Subject: facts.Subject{Type: "tool", ID: tool}}
}

// drop takes the level below the one that an action was taken at, so that many like failures are one drop.
func drop(ctx context.Context, tx *store.Tx, a *agents.Agent, tool string, autonomous bool, why string) error {
	doc, err := store.Get[standing](ctx, tx, place(a.Slug, tool))
	if err != nil {
		return err
	}
	level := agents.Propose
	if autonomous {
		level = agents.ActWithApproval
	}
	if !doc.Value.limit(a.Level(tool)).Above(level) || !AtStake(a, tool, autonomous) {
		return nil
	}
	doc.Value = standing{Ceiling: level, Since: tx.Now}
	store.Save(tx, doc)
	return dropped(a.Slug, tool).Report(ctx, tx, cases.Author{By: a.Principal()}, skill.Finding{
		Score:       60,
		Evidence:    canon.JSON(doc.Value),
		Summary:     fmt.Sprintf("The agent's autonomy with %s has dropped to %s", tool, level),
		Explanation: why,
		Advice:      "Look into the cause. Two people can give the level back on the agent's page, or it can earn it again.",
	})
}

// Restore removes a tool's ceiling, and begins its record anew. It is for a commit that two people have signed.
func Restore(ctx context.Context, tx *store.Tx, author cases.Author, agent, tool string) error {
	doc, err := store.Get[standing](ctx, tx, place(agent, tool))
	if err != nil {
		return err
	}
	doc.Value = standing{Since: tx.Now}
	store.Save(tx, doc)
	return dropped(agent, tool).Resolve(ctx, tx, author, "Two people have given the level back.")
}
