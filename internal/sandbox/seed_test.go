package sandbox_test

import (
	"slices"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/sandbox"
)

func TestSeedHoldsAtAnyTime(t *testing.T) {
	for name, text := range map[string]string{
		"a Werktag":               "2026-12-14T10:05:20+01:00",
		"Monday at midnight":      "2026-12-14T00:00:00+01:00",
		"a holiday":               "2026-12-25T22:30:00+01:00",
		"Saturday has just begun": "2026-12-26T00:10:00+01:00",
		"Saturday afternoon":      "2026-12-26T15:00:00+01:00",
		"Sunday has just begun":   "2026-12-27T00:10:00+01:00",
		"Sunday before noon":      "2026-12-27T11:55:00+01:00",
		"clocks have gone ahead":  "2027-03-28T03:10:00+02:00",
		"a format change":         "2027-04-01T23:00:00+02:00",
	} {
		t.Run(name, func(t *testing.T) {
			now, err := time.Parse(time.RFC3339, text)
			must(t, err)
			h := newHarness(t, now)
			must(t, h.Seed(self))
			same(t, troubles(t, h.drain(), now), []string{
				"ORDERS overdue", "PARTIN rejected 12", "PARTIN rejected 23", "UTILMD owed", "UTILMD rejected Z10", "UTILMD rejected Z29",
			})
		})
	}
}

// troubles lists, sorted, whatever in the files is not soundly answered.
func troubles(t *testing.T, files []file, now time.Time) (found []string) {
	t.Helper()
	verdicts := map[string][]edifact.Verdict{}
	addresses := map[string][]string{}
	references := map[string]bool{}
	for _, f := range files {
		if f.Prepared.After(now) || references[f.Reference] || f.Sender.ID == strom || f.Receiver.ID == strom {
			t.Errorf("from the future, a repeat, or with the partner of the examples:\n%s", f.raw)
		}
		references[f.Reference] = true
		addresses[f.Sender.ID] = append(addresses[f.Sender.ID], f.emails...)
		for _, v := range f.verdicts {
			verdicts[v.Reference] = append(verdicts[v.Reference], v)
		}
	}
	for _, f := range files {
		duty, owed := deadline.Acknowledgement(calendar.New(), deadline.Receipt{Sparte: deadline.SparteOf(f.Interchange), Type: f.Type, At: f.Prepared})
		answers, before := verdicts[f.Reference], len(found)
		for _, v := range answers {
			for _, fault := range v.Faults {
				found = append(found, f.Type+" rejected "+fault.Code)
			}
		}
		switch {
		case !owed || len(answers) == f.Transactions:
		case f.Sender.ID == self && deadline.Tolerated(duty.Due).Before(now):
			found = append(found, f.Type+" overdue")
		case f.Receiver.ID == self && duty.Due.Before(now.Add(15*time.Minute)):
			found = append(found, f.Type+" owed")
		default:
			found = append(found, f.Type+" may become overdue")
		}
		if len(found) > before && f.Sender.ID == self {
			same(t, addresses[f.Receiver.ID], []string{sandbox.Address(f.Receiver.ID)})
		}
	}
	slices.Sort(found)
	return found
}

func TestSeededPartnersRelent(t *testing.T) {
	const stranger, silent = "9900000001077", "9900000001085"
	h := newHarness(t, monday)
	must(t, h.Seed(self))
	seed := h.drain()
	ours := func(receiver string) file {
		return seed[slices.IndexFunc(seed, func(f file) bool { return f.Receiver.ID == receiver && f.Transactions > 0 })]
	}
	early := h.send("resend", "early", ours(stranger).arguments())
	same(t, h.answers(), []string{"CONTRL rejected " + early + " 23"})

	must(t, h.mail("Subject: Bitte\n\nText\n", sandbox.Address(stranger), sandbox.Address(silent)))
	late, orders := h.send("resend", "late", ours(stranger).arguments()), ours(silent).Reference
	same(t, h.answers(), []string{"APERAK accepted " + orders + " " + orders + "-1", "APERAK accepted " + late + " " + late + "-1"})
	same(t, h.mails, 1)
}

func TestSeedHappensOnce(t *testing.T) {
	h := newHarness(t, monday)
	for _, unfit := range []string{"", "9900000000012", gas, "9900000001019"} {
		if h.Seed(unfit) == nil {
			t.Errorf("seeded for %q", unfit)
		}
	}
	must(t, h.Seed(self))
	h.drain()
	h.restart()
	must(t, h.Seed(self))
	if h.Seed(strom) == nil {
		t.Error("seeded for a second party")
	}
	same(t, len(h.drain()), 0)
}
