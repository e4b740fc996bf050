package acceptance

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// BenchmarkCustody compares cases that are signed, sealed and logged with those that are none of it.
// The two take turns, so that a change in the machine's speed meets both.
func BenchmarkCustody(b *testing.B) {
	const rounds, perRound = 10, 150
	onDisk := func(plain bool, options ...option) *world {
		return &world{TB: b, ctx: b.Context(), driver: newRig(b, func(r *rig) runtime {
			disk, err := embedded.Open(b.TempDir())
			r.check(err)
			b.Cleanup(func() { r.check(disk.Close()) })
			p := onPebble(r).(*oneProcess)
			p.backends.Table, p.plain = disk, plain
			return p
		}, options...)}
	}
	for b.Loop() {
		worlds, took := []*world{onDisk(true), onDisk(false, attested)}, [2]time.Duration{}
		for round := range rounds {
			for turn := range worlds {
				i, began := (turn+round)%2, time.Now()
				worlds[i].repairMany(round, perRound)
				if i == 1 {
					_, err := worlds[i].API("auditor").Checkpoint(b.Context())
					worlds[i].check(err)
				}
				took[i] += time.Since(began)
				worlds[i].Advance(20 * time.Minute)
			}
		}
		lost := 100 * (1 - took[0].Seconds()/took[1].Seconds())
		b.ReportMetric(rounds*perRound/took[0].Seconds(), "plain-cases/s")
		b.ReportMetric(rounds*perRound/took[1].Seconds(), "kept-cases/s")
		if b.ReportMetric(lost, "%-lost"); lost > 20 {
			b.Errorf("signing and sealing cost %.1f %% of the throughput", lost)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// repairMany takes n rejections, of a partner each, through two approvals to their close.
func (w *world) repairMany(round, n int) {
	var clients errgroup.Group
	clients.SetLimit(16)
	for i := range n {
		own := &world{TB: w.TB, driver: w.driver, ctx: w.ctx, partner: partnerFor(fmt.Sprint(round, "/", i))}
		clients.Go(func() error {
			partin := own.ours("PARTIN")
			own.ingest(partin.Bytes(), own.answer(partin).CONTRL(partin.Reference, "12"))
			return nil
		})
	}
	w.check(clients.Wait())
	w.Settle()
	list := func(view string) []client.Case {
		all, err := w.API("auditor").Cases(w.ctx, view)
		w.check(err)
		return all
	}
	waiting := list("to_approve")
	w.equal("cases", len(waiting), n)
	for _, c := range waiting {
		clients.Go(func() error {
			w.approve(w.read(c.ID))
			return nil
		})
	}
	w.check(clients.Wait())
	w.Settle()
	w.equal("open cases", len(list("open")), 0)
}
