package acceptance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) definition(slug string) client.AgentDetail {
	w.Helper()
	a, err := w.API("auditor").Agent(w.ctx, slug)
	w.check(err)
	return a
}

// draft is an agent as it is now, after a change.
func (w *world) draft(slug string, change func(*agents.Definition)) client.Draft {
	w.Helper()
	now := w.definition(slug)
	d, err := agents.Import(now.YAML)
	w.check(err)
	change(&d)
	return client.Draft{YAML: agents.Export(d), Base: &now.Version}
}

func (w *world) improve(account string, d client.Draft) client.Improvement {
	w.Helper()
	i, err := w.API(account).Improve(w.ctx, d)
	w.check(err)
	return i
}

// adopt has people sign in turn, and wants that state afterwards.
func (w *world) adopt(i client.Improvement, want string, accounts ...string) client.Improvement {
	w.Helper()
	for _, account := range accounts {
		var err error
		i, err = w.API(account).Adopt(w.ctx, i.ID, i.Digest)
		w.check(err)
	}
	w.equal("the improvement", i.State, want)
	return i
}

// redefine has as many operators adopt a change as it needs.
func (w *world) redefine(slug string, change func(*agents.Definition)) {
	w.Helper()
	i := w.improve("operator-1", w.draft(slug, change))
	w.adopt(i, "adopted", []string{"operator-1", "operator-2"}[:1+min(len(i.Widens), 1)]...)
}

func with(more ...rules.Rule) func(*agents.Definition) {
	return func(d *agents.Definition) { d.Rules = append(d.Rules, more...) }
}

func onCode(code string, effect rules.Effect) rules.Rule {
	return rules.Rule{Text: "About " + code, When: fmt.Sprintf("context.codes.contains(%q)", code), Effect: effect}
}

func (w *world) backtested(id string) (i client.Improvement) {
	w.Helper()
	w.Await(func() (err error) {
		if i, err = w.API("auditor").Improvement(w.ctx, id); err == nil && (!i.Backtest.Done || i.Drafting) {
			err = fmt.Errorf("the backtest of %s has not ended", id)
		}
		return err
	})
	return i
}

func (w *world) about(reference string) client.CaseDetail {
	w.Helper()
	w.Settle()
	all := w.cases()
	i := slices.IndexFunc(all, func(c client.Case) bool { return c.Reference == reference })
	if i < 0 {
		w.Fatalf("no case is about %s", reference)
	}
	return w.read(all[i].ID)
}

func TestAnInstructionBecomesARuleThatTheNextFindingCites(t *testing.T) {
	runAnywhere(t, func(w *world) {
		const words = "Ring this partner first."
		first, _ := w.rejection()
		w.check(w.decide("operator-1", last(first), false))
		i, err := w.API("operator-1").Instruct(w.ctx, first.ID, words)
		w.check(err)
		i = w.backtested(i.ID)
		w.says(i.Difference, words, w.partner, `context.codes.contains("12")`, "effect: hold")
		w.equal("cases that would have differed", i.Backtest.Differ, 1)
		d := i.Backtest.Differences[0]
		w.equal("the difference", []string{d.Case, d.Now.Step, d.Now.Tool, d.Then.Step}, []string{first.ID, "approve", "resend", "person"})

		w.command("auditor", 1, "adopt", i.ID, i.Digest)
		w.says(w.command("operator-1", 0, "adopt", i.ID, i.Digest[:24]), "Adopted, as version")
		all := w.definition(handler).Rules
		rule := all[slices.IndexFunc(all, func(r client.Rule) bool { return strings.Contains(r.When, w.partner) })]

		other := w.ours("UTILMD", w.reference("DE")) // a later PARTIN would replace the first, and stay in its case
		w.ingest(other.Bytes(), w.answer(other).CONTRL(other.Reference, "12"))
		w.want("rejected", "for_person", "for_person")
		for _, c := range w.cases() {
			if c.Kind == "rejected" && c.ID != first.ID {
				next := w.read(c.ID)
				w.equal("the rules that it cites, and its proposals", []any{next.Rules, len(next.Proposals)}, []any{[]string{rule.ID}, 0})
				w.says(w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), rule.ID, words)
				w.says(w.inboxPage("auditor", "/inbox/?view=open&agent="+handler+"&rule="+rule.ID, nil, http.StatusOK), c.ID)
			}
		}
		w.wantSent()
	})
}

func TestEachEffectIsEnforcedWithoutAModel(t *testing.T) {
	run(t, func(w *world) {
		routed, raised := onCode("12", rules.Route), onCode("12", rules.Raise)
		routed.Desk, raised.Risk = "admin", "high"
		w.redefine(agents.Shared, with(onCode("Z17", rules.Hold), onCode("Z18", rules.Close)))
		w.redefine(handler, with(routed, raised, rules.Rule{Text: "Only words"}))

		moved, _ := w.rejection()
		held, closed, plain := w.about(w.rejectedWith("Z17")), w.about(w.rejectedWith("Z18")), w.about(w.rejectedWith("Z14"))
		w.equal("cited", [][]string{held.Rules, closed.Rules, moved.Rules, plain.Rules}, [][]string{{"P1"}, {"P2"}, {"P31", "P32"}, nil})
		w.equal("states", []string{state(held.Case), state(closed.Case), state(moved.Case), moved.Risk}, []string{"for_person", "dismissed", "to_approve", "high"})
		w.refused(w.decide("operator-1", last(moved), true), http.StatusForbidden)
		w.check(w.decide("admin", last(moved), true))
		w.equal("the cases of P31", w.listed("auditor", "/v1/cases?view=open&agent="+handler+"&rule=P31"), []string{moved.Reference})
		w.says(w.command("auditor", 0, "agents", "show", handler), "P1 hold 1 About Z17", "P31 route admin 1", "P33 - 0 Only words")

		w.sweep()
		w.equal("after a sweep", steps(w.read(closed.ID)), steps(closed))
	})
}

