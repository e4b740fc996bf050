package acceptance

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// newcomer has supply begin in the partner's grid, and returns the case that waits to write to it.
func (w *world) newcomer() client.CaseDetail {
	w.Helper()
	_, err := w.API("admin").ChangeLedger(w.ctx, w.partner, client.LedgerChange{Ledger: "contact_address", Value: sandbox.Address(w.partner)})
	w.check(err)
	w.emit(event.TypeSupplyStart, event.SupplyData{Partner: w.partner, From: calendar.DateOf(w.Now()).AddDays(60)})
	return w.want("not_contacted", "to_approve")
}

func (w *world) reply(text string) []byte {
	return fmt.Appendf(nil, "From: %s\r\nSubject: AW: [MP-ID %s] Aufnahme\r\nDate: %s\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<p>%s</p>",
		sandbox.Address(w.partner), w.partner, w.Now().Format(time.RFC1123Z), text)
}

func (w *world) hear(text string) client.Admission {
	w.Helper()
	a, err := w.API("producer").Deliver(w.ctx, bytes.NewReader(w.reply(text)), client.Delivery{Mail: true})
	w.check(err)
	return a
}

func (w *world) progress() client.Onboarding {
	w.Helper()
	w.Settle()
	all, err := client.All[client.Onboarding](w.ctx, w.API("auditor"), "/v1/onboarding")
	w.check(err)
	return all[slices.IndexFunc(all, func(o client.Onboarding) bool { return o.Partner == w.partner })]
}

func TestANewGridOperatorEndsWithOurPARTINAndZOE(t *testing.T) {
	run(t, func(w *world) {
		w.script(sandbox.Script{Reply: "needs_data"})
		w.approve(w.newcomer())
		c := w.want("reply", "to_approve")
		w.equal("the stage", w.progress().Stage, "answered")

		w.script(sandbox.Script{Reply: "confirmed", Introduces: true})
		w.Advance(time.Hour)
		w.approve(c)
		w.approve(w.want("partin_missing", "to_approve"))
		w.approve(w.want("zoe_missing", "to_approve"))
		w.wantSent("send_partin", "assign")
		w.equal("the stage", w.progress().Stage, "done")

		w.Advance(20 * 24 * time.Hour)
		for _, c := range w.cases() {
			w.equal(c.Kind, state(c), fixed)
		}
		now, _ := w.figure(onboardingAgent)
		w.equal("the figure", now, new(100.0))
	}, acting)
}

func TestAPartnersWordThatItKnowsUsReleasesWhatItRefused(t *testing.T) {
	run(t, func(w *world) {
		partin := w.ours("PARTIN")
		w.ingest(partin.Bytes(), w.answer(partin).CONTRL(partin.Reference, "23"))
		w.want("rejected", "open")
		w.hear("Wir haben Sie jetzt angelegt.")
		w.approve(w.want("reply", "to_approve"))
		c := w.want("rejected", "to_approve")
		w.equal("the tool", []string{last(c).Tool, last(c).Policy}, []string{"resend_noted", "four_eyes"})
		w.approve(c)
		w.want("rejected", fixed)
		w.wantSent("resend")
	}, acting)
}

func TestAnUnclearReplyInAFolderGoesToAPerson(t *testing.T) {
	run(t, func(w *world) {
		f := w.folder()
		f.put("Antwort.EML", w.reply("Wie besprochen."))
		f.poll()
		c := w.want("reply", "for_person")
		_, err := w.API("auditor").Sort(w.ctx, c.Subject.ID, client.Ruling{Verdict: "confirmed"})
		w.refused(err, http.StatusForbidden)
		_, err = w.API("operator-1").Sort(w.ctx, c.Subject.ID, client.Ruling{Verdict: "confirmed"})
		w.check(err)
		w.want("reply", fixed)
		w.equal("the stage", w.progress().Stage, "known")
	}, acting)
}

func TestAMailFromSESIsReadFromTheBucket(t *testing.T) {
	runOnAWS(t, func(w *world, c cloud) {
		c.Drop("mail/AMAZON_SES_SETUP_NOTIFICATION", []byte("Hello"))
		c.Drop("mail/"+w.partner, w.reply("Dafür sind wir nicht zuständig."))
		w.contains("the summary", w.want("reply", "for_person").Summary, "not responsible")
	})
}

func TestWhatIsNoMailIsRefusedAndARepeatIsOneReply(t *testing.T) {
	run(t, func(w *world) {
		_, err := w.API("producer").Deliver(w.ctx, strings.NewReader("%PDF-1.7"), client.Delivery{Mail: true})
		w.contains("the refusal", w.refused(err, http.StatusUnprocessableEntity).Detail, "as .eml")
		w.equal("repeats", []bool{w.hear("Danke.").Repeat, w.hear("Danke.").Repeat}, []bool{false, true})
		w.want("reply", "for_person")
	})
}

// reading has the onboarding agent's model give one answer, and counts its calls.
func (w *world) reading(answer string, err error) *atomic.Int32 {
	permit := policies(w, `permit (principal, action == Action::"model.send", resource) when { context.class == "partner_text" };`)
	var calls atomic.Int32
	w.Restart(withModel(func(id string, r model.Request) (model.Response, error) {
		if calls.Add(1); id != readingModel || len(r.Tools) > 0 {
			w.Errorf("the model %s was asked, with %d tools", id, len(r.Tools))
		}
		return model.Response{Message: model.Message{Text: answer}}, err
	}), configured(onboardingAgent, "{mode: planned, data_class: partner_text}"), permit)
	return &calls
}

func TestTheReadingModelSortsRepliesOnceForEachTextAndADisagreementIsAnnounced(t *testing.T) {
	run(t, func(w *world) {
		calls := w.reading(`{"quotation": "Testsystem angelegt", "meaning": "in_progress", "confidence": 0.9}`, nil)
		for range 2 {
			w.hear("Sie sind im Testsystem angelegt.")
			w.equal("sorted before the model has answered", w.progress().Replies[0].Sorted, false)
			w.Advance(gathered)
			r := w.progress().Replies[0]
			w.equal("the verdict", []any{r.Verdict, r.By, r.Confidence, r.Quotation, r.Pattern, r.Disagreement, r.Sorted},
				[]any{"in_progress", "model", 0.9, "Testsystem angelegt", "confirmed", true, true})
		}
		w.equal("calls", calls.Load(), int32(1))
		w.want("reply")
		if c, ok := w.rig().runtime.(cloud); ok {
			told := slices.DeleteFunc(c.Published(), func(e events.EventBridgeEvent) bool { return e.DetailType != string(event.ClassifierDisagreement) })
			w.equal("disagreements on the bus", len(told), 2)
			w.contains("the event", string(told[0].Detail), `"model":"in_progress","pattern":"confirmed"`)
		}
	})
}

func TestThePatternsCountIfTheModelFailsOrMakesUpItsQuotation(t *testing.T) {
	run(t, func(w *world) {
		for _, failure := range []error{nil, model.ErrRejected} {
			w.reading(`{"quotation": "all is well", "meaning": "confirmed", "confidence": 1}`, failure)
			w.hear(fmt.Sprint("Wir sind nicht zuständig. ", failure != nil))
			w.Advance(gathered)
			r := w.progress().Replies[0]
			w.equal("the verdict", []any{r.Verdict, r.By, r.Sorted, r.Setback != ""}, []any{"not_responsible", "pattern", true, true})
		}
	})
}
