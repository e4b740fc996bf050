package acceptance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// stocked has n cases from twelve weeks: a tenth for each unfinished status, and the rest done.
func stocked(b *testing.B, n int) (*world, *heat) {
	disk, err := embedded.Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = disk.Close() })
	h := &heat{Table: disk, load: map[string]float64{}}
	w := newWorld(b, newRig(b, func(r *rig) runtime {
		p := onPebble(r).(*oneProcess)
		p.backends.Table = h
		return p
	}, agent("triggers: []")))

	const period = 12 * 7 * 24 * time.Hour
	batch := max(1, n/10_000) // a commit for each case, unless there are enough commits to reach every shard anyway
	at := start
	db := &store.DB{Table: disk, Clock: func() time.Time { return at }}
	for first := 0; first < n; first += batch {
		at = start.Add(period / time.Duration(n) * time.Duration(first))
		w.check(db.Update(w.ctx, func(tx *store.Tx) error {
			for i := range batch {
				if err := stockCase(w, tx, first+i); err != nil {
					return err
				}
			}
			return nil
		}))
	}
	w.Advance(period)
	return w, h
}

func stockCase(w *world, tx *store.Tx, i int) error {
	reference := "R" + strconv.Itoa(i)
	standing, err := cases.GetStanding(w.ctx, tx, cases.SystemAuthor(), handler, facts.Subject{Type: "exchange", ID: reference})
	if err != nil {
		return err
	}
	c, err := standing.Raise(w.ctx, "rejected", &skill.Finding{
		Category: "rejection", Score: i % 100, Partner: fmt.Sprintf("99%011d", i%500), Reference: reference, Codes: []string{"Z10"}, Due: tx.Now,
		Evidence: canon.JSON(reference), Summary: "A rejection of " + reference, Explanation: strings.Repeat("What has happened. ", 20),
	})
	if err != nil {
		return err
	}
	switch others := []cases.Status{cases.Open, cases.ForPerson, cases.Failed}; {
	case i%10 < len(others):
		c.Move(others[i%10], "updated", cases.Entry{})
	case i%10 == len(others):
		desk := w.rig().runtime.(*oneProcess).core.Load().Desk
		desk.Gate.Offer(desk.Agents.All()[0], c, nil, &proposals.Plan{Tool: "resend", Arguments: []byte("{}"), Targets: []string{reference}, Content: strings.Repeat("UNH+1'", 100)})
	default:
		c.Close(cases.NoActionNeeded, cases.Entry{})
	}
	return nil
}

// readUnits returns those since the last call.
func (h *heat) readUnits() (units float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for limit, seconds := range h.load {
		if strings.HasPrefix(limit, "reads of the quota") {
			units += seconds * tableUnits
		}
	}
	clear(h.load)
	return units
}

// BenchmarkPages compares each page at 100,000 cases with the same at 1,000, turn by turn.
func BenchmarkPages(b *testing.B) {
	few, fewHeat := stocked(b, 1000)
	many, manyHeat := stocked(b, 100_000)
	worst := 0.0
	for page := range strings.FieldsSeq("?view=to_approve ?view=for_person ?view=improvements ?view=failed ?view=open ?view=done ?view=missed activity analytics") {
		for _, w := range []*world{few, many} {
			if rows := strings.Count(w.fetch("admin", "/inbox/"+page), `href="/inbox/cases/`); rows < 50 && page != "analytics" && page != "?view=improvements" {
				b.Fatalf("%s shows %d cases", page, rows)
			}
		}
		var times [2][]time.Duration
		var units [2]float64
		for range 41 {
			for i, w := range []*world{few, many} {
				h := []*heat{fewHeat, manyHeat}[i]
				h.readUnits()
				began := time.Now()
				w.fetch("admin", "/inbox/"+page)
				times[i], units[i] = append(times[i], time.Since(began)), h.readUnits()
			}
		}
		slices.Sort(times[0])
		slices.Sort(times[1])
		slower, dearer := float64(times[1][20])/float64(times[0][20]), units[1]/units[0]
		b.Logf("%-20s time %.2f (%s), read units %.2f (%.0f)", page, slower, times[1][20].Round(100*time.Microsecond), dearer, units[1])
		worst = max(worst, slower, dearer)
	}
	if worst > 2 {
		b.Errorf("a page costs %.2f times as much, and our goal is 2", worst)
	}
	b.ReportMetric(worst, "worst-ratio")
	b.ReportMetric(0, "ns/op")
}
