package skills_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

func TestAPartnersPARTINIsOwedOursAfterTwoWerktage(t *testing.T) {
	s := newSite(t)
	s.introduce("P1", berlin("2026-12-22 09:00"), "desk@grid.example")
	due := berlin("2026-12-29 00:00") // the 23rd and the 28th are the Werktage
	f := s.edge(due, "partin_unanswered P1: act send_partin")

	s.enter(grid, mako.Exceptions, ledgers.Change{Key: "partin_unanswered", Until: "2027-01-05", Text: "By agreement."}, due)
	s.edge(berlin("2027-01-06 00:00"), "partin_unanswered P1: act send_partin")

	s.executed(f.Remedy, "OURS", due)
	s.want(due.AddDate(1, 0, 0))
}

func TestAPARTINOfOursFromLongAgoIsAnAnswer(t *testing.T) {
	s := newSite(t)
	s.ingest(wire.File{Sender: us, Receiver: grid, Reference: "OLD", At: berlin("2024-05-06 09:00"), Type: "PARTIN", PID: "37003"}.Bytes())
	s.introduce("P1", monday, "desk@grid.example")
	s.want(nextWeek)
}

func TestFivePartnersWithOneCodeOnOneDayAreAPattern(t *testing.T) {
	for code, want := range map[string]int{"23": 1, "Z29": 1, "12": 0, "Z10": 0} {
		s := newSite(t)
		patterns := func() (found []*skill.Finding) {
			for _, v := range s.sweep(nextWeek) {
				if v.Check == "rejection_pattern" {
					found = append(found, v.Finding)
				}
			}
			return found
		}
		reject := func(partner int, reference string, at time.Time) {
			a := wire.Answer{Sender: fmt.Sprintf("99%011d", partner), Receiver: us, Reference: "A" + reference, At: at}
			if strings.HasPrefix(code, "Z") {
				s.ingest(a.APERAK(wire.Verdict{Original: reference, Code: code}))
			} else {
				s.ingest(a.CONTRL(reference, code))
			}
		}
		for partner := range 4 {
			reject(partner, "F1", berlin("2026-12-14 00:00"))
			reject(partner, "F2", berlin("2026-12-14 12:00"))
		}
		reject(4, "F1", berlin("2026-12-15 00:00"))
		equal(t, code+" from four partners", len(patterns()), 0)

		reject(5, "F1", berlin("2026-12-14 23:59"))
		before := patterns()
		equal(t, code+" from five", len(before), want)
		if reject(6, "F1", monday); want > 0 {
			equal(t, "the fingerprint with a sixth", patterns()[0].Fingerprint(), before[0].Fingerprint())
		}
	}
}

func TestAFollowUpIsDueFromItsDayUntilItIsLifted(t *testing.T) {
	s := newSite(t)
	s.enter(grid, mako.FollowUps, ledgers.Change{Until: "2026-12-17", Text: "Call back."}, monday)
	due := berlin("2026-12-17 00:00")
	f := s.edge(due, "follow_up_due : person set_follow_up")
	wantText(t, f.Explanation, `"Call back."`)
	s.executed(f.Remedy, "", due)
	s.want(nextWeek)
}

func TestOnlyAResendNoteFromAfterTheRefusalReleasesTheResend(t *testing.T) {
	for offset, want := range map[time.Duration]string{0: "wait resend", time.Second: "act resend_noted"} {
		s := newSite(t)
		s.ingest(wire.Answer{Sender: grid, Receiver: us, Reference: "C1", At: monday}.CONTRL("P1", "23"))
		s.enter(grid, mako.ResendNotes, ledgers.Change{}, monday.Add(offset))
		s.want(minute(5), "rejected P1 23: "+want, "not_registered P1 23: person")
	}
}

func TestAnEntryIsRefusedWithItsRemedy(t *testing.T) {
	for _, c := range []struct {
		ledger mako.Ledger
		change ledgers.Change
		want   string
	}{
		{mako.FollowUps, ledgers.Change{Until: "2026-12-14", Text: "x"}, ""},
		{mako.FollowUps, ledgers.Change{Until: "2026-12-13", Text: "x"}, "give one from 2026-12-14 to 2027-12-15"},
		{ledgers.Deferrals, ledgers.Change{Until: "15.12.2027", Text: "x"}, ""},
		{ledgers.Deferrals, ledgers.Change{Until: "16.12.2027", Text: "x"}, "give one from"},
		{mako.FollowUps, ledgers.Change{Until: "2026-12-20", Text: " "}, "needs a text"},
		{mako.Exceptions, ledgers.Change{Key: "rejected", Until: "2026-12-20", Text: "x"}, "name one of the checks"},
		{mako.ContactAddresses, ledgers.Change{Value: "a@b.example\r\nBcc: c@d.example"}, "not one mail address"},
		{mako.ContractStates, ledgers.Change{Value: "nearly"}, "use one of requested"},
		{mako.LogNotes, ledgers.Change{Text: "a\u202eb"}, "control character"},
		{mako.LogNotes, ledgers.Change{Lift: true}, "cannot be lifted"},
	} {
		c.change.On = "2026-12-14"
		if _, err := c.change.Entry(c.ledger); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %+v: got %v, want %q", c.ledger, c.change, err, c.want)
		}
	}
}

func TestTheHandlersFigureCountsARepairAndNotItsResend(t *testing.T) {
	s := newSite(t)
	sound, rejected, silent := utilmd("U1", monday), utilmd("U2", monday), utilmd("U3", monday)
	sound.Transactions, rejected.Transactions, silent.Transactions = make([]wire.Transaction, 3), make([]wire.Transaction, 2), make([]wire.Transaction, 1)
	answer := wire.Answer{Sender: grid, Receiver: us, Reference: "C2", At: monday}
	s.ingest(sound.Bytes(), acceptance(sound, "APERAK", monday), rejected.Bytes(), answer.CONTRL("U2", "12"), silent.Bytes())
	equal(t, "while an answer may still come", s.share(minute(5)), skill.Share{Part: 3, Whole: 5})

	s.executed(s.want(minute(5), "rejected U2 12: act resend").Remedy, "R2", minute(5))
	rejected.Reference, rejected.At = "R2", minute(5)
	s.ingest(rejected.Bytes(), acceptance(rejected, "APERAK", minute(6)))
	equal(t, "afterwards", s.share(minute(50)), skill.Share{Part: 5, Whole: 6})
}

func TestAPARTINIsNotOwedWhileWhatWeSentCannotBeRead(t *testing.T) {
	s, link := newSite(t), mako.Link{Sender: us, Receiver: grid}
	s.introduce("P1", monday, "desk@grid.example")
	damaged := mako.OurPARTIN(link, mako.Sent{})
	damaged.Value = "no file"
	must(t, s.apply([]facts.Entry{damaged}))
	if v := s.look(link.Introduction(), nextWeek).Verdicts[0]; v.Unknown == nil || v.Finding != nil {
		t.Errorf("the verdict is %+v, want unknown", v)
	}
}
