package runs

import (
	"context"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// ReadKind is that of a record with what other systems have answered about one subject.
const ReadKind = "read"

// A ReadMark lets retention find such a record, or a person's question.
type ReadMark struct {
	Run string    `json:"run"`
	Seq int       `json:"seq"`
	At  time.Time `json:"at"`
}

var readMarks = store.Shards{Name: "readings", Count: 8}

// Indexes lists it by its time.
func (m *ReadMark) Indexes() [3]table.Key {
	return [3]table.Key{{Partition: readMarks.For(m.Run), Sort: store.Stamp(m.At) + "#" + m.Run + "#" + strconv.Itoa(m.Seq)}}
}

// RecordReadings seals them into a run's chain, so that they are erased with the subject or by retention. The caller saves the run.
func RecordReadings(tx *store.Tx, r *Run, subject facts.Subject, readings []skill.Reading) {
	journal.AppendSealed(tx, Chain(r.ID), &r.Chain, ReadKind, readings)
	store.Tie(tx, subject.String(), Chain(r.ID))
	Perish(tx, r)
}

// Perish has retention erase a run's content, counted from now.
func Perish(tx *store.Tx, r *Run) {
	store.Add(tx, table.Key{Partition: Key(r.ID).Partition, Sort: ReadKind + "#" + strconv.Itoa(r.Chain.Seq)}, ReadMark{r.ID, r.Chain.Seq, tx.Now})
}

// ReadBefore returns a page of marks, the oldest first. The sort key of a mark's index is the position after it.
func ReadBefore(ctx context.Context, db *store.DB, t time.Time, after string, limit int) ([]*store.Doc[ReadMark], string, error) {
	return store.List[ReadMark](ctx, db, store.Listing{Index: table.Index1, Partitions: readMarks.Partitions(), After: after, Before: store.Stamp(t), Limit: limit})
}
