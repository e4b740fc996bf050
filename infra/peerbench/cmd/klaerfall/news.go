package main

import (
	"context"
	"strings"

	"github.com/klaerfall/klaerfall/infra/peerbench/internal/workload"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// news tells the drivers, in memory as DBOS does, what has become durable.
type news struct {
	table.Table
	// keyed waits for the core, whose keys open a case.
	keyed    func() *store.DB
	proposed workload.Mailbox[string]
	closed   workload.Mailbox[workload.Outcome]
}

func (n *news) Commit(ctx context.Context, writes []table.Write) error {
	if err := n.Table.Commit(ctx, writes); err != nil {
		return err
	}
	for _, w := range writes {
		listing := w.Item.Indexes[0].Partition
		if !strings.HasPrefix(listing, "cases#") || strings.HasPrefix(listing, "cases#open#") {
			continue
		}
		w.Item.Version++
		doc, err := store.Open[cases.Case](ctx, n.keyed(), w.Item)
		switch {
		case err != nil:
			return err
		case doc.Value.Status == cases.ToApprove:
			n.proposed.Put(doc.Value.Subject.ID, doc.Value.ID)
		case doc.Value.Outcome == cases.FixedByHumanWithAgent:
			n.closed.Put(doc.Value.Subject.ID, workload.Cleared)
		default:
			n.closed.Put(doc.Value.Subject.ID, workload.Outcome(doc.Value.Status))
		}
	}
	return nil
}
