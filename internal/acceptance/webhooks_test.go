package acceptance

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var oldKey, newKey, strangersKey = hookKey("a"), hookKey("b"), hookKey("c")

func hookKey(letter string) string { return "whsec_" + strings.Repeat(letter, 32) }

func (w *world) signer(key string) *standard.Webhook {
	hook, err := standard.NewWebhook(key)
	w.check(err)
	return hook
}

func TestAnInboundWebhookIsVerifiedAndAReplayRefused(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		body, err := json.Marshal(map[string]any{"type": "mako.interchange", "data": map[string]string{"content": string(w.answer(partin).CONTRL(partin.Reference, "12"))}})
		w.check(err)
		call := func(name, key string, at time.Time, sent string) (http.Header, error) {
			signature, err := w.signer(key).Sign("msg_1", at, body)
			w.check(err)
			header := http.Header{"Webhook-Id": {"msg_1"}, "Webhook-Timestamp": {strconv.FormatInt(at.Unix(), 10)}, "Webhook-Signature": {signature}, "Content-Type": {"application/json"}}
			return w.post("", "/v1/webhooks/"+name, header, sent, &client.Admission{})
		}
		refuses := func(status int, why, name, key string, at time.Time, sent string) {
			w.Helper()
			_, err := call(name, key, at, sent)
			w.contains("the refusal", w.refused(err, status).Detail, why)
		}
		now := w.Now()
		refuses(http.StatusUnauthorized, "no signature fits", "erp", strangersKey, now, string(body))
		refuses(http.StatusUnauthorized, "no signature fits", "erp", oldKey, now, string(body)+" ")
		refuses(http.StatusUnauthorized, "may be a replay", "erp", oldKey, now.Add(-301*time.Second), string(body))
		refuses(http.StatusRequestEntityTooLarge, "256 KB", "erp", oldKey, now, strings.Repeat(" ", 257<<10))
		refuses(http.StatusNotFound, "webhooks.in", "crm", oldKey, now, string(body))
		w.equal("events", len(w.events()), 0)

		_, err = call("erp", oldKey, now.Add(-299*time.Second), string(body))
		w.check(err)
		refuses(http.StatusConflict, "it is a replay", "erp", oldKey, now.Add(-299*time.Second), string(body))
		retry, err := call("erp", newKey, now, string(body))
		w.check(err)
		w.equal("a retry is a repeat", retry.Get("Klaerfall-Repeat"), "true")
		w.equal("events", len(w.events()), 1)
		w.want("rejected", "to_approve")
	}, func(c *app.Config) {
		c.Webhooks.In = map[string]app.Webhook{"erp": {Secret: app.Secret{Value: newKey + "\n" + oldKey}}}
	})
}

// A receiver takes what verifies under both keys.
type receiver struct {
	mu     sync.Mutex
	status int
	ids    []string
	taken  []event.CloudEvent
}

func (w *world) receiver(status int, events ...string) *receiver {
	r := &receiver{status: status}
	url := w.rig().serve(http.HandlerFunc(func(answer http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		for _, key := range []string{oldKey, newKey} {
			if err := w.signer(key).VerifyIgnoringTimestamp(body, request.Header); err != nil {
				w.Error(err)
			}
		}
		var e event.CloudEvent
		_ = json.Unmarshal(body, &e)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.ids = append(r.ids, request.Header.Get("Webhook-Id")); r.status == http.StatusOK {
			r.taken = append(r.taken, e)
		}
		answer.WriteHeader(r.status)
	}))
	w.Restart(func(c *app.Config) {
		c.Webhooks.Out = map[string]app.Webhook{"tickets": {URL: url, Events: events, Secret: app.Secret{Value: newKey + " " + oldKey}}}
	})
	return r
}

func TestAnOutboundWebhookIsRetriedAndCarriesTheChainsHead(t *testing.T) {
	run(t, func(w *world) {
		r := w.receiver(http.StatusServiceUnavailable, "case_closed")
		c := w.repaired()
		r.status = http.StatusOK
		w.Advance(2 * time.Minute)
		w.equal("attempts, under one id", r.ids, []string{r.ids[0], r.ids[0]})
		w.equal("the event", []string{r.taken[0].Data.Outcome, r.taken[0].Data.Head}, []string{c.Outcome, w.verifiedChain("/v1/cases/" + c.ID).Head})

		r = w.receiver(http.StatusOK, "run_concluded")
		sweep := w.sweep()
		j := w.verifiedChain("/v1/runs/" + sweep.ID)
		w.equal("conclusions", len(r.taken), 1)
		w.equal("the conclusion", r.taken[0].Data, event.NoticeData{Run: sweep.ID, Agent: handler, Status: "done", Sequence: len(j.Records), Head: j.Head})
	})
}

func TestG9AReceiverThatIsGivenUpIsACase(t *testing.T) {
	run(t, func(w *world) {
		r := w.receiver(http.StatusInternalServerError, "case_closed")
		w.repaired()
		for range 8 {
			w.Advance(25 * time.Hour)
			w.want("webhook_given_up")
		}
		w.Advance(25 * time.Hour)
		w.contains("the cause", w.want("webhook_given_up", "failed").Explanation, "attempt 10: it answers with status 500")
		w.Advance(25 * time.Hour)
		w.equal("attempts", len(r.ids), 10)
	})
}
