package evidence_test

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"io"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/record/attest"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/record/store/storetest"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
)

var (
	morning = time.Date(2026, 11, 10, 9, 0, 0, 0, time.UTC)
	period  = evidence.Scope{From: morning, Until: morning.Add(time.Hour)}
)

const chains, length = 4, 5

// A site has four cases of five records in the period, after a week of others. Its log has several pages.
type site struct {
	*testing.T
	db         *store.DB
	now        time.Time
	key        keys.Private
	heads      map[string]*journal.Head
	checkpoint string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seeded(b byte) keys.Private {
	return keys.Private(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{b}, 32)))
}

func newSite(t *testing.T) *site {
	s := &site{T: t, db: storetest.New(t, morning), key: seeded(1), heads: map[string]*journal.Head{}}
	s.db.Clock, s.db.Ring = func() time.Time { return s.now }, store.NewRing(keys.Secret("secret"), true)
	s.db.Sign = (&attest.Workload{DB: s.db, Root: s.key}).Sign
	must(t, s.db.PrepareRing(t.Context(), nil))
	for day := range 7 {
		s.now = morning.AddDate(0, 0, day-7)
		s.add(s.db, "case/old")
		s.notarize()
	}
	for i := range chains * length {
		s.now = morning.Add(time.Duration(i) * time.Minute)
		if s.add(s.db, fmt.Sprint("case/", i%chains)); i%6 == 0 {
			s.notarize()
		}
	}
	s.now = period.Until
	s.notarize()
	return s
}

func (s *site) add(db *store.DB, chain string) {
	if s.heads[chain] == nil {
		s.heads[chain] = &journal.Head{}
	}
	must(s.T, db.Update(s.Context(), func(tx *store.Tx) error {
		journal.AppendSealed(tx, chain, s.heads[chain], "approved", map[string]string{"text": "<script>Approved</script>", "plan_hash": "abc"})
		return nil
	}))
}

func (s *site) notarize() {
	_, err := merkle.Grow(s.Context(), s.db, time.Minute)
	must(s.T, err)
	tree, err := merkle.Read(s.Context(), s.db)
	must(s.T, err)
	if s.checkpoint != "" {
		must(s.T, tree.Continues(s.Context(), s.db, []byte(s.checkpoint)))
	}
	s.checkpoint, err = tree.Sign(s.Context(), "klaerfall/test", s.key)
	must(s.T, err)
}

type file struct{ *fstest.MapFile }

func (f file) Write(p []byte) (int, error) { f.Data = append(f.Data, p...); return len(p), nil }
func (f file) Close() error                { return nil }

func (s *site) export(scope evidence.Scope) fstest.MapFS {
	s.Helper()
	bundle := fstest.MapFS{}
	x := evidence.Export{Source: evidence.Table{DB: s.db}, Scope: scope, Checkpoint: s.checkpoint, Looked: s.now, Create: func(name string) (io.WriteCloser, error) {
		bundle[name] = &fstest.MapFile{}
		return file{bundle[name]}, nil
	}}
	_, err := x.Write(s.Context())
	must(s.T, err)
	return bundle
}

func trusting(key keys.Private) evidence.Trust {
	return evidence.Trust{Keys: []ed25519.PublicKey{ed25519.PrivateKey(key).Public().(ed25519.PublicKey)}}
}
