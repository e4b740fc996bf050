package skills_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
)

// courting is a site at which supply begins in the partner's grid on 2027-03-01.
func courting(t *testing.T) *site {
	t.Helper()
	s := siteOf(t, "partner-onboarding", skills.Settings{Onboarding: onboarding.Settings{Company: "Muster GmbH"}})
	must(t, s.apply([]facts.Entry{mako.Imported{Signature: mako.Signature{Revision: 1}, Card: partner.Card{partner.Email: "nb@grid.example"}}.Fact(grid)}))
	s.publish(monday, event.TypeSupplyStart, `{"partner": "`+grid+`", "supply_from": "2027-03-01"}`)
	return s
}

// contacted is that site after our first mail.
func contacted(t *testing.T) *site {
	t.Helper()
	s := courting(t)
	s.executed(s.want(monday, "not_contacted : act first_contact").Remedy, "", monday)
	return s
}

// hear returns the reply's subject.
func (s *site) hear(at time.Time, text string) facts.Subject {
	s.t.Helper()
	l := letter.Letter{From: "nb@grid.example", Text: text, MPIDs: []string{grid, us}, Date: at}
	s.publish(at, event.TypeMail, l)
	return facts.Subject{Type: onboarding.SubjectReply, ID: canon.ID(16, "key", canon.Hash(l))}
}

func TestAGridOperatorIsTakenFromTheFirstMailToOurZOE(t *testing.T) {
	s := courting(t)
	pressing := berlin("2027-02-19 00:00")
	const first = "not_contacted : act first_contact"
	equal(t, "the risk ten days before supply", []string{s.want(pressing.Add(-time.Second), first).Risk(), s.want(pressing, first).Risk()}, []string{"medium", "high"})
	f := s.want(monday, first)
	wantText(t, s.preview(f.Remedy).Content, "To: nb@grid.example", "Subject: [MP-ID "+grid+"]", "Muster GmbH", us)
	s.executed(f.Remedy, "", monday)
	s.want(minute(1))

	s.hear(minute(2), "Wir haben Sie angelegt.")
	s.executed(s.want(minute(3), "partin_missing : act send_partin").Remedy, "P1", minute(3))
	partin := wire.File{Sender: us, Receiver: grid, Reference: "P1", At: minute(3), Type: "PARTIN", PID: "37003"}
	s.ingest(partin.Bytes())
	s.want(minute(4))
	s.ingest(acceptance(partin, "APERAK", minute(4)))
	s.executed(s.want(minute(5), "zoe_missing : act assign").Remedy, "Z1", minute(5))
	equal(t, "the share before the ZOE is accepted", s.share(minute(5)), skill.Share{Whole: 1})
	zoe := wire.File{Sender: us, Receiver: grid, Reference: "Z1", At: minute(5), Type: "UTILMD", PID: "55071"}
	s.ingest(zoe.Bytes(), acceptance(zoe, "APERAK", minute(6)))
	equal(t, "the share", s.share(minute(6)), skill.Share{Part: 1, Whole: 1})

	s.edge(berlin("2026-12-31 00:00"), "master_data_missing : act request_master_data") // ten Werktage
	s.introduce("T1", nextWeek, "nb@grid.example")
	s.want(pressing)
}

func TestAPartnerHasFiveWerktageToReplyAndTenOnceItIsOnIt(t *testing.T) {
	const reminded = "no_reply : act remind"
	s := contacted(t)
	s.hear(minute(1), "Ich bin bis Januar nicht im Büro.")
	f := s.edge(berlin("2026-12-22 00:00"), reminded)
	s.executed(f.Remedy, "", berlin("2026-12-22 09:00"))
	equal(t, "the fingerprint after the reminder", s.want(berlin("2026-12-23 00:00"), reminded).Fingerprint(), f.Fingerprint())

	s.hear(berlin("2026-12-23 09:00"), "Ihre Anfrage ist in Bearbeitung.")
	s.edge(berlin("2027-01-14 00:00"), reminded)
}

func TestAReplyThatAsksSomethingIsTheOnlyCaseUntilItIsDealtWith(t *testing.T) {
	for text, c := range map[string]struct{ want, then string }{
		"Wir benötigen noch Ihren Bilanzkreis.":                          {"act inform", "no_reply : act remind"},
		"Bitte wenden Sie sich an <Neu@grid.example>. Gruß, x@y.example": {"act set_contact_address", "not_contacted : act first_contact"},
		"Für dieses Netz sind wir nicht zuständig.":                      {"person", ""},
		"Ihre Nachricht konnte nicht zugestellt werden.":                 {"person", ""},
		"Rufen Sie mal an.": {"person", ""},
	} {
		s := contacted(t)
		s.hear(minute(1), text)
		if f := s.want(berlin("2027-01-20 09:00"), "reply : "+c.want); f.Remedy != nil {
			s.executed(f.Remedy, "", minute(2))
			f = s.want(berlin("2027-01-20 09:00"), c.then)
			if strings.Contains(text, "Neu@") {
				wantText(t, s.preview(f.Remedy).Content, "To: neu@grid.example")
			}
		}
	}
}

