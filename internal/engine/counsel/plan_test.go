package counsel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

var (
	planned = setup{agent: "mode: planned, autonomy: act_with_approval"}
	acting  = setup{agent: "mode: planned, autonomy: act"}

	withoutChase = setup{agent: planned.agent, policy: `forbid (principal, action == Action::"tool.propose", resource == Tool::"chase");`}
)

func TestACodedAgentAsksNoModel(t *testing.T) {
	s := newSite(t, setup{agent: "autonomy: act_with_approval"})
	s.reject(partner, "U1", "Z10", "unbekannt")
	c := s.the("rejected", cases.ToApprove)
	if s.advance(time.Hour); c.Counsel != nil || len(s.planned)+len(s.readings) > 0 {
		t.Errorf("got %+v after %d calls", c.Counsel, len(s.planned)+len(s.readings))
	}
}

func TestManyRejectionsAreOneQuestion(t *testing.T) {
	s := newSite(t, planned)
	for i := range 120 {
		s.reject([]string{partner, partner, other}[i%3], fmt.Sprint("U", i), "Z10", "")
	}
	s.reject(partner, "X1", "Z29", "")
	s.advance(gathered)

	if len(s.planned) != 2 {
		t.Fatalf("%d calls for two codes", len(s.planned))
	}
	contains(t, text(s.planned...), "Number of cases: 120", partner+" (in 80)", other+" (in 40)", "APERAK Z10: The partner does not know")
	for _, c := range s.open("rejected") {
		status, alike := cases.ToApprove, 120
		if c.Finding.Reference == "X1" {
			status, alike = cases.ForPerson, 1
		}
		if k := c.Counsel; c.Status != status || k.Explanation != explanation || k.Cases != alike || k.Model != "large" || c.Finding.Steered {
			t.Fatalf("got %s", canon.JSON(c))
		}
	}
}

func TestNothingUnchangedIsSentAgain(t *testing.T) {
	s := newSite(t, planned)
	var asked []int
	for i := range 9 {
		s.reject(partner, fmt.Sprint("U", i), "Z10", "")
		s.advance(gathered)
		asked = append(asked, len(s.planned))
	}
	s.reject(other, "O1", "Z10", "")
	s.advance(gathered)
	asked = append(asked, len(s.planned))
	for _, c := range s.open("rejected") {
		must(t, s.Deliver(t.Context(), look(c)))
	}
	s.advance(time.Hour)

	// The group is put to the model when it has doubled, and when what was said is no longer true.
	if got := fmt.Sprint(append(asked, len(s.planned))); got != "[1 2 2 3 3 3 3 4 4 5 5]" {
		t.Errorf("the calls so far, after each case: %s", got)
	}
}

func TestG6ADraftWaitsForAPersonAndIsSentWordForWord(t *testing.T) {
	s := newSite(t, acting)
	s.plan = picks("ask", "Welche Angabe fehlt in {reference}?")
	s.reject(partner, "U1", "Z29", "")
	s.reject(other, "U2", "Z29", "")
	s.advance(time.Hour)
	if len(s.sent) > 0 || len(s.planned) != 1 {
		t.Fatalf("sent %q after %d calls", s.sent, len(s.planned))
	}

	for i, c := range s.open("rejected") {
		p, draft := s.proposal(c), "Welche Angabe fehlt in "+c.Finding.Reference+"?"
		if c.Status != cases.ToApprove || !p.Steered || p.People() != 1 {
			t.Fatalf("got %s", canon.JSON(p))
		}
		contains(t, p.Plan.Content, draft, "APERAK Z29")
		s.approve(c, "a")
		contains(t, s.sent[i], draft, map[string]string{partner: "mako@partner.example", other: "mako@other.example"}[c.Finding.Partner])
	}
	if s.advance(7 * 24 * time.Hour); len(s.sent) != 2 || s.open("rejected")[0].Status != cases.ForPerson {
		t.Errorf("without an answer, sent %d and got %s", len(s.sent), canon.JSON(s.open("rejected")))
	}
}

