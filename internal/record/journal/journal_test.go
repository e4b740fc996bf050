package journal_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

const chain = "case/1"

type approval struct {
	By string `json:"by"`
}

// appendTo adds a record in a commit of its own, as the owner of a chain does.
func appendTo(t *testing.T, db *store.DB, name string, meanwhile func()) (head journal.Head) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *store.Tx) error {
		doc, err := store.Get[journal.Head](t.Context(), tx, table.Key{Partition: name, Sort: "head"})
		if err != nil {
			return err
		}
		journal.Append(tx, name, &doc.Value, "approved", approval{"Erika Müller"})
		store.Save(tx, doc)
		head = doc.Value
		if meanwhile != nil {
			meanwhile()
			meanwhile = nil
		}
		return nil
	}))
	return head
}

func write(t *testing.T, db *store.DB, name string, n int) ([]journal.Record, journal.Head) {
	t.Helper()
	var head journal.Head
	for range n {
		head = appendTo(t, db, name, nil)
	}
	records, err := journal.Read(t.Context(), db, name, head)
	must(t, err)
	return records, head
}

func TestAChainVerifiesAlsoAfterExport(t *testing.T) {
	records, head := write(t, newDB(t), chain, 12)
	must(t, journal.Verify(chain, records, head))

	text, err := json.MarshalIndent(records, "", "  ")
	must(t, err)
	var exported []journal.Record
	must(t, json.Unmarshal(text, &exported))
	must(t, journal.Verify(chain, exported, head))

	want := journal.Header{
		Format: 1, Chain: chain, Seq: 12, Previous: canon.Hash(records[10].Header),
		Writer: "test", Time: start, Kind: "approved", PayloadHash: canon.Hash([]any{records[11].Payload.Salt, approval{"Erika Müller"}}),
	}
	if diff := cmp.Diff(want, exported[11].Header); diff != "" {
		t.Error(diff)
	}
}

func TestTamperingIsNamed(t *testing.T) {
	type records = []journal.Record
	db := newDB(t)
	written, head := write(t, db, chain, 5)
	foreign, _ := write(t, db, "case/2", 5)
	forged := json.RawMessage(`{"by":"someone else"}`)

	for _, c := range []struct {
		name   string
		tamper func(records) records
		want   string
	}{
		{"payload", func(r records) records { r[2].Payload.Data = forged; return r }, "the payload of record 3 was changed"},
		{"salt", func(r records) records { r[0].Payload.Salt = "x"; return r }, "the payload of record 1 was changed"},
		{"payload with its hash", func(r records) records {
			r[2].Payload.Data, r[2].Header.PayloadHash = forged, canon.Hash([]any{r[2].Payload.Salt, forged})
			return r
		}, "record 4 does not follow from record 3"},
		{"kind", func(r records) records { r[1].Header.Kind = "rejected"; return r }, "record 3 does not follow from record 2"},
		{"writer", func(r records) records { r[1].Header.Writer = "api"; return r }, "record 3 does not follow from record 2"},
		{"time of the last", func(r records) records { r[4].Header.Time = start.Add(time.Millisecond); return r }, "the header of record 5, or the recorded head, was changed"},
		{"format", func(r records) records { r[1].Header.Format = 2; return r }, "record 2 is in format 2"},
		{"first removed", func(r records) records { return r[1:] }, "record 1 is missing or out of place"},
		{"removed", func(r records) records { return slices.Delete(r, 2, 3) }, "record 3 is missing or out of place"},
		{"removed and renumbered", func(r records) records {
			r[3].Header.Seq, r[4].Header.Seq = 3, 4
			return slices.Delete(r, 2, 3)
		}, "record 3 does not follow from record 2"},
		{"reordered", func(r records) records { r[1], r[2] = r[2], r[1]; return r }, "record 2 is missing or out of place"},
		{"repeated", func(r records) records { return slices.Insert(r, 2, r[1]) }, "record 3 is missing or out of place"},
		{"from another chain", func(records) records { return foreign }, "record 1 is missing or out of place"},
		{"tail cut", func(r records) records { return r[:3] }, "it ends at record 3, but its head is record 5"},
		{"all removed", func(records) records { return nil }, "it ends at record 0, but its head is record 5"},
	} {
		err := journal.Verify(chain, c.tamper(slices.Clone(written)), head)
		if err == nil || !strings.Contains(err.Error(), "chain case/1: "+c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestARecordDeletedFromTheTableIsMissed(t *testing.T) {
	db := newDB(t)
	_, head := write(t, db, chain, 3)
	must(t, db.Table.Commit(t.Context(), []table.Write{table.Delete(table.Key{Partition: "journal#" + chain, Sort: "0000000002"})}))
	records, err := journal.Read(t.Context(), db, chain, head)
	must(t, err)
	if err := journal.Verify(chain, records, head); err == nil || !strings.Contains(err.Error(), "record 2 is missing") {
		t.Errorf("got %v", err)
	}
}

func TestRacingWritersDoNotForkAChain(t *testing.T) {
	db := newDB(t)
	var earlier journal.Head
	later := appendTo(t, db, chain, func() { earlier = appendTo(t, db, chain, nil) })
	for i, head := range []journal.Head{earlier, later} {
		records, err := journal.Read(t.Context(), db, chain, head)
		must(t, err)
		must(t, journal.Verify(chain, records, head))
		if len(records) != i+1 {
			t.Errorf("head %d has %d records", i+1, len(records))
		}
	}
}

func TestAHeaderGivesNothingOfItsPayloadAway(t *testing.T) {
	records, _ := write(t, newDB(t), chain, 2)
	if records[0].Header.PayloadHash == records[1].Header.PayloadHash {
		t.Error("equal payloads have equal hashes, so a short one can be guessed")
	}
	if header := string(canon.JSON(records[0].Header)); strings.Contains(header, "Erika") {
		t.Errorf("the header names a person: %s", header)
	}
}

func TestTheFeedListsEveryAppendByTime(t *testing.T) {
	db, now := newDB(t), start
	db.Clock = func() time.Time { return now }
	for _, name := range []string{"run/z", "case/a", "run/z"} {
		now = now.Add(time.Second)
		appendTo(t, db, name, nil)
	}
	docs, _, err := store.List[journal.Record](t.Context(), db, store.Listing{Index: table.Index1, Partitions: journal.Everything(), Limit: 10})
	must(t, err)
	var got []string
	for _, doc := range docs {
		got = append(got, fmt.Sprint(doc.Value.Header.Chain, " ", doc.Value.Header.Seq))
	}
	if diff := cmp.Diff([]string{"run/z 1", "case/a 1", "run/z 2"}, got); diff != "" {
		t.Error(diff)
	}
}