func TestARuleMayPreferARemedyThatItsCheckHasPrepared(t *testing.T) {
	run(t, func(w *world) {
		preferred := onCode("12", rules.Prefer)
		preferred.Tool = "chase"
		w.introduce()
		w.rejection()
		i := w.backtested(w.improve("operator-1", w.draft(handler, with(preferred))).ID)
		w.equal("unknown, since the record has no such call", i.Backtest.Unknown, 1)
		w.adopt(w.adopt(i, "signed", "operator-1"), "adopted", "operator-2")
		c := w.want("rejected", "to_approve")
		w.equal("the proposal", []any{last(c).Plan.Tool, c.Rules}, []any{preferred.Tool, []string{"P31"}})
	})
}

func TestANumberIsNeverUsedAgain(t *testing.T) {
	run(t, func(w *world) {
		w.redefine(handler, with(onCode("Z10", rules.Hold)))
		taught := w.definition(handler).Version
		w.redefine(handler, func(d *agents.Definition) { d.Rules = nil })
		retired := onCode("Z17", rules.Hold)
		retired.ID = "P31"
		_, err := w.API("operator-1").Improve(w.ctx, w.draft(handler, with(retired)))
		w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, "line ", "P31 has been retired")

		w.redefine(handler, with(onCode("Z17", rules.Hold)))
		w.equal("the next number", w.definition(handler).Rules[0].ID, "P32")
		i, err := w.API("operator-1").Revert(w.ctx, handler, client.Reversal{Version: taught})
		w.check(err)
		w.adopt(i, "adopted", "operator-2")
		back := w.definition(handler)
		w.equal("after the revert", []string{back.Rules[0].ID, back.Rules[0].Text, back.Digest}, []string{"P31", "About Z10", back.Versions[3].Digest})
	})
}

func TestARuleStopsAnActionThatWasApprovedBeforeIt(t *testing.T) {
	run(t, func(w *world) {
		c, _ := w.rejection()
		w.halt("operator-1", handler, true)
		w.approve(c)
		w.redefine(handler, with(onCode("12", rules.Hold)))
		w.halt("operator-1", handler, false)
		w.equal("cited", w.want("rejected", "for_person").Rules, []string{"P31"})
		w.wantSent()
	})
}

func TestRepeatedRejectionsSuggestARuleOnce(t *testing.T) {
	run(t, func(w *world) {
		rejects := func() { w.check(w.decide("operator-1", last(w.about(w.rejectedWith("Z10"))), false)) }
		rejects()
		w.Advance(31 * 24 * time.Hour)
		rejects()
		rejects()
		w.want("improvement")
		rejects()
		i := w.backtested(w.want("improvement", "for_person").ID)
		w.equal("the suggestion", []any{i.Origin, len(i.Cases), i.Backtest.Differ, i.State}, []any{"objections", 3, 4, "proposed"})
		w.says(i.Difference, `context.codes.contains("Z10")`)

		w.check(w.do("operator-1", w.read(i.ID), "dismiss", "The partner has mended it."))
		rejects()
		w.want("improvement", "dismissed")
		w.equal("rules", len(w.definition(handler).Rules), 0)
	})
}

func TestAModelDraftsARuleFromPartsThatCodeOffers(t *testing.T) {
	const answer = `{"kind": "same", "partner": "any", "codes": "same", "effect": "route admin"}`
	drafts := func(id string, r model.Request) (model.Response, error) {
		if !strings.Contains(r.System, "Make a rule of it") {
			return explains(id, r)
		}
		if strings.Contains(r.Messages[0].Text, "Never") {
			return model.Response{Message: model.Message{Text: `{"kind": "true || 1", "partner": "any", "codes": "any", "effect": "act"}`}}, nil
		}
		return model.Response{Message: model.Message{Text: answer}}, nil
	}
	run(t, func(w *world) {
		w.rejectPartin()
		w.Advance(gathered)
		c := w.want("rejected", "to_approve")
		instructs := func(words string) client.Improvement {
			i, err := w.API("operator-1").Instruct(w.ctx, c.ID, words)
			w.check(err)
			w.Advance(gathered)
			return w.backtested(i.ID)
		}
		i := instructs("Syntax errors go to the administrators, whoever reports them.")
		w.says(i.Difference, `context.kind == "rejected" && context.codes.contains("12")`, "desk: admin")
		w.equal("drafted by a model, and the desk in the backtest", []any{i.Modelled, i.Backtest.Differences[0].Then.Desk}, []any{true, "admin"})

		i = instructs("Never ask anybody.")
		w.equal("drafted by a model", i.Modelled, false)
		w.says(i.Difference, w.partner, "effect: hold")
	}, withModel(drafts), agent("mode: planned"))
}