func TestG6OnlyWhatCodeMadeGoesOutUnasked(t *testing.T) {
	for draft, sent := range map[string]int{"": 1, "Bitte antworten Sie bald.": 0} {
		s := newSite(t, acting)
		s.plan = picks("chase", draft)
		s.ingest(s.file(partner, "U1").Bytes())
		if s.advance(3 * time.Hour); len(s.sent) != sent || len(s.planned) != 1 {
			t.Errorf("with the draft %q, sent %q after %d calls", draft, s.sent, len(s.planned))
		}
	}
}

func TestAnApproverCanEditADraft(t *testing.T) {
	s := newSite(t, planned)
	s.plan = picks("ask", "Was fehlt?")
	s.reject(partner, "U1", "Z29", "")
	s.advance(gathered)
	p := s.proposal(s.the("rejected", cases.ToApprove))
	_, err := s.Desk.Edit(t.Context(), operator("a"), p.ID, decisions.Edit{PlanHash: p.Plan.Hash(), Changes: []byte(`{"note":"Danke."}`)})
	must(t, err)
	s.approve(s.the("rejected", cases.ToApprove), "a")
	contains(t, s.sent[0], "Danke.")
	lacks(t, s.sent[0], "Was fehlt?")
}

func TestPeopleGetTheDefaultBackFromAModel(t *testing.T) {
	t.Run("that handed over", func(t *testing.T) {
		s := newSite(t, planned)
		s.plan = picks("person", "")
		s.reject(partner, "U1", "Z10", "")
		s.advance(gathered)
		must(t, s.Desk.ProposeAgain(t.Context(), operator("a"), s.the("rejected", cases.ForPerson).ID, ""))
		s.advance(0)
		if s.approve(s.the("rejected", cases.ToApprove), "a", "b"); fmt.Sprint(s.sent) != "[resend]" {
			t.Errorf("sent %q", s.sent)
		}
	})
	t.Run("whose choice they rejected", func(t *testing.T) {
		s := newSite(t, planned)
		s.plan = picks("ask", "")
		s.reject(partner, "U1", "Z10", "")
		s.advance(gathered)
		c := s.the("rejected", cases.ToApprove)
		p := s.proposal(c)
		_, _, err := s.Desk.Decide(t.Context(), operator("a"), p.ID, decisions.Decision{PlanHash: p.Plan.Hash(), Reason: "no"})
		must(t, err)
		must(t, s.Desk.ProposeAgain(t.Context(), operator("a"), c.ID, ""))
		s.advance(time.Hour)
		if p := s.proposal(s.the("rejected", cases.ToApprove)); p.Plan.Tool != "resend" || p.Steered || len(s.planned) != 1 {
			t.Errorf("got %s after %d calls", canon.JSON(p), len(s.planned))
		}
	})
}

func TestG3AChoiceLapsesWithItsModel(t *testing.T) {
	s := newSite(t, planned)
	s.plan = picks("ask", "Was fehlt?")
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	s.start(setup{agent: "autonomy: act_with_approval"})
	s.approve(s.the("rejected", cases.ToApprove), "a")
	if p := s.proposal(s.the("rejected", cases.ToApprove)); len(s.sent) > 0 || p.Plan.Tool != "resend" {
		t.Errorf("sent %q, and proposes %s", s.sent, p.Plan.Tool)
	}
}

func TestANearDeadlineNeverWaits(t *testing.T) {
	s := newSite(t, planned)
	s.plan = picks("person", "")
	s.ingest(wire.File{Sender: partner, Receiver: us, Reference: "I1", At: s.now, Type: "UTILMD", PID: "55001"}.Bytes())
	for len(s.open("ack_due")) == 0 {
		s.advance(5 * time.Second)
	}
	if s.the("ack_due", cases.ToApprove); len(s.planned) > 0 {
		t.Error("the model was asked first")
	}
	s.advance(gathered)
	if c := s.the("ack_due", cases.ToApprove); c.Counsel.Explanation != explanation || c.Proposals != 1 {
		t.Errorf("want the explanation and the first proposal, got %s", canon.JSON(c))
	}
}

