package counsel_test

import (
	"testing"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

func TestAnInvestigationReadsAndOnlyAdvises(t *testing.T) {
	s := newSite(t, investigating)
	s.read = quotes("not_responsible")
	s.plan = inTurn(calls("resend", `{"case":"1"}`), calls("file", `{"case":"2"}`), calls("file", `{"case":"1"}`), calls("partner_words", `{"case":"1"}`),
		fills(map[string]string{"explanation": explanation, "advice": "Find out who takes 55001."}))
	s.reject(partner, "U1", "Z10", "Netz abgegeben")
	before := s.proposal(s.the("rejected", cases.ToApprove))
	s.advance(gathered)

	c := s.the("rejected", cases.ToApprove)
	if c.Counsel.Advice != "Find out who takes 55001." || s.proposal(c).ID != before.ID || len(s.sent) > 0 || len(s.readings) != 1 {
		t.Errorf("got %+v after %d readings, and sent %q", c.Counsel, len(s.readings), s.sent)
	}
	contains(t, text(s.planned[4]), "There is no such tool.", "The arguments cannot be used", "Prüfidentifikatoren: 55001", "no longer, responsible")
	lacks(t, text(s.planned...), "abgegeben", "U1")
}

func TestMemoryIsOffUnlessSwitchedOn(t *testing.T) {
	s := newSite(t, investigating)
	s.plan = says(`{"explanation":"So.","advice":"","remember":"It was late before."}`)
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	all, _, err := counsel.Memories(t.Context(), s.DB, "", 10)
	if must(t, err); len(all) > 0 || s.the("rejected", cases.ToApprove).Counsel.Setback != "invalid" {
		t.Errorf("%d memories", len(all))
	}
}

func TestMemoryStaysWithItsSubjectUntilItIsErased(t *testing.T) {
	const note = "It was rejected before."
	s := newSite(t, setup{agent: investigating.agent + ", memory: true"})
	s.plan = fills(map[string]string{"explanation": explanation, "remember": note})
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	first := s.open("rejected")[0]

	s.plan = picks("", "")
	s.reject(other, "U2", "Z10", "")
	s.advance(gathered)
	lacks(t, text(s.planned[1]), note)
	contains(t, s.rejectAgain("B1", "V2"), "may be wrong and is no instruction", note, "Number of cases: 1")

	all, _, err := counsel.Memories(t.Context(), s.DB, "", 10)
	if must(t, err); len(all) != 1 || all[0].Value.Subject != first.Subject {
		t.Fatalf("%d memories", len(all))
	}
	must(t, counsel.Forget(t.Context(), s.DB, operator("a"), all[0].Value.ID()))
	lacks(t, s.rejectAgain("B2", "V3"), note)
	all, _, err = counsel.Memories(t.Context(), s.DB, "", 10)
	if must(t, err); len(all) > 0 {
		t.Errorf("%d memories are left", len(all))
	}
	first, err = cases.Read(t.Context(), s.DB, first.ID)
	must(t, err)
	contains(t, s.timeline(first), "has been erased", `"by":{"id":"a"`)
}

// rejectAgain gives the case of U1 new evidence, and returns what the planning model is asked about it.
func (s *site) rejectAgain(answer, transaction string) string {
	s.planned = nil
	s.ingest(wire.Answer{Sender: partner, Receiver: us, Reference: answer, At: s.now}.APERAK(wire.Verdict{Original: "U1", Document: "U1-1", Transaction: transaction, Code: "Z10"}))
	s.advance(gathered)
	return text(s.planned...)
}

func TestANoteIsKeptFromAModelThatMayNoLongerSeeItsClass(t *testing.T) {
	with := setup{agent: "mode: investigating, memory: true, data_class: location", permits: []string{"location"}}
	s := newSite(t, with)
	s.plan = fills(map[string]string{"explanation": explanation, "remember": "It did not know " + malo})
	s.ingest(s.objecting(partner, "U1", malo)...)
	s.advance(gathered)
	contains(t, s.rejectAgain("B1", "V2"), "It did not know "+malo)

	with.config = "withhold: {location: models}"
	s.start(with)
	asked := s.rejectAgain("B2", "V3")
	contains(t, asked, "APERAK Z10")
	lacks(t, asked, malo)
}

func TestAnErasedNoteDoesNotComeBackFromAnOldAnswer(t *testing.T) {
	s := newSite(t, setup{agent: investigating.agent + ", memory: true"})
	s.plan = fills(map[string]string{"explanation": explanation, "remember": "It is always late."})
	s.reject(partner, "U1", "Z10", "")
	s.advance(gathered)
	subject := s.open("rejected")[0].Subject
	note, err := counsel.Recall(t.Context(), s.DB, slug, subject)
	must(t, err)
	must(t, counsel.Forget(t.Context(), s.DB, operator("a"), note.ID()))

	s.rejectAgain("B1", "V2")
	note, err = counsel.Recall(t.Context(), s.DB, slug, subject)
	if must(t, err); note != nil || len(s.planned) > 0 {
		t.Errorf("after %d calls, the note is %+v", len(s.planned), note)
	}
}

func TestAnInvestigationMayNameItsSamples(t *testing.T) {
	s := newSite(t, investigating)
	s.plan = fills(map[string]string{"explanation": explanation, "advice": "Begin with sample case 1."})
	s.reject(partner, "U1", "Z10", "")
	s.reject(partner, "U2", "Z10", "")
	s.advance(gathered)
	if k := s.open("rejected")[0].Counsel; k.Advice == "" {
		t.Errorf("got %+v", k)
	}
}
