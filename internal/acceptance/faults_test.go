package acceptance

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klaerfall/klaerfall/internal/port/table"
)

var (
	errBroken = errors.New("an injected fault")
	errKilled = errors.New("the process was killed")
)

// A fault strikes one kind of operation: exactly one of Commit, Read and Call is set.
type fault struct {
	// Commit is the start of a partition key that the commit writes, or anyKey.
	Commit string
	// Read is the start of "partition sort" of a get or a query.
	Read string
	// Call is part of the path of a call to the market.
	Call string
	// Skip lets that many pass first. Times is how many are struck, by default one.
	Skip, Times int

	// Meanwhile runs before the operation, which then goes ahead unharmed.
	Meanwhile func()
	// Lands has the operation take effect, and only its answer fail.
	Lands bool
	// Kills ends the process as well.
	Kills bool
	// Err, or Status and Body, are the failure. The defaults say nothing about the effect.
	Err    error
	Status int
	Body   string

	struck  atomic.Int64
	removed atomic.Bool
}

const (
	anyKey = "*"
	always = 1 << 30
)

func (f *fault) remove() { f.removed.Store(true) }

type faults struct {
	mu   sync.Mutex
	list []*fault
	// dead means that nothing which the old process does has any effect.
	dead atomic.Bool
	// written holds the key of every item that a commit has named.
	written sync.Map
}

func (fs *faults) add(f *fault) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.list = append(fs.list, f)
}

func (fs *faults) find(matches func(*fault) bool) *fault {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.list {
		if f.removed.Load() || f.struck.Load() >= int64(max(f.Times, 1)) || !matches(f) {
			continue
		}
		if f.Skip--; f.Skip < 0 {
			f.struck.Add(1)
			return f
		}
	}
	return nil
}

// apply performs an operation, as far as a matching fault lets it. It returns that fault if the operation fails by it.
func (fs *faults) apply(matches func(*fault) bool, perform func() error) (*fault, error) {
	if fs.dead.Load() {
		return &fault{}, errKilled
	}
	f := fs.find(matches)
	switch {
	case f == nil:
		return nil, perform()
	case f.Meanwhile != nil:
		f.Meanwhile()
		return nil, perform()
	case f.Kills:
		defer fs.dead.Store(true)
	}
	if f.Lands {
		if err := perform(); err != nil {
			return nil, err
		}
	}
	if f.Err != nil {
		return f, f.Err
	}
	return f, errBroken
}

// around puts the faults between Klärfall and the market.
func (fs *faults) around(market http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		f, _ := fs.apply(func(f *fault) bool { return f.Call != "" && strings.Contains(r.URL.Path, f.Call) }, func() error {
			market.ServeHTTP(answer, r)
			return nil
		})
		status, body := answer.Code, answer.Body.String()
		if f != nil {
			status, body = http.StatusBadGateway, f.Body
			if f.Status != 0 {
				status = f.Status
			}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

type faultyTable struct {
	table.Table
	faults *faults
}

func reads(partition, sort string) func(*fault) bool {
	return func(f *fault) bool { return f.Read != "" && strings.HasPrefix(partition+" "+sort, f.Read) }
}

func (t faultyTable) Get(ctx context.Context, key table.Key) (item table.Item, err error) {
	_, err = t.faults.apply(reads(key.Partition, key.Sort), func() (err error) {
		item, err = t.Table.Get(ctx, key)
		return err
	})
	return item, err
}

func (t faultyTable) Query(ctx context.Context, q table.Query) (page table.Page, err error) {
	_, err = t.faults.apply(reads(q.Partition, q.Prefix), func() (err error) {
		page, err = t.Table.Query(ctx, q)
		return err
	})
	return page, err
}

// Commit matches puts only, so that the outbox's clean-up does not shift the count.
func (t faultyTable) Commit(ctx context.Context, writes []table.Write) error {
	for _, w := range writes {
		t.faults.written.Store(w.Item.Key, true)
	}
	_, err := t.faults.apply(func(f *fault) bool {
		return f.Commit != "" && slices.ContainsFunc(writes, func(w table.Write) bool {
			return w.Op == table.OpPut && (f.Commit == anyKey || strings.HasPrefix(w.Item.Key.Partition, f.Commit))
		})
	}, func() error { return t.Table.Commit(ctx, writes) })
	return err
}
