package acceptance

import (
	"bytes"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func silentAfter(d time.Duration) option {
	return func(c *app.Config) { c.SilentAfter = app.SilentAfter(d) }
}

func TestG2SilentSourceIsOneCaseAndItsChecksAreMadeUp(t *testing.T) {
	run(t, func(w *world) {
		w.introduce()
		var orders []wire.File
		for _, object := range []string{"DE01", "DE02", "DE03"} {
			orders = append(orders, w.ours("ORDERS", object))
			w.ingest(orders[len(orders)-1].Bytes())
		}
		w.ingest(w.theirs("UTILMD", "DE04").Bytes())
		w.Advance(time.Hour)
		w.Restart()
		w.Advance(72 * time.Hour)
		w.contains("the outage", w.want("source_silent", "failed").Summary, "since Tue 2026-11-10 10:00")
		w.equal("cases", len(w.cases()), 1)
		w.equal("subjects with an unknown check", w.sweep().Unknown, 5) // the four files, and the PARTIN

		// The backlog takes some minutes, and holds the answers to two of the three.
		w.ingest(w.accepting(orders[0]))
		w.Advance(4 * time.Minute)
		w.ingest(w.accepting(orders[1]))
		w.Settle()
		w.equal("cases", len(w.cases()), 1)
		w.equal("mails", len(w.mail()), 0)
		w.wantSent()

		w.Advance(time.Minute)
		w.want("source_silent", "no_action_needed")
		w.equal("the unanswered file", w.want("unanswered", "open").Reference, orders[2].Reference)
		w.want("ack_due", "fixed_by_agent")
		w.equal("mails", len(w.mail()), 1)
	}, silentAfter(20*time.Minute), agent("autonomy: act"))
}

func TestG2SilentSourceIsOneCaseForAllAgents(t *testing.T) {
	run(t, func(w *world) {
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		w.Advance(time.Hour)
		run, err := w.API("operator-1").RunNow(w.ctx, "second", "", client.Parameters{})
		w.check(err)
		w.equal("the second agent's subjects with an unknown check", w.ended(run.ID).Unknown, 1)
		w.want("source_silent", "failed")
	}, silentAfter(20*time.Minute), secondAgent)
}

func TestG2SilentSourceHoldsBackAnApprovedMail(t *testing.T) {
	run(t, func(w *world) {
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		for range 4 {
			w.Advance(15 * time.Minute)
			w.introduce()
		}
		c := w.want("unanswered", "to_approve")
		w.want("source_silent")

		w.Advance(time.Hour)
		w.approve(c)
		w.contains("the note", w.want("unanswered", "open").Note, "no event has arrived")
		w.equal("mails", len(w.mail()), 0)

		w.introduce()
		w.Advance(5 * time.Minute)
		w.equal("mails", len(w.mail()), 1)
	}, silentAfter(20*time.Minute))
}

func TestG2DismissedSilenceHidesNoLaterOne(t *testing.T) {
	run(t, func(w *world) {
		w.ingest(w.ours("ORDERS", "DE01").Bytes())
		w.Advance(time.Hour)
		w.work("operator-1", w.want("source_silent", "failed"), "dismiss")
		w.Advance(time.Hour)
		w.want("source_silent", "dismissed")

		w.ingest(w.ours("ORDERS", "DE02").Bytes())
		w.Advance(time.Hour)
		w.want("source_silent", "dismissed", "failed")
	}, silentAfter(20*time.Minute))
}

func TestNightsWeekendsAndHolidaysAreNoSilence(t *testing.T) {
	run(t, func(w *world) {
		// The scenario begins on a Tuesday, and the Wednesday of the next week is no Werktag.
		for _, hours := range []time.Duration{0, 7, 16, 8, 16, 8, 16, 8, 64, 8, 16, 8, 40} {
			w.Advance(hours * time.Hour)
			w.introduce()
		}
		w.Advance(8 * time.Hour)
		w.equal("cases", len(w.cases()), 0)

		// No deadline is at stake, and it is a case all the same.
		w.Advance(16 * time.Hour)
		w.contains("the outage", w.want("source_silent", "failed").Summary, "since Thu 2026-11-19 09:0")
		w.rejection() // it rests on no deadline, so it need not wait for a backlog
	}, silentAfter(9*time.Hour+30*time.Minute))
}

func TestG2OnlyTheChecksThatNeedASilentSourceWait(t *testing.T) {
	run(t, func(w *world) {
		deliver := func(source string, f wire.File) {
			_, err := w.API("producer").Deliver(w.ctx, bytes.NewReader(f.Bytes()), client.Delivery{Source: source})
			w.check(err)
		}
		deliver("out", w.ours("ORDERS", "DE01"))
		deliver("in", w.theirs("UTILMD", "DE02"))
		for range 6 {
			w.Advance(10 * time.Minute)
			deliver("out", w.ours("PARTIN"))
		}
		w.contains("the outage", w.want("source_silent", "failed").Summary, "the source in since")
		w.equal("the sources", []string{w.standing("in").State, w.standing("out").State}, []string{"silent", "flowing"})
		w.want("unanswered")
		w.want("ack_due", "to_approve")

		w.Restart(func(c *app.Config) { delete(c.Sources, "in") })
		w.Advance(5 * time.Minute)
		w.want("source_silent", "no_action_needed")
		w.want("unanswered", "for_person")
	}, func(c *app.Config) {
		limit := app.SilentAfter(20 * time.Minute)
		c.Sources = app.Sources{"in": {Carries: feed.Received, SilentAfter: limit}, "out": {Carries: feed.Sent, SilentAfter: limit}}
	})
}

func TestASourceThatNeverDeliversIsSilentToo(t *testing.T) {
	run(t, func(w *world) {
		w.Advance(19 * time.Minute)
		w.want("source_silent")
		w.Advance(2 * time.Minute)
		w.want("source_silent", "failed")
	}, silentAfter(20*time.Minute))
}
