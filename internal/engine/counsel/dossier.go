package counsel

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// These numbers are ours.
const (
	// spell is how long later cases count as the same problem.
	spell = 24 * time.Hour
	// A tally keeps maxCounted values of a field, and a model is told the commonest maxTold.
	maxCounted = 200
	maxTold    = 5
	maxSamples = 3
)

// A tally sums up the cases that a group has had in one spell.
type tally struct {
	Since  time.Time                 `json:"since"`
	Cases  int                       `json:"cases"`
	Counts map[string]map[string]int `json:"counts"`
	// Told is what the model was last told. While that stays, so does the
	// request, and further cases get the answer that is paid for.
	Told *inquiry.Group `json:"told,omitempty"`

	key string
}

// Split implements [store.Sealed].
func (t *tally) Split() (key string, open, content any) { return t.key, struct{}{}, t }

// Erase implements [store.Sealed]. The group's next case begins a new spell.
func (t *tally) Erase() {}

func (c clearance) groupID(a *agents.Agent, group string) string {
	return canon.ID(26, group, a.Digest, canon.Hash(c))
}

func (c clearance) groupKey(a *agents.Agent, group string) string {
	return "group/" + c.groupID(a, group)
}

// toPlan adds members to their group, and returns the dossier for it.
func (c clearance) toPlan(ctx context.Context, tx *store.Tx, a *agents.Agent, group string, members []entry) (inquiry.Dossier, error) {
	doc, err := store.Get[tally](ctx, tx, table.Key{Partition: "group#" + c.groupID(a, group), Sort: "tally"})
	if err != nil {
		return inquiry.Dossier{}, err
	}
	if tx.Now.Sub(doc.Value.Since) > spell {
		doc.Value = tally{Since: tx.Now}
	}
	doc.Value.key = c.groupKey(a, group)
	store.Save(tx, doc)
	d := c.dossier(a, &doc.Value, members)
	if first := members[0]; first.Alone && a.Memory {
		memory, err := recall(ctx, tx, a.Slug, first.Subject)
		if err != nil {
			return d, err
		}
		d.Memory = c.note(memory.Value)
	}
	return d, nil
}

func (c clearance) dossier(a *agents.Agent, t *tally, members []entry) inquiry.Dossier {
	outdated := t.Told == nil
	for _, e := range members {
		values := c.values(a, e.Brief.Values)
		outdated = outdated || !told(t.Told, values)
		t.add(values, e.Counted && t.Cases > 0)
	}
	if outdated || t.Cases >= 2*t.Told.Cases {
		t.Told = c.sumUp(a, t, members)
	}
	d := inquiry.Dossier{Task: inquiry.Plan, Goal: goalOf(a), Language: a.Language, Group: t.Told}
	if a.Mode == agents.Investigating {
		d.Task, d.Remembers, d.Meanings = inquiry.Investigate, a.Memory, members[0].Brief.Meanings
		for _, r := range a.Reads {
			if slices.Contains(r.Subjects, members[0].Subject.Type) {
				d.Tools = append(d.Tools, inquiry.Tool{Name: r.Name, About: r.About})
			}
		}
	}
	return d
}

// goalOf adds the rules that have no condition. A model can heed them only by picking among what code allows.
func goalOf(a *agents.Agent) string {
	lines := []string{a.Goal}
	for _, r := range a.Book() {
		if r.Condition == nil {
			lines = append(lines, "Rule "+r.ID+": "+Masked(r.Text))
		}
	}
	return strings.Join(lines, "\n")
}

// Masked returns an operator's words without what could be a customer's number or address.
func Masked(words string) string { return ident.MaskEmails(ident.MaskLocations(words)) }

// add counts a case that is known already only for the values that are new.
func (t *tally) add(values skill.Values, known bool) {
	if !known {
		t.Cases++
	}
	if t.Counts == nil {
		t.Counts = map[string]map[string]int{}
	}
	for _, v := range values {
		if t.Counts[v.Field] == nil {
			t.Counts[v.Field] = map[string]int{}
		}
		if counts := t.Counts[v.Field]; counts[v.Text] == 0 && len(counts) < maxCounted || counts[v.Text] > 0 && !known {
			counts[v.Text]++
		}
	}
}

// told reports whether what was said of a group is also true of a case with these values.
func told(g *inquiry.Group, values skill.Values) bool {
	for _, v := range values {
		if !slices.ContainsFunc(g.Facts, func(f inquiry.Fact) bool {
			return f.Field == v.Field && (f.More || slices.ContainsFunc(f.Counts, func(c inquiry.Count) bool { return c.Value == v.Text }))
		}) {
			return false
		}
	}
	return true
}

func (c clearance) sumUp(a *agents.Agent, t *tally, members []entry) *inquiry.Group {
	first := members[0]
	g := &inquiry.Group{
		Kind: first.Kind, Cases: t.Cases, Knowledge: first.Brief.Knowledge, Options: first.Brief.Options,
		References: slices.Sorted(maps.Keys(first.Brief.References)),
	}
	for _, field := range a.Fields {
		var counts []inquiry.Count
		for value, n := range t.Counts[field.Name] {
			counts = append(counts, inquiry.Count{Value: value, Cases: n})
		}
		slices.SortFunc(counts, func(x, y inquiry.Count) int { return cmp.Or(y.Cases-x.Cases, cmp.Compare(x.Value, y.Value)) })
		if n := len(counts); n > 0 {
			g.Facts = append(g.Facts, inquiry.Fact{Field: field.Name, About: field.About, Counts: counts[:min(n, maxTold)], More: n > maxTold, Shared: field.Groups})
		}
	}
	if a.Mode == agents.Investigating {
		for _, e := range members[:min(len(members), maxSamples)] {
			g.Samples = append(g.Samples, inquiry.Sample{Subject: e.Subject.String(), Texts: c.texts(e.Brief.Texts)})
		}
	}
	return g
}

// toRead returns the dossier with each of the members' texts once.
func (c clearance) toRead(members []entry) inquiry.Dossier {
	d := inquiry.Dossier{Task: inquiry.Read, Meanings: members[0].Brief.Meanings}
	for _, e := range members {
		d.Texts = append(d.Texts, c.texts(e.Brief.Texts)...)
	}
	slices.Sort(d.Texts)
	d.Texts = slices.Compact(d.Texts)
	return d
}
