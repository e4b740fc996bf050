package skills_test

import (
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

var duties = map[string]struct {
	file        wire.File
	answer, due string
}{
	"UTILMD":               {utilmd("F", monday), "APERAK", "2026-12-14 09:45"},
	"ORDERS on a holiday":  {typed("ORDERS", utilmd("F", berlin("2026-12-25 10:00"))), "APERAK", "2026-12-25 10:45"},
	"UTILMD on a Saturday": {utilmd("F", berlin("2026-12-26 23:50")), "APERAK", "2026-12-27 12:00"},
	"PARTIN":               {partin("F", berlin("2026-12-23 09:00")), "APERAK", "2026-12-28 12:00"},
	"first day of LFW24":   {utilmd("F", berlin("2025-06-06 00:00")), "APERAK", "2025-06-06 00:45"},
	"Gas":                  {gas(utilmd("F", monday)), "CONTRL", "2026-12-14 15:00"},
	"Gas before LFW24":     {gas(utilmd("F", berlin("2025-06-02 09:00"))), "CONTRL", "2025-06-02 15:00"},
}

func acceptance(f wire.File, answerType string, at time.Time) []byte {
	if answerType == "CONTRL" {
		return contrl(f, at, "")
	}
	return aperak(f, at)
}

func TestOurFileIsUnansweredFromItsDeadlineUntilTheAnswerComes(t *testing.T) {
	for name, c := range duties {
		t.Run(name, func(t *testing.T) {
			s, due := newSite(t), berlin(c.due)
			s.ingest(c.file.Bytes())
			s.want(due.Add(-time.Second))
			wantTime(t, "the next look", s.look(exchange(c.file), c.file.At).Wake, due)

			f := s.want(due, "unanswered F: person")
			wantTime(t, "the deadline", f.Due, due)
			wantText(t, f.Summary, c.file.Receiver+" has sent no "+c.answer)
			if later := s.want(due.AddDate(0, 1, 0), "unanswered F: person"); later.Fingerprint() != f.Fingerprint() {
				t.Error("the fingerprint depends on the clock")
			}
			s.ingest(acceptance(c.file, c.answer, due.Add(time.Hour)))
			s.want(due.AddDate(0, 1, 0))
		})
	}
}

func TestAnAnswerThatWeOweIsRaisedWithinTheLeadTime(t *testing.T) {
	for name, c := range duties {
		t.Run(name, func(t *testing.T) {
			s, theirs, due := newSite(t), inbound(c.file), berlin(c.due)
			lead := due.Add(-20 * time.Minute)
			s.ingest(theirs.Bytes())
			s.want(lead.Add(-time.Second))
			wantTime(t, "the next look", s.look(exchange(theirs), theirs.At).Wake, lead)

			f := s.want(lead, "ack_due F: act acknowledge")
			wantTime(t, "the deadline", f.Due, due)
			wantText(t, f.Summary, "We owe "+theirs.Sender+" the "+c.answer)
			s.want(due.Add(time.Hour), "ack_due F: act acknowledge")
			s.ingest(acceptance(theirs, c.answer, lead))
			s.want(due.Add(12 * time.Hour))
		})
	}
}

func TestTheAcknowledgeToolSettlesWhatWeOwe(t *testing.T) {
	s, theirs := newSite(t), inbound(utilmd("F", monday, objects(3)...))
	s.ingest(theirs.Bytes(), aperak(theirs, minute(1), "", "Z10", silent))
	f := s.want(minute(30), "ack_due F: act acknowledge")
	wantText(t, f.Summary, "1 of 3 transactions")
	s.executed(f.Remedy, "A9", minute(31))
	s.want(nextWeek)
}

func TestASyntaxFaultHasItsOwnDeadline(t *testing.T) {
	s := newSite(t)
	s.ingest(edited(inbound(utilmd("F", monday)).Bytes(), "UNZ+1", "UNZ+2"))
	wantText(t, s.want(minute(30), "ack_due F: act acknowledge").Explanation, "a CONTRL that rejects it is due Mon 2026-12-14 09:15")
}

func TestInStromAPositiveCONTRLProvesNothing(t *testing.T) {
	s, u := newSite(t), utilmd("U1", monday)
	s.ingest(u.Bytes(), contrl(u, minute(1), ""))
	s.want(nextWeek, "unanswered U1: person")
}

func TestStromOwedNoPositiveAnswerBeforeLFW24(t *testing.T) {
	s, u := newSite(t), utilmd("U1", berlin("2025-06-05 23:59"))
	s.ingest(u.Bytes(), inbound(u).Bytes())
	s.want(nextWeek)
	s.ingest(aperak(u, berlin("2025-06-06 00:10"), "Z10"))
	s.want(nextWeek, "rejected U1 Z10: act resend V1")
}

func TestInGasAnAPERAKIsOwedACONTRL(t *testing.T) {
	s, u := newSite(t), gas(utilmd("U1", monday))
	s.ingest(u.Bytes(), contrl(u, minute(1), ""), aperak(u, minute(5), "Z10"))
	s.want(nextWeek, "rejected U1 Z10: act resend V1", "ack_due U1@0905: act acknowledge")
	s.ingest(contrl(inbound(gas(utilmd("U1@0905", minute(5)))), minute(6), ""))
	s.want(nextWeek, "rejected U1 Z10: act resend V1")
}

func TestAcrossSpartenAnAPERAKFollowsTheRulesOfItsSender(t *testing.T) {
	toGas, fromGas := utilmd("U1", monday), inbound(utilmd("U2", monday))
	toGas.Receiver, fromGas.Sender = gridGas, gridGas
	s := newSite(t)
	s.ingest(aperak(toGas, minute(5), "Z10"), fromGas.Bytes(), aperak(fromGas, minute(5)))
	s.want(nextWeek, "ack_due U1@0905: act acknowledge", "rejected U1 Z10: act resend V1")
}

func TestLateAnswersAreToleratedAroundAFormatChange(t *testing.T) {
	s := newSite(t)
	s.ingest(utilmd("U1", berlin("2026-09-30 20:00")).Bytes())
	s.want(berlin("2026-10-01 23:59"))
	wantTime(t, "the deadline", s.want(berlin("2026-10-02 00:00"), "unanswered U1: person").Due, berlin("2026-09-30 20:45"))
}

func TestDeadlinesRunFromTheEarliestTimeOfReceipt(t *testing.T) {
	s, u := newSite(t), utilmd("U1", monday)
	for _, n := range []int{30, 10, 20} {
		s.ingestAt(minute(n), u.Bytes())
	}
	wantTime(t, "the deadline", s.want(nextWeek, "unanswered U1: person").Due, minute(55))
}

func TestADeadlineNamesItsCalendar(t *testing.T) {
	extended := calendar.New(calendar.DateOf(monday).AddDays(1))
	s := newSite(t, func(c *mako.Site) { c.Calendar = extended })
	s.ingest(partin("P1", monday).Bytes())
	f := s.want(nextWeek, "unanswered P1: person")
	wantTime(t, "the deadline", f.Due, berlin("2026-12-16 12:00"))
	if f.Calendar != extended.Digest() {
		t.Errorf("calendar %q, want %q", f.Calendar, extended.Digest())
	}
}