func TestAContractIsOwedUntilItHasBeenSent(t *testing.T) {
	s := contacted(t)
	s.hear(minute(1), "Bitte senden Sie die Zuordnungsvereinbarung unterzeichnet zurück.")
	s.executed(s.want(minute(2), "reply : act set_contract_state").Remedy, "", minute(2))
	s.want(minute(3), "reply : person")
	s.enter(grid, mako.ContractStates, ledgers.Change{Value: "sent"}, minute(3))
	s.want(minute(4))
}

func TestTheModelsVerdictCountsFromSevenTenths(t *testing.T) {
	for _, c := range []struct {
		answer skill.Answer
		want   string
	}{
		{skill.Answer{Meaning: onboarding.Confirmed, Confidence: 0.7}, "partin_missing : act send_partin"},
		{skill.Answer{Meaning: onboarding.Confirmed, Confidence: 0.699}, "reply : person"},
		{skill.Answer{Meaning: onboarding.Other, Confidence: 1}, "reply : person"},
		{skill.Answer{Setback: "unavailable"}, "reply : act inform"},
	} {
		s := contacted(t)
		s.agent.Mode = agents.Planned
		reply := s.hear(minute(1), "Wir benötigen Ihren Bilanzkreis.")
		if q := s.look(reply, minute(1)).Verdicts[0].Ask; q == nil || q.Guess != onboarding.NeedsData || len(q.Meanings) != 9 {
			t.Fatalf("the question is %+v", q)
		}
		s.edge(minute(11), "reply : act inform") // the patterns count after ten minutes
		must(t, s.apply([]facts.Entry{c.answer.Fact(reply)}))
		s.want(minute(2), c.want)
	}
}

func TestAPersonsVerdictOverrulesAndFindsThePartner(t *testing.T) {
	s := contacted(t)
	l := letter.Letter{From: "x@grid.example", Text: "Wir haben Sie angelegt.", Date: minute(1)}
	s.publish(minute(1), event.TypeMail, l)
	wantText(t, s.want(minute(2), "reply : person").Summary, "no single partner")

	rule := func(verdict, mpid string) error {
		return onboarding.Rule(t.Context(), s.db, &s.mako.Site, policy.Principal{ID: "operator"}, canon.ID(16, "key", canon.Hash(l)), verdict, mpid)
	}
	for _, refused := range []error{rule("confirmed", ""), rule("confirmed", us), rule("maybe", grid)} {
		if !errors.Is(refused, onboarding.ErrRuling) {
			t.Errorf("got %v", refused)
		}
	}
	must(t, rule("confirmed", grid))
	s.want(minute(2), "partin_missing : act send_partin")
	must(t, rule("other", ""))
	s.want(minute(2))
}

func TestAnAddressThatIsCutShortIsNeverProposed(t *testing.T) {
	const request = "wenden Sie sich an neu@grid.example."
	cutAt := func(n int) string { return strings.Repeat("x", n-len(request)+2) + " " + request }

	s := contacted(t)
	s.hear(minute(1), cutAt(200)) // where a quotation ends
	wantText(t, s.preview(s.want(minute(2), "reply : act set_contact_address").Remedy).Content, "value: neu@grid.example\n")

	s = contacted(t)
	s.hear(minute(1), strings.Replace(cutAt(1000), "xx w", "x. w", 1)) // where the stored text ends
	s.want(minute(2), "reply : person")
}

func TestAMailThatNamesItsPartnerTwiceIsThatPartners(t *testing.T) {
	s := contacted(t)
	s.publish(minute(1), event.TypeMail, letter.Letter{From: "nb@grid.example", Text: "Wir haben Sie angelegt.", MPIDs: []string{grid, us, grid}})
	s.want(minute(2), "partin_missing : act send_partin")
}

func TestAMailWithADateThatCannotBeStoredCountsFromItsArrival(t *testing.T) {
	s := contacted(t)
	s.publish(minute(1), event.TypeMail, `{"from": "nb@grid.example", "text": "Rufen Sie mal an.", "date": "9999-12-31T23:59:00-01:00"}`)
	wantText(t, s.want(minute(2), "reply : person").Explanation, calendar.Spell(minute(1)))
}
