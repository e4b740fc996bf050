package acceptance

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) yearsAgo(f wire.File) wire.File {
	f.At = f.At.AddDate(-2, 0, 0)
	return f
}

// large is too long for an event's item.
func (w *world) large() wire.File {
	objects := make([]string, 1500)
	for i := range objects {
		objects[i] = fmt.Sprintf("DE%031d", i)
	}
	return w.ours("UTILMD", objects...)
}

func TestHistoryGivesFactsAndOneSummary(t *testing.T) {
	run(t, func(w *world) {
		f := w.folder()
		f.poll()
		// An archive is copied in while the watch is on, and its files get today's date.
		rejected, unanswered, owed := w.yearsAgo(w.ours("PARTIN")), w.yearsAgo(w.large()), w.yearsAgo(w.theirs("UTILMD", "DE01"))
		owed.At = owed.At.AddDate(1, 0, 0)
		for i, content := range [][]byte{rejected.Bytes(), w.answer(rejected).CONTRL(rejected.Reference, "23"), unanswered.Bytes(), owed.Bytes()} {
			f.put(fmt.Sprint("archive/", i), content)
			f.put(fmt.Sprint("copy/", i), content)
		}
		f.putAt(rejected.At, "archive/scan.pdf", []byte("%PDF"))
		f.wait(5 * time.Minute)

		history, err := client.Get[client.History](w.ctx, w.API("auditor"), "/v1/history")
		w.check(err)
		w.equal("the summary", history, client.History{
			WatchFrom: history.WatchFrom, Files: 4, First: rejected.At, Last: owed.At, Rejections: 1,
			Types: map[string]int{"PARTIN": 1, "CONTRL": 1, "UTILMD": 2},
		})
		w.equal("the source", w.standing(folderSource).Progress, client.Progress{Files: 9, Refused: 1})
		for _, e := range w.events() {
			w.equal("the runs of "+e.ID, len(e.Runs), 0)
		}
		w.equal("subjects that a sweep visits", w.sweep().Checked, 0)
		run, err := w.API("operator-1").RunNow(w.ctx, handler, "", client.Parameters{Since: "2020-01-01"})
		w.check(err)
		w.equal("subjects with facts", w.ended(run.ID).Checked, 6)
		w.equal("cases", len(w.cases()), 0)
	})
}

func TestG11AFileOfHistoryCompletesACaseOfToday(t *testing.T) {
	run(t, func(w *world) {
		old := w.yearsAgo(w.ours("ORDERS", "DE01"))
		answer := w.answer(old)
		answer.At = w.Now()
		w.ingest(answer.CONTRL(old.Reference, "12"))
		w.contains("the summary", w.want("rejected", "to_approve").Summary, "our interchange")
		w.ingest(old.Bytes())
		w.contains("the summary", w.want("rejected", "to_approve").Summary, "our ORDERS")
	}, watchFrom)
}

func TestAnswersThatMatchNothingAreCountedUntilTheirFileComes(t *testing.T) {
	run(t, func(w *world) {
		unmatched := func() client.Unmatched {
			w.Settle()
			u, err := client.Get[client.Unmatched](w.ctx, w.API("auditor"), "/v1/answers/unmatched")
			w.check(err)
			return u
		}
		early, lost, usual := w.ours("PARTIN"), w.ours("PARTIN"), w.ours("PARTIN")
		w.ingest(w.accepting(early), w.accepting(lost), w.accepting(lost), usual.Bytes(), w.accepting(usual))
		w.equal("unmatched", unmatched().Count, 2)
		w.ingest(early.Bytes())
		w.equal("unmatched", unmatched(), client.Unmatched{
			Count: 1, Items: []client.Answered{{Sender: self, Receiver: w.partner, Reference: lost.Reference, At: lost.At}},
		})
	})
}

func TestReadingAgainChangesNoCase(t *testing.T) {
	run(t, func(w *world) {
		file := w.large()
		large := w.ingest(file.Bytes())
		small := w.ingest(w.answer(file).CONTRL(file.Reference, "12"))
		before := w.want("rejected", "to_approve")
		for range 2 {
			for a, want := range map[*client.Admission]bool{&large: true, &small: false} {
				answer, err := w.API("operator-1").Reread(w.ctx, client.EventName{Source: a.Source, ID: a.ID})
				w.check(err)
				w.equal("whether it is rebuilt", answer.Rebuilds, want)
			}
			w.Advance(time.Minute)
		}
		w.equal("the timeline", steps(w.want("rejected", "to_approve")), steps(before))
		w.approve(before)
		w.wantSent("resend")

		_, err := w.API("producer").Reread(w.ctx, client.EventName{Source: small.Source, ID: small.ID})
		w.refused(err, http.StatusForbidden)
		_, err = w.API("operator-1").Reread(w.ctx, client.EventName{Source: small.Source, ID: "other"})
		w.refused(err, http.StatusNotFound)
	})
}
