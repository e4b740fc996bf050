package inbox_test

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestTwoPeopleApproveWhatTheySee(t *testing.T) {
	s := emptySite(t)
	s.rejections(2, "12")
	waiting := s.cases("to_approve")

	first := s.reader("operator-1").open("/inbox/").has(".row", 2).follow(".row")
	s.equal("the preview", textOf(first.one("#plan")), last(waiting[0]).Plan.Content)
	first.says(".meaning", "12", waiting[0].Meanings[0].Meaning).says("#consequence", "until a second person")

	next := first.send("#do-approve").want(http.StatusOK).says("#notice", "You approved "+waiting[0].Reference, "A second person")
	s.equal("the next case", next.at.Path, "/inbox/cases/"+waiting[1].ID)
	list := next.send("#do-approve").says(".row", "1 of 2 approvals", "You have approved this")
	s.equal("the page after the last case", list.at.Path, "/inbox/")
	list.follow(".row").says("#refusal", "You have approved this").has("#do-approve", 0).has("#notice", 0)

	s.reader("operator-2").openCase(waiting[0]).says("#approvals", "Approved by operator-1", "A second person must").
		says("#consequence", "sends exactly this plan").send("#do-approve").says("#notice", "then sent")
	s.settle()
	s.equal("outcome", s.read(waiting[0].ID).Outcome, "fixed_by_human_with_agent")
}

func TestWhoMayNotDecideIsToldFirst(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	c := s.cases("to_approve")[0]
	p := s.reader("auditor").openCase(c).says("#refusal", "not decide").has(".bar", 0)
	if strings.Index(p.source, `id="refusal"`) > strings.Index(p.source, "<h1") {
		t.Error("the refusal comes after the title")
	}

	borrowed := s.reader("operator-1").openCase(c)
	borrowed.reader = p.reader
	borrowed.send("#do-approve").want(http.StatusForbidden).says("#problem", "You may not")
	s.equal("approvals", len(last(s.read(c.ID)).Approvals), 0)
	s.reader("producer").open("/inbox/").want(http.StatusForbidden).has("#sign-out", 1)
}

func TestTheSecondOfTwoDecisionsKeepsItsText(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	c := s.cases("to_approve")[0]
	mine, theirs := s.reader("operator-1").openCase(c), s.reader("operator-2").openCase(c)

	theirs.send("#reject", "reason", "Wrong recipient").says("#notice", "You rejected")
	mine.send("#reject", "reason", "A long thought").want(http.StatusConflict).
		says("#problem", "already been decided", "Rejected by operator-2", "A long thought").says("#timeline", "operator-2", "Wrong recipient")
	mine.send("#do-approve").want(http.StatusConflict).says("#status", "For a person")
}

func TestAChangedPlanIsAnnouncedAndNeverApprovedUnseen(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	c := s.cases("to_approve")[0]
	old := s.reader("operator-1").openCase(c)
	news := get(old.all(".connection")[1], "hx-get")
	old.open(news).want(http.StatusOK).has("#news", 0)

	s.changePlan(c)
	old.open(news).says("#news", "There is a new plan").has("#plan", 0).has("input", 0)
	now := old.send("#do-approve").want(http.StatusConflict).says("#problem", "The plan has changed").says("ins", "STAND7").has("del", 1)
	s.equal("approvals of the new plan", len(last(s.read(c.ID)).Approvals), 0)

	now.send("#do-approve").want(http.StatusOK)
	s.equal("approvals once it was seen", len(last(s.read(c.ID)).Approvals), 1)
}

func TestAnExpiredProposalCanBeProposedAgain(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	c := s.cases("to_approve")[0]
	p := s.reader("operator-1").openCase(c)
	s.elapsed.Add(int64(5 * 24 * time.Hour))
	s.settle()
	p.send("#do-approve").want(http.StatusConflict).says("#problem", "has expired").send("#propose-again").want(http.StatusOK)
	s.settle()
	p.openCase(c).has("#do-approve", 1)
}

func TestEditingAResendLeadsToItsDifference(t *testing.T) {
	s := emptySite(t)
	s.rejectedTransactions(3, "")
	c := s.cases("to_approve")[0]
	p := s.reader("operator-1").openCase(c).says("#edit", "Transaction V1", "Transaction V3")
	action, form := p.form("#edit")
	all := form["argument.transactions"]

	p.send("#edit").want(http.StatusUnprocessableEntity).says("#problem", "Nothing was changed")
	form.Del("argument.transactions")
	p.request(http.MethodPost, action, form).want(http.StatusUnprocessableEntity).says("#problem", "Keep at least one")
	s.equal("proposals", len(s.read(c.ID).Proposals), 1)

	edited := p.send("#edit", "argument.transactions", all[0], "argument.transactions", all[2]).want(http.StatusOK).
		says("#notice", "not approved yet").says("#difference", "V2").says("#proposal", "Edited by operator-1")
	p.send("#edit", "argument.transactions", all[0], "reason", "Too late").want(http.StatusConflict).says("#problem", "Too late")
	edited.send("#do-approve").want(http.StatusOK)
	plan := last(s.read(c.ID))
	s.equal("targets and approvals", []int{len(plan.Plan.Targets), len(plan.Approvals)}, []int{2, 1})
}

