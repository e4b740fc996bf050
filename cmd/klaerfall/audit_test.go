package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// auditPatience is for each thing that the audit waits for. It outlasts the
// window of a call whose outcome a crash has left open.
const auditPatience = 2 * time.Minute

var errLost = errors.New("acknowledged and lost")

// audit stops the clients, and holds a running Klärfall to what it has told them.
func (l *load) audit() error {
	l.stop()
	for _, check := range []func(context.Context) error{l.eventsKept, l.decisionsKept, l.allFinish, l.eachSentOnce} {
		if err := check(l.Context()); err != nil {
			return err
		}
	}
	l.Logf("%d events and %d approvals kept, %d resends sent once each", len(l.events), len(operators)*len(l.matters), len(l.matters))
	return nil
}

func eventually(ctx context.Context, attempt func() error) error {
	ctx, cancel := context.WithTimeout(ctx, auditPatience)
	defer cancel()
	return insist(ctx, attempt)
}

// eventsKept sends each event again, which must be a repeat with the first answer.
func (l *load) eventsKept(ctx context.Context) error {
	for _, e := range l.events {
		var again client.Admission
		err := eventually(ctx, func() (err error) {
			again, err = l.as("producer").Ingest(ctx, bytes.NewReader(e.file), time.Time{})
			return err
		})
		if err != nil {
			return err
		}
		if !again.Repeat || again.ID != e.answer.ID || !slices.Equal(again.Runs, e.answer.Runs) {
			return fmt.Errorf("event %s: %w: the answer was %+v, and now is %+v", e.answer.ID, errLost, e.answer, again)
		}
	}
	return nil
}

func (l *load) decisionsKept(ctx context.Context) error {
	for _, m := range l.matters {
		for _, operator := range m.approvers {
			c, err := l.caseOf(ctx, m)
			if err != nil {
				return fmt.Errorf("the case of %s: %w", m.reference, err)
			}
			if !slices.ContainsFunc(c.Proposals[0].Approvals, func(a client.Approval) bool { return a.By == operator }) {
				return fmt.Errorf("the approval of %s by %s: %w", m.proposal.ID, operator, errLost)
			}
		}
	}
	return nil
}

func (l *load) caseOf(ctx context.Context, m *matter) (client.CaseDetail, error) {
	return l.as("auditor").Case(ctx, client.CaseOf(m.proposal.ID))
}

// allFinish takes every matter to its second approval, and waits for all work to end.
func (l *load) allFinish(ctx context.Context) error {
	for _, m := range l.matters {
		err := eventually(ctx, func() error {
			if err := errors.Join(l.pursue(ctx, m), l.carryAnswers(ctx)); err != nil {
				return err
			}
			c, err := l.caseOf(ctx, m)
			if err == nil && (c.Outcome != "fixed_by_human_with_agent" || len(c.Proposals) != 1 || c.Proposals[0].State != "executed") {
				return fmt.Errorf("it is not fixed by its one proposal: %s %s, after %+v", c.Status, c.Outcome, c.Timeline)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("the case of %s: %w", m.reference, err)
		}
	}
	return eventually(ctx, func() error {
		events, err := client.All[client.Event](ctx, l.as("auditor"), "/v1/events")
		if i := slices.IndexFunc(events, func(e client.Event) bool { return !e.Folded }); i >= 0 {
			return fmt.Errorf("event %s is not folded", events[i].ID)
		}
		open, listErr := l.as("auditor").Cases(ctx, "open")
		if len(open) > 0 {
			return fmt.Errorf("still open: %+v", open)
		}
		return errors.Join(err, listErr)
	})
}

// eachSentOnce counts calls, so not even a repeat under the same key passes.
func (l *load) eachSentOnce(ctx context.Context) error {
	calls, err := client.Get[client.Page[sending]](ctx, &client.Client{URL: l.marketURL}, "/sent")
	if err != nil {
		return err
	}
	times := map[string]int{}
	for _, call := range calls.Items {
		times[call.Arguments.Reference]++
	}
	for _, m := range l.matters {
		if times[m.reference] != 1 {
			return fmt.Errorf("%s was sent %d times", m.reference, times[m.reference])
		}
	}
	if len(calls.Items) != len(l.matters) {
		return fmt.Errorf("the market had %d calls for %d approved resends", len(calls.Items), len(l.matters))
	}
	return nil
}

// verifyChains verifies every chain in the table of a Klärfall that has stopped.
func (l *load) verifyChains(t table.Table, objectKey []byte) {
	ctx, db := l.Context(), &store.DB{Table: t, Clock: time.Now, Ring: store.NewRing(keys.Secret(objectKey), false)}
	chains := map[string][]journal.Record{}
	for _, partition := range journal.Everything() {
		for doc, err := range store.All[journal.Record](ctx, db, table.Query{Index: table.Index1, Partition: partition}) {
			l.must(err)
			chains[doc.Value.Header.Chain] = append(chains[doc.Value.Header.Chain], doc.Value)
		}
	}
	for _, m := range l.matters {
		if chain := cases.Chain(client.CaseOf(m.proposal.ID)); chains[chain] == nil {
			l.Errorf("the chain %s is missing", chain)
		}
	}
	for chain, records := range chains {
		slices.SortFunc(records, func(a, b journal.Record) int { return a.Header.Seq - b.Header.Seq })
		head, err := headOf(ctx, db, records[len(records)-1].Header)
		l.must(errors.Join(err, journal.Verify(chain, records, head)))
	}
	l.Logf("%d chains verify", len(chains))
}

// headOf returns the head in the document that a chain is about. The deployment's
// is private, so there the last record stands in.
func headOf(ctx context.Context, db *store.DB, last journal.Header) (journal.Head, error) {
	switch _, id, _ := strings.Cut(last.Chain, "/"); last.Chain {
	case cases.Chain(id):
		c, err := cases.Read(ctx, db, id)
		if err != nil {
			return journal.Head{}, err
		}
		return c.Chain, nil
	case runs.Chain(id):
		r, err := runs.Read(ctx, db, id)
		if err != nil {
			return journal.Head{}, err
		}
		return r.Chain, nil
	case agents.Chain(id):
		return agents.Head(ctx, db, id)
	}
	return journal.Head{Seq: last.Seq, Hash: canon.Hash(last)}, nil
}
