package evidence_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
)

// A forger can write the table, and has the data keys. In half of the trials
// it has a workload's key too, so that only the log stands in its way.
type forger struct {
	*site
	*rand.Rand
	signs bool
}

func (f forger) some(records []journal.Record) *journal.Record { return &records[f.IntN(len(records))] }

// mend makes a chain verify by itself, from its first record.
func (f forger) mend(records []journal.Record) []journal.Record {
	previous := ""
	for i := range records {
		r := &records[i]
		before := r.Header.Hash()
		r.Header.Seq, r.Header.Previous, r.Header.PayloadHash = i+1, previous, canon.Hash([]any{r.Payload.Salt, r.Payload.Data})
		if previous = r.Header.Hash(); f.signs && previous != before {
			var err error
			r.Signature.Certificate, r.Signature.Value, err = f.db.Sign(f.Context(), r.Header.Time, journal.Statement(previous))
			must(f.T, err)
		}
	}
	return records
}

func (f forger) perhapsMend(records []journal.Record) []journal.Record {
	if f.IntN(2) == 0 {
		return f.mend(records)
	}
	return records
}

var ways = []struct {
	name   string
	tamper func(forger, []journal.Record) []journal.Record
}{
	{"change a payload", func(f forger, rs []journal.Record) []journal.Record {
		f.some(rs).Payload.Data = json.RawMessage(fmt.Sprintf(`{"text":"%d"}`, f.Int32()))
		return f.perhapsMend(rs)
	}},
	{"change a header", func(f forger, rs []journal.Record) []journal.Record {
		switch h := &f.some(rs).Header; f.IntN(4) {
		case 0:
			h.Kind = "rejected"
		case 1:
			h.Writer = "api"
		case 2:
			h.Time = h.Time.Add(time.Duration(1+f.IntN(1000)) * time.Millisecond)
		default:
			h.Time = h.Time.AddDate(0, 0, 30*(2*f.IntN(2)-1)) // out of the period
		}
		return f.perhapsMend(rs)
	}},
	{"change a signature", func(f forger, rs []journal.Record) []journal.Record {
		if s := &f.some(rs).Signature; f.IntN(2) == 0 {
			s.Value[f.IntN(len(s.Value))] ^= 1 << f.IntN(8)
		} else {
			*s = journal.Signature{}
		}
		return rs
	}},
	{"feign an erasure", func(f forger, rs []journal.Record) []journal.Record {
		f.some(rs).Payload = journal.Envelope{Key: "none", Erased: true}
		return rs
	}},
	{"drop a record", func(f forger, rs []journal.Record) []journal.Record {
		i := f.IntN(len(rs))
		return f.perhapsMend(append(rs[:i], rs[i+1:]...))
	}},
	{"cut the tail", func(f forger, rs []journal.Record) []journal.Record { return rs[:1+f.IntN(len(rs)-1)] }},
	{"remove the chain", func(forger, []journal.Record) []journal.Record { return nil }},
	{"reorder", func(f forger, rs []journal.Record) []journal.Record {
		i := f.IntN(len(rs))
		j := (i + 1 + f.IntN(len(rs)-1)) % len(rs)
		rs[i], rs[j] = rs[j], rs[i]
		return f.perhapsMend(rs)
	}},
	{"append a record", func(f forger, rs []journal.Record) []journal.Record { return f.perhapsMend(append(rs, *f.some(rs))) }},
}

func (s *site) replace(chain string, records []journal.Record) {
	for seq := 1; seq <= length+1; seq++ {
		must(s.T, s.db.Table.Commit(s.Context(), []table.Write{table.Delete(journal.Place(chain, seq))}))
	}
	must(s.T, s.db.Update(s.Context(), func(tx *store.Tx) error {
		for i, r := range records {
			store.Create(tx, journal.Place(chain, i+1), r)
		}
		return nil
	}))
}

func (s *site) read(chain string) []journal.Record {
	records, err := journal.Read(s.Context(), s.db, chain, journal.Head{Seq: length})
	must(s.T, err)
	return records
}

func TestVerifyCatchesAThousandTamperings(t *testing.T) {
	s := newSite(t)
	for seed := range uint64(1000) {
		f := forger{s, rand.New(rand.NewPCG(seed, 0)), seed%2 == 0}
		id := fmt.Sprint(f.IntN(chains))
		chain := "case/" + id
		sound, forged, name := s.read(chain), s.read(chain), "add a chain"
		if way := f.IntN(len(ways) + 1); way < len(ways) {
			forged, name = ways[way].tamper(f, forged), ways[way].name
		} else {
			id, chain, sound = "new", "case/new", nil
			for i := range forged {
				forged[i].Header.Chain = chain
			}
			f.mend(forged)
		}
		scope := []evidence.Scope{period, {Case: id}}[f.IntN(2)]
		if f.IntN(50) == 0 && sound != nil {
			_, err := evidence.Verify(s.export(scope), trusting(s.key))
			must(t, err)
		}

		s.replace(chain, forged)
		if _, err := evidence.Verify(s.export(scope), trusting(s.key)); err == nil || !strings.Contains(err.Error(), chain) {
			t.Fatalf("seed %d: %s in %s, exported as %s: %v", seed, name, chain, scope, err)
		}
		s.replace(chain, sound)
	}
}

// The log takes whatever the feed has, so there the signature has to tell.
func TestARecordThatIsAppendedAndThenLoggedIsCaught(t *testing.T) {
	for want, forge := range map[string]func(*store.DB){
		"it is not signed":     func(*store.DB) {},
		"certified its signer": func(db *store.DB) { db.Sign = (&attest.Workload{DB: db, Root: seeded(2)}).Sign },
		`names the writer "api", and is signed by "wake"`: func(db *store.DB) {
			db.Sign = (&attest.Workload{DB: &store.DB{Table: db.Table, Clock: db.Clock, Writer: "wake"}, Root: seeded(1)}).Sign
		},
	} {
		s := newSite(t)
		db := &store.DB{Table: s.db.Table, Clock: s.db.Clock, Writer: "api"}
		forge(db)
		s.add(db, "case/1")
		s.notarize()
		_, err := evidence.Verify(s.export(evidence.Scope{Case: "1"}), trusting(s.key))
		if err == nil || !strings.Contains(err.Error(), `record 6 of "case/1"`) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARecordThatReachesTheFeedLateIsLoggedOnce(t *testing.T) {
	s := newSite(t)
	for i, late := range []time.Duration{14 * time.Minute, 20 * time.Hour} {
		s.now = s.now.Add(-late)
		s.add(s.db, "case/late")
		for range 2 {
			s.now = s.now.Add(late + time.Duration(i)*24*time.Hour)
			s.notarize()
		}
		verdict, err := evidence.Verify(s.export(evidence.Scope{Case: "late"}), trusting(s.key))
		if must(t, err); verdict.Records != i+1 || verdict.Size != uint64(7+chains*length+i+1) {
			t.Errorf("%s late: %+v", late, verdict)
		}
	}
}
