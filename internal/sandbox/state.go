package sandbox

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// An entry is one line of the log: all that one turn changed.
type entry struct {
	Call *call `json:"call,omitempty"`
	// Receipt is set if Call sent something.
	Receipt  *connector.Receipt `json:"receipt,omitempty"`
	Mail     []letter           `json:"mail,omitempty"`
	Scripts  map[string]Script  `json:"scripts,omitempty"`
	Revision *int               `json:"revision,omitempty"`
	Record   *record            `json:"record,omitempty"`
	// Seeded is the MP-ID that the market was seeded for.
	Seeded   string      `json:"seeded,omitempty"`
	Archived []wire.File `json:"archived,omitempty"`
	// Past holds the seed's files if they were not queued.
	Past *Past `json:"past,omitempty"`
	// Ignored holds what partners stayed silent on, and Relented names the
	// partners who have now answered all of that.
	Ignored  []arrival `json:"ignored,omitempty"`
	Relented []string  `json:"relented,omitempty"`
	// Promised holds new promises, and Kept the numbers of those that have been kept.
	Promised []promise `json:"promised,omitempty"`
	Kept     []int     `json:"kept,omitempty"`
	// Queued holds new files for Klärfall, and Delivered counts the ones taken
	// from the head of the queue.
	Queued    [][]byte `json:"queued,omitempty"`
	Delivered int      `json:"delivered,omitempty"`
	// References counts the UNB references assigned.
	References int `json:"references,omitempty"`
	// Fence is the time of a lookup that said not_done. No call whose not_after
	// is earlier may send from here on.
	Fence time.Time `json:"fence,omitzero"`
}

// A call is an authenticated execute request, whatever came of it.
type call struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Key       string          `json:"key"`
}

// A unb identifies an interchange.
type unb struct{ sender, receiver, reference string }

// state is the sum of all entries. Elements of calls and mail never change, so
// those slices may be read after the lock is released.
type state struct {
	calls      []call
	receipts   map[string]connector.Receipt // by idempotency key
	mail       []letter
	scripts    map[string]Script    // by partner
	ignored    map[string][]arrival // by partner
	archive    map[unb]wire.File
	records    map[string]map[string]json.RawMessage // by tool and key
	promises   []promise                             // one that was kept is zero
	queue      [][]byte
	delivered  int
	revision   int
	seeded     string
	past       Past
	references int
	fence      time.Time
}

func newState() state {
	return state{
		receipts: map[string]connector.Receipt{},
		scripts:  map[string]Script{},
		ignored:  map[string][]arrival{},
		archive:  map[unb]wire.File{},
		records:  map[string]map[string]json.RawMessage{},
	}
}

func (s *state) apply(e entry) {
	if e.Call != nil {
		s.calls = append(s.calls, *e.Call)
		if e.Receipt != nil {
			s.receipts[e.Call.Key] = *e.Receipt
		}
	}
	s.mail = append(s.mail, e.Mail...)
	maps.Copy(s.scripts, e.Scripts)
	if e.Revision != nil {
		s.revision = *e.Revision
	}
	if r := e.Record; r != nil {
		if s.records[r.Tool] == nil {
			s.records[r.Tool] = map[string]json.RawMessage{}
		}
		s.records[r.Tool][r.Key] = r.Value
	}
	if e.Seeded != "" {
		s.seeded = e.Seeded
	}
	if e.Past != nil {
		s.past = *e.Past
	}
	for _, f := range e.Archived {
		s.archive[unb{f.Sender, f.Receiver, f.Reference}] = f
	}
	for _, a := range e.Ignored {
		s.ignored[a.Receiver] = append(s.ignored[a.Receiver], a)
	}
	for _, partner := range e.Relented {
		delete(s.ignored, partner)
	}
	s.promises = append(s.promises, e.Promised...)
	for _, i := range e.Kept {
		s.promises[i] = promise{}
	}
	s.queue = append(s.queue[min(e.Delivered, len(s.queue)):], e.Queued...)
	s.delivered += e.Delivered
	s.references += e.References
	if e.Fence.After(s.fence) {
		s.fence = e.Fence
	}
}