func TestEditingAMail(t *testing.T) {
	s := seededSite(t)
	p := s.reader("operator-1").open("/inbox/?category=counterpart_silent&partner=9900000001085").has(".row", 1).follow(".row")

	again := p.send("#edit", "argument.to", "no address", "argument.note", "Bitte heute noch.").want(http.StatusUnprocessableEntity)
	_, reopens := attribute(again.one("#edit"), "data-reopen")
	_, kept := again.form("#edit")
	s.equal("the form", []any{reopens, kept.Get("argument.to"), kept.Get("argument.note")}, []any{true, "no address", "Bitte heute noch."})

	again.send("#edit", "argument.to", "klaerung@partner.example").want(http.StatusOK).
		says("#plan", "To: klaerung@partner.example", "Bitte heute noch.").
		says("#difference", `+note: "Bitte heute noch." +to: "klaerung@partner.example"`, "+To: klaerung@partner.example")
}

func TestWorkingOnACase(t *testing.T) {
	s := emptySite(t)
	s.rejections(3, "26")
	waiting := s.cases("for_person")
	c := waiting[0]
	s.reader("operator-2").openCase(c).send("#do-claim").says("#assignee", "operator-2").send("#do-release").says("#assignee", "Nobody")
	s.settle()

	p := s.reader("operator-1").openCase(c).send("#assign", "to", "operator-2").says("#assignee", "operator-2")
	p.send("#assign", "to", "a stranger").want(http.StatusUnprocessableEntity)
	p.send("#comment", "reason", " \r\n").want(http.StatusUnprocessableEntity).says("#problem", "The text is empty")
	p.send("#comment", "reason", "Called them.").says("#timeline", "Called them.")
	p.open("/inbox/activity?actor=operator-1").says("#activity", "Called them.", c.Summary)

	p.send("#snooze", "until", "soon").want(http.StatusUnprocessableEntity).says("#problem", "no date")
	p.send("#snooze", "until", "2026-11-10T14:00").says("#notice", "is snoozed").says("#nav-snoozed", "1")
	s.equal("the end of the snooze", s.read(c.ID).SnoozedUntil, start.Add(4*time.Hour))
	p.open("/inbox/?view=snoozed").follow(".row").send("#do-wake").says("#nav-snoozed", "0")

	p.send("#close").want(http.StatusUnprocessableEntity).says("#problem", "Nothing was chosen")
	p.send("#close", "outcome", "resolved_by_counterpart").send("#dismiss").send("#did").says("#notice", "when the files confirm")
	var states []string
	for _, c := range waiting {
		now := s.read(c.ID)
		states = append(states, now.Status+" "+now.Outcome)
	}
	s.equal("states", states, []string{"done resolved_by_counterpart", "done dismissed", "open "})
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</textarea><img src=x onerror=alert(1)><script>alert("x")</script>`
	s := emptySite(t)
	s.rejectedTransactions(2, markup)
	c := s.cases("to_approve")[0]

	r := s.reader("operator-1")
	p := r.openCase(c).says("#evidence", markup)
	pages := []*page{
		p, p.send("#comment", "reason", markup).says("#timeline", markup),
		p.send("#snooze", "until", markup, "reason", markup).says("#snooze", markup),
		r.open("/inbox/"), r.open("/inbox/review"), r.open("/inbox/activity").says("#activity", markup),
		r.open(`/inbox/?q="><script>alert(1)</script>&category="><script>`), r.open("/inbox/cases/<script>"),
	}
	for _, p := range pages {
		p.has("script", 2).has("img", 2) // the layout's own
	}
}

func TestAnEditThatComesTooLateKeepsItsTexts(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "26")
	c := s.cases("for_person")[0]
	_, err := s.api("operator-1").Request(s.Context(), c.ID, client.OfferRequest{Tool: "log_note", Arguments: []byte(`{"text": "Called them."}`)})
	s.check(err)
	s.settle()

	p := s.reader("operator-2").openCase(c)
	s.decide("admin", s.read(c.ID), false)
	p.send("#edit", "argument.text", "Called them twice.", "reason", "More exact").want(http.StatusConflict).says("#problem", "Called them twice.", "More exact")
}

func TestFieldsTakeWhatTheAPITakes(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	r := s.reader("operator-1")
	agrees := func(in *html.Node, name string, wire reflect.Type, field string) {
		t.Helper()
		taken, _ := wire.FieldByName(field)
		got := "no such field"
		for n := range in.Descendants() {
			if get(n, "name") == name {
				got = get(n, "maxlength")
			}
		}
		if want := taken.Tag.Get("maxLength"); got != want {
			t.Errorf("the maxlength of %s in #%s is %s, want %s", name, get(in, "id"), got, want)
		}
	}
	filters := r.open("/inbox/").one("#filters")
	for _, field := range []string{"Q", "Partner", "Reference", "Code", "Agent"} {
		agrees(filters, strings.ToLower(field), reflect.TypeFor[client.Filter](), field)
	}
	p := r.openCase(s.cases("to_approve")[0])
	agrees(p.one("#comment"), "reason", reflect.TypeFor[client.Remark](), "Reason")
	agrees(p.one("#instruct"), "reason", reflect.TypeFor[client.Instruction](), "Text")
}
