package acceptance

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// series keeps this run's partners apart from those of an earlier run on the same stack.
var series = rand.Text()

// partnerFor invents a valid MP-ID in Strom.
func partnerFor(name string) string {
	h := fnv.New64a()
	h.Write([]byte(series + name))
	for digit := 0; ; digit++ {
		if id := fmt.Sprintf("99%010d%d", h.Sum64()%1e10, digit); ident.CheckMPID(id) == nil {
			return id
		}
	}
}

func (w *world) reference(prefix string) string {
	w.files++
	return prefix + strconv.Itoa(w.files)
}

// ours is a file that we sent to the partner a minute ago, with a transaction for each object.
func (w *world) ours(messageType string, objects ...string) wire.File {
	pids := map[string]string{"PARTIN": "37003", "UTILMD": "55071", "ORDERS": "17203", "MSCONS": "13003"}
	f := wire.File{
		Sender: self, Receiver: w.partner, Reference: w.reference("F"), At: w.Now().Add(-time.Minute).Truncate(time.Minute),
		Type: messageType, PID: pids[messageType], Email: sandbox.Address(self),
	}
	for _, object := range objects {
		f.Transactions = append(f.Transactions, wire.Transaction{Object: object})
	}
	return f
}

// theirs is the same in the other direction.
func (w *world) theirs(messageType string, objects ...string) wire.File {
	f := w.ours(messageType, objects...)
	f.Sender, f.Receiver, f.Email = w.partner, self, sandbox.Address(w.partner)
	return f
}

// answer is the envelope of an answer to f.
func (w *world) answer(f wire.File) wire.Answer {
	return wire.Answer{Sender: f.Receiver, Receiver: f.Sender, Reference: w.reference("A"), At: f.At}
}

func (w *world) accepting(f wire.File) []byte { return w.answer(f).APERAK(f.Verdicts()...) }

func (w *world) ingest(files ...[]byte) (a client.Admission) {
	w.Helper()
	for _, file := range files {
		var err error
		a, err = w.API("producer").Ingest(w.ctx, bytes.NewReader(file), time.Time{})
		w.check(err)
	}
	return a
}

// introduce makes the partner's mail address known.
func (w *world) introduce() {
	partin := w.theirs("PARTIN")
	w.ingest(partin.Bytes(), w.accepting(partin))
}

// overdueOrders leaves a file unanswered past its deadline, by a partner who can be chased.
func (w *world) overdueOrders() {
	w.introduce()
	orders := w.ours("ORDERS", "DE01")
	orders.At = orders.At.Add(-time.Hour)
	w.ingest(orders.Bytes())
}

// rejection is how most scenarios begin: the partner rejects our PARTIN with
// CONTRL 12, and a resend waits for approval.
func (w *world) rejection() (client.CaseDetail, wire.File) {
	w.Helper()
	partin := w.ours("PARTIN")
	w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "12"))
	return w.want("rejected", "to_approve"), partin
}

func (w *world) direct(path string, body any) {
	w.Helper()
	text, err := json.Marshal(body)
	w.check(err)
	_, err = w.Market().Do(w.ctx, http.MethodPut, path, nil, bytes.NewReader(text), &struct{}{})
	w.check(err)
}

func (w *world) script(s sandbox.Script) { w.direct("/partners/"+w.partner, s) }

// revise changes the market system's data, and with it every preview.
func (w *world) revise(revision int) { w.direct("/master-data", map[string]int{"revision": revision}) }

type call struct {
	Tool      string              `json:"tool"`
	Arguments connector.Arguments `json:"arguments"`
	Key       string              `json:"key"`
}

// wantSent compares the tools of all execute calls about the partner, repeats included.
func (w *world) wantSent(tools ...string) []call {
	w.Helper()
	w.Settle()
	page, err := client.Get[client.Page[call]](w.ctx, w.Market(), "/sent")
	w.check(err)
	calls := slices.DeleteFunc(page.Items, func(c call) bool { return c.Arguments.Sender != w.partner && c.Arguments.Receiver != w.partner })
	var got []string
	for _, c := range calls {
		got = append(got, c.Tool)
	}
	w.equal("what the market was asked to send", got, tools)
	return calls
}

type letter struct {
	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// mailbox returns all that the practice market has been mailed so far.
func (w *world) mailbox() []letter {
	w.Helper()
	page, err := client.Get[client.Page[letter]](w.ctx, w.Market(), "/mail")
	w.check(err)
	return page.Items
}

func (w *world) mailTo(address string) []letter {
	w.Helper()
	return slices.DeleteFunc(w.mailbox(), func(l letter) bool { return l.To != address })
}

func (w *world) mail() []letter {
	w.Helper()
	return w.mailTo(sandbox.Address(w.partner))
}