func TestALateAnswerExplainsAndDisplacesNothing(t *testing.T) {
	s := newSite(t, planned)
	s.plan = func(r model.Request) (model.Response, error) {
		s.now = s.now.Add(5 * time.Minute)
		must(t, s.Deliver(t.Context(), look(s.the("rejected", cases.Open))))
		contains(t, s.timeline(s.the("rejected", cases.ToApprove)), "The model did not answer in time. The default remedy")
		return picks("person", "")(r)
	}
	s.reject(partner, "U1", "Z10", "")
	s.advance(time.Hour)
	if k := s.the("rejected", cases.ToApprove).Counsel; k.Explanation != explanation || k.Choice != "" || k.Setback != "" {
		t.Errorf("got %+v", k)
	}
}

func TestACaseThatClearsInTheQueueCostsNothing(t *testing.T) {
	s := newSite(t, planned)
	s.reject(partner, "U1", "Z10", "")
	must(t, s.Desk.Dismiss(t.Context(), operator("a"), s.the("rejected", cases.Open).ID, "known"))
	if s.advance(time.Hour); len(s.planned) > 0 {
		t.Errorf("%d calls", len(s.planned))
	}
	s.reject(partner, "U2", "Z10", "")
	s.advance(gathered)
	s.the("rejected", cases.ToApprove)
}

func TestG5AModelsChoiceMakesNoRequestARenewal(t *testing.T) {
	s := newSite(t, withoutChase)
	s.plan = picks("ask", "")
	s.reject(partner, "U1", "Z29", "")
	s.advance(gathered)
	must(t, s.Desk.ProposeAgain(t.Context(), operator("a"), s.the("rejected", cases.ForPerson).ID, ""))
	s.advance(0)
	// The check proposes no resend for this code, so it is that person's wish.
	if p := s.proposal(s.the("rejected", cases.ToApprove)); p.Plan.Tool != "resend" || p.Requester != "a" {
		t.Errorf("got %s", canon.JSON(p))
	}
}

func TestG12APickThatPolicyBarsGivesWayToTheDefault(t *testing.T) {
	s := newSite(t, withoutChase)
	s.plan = picks("ask", "")
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	c := s.the("rejected", cases.ToApprove)
	if p := s.proposal(c); p.Plan.Tool != "resend" || p.Steered {
		t.Errorf("got %s", canon.JSON(p))
	}
	contains(t, s.timeline(c), "The model's choice cannot be proposed")
}

func TestAPersonWhoDoesTheWorkIsToldToAsk(t *testing.T) {
	s := newSite(t, setup{agent: "mode: planned"})
	s.plan = picks("ask", "")
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	s.approve(s.the("rejected", cases.ToApprove), "a")
	contains(t, s.the("rejected", cases.ForPerson).Note, "carry out the plan yourself. Ask the partner what exactly it objects to.")
}

// The second case's commit stalls until the consultation that it counts on is over.
func TestG9ACaseWhoseCommitStallsStillReachesTheModel(t *testing.T) {
	s := newSite(t, planned)
	s.reject(partner, "U1", "Z10", "")
	s.table.before = func(writes []table.Write) {
		if slices.ContainsFunc(writes, func(w table.Write) bool { return strings.HasPrefix(w.Item.Key.Partition, "counsel#") }) {
			s.table.before, s.now = nil, s.now.Add(gathered)
			due, err := outbox.Overdue(t.Context(), s.DB, s.now, 100)
			must(t, err)
			due = slices.DeleteFunc(due, func(task outbox.Task) bool { return task.Kind != outbox.Consult })
			must(t, s.Deliver(t.Context(), due[0]))
			must(t, outbox.Remove(t.Context(), s.DB, due))
		}
	}
	s.reject(other, "U2", "Z10", "")
	if len(s.planned) != 1 {
		t.Fatalf("the model was asked %d times during the stall", len(s.planned))
	}
	s.advance(time.Hour)
	for _, c := range s.open("rejected") {
		if c.Counsel.Explanation != explanation {
			t.Errorf("the case of %s has %+v", c.Finding.Partner, c.Counsel)
		}
	}
}
