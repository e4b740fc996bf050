package simulation

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A ledger is every commit that has landed, decoded for the actors and the oracle.
type ledger struct {
	commits []*commit
	steps   []*step
	// cases and proposals hold the latest of each.
	cases     map[string]cases.Case
	proposals map[string]proposals.Proposal
	// admitted and folded give, for a file's reference, the number of the commit that did it.
	admitted, folded map[string]int
}

// A commit's number counts from 1.
type commit struct {
	number int
	at     time.Time
	steps  []*step
	tasks  []outbox.Task
}

// A step is what one commit did to one case.
type step struct {
	*commit
	was, is   cases.Case
	proposals []proposals.Proposal
	entries   []entry
}

type entry struct {
	cases.Entry
	kind string
}

func (s *step) has(kind string) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.kind == kind })
}

func newLedger() ledger {
	return ledger{
		cases: map[string]cases.Case{}, proposals: map[string]proposals.Proposal{},
		admitted: map[string]int{}, folded: map[string]int{},
	}
}

func (w *world) enter(writes []table.Write) *commit {
	tasks, err := outbox.Added(writes)
	w.check(err)
	c := &commit{number: len(w.commits) + 1, at: w.now, tasks: tasks}
	w.commits = append(w.commits, c)
	stepOf := func(id string) *step {
		if i := slices.IndexFunc(c.steps, func(s *step) bool { return s.is.ID == id }); i >= 0 {
			return c.steps[i]
		}
		s := &step{commit: c, was: w.cases[id], is: w.cases[id]}
		s.is.ID = id
		c.steps, w.steps = append(c.steps, s), append(w.steps, s)
		return s
	}

	for _, write := range writes {
		if write.Op != table.OpPut {
			continue
		}
		item := w.table.items[write.Item.Key]
		switch space, id, _ := strings.Cut(item.Key.Partition, "#"); {
		case space == "case" && item.Key.Sort == "case":
			s := stepOf(id)
			s.is = decode[cases.Case](w, item)
			w.cases[id] = s.is
		case space == "case" && item.Key.Sort != "change" && item.Key.Sort != "backtest":
			s, p := stepOf(id), decode[proposals.Proposal](w, item)
			s.proposals, w.proposals[p.ID] = append(s.proposals, p), p
			w.reach("a proposal is " + string(p.State))
		case space == "journal" && strings.HasPrefix(id, cases.Chain("")):
			s := stepOf(strings.TrimPrefix(id, cases.Chain("")))
			s.entries = append(s.entries, w.entryOf(decode[journal.Record](w, item)))
		case space == "event" && item.Key.Sort == "event":
			w.enterEvent(c, decode[event.Event](w, item))
		}
	}
	w.tell(c)
	return c
}

func (w *world) entryOf(r journal.Record) entry {
	e := entry{kind: r.Header.Kind}
	w.check(json.Unmarshal(r.Payload.Data, &e.Entry))
	return e
}

func (w *world) enterEvent(c *commit, e event.Event) {
	reference := e.Interchange.Reference
	if w.admitted[reference] == 0 {
		w.admitted[reference] = c.number
	}
	if e.Folded {
		w.folded[reference] = c.number
		w.logf("%s is folded", reference)
	} else {
		w.reach("a file is folded in chunks")
	}
}

func (w *world) tell(c *commit) {
	for _, s := range c.steps {
		if s.was.ID == "" {
			w.reach("a case of the kind " + s.is.Kind)
		}
		if s.is.Outcome != s.was.Outcome {
			w.reach("the outcome " + string(s.is.Outcome))
		}
		for _, e := range s.entries {
			w.logf("case %s (%s, %s %s) %s, now %s: %s", s.is.ID, s.is.Agent, s.is.Kind, s.is.Finding.Reference, e.kind, e.Status, e.Text)
		}
	}
	for _, t := range c.tasks {
		if t.Kind != outbox.Publish {
			w.logf("adds %s %.4s %s%s, due %s", t.Kind, t.ID, t.Subject, t.Proposal, t.Due.Format(stamp))
		}
	}
}

func decode[T any](w *world, item table.Item) T {
	doc, err := store.Decode[T](item)
	w.check(err)
	return doc.Value
}

// watch has an actor told of each commit as it lands. It may start fibers, and must not sleep.
func (w *world) watch(watcher func(*commit)) { w.watchers = append(w.watchers, watcher) }

func (w *world) watchSteps(watcher func(*step)) {
	w.watch(func(c *commit) {
		for _, s := range c.steps {
			watcher(s)
		}
	})
}
