package counsel

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// These times are ours. Cases gather until the next full half minute that leaves their commit time to land.
const (
	gathering = 30 * time.Second
	landing   = 10 * time.Second
	// gleaning is as long as a function may live, and so as long as a commit can stall.
	gleaning = 5 * time.Minute
)

// The stages, in the order in which they are served. A case waits for the first, and never for the second.
const (
	toPlan  = "1"
	toRead  = "2"
	toSort  = "3" // a check's question, which belongs to no case
	toDraft = "4" // the rule of an improvement, which is the entry's case
)

// An entry is a case in the queue. Its sort key begins with its stage and its group.
type entry struct {
	Case    string        `json:"case"`
	Kind    string        `json:"kind"`
	Subject facts.Subject `json:"subject"`
	// Of is the situation, and lets an entry that a later one has overtaken be told apart.
	Of    string      `json:"of"`
	Brief skill.Brief `json:"brief"`
	At    time.Time   `json:"at"`
	// Counted means that the group has had this case before. Alone means that it is for this subject only.
	Counted bool `json:"counted,omitzero"`
	Alone   bool `json:"alone,omitzero"`
	// Guess and Concerns are those of a [skill.Question].
	Guess    string        `json:"guess,omitempty"`
	Concerns facts.Subject `json:"concerns,omitzero"`

	// Instruction is set for a rule that is to be drafted.
	Instruction *inquiry.Instruction `json:"instruction,omitempty"`

	erased bool
}

// key names the data key that the brief is under.
func (e entry) key() string {
	if e.Case == "" {
		return e.Subject.String()
	}
	return cases.Chain(e.Case)
}

// Split implements [store.Sealed].
func (e *entry) Split() (key string, open, content any) {
	rest := *e
	rest.Brief, rest.Instruction = skill.Brief{}, nil
	return e.key(), &rest, e
}

// Erase implements [store.Sealed].
func (e *entry) Erase() { e.erased = true }

func queue(agent string) store.Shards { return store.Shards{Name: "counsel#" + agent, Count: 4} }

func task(agent string, due time.Time) outbox.Task {
	return outbox.Task{ID: canon.ID(26, "consult", agent, store.Stamp(due)), Kind: outbox.Consult, Agent: agent, Due: due}
}

// summon makes sure of a consultation that sees the entry which tx adds. One that another
// commit has set may be over before tx lands, so a later one then gleans what it has missed.
func summon(ctx context.Context, tx *store.Tx, a *agents.Agent) error {
	due := tx.Now.Add(landing + gathering).Truncate(gathering)
	found, err := outbox.Join(ctx, tx, task(a.Slug, due))
	if found {
		_, err = outbox.Join(ctx, tx, task(a.Slug, due.Truncate(gleaning).Add(2*gleaning)))
	}
	return err
}

// Enqueue puts a finding with a brief before the agent's model, and gives its case a
// fresh [cases.Counsel]. The caller records that on the case.
func Enqueue(ctx context.Context, a *agents.Agent, c *cases.Handle, f *skill.Finding) error {
	e := entry{Case: c.ID, Kind: c.Kind, Subject: c.Subject, Of: f.Situation(), Brief: *f.Brief, At: c.Tx.Now}
	if a.Memory {
		memory, err := recall(ctx, c.Tx, a.Slug, c.Subject)
		if err != nil {
			return err
		}
		e.Alone = memory.Value.Text != ""
	}
	group := e.group(a)
	e.Counted = c.Counsel != nil && c.Counsel.Group == group && c.Counsel.Run != ""
	c.Counsel = &cases.Counsel{Of: e.Of, Group: group}
	e.add(c.Tx, a, toPlan, group)
	return summon(ctx, c.Tx, a)
}

func (e entry) add(tx *store.Tx, a *agents.Agent, stage, group string) {
	sort := strings.Join([]string{stage + group, store.Stamp(tx.Now), e.Case, tx.ID}, "#")
	store.Add(tx, table.Key{Partition: queue(a.Slug).For(cmp.Or(e.Case, e.Subject.ID)), Sort: sort}, e)
}

// group is the same for findings that one answer can serve.
func (e entry) group(a *agents.Agent) string {
	var alike []string
	for _, v := range e.Brief.Values {
		if a.Field(v.Field).Groups {
			alike = append(alike, v.Field+"="+v.Text)
		}
	}
	if e.Alone {
		alike = append(alike, e.Subject.String())
	}
	slices.Sort(alike)
	references := slices.Sorted(maps.Keys(e.Brief.References))
	return canon.ID(16, a.Slug, e.Kind, canon.Hash([]any{alike, slices.Sorted(slices.Values(e.Brief.Knowledge)), e.Brief.Options, references}))
}

// waiting returns the first entries of the queue whose keys begin with prefix.
func (o *Office) waiting(ctx context.Context, a *agents.Agent, prefix string, limit int) ([]*store.Doc[entry], error) {
	l := store.Listing{Partitions: queue(a.Slug).Partitions(), After: prefix, Limit: limit}
	if prefix != "" {
		l.Before = prefix + "~"
	}
	docs, _, err := store.List[entry](ctx, o.DB, l)
	return docs, err
}

// stands reports whether the case still has use for an answer to the entry.
func (e entry) stands(c *cases.Case) bool {
	return c.Status != cases.Done && (e.Instruction != nil || c.Counsel != nil && c.Counsel.Of == e.Of)
}

func caseOf(key table.Key) string { return strings.Split(key.Sort, "#")[2] }
