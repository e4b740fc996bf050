package simulation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

func acceptedMeansStored(w *world) error {
	for _, f := range w.files {
		first, news := f.receipts[0], 0
		for _, r := range f.receipts {
			if !r.Repeat {
				news++
			}
			switch stored := w.admitted[f.reference]; {
			case stored == 0 || stored > r.commits:
				return fmt.Errorf("%s was acknowledged before it was stored", f.reference)
			case r.ID != first.ID || !slices.Equal(r.Runs, first.Runs) || news > 1:
				return fmt.Errorf("%s was answered with %v, and then with %v", f.reference, first.Ticket, r.Ticket)
			}
		}
		if w.folded[f.reference] == 0 || len(first.Runs) != len(w.agents) {
			return fmt.Errorf("%s was not folded, or its %d runs are not one for each agent", f.reference, len(first.Runs))
		}
	}
	if n := len(w.table.scan("event#", "event")); n != len(w.files) {
		return fmt.Errorf("%d files became %d events", len(w.files), n)
	}
	return nil
}

// nextStep is the task that carries on a proposal which has just come to a state.
var nextStep = map[proposals.State]outbox.Kind{proposals.Proposed: outbox.Expire, proposals.Approved: outbox.Execute}

func stateAndRecordAreOneCommit(w *world) error {
	for _, s := range w.steps {
		n := len(s.entries)
		if n == 0 || s.is.Chain.Seq != s.was.Chain.Seq+n {
			return fmt.Errorf("commit %d takes case %s from record %d to %d with %d records", s.number, s.is.ID, s.was.Chain.Seq, s.is.Chain.Seq, n)
		}
		if last := s.entries[n-1]; last.Status != s.is.Status || last.Outcome != s.is.Outcome {
			return fmt.Errorf("commit %d leaves case %s %s, and its record says %s", s.number, s.is.ID, s.is.Status, last.Status)
		}
		for _, p := range s.proposals {
			if !slices.ContainsFunc(s.entries, func(e entry) bool { return e.Proposal == p.ID && e.PlanHash == p.Plan.Hash() }) {
				return fmt.Errorf("commit %d makes %s %s without a record", s.number, p.ID, p.State)
			}
			kind, needed := nextStep[p.State]
			if needed && !slices.ContainsFunc(s.tasks, func(t outbox.Task) bool { return t.Kind == kind && t.Proposal == p.ID }) {
				return fmt.Errorf("commit %d makes %s %s without a task to %s it", s.number, p.ID, p.State, kind)
			}
		}
	}
	return nil
}

// chainsVerify holds each chain against the head in the document that it is about.
func chainsVerify(w *world) error {
	type chained struct {
		Chain journal.Head `json:"chain"`
	}
	heads := map[string]journal.Head{}
	for _, item := range slices.Concat(w.table.scan("case#", "case"), w.table.scan("run#", "run"), w.table.scan("definition#", "")) {
		// The agents' revision has no chain, and their register has one only after a halt.
		if head := decode[chained](w, item).Chain; head.Seq > 0 || !strings.HasPrefix(item.Key.Partition, "definition#") {
			heads[head.Hash] = head
		}
	}
	var chain []journal.Record
	items := w.table.scan("journal#", "")
	for i, item := range items {
		chain = append(chain, decode[journal.Record](w, item))
		if i+1 < len(items) && items[i+1].Key.Partition == item.Key.Partition {
			continue
		}
		hash := canon.Hash(chain[len(chain)-1].Header)
		if err := journal.Verify(strings.TrimPrefix(item.Key.Partition, "journal#"), chain, heads[hash]); err != nil {
			return err
		}
		delete(heads, hash)
		chain = nil
	}
	if len(heads) > 0 {
		return fmt.Errorf("no chain ends at the heads %v", heads)
	}
	return nil
}

func noWorkIsLeft(w *world) error {
	for _, item := range w.table.scan("outbox#", "") {
		if task := decode[outbox.Task](w, item); task.Kind != outbox.Cron {
			return fmt.Errorf("the outbox still holds %+v", task)
		}
	}
	return nil
}

// sameFactsAsACalmRun gives a fresh core each file and each true receipt once, the last first.
func sameFactsAsACalmRun(w *world) error {
	ctx, calm := w.Context(), newMemory()
	a := w.assemble(calm, func() time.Time { return w.now }, "calm", nil)
	for _, f := range slices.Backward(w.files) {
		_, err := admit(ctx, a.Door, f.content)
		w.check(err)
	}
	for task, err := range outbox.Pending(ctx, a.DB) {
		if w.check(err); task.Kind == outbox.Fold {
			w.check(a.Deliver(ctx, task))
		}
	}
	for _, s := range slices.Backward(w.sends) {
		effect, err := a.Door.Agents.Tool(s.tool).Effect(s.request.Arguments, s.receipt)
		w.check(err)
		w.check(a.DB.Update(ctx, func(tx *store.Tx) error { return facts.Apply(ctx, tx, effect.Facts) }))
	}
	if want, got := factsIn(w, calm), factsIn(w, w.table); !slices.Equal(want, got) {
		return fmt.Errorf("the facts differ (-calm +got):\n%s", cmp.Diff(want, got))
	}
	return nil
}

// factsIn reads as a check does, since the order of events decides which facts find room in a head.
func factsIn(w *world, m *memory) (lines []string) {
	reader := facts.NewReader(&store.DB{Table: m})
	for _, item := range m.scan("facts#", "head") {
		subject := facts.ParseSubject(strings.TrimPrefix(item.Key.Partition, "facts#"))
		for value, err := range facts.Scan[json.RawMessage](w.Context(), reader, facts.Range{Subject: subject}) {
			w.check(err)
			lines = append(lines, fmt.Sprintf("%s %s", subject, value))
		}
	}
	return lines
}
