package acceptance

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/connector"
)

// receipts has the market answer the next execution, and every lookup, with these references.
func (w *world) receipts(references ...string) {
	w.Helper()
	body, err := json.Marshal(map[string]any{"status": "done", "references": references, "sent_at": w.Now()})
	w.check(err)
	w.Fault(&fault{Call: "/execute", Lands: true, Status: http.StatusOK, Body: string(body)})
	w.Fault(&fault{Call: "/actions/", Status: http.StatusOK, Body: string(body), Times: always})
}

func (w *world) references(n int) []string {
	references := make([]string, n)
	for i := range references {
		references[i] = w.reference("R")
	}
	return references
}

func TestG4LargestReceiptIsRecordedHoweverManyAgentsLook(t *testing.T) {
	run(t, func(w *world) {
		w.script(silent)
		w.rejectPartin()
		c := w.want("rejected", "to_approve", "to_approve", "to_approve")
		w.receipts(w.references(connector.MaxTargets)...)
		w.approve(c)
		w.Settle()
		w.equal("proposals", proposalStates(w.read(c.ID)), []string{"executed"})
		for _, other := range w.cases() {
			if other.ID != c.ID {
				w.equal("the proposals of "+other.Agent, proposalStates(w.read(other.ID)), []string{"superseded"})
			}
		}
		w.wantSent("resend")
	}, secondAgent, func(c *app.Config) { c.Agents["third"] = c.Agents["second"] })
}

func TestG4ReceiptPastTheLimitsGoesToAPerson(t *testing.T) {
	run(t, func(w *world) {
		for cause, references := range map[string][]string{
			"21 references":             w.references(connector.MaxTargets + 1),
			"a reference of 3000 bytes": {strings.Repeat("R", 3000)},
		} {
			w.partner = partnerFor(w.Name() + cause)
			w.script(silent)
			c, _ := w.rejection()
			w.receipts(references...)
			w.approve(c)
			c = w.want("rejected", "for_person")
			w.equal("proposals", proposalStates(c), []string{"in_doubt"})
			w.contains("the note", c.Note, cause)
			w.wantSent("resend")
		}
	})
}
