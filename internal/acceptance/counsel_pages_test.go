package acceptance

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/port/model/modeltest"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// These scenarios are about what people and programs see of a model.

const (
	// markedUp has a sentence that the German catalog knows, and markup.
	markedUp      = `The model has answered. <b>Die Lokation</b> ist beim Partner unbekannt.`
	draftedWords  = "Bitte nennen Sie uns zu {reference} die richtige Lokation."
	partnersWords = "Die Lokation ist uns nicht bekannt"
	modelsNote    = "Dieser Partner kennt <i>neue</i> Lokationen oft nicht."
)

// writes plays both models. It fills in those of its words that a form asks for, and first calls a tool if it has any.
func writes(explanation string) modeltest.Script {
	words := map[string]string{
		"explanation": explanation, "remedy": "ask", "draft": draftedWords, "advice": "Fragen Sie beim Partner nach.", "remember": modelsNote,
		"meaning": "unknown_object", "quotation": "nicht bekannt",
	}
	return func(_ string, r model.Request) (model.Response, error) {
		response := model.Response{Usage: model.Usage{Input: 1000, Output: 200}}
		if len(r.Tools) > 0 && len(r.Messages) == 1 {
			response.Message.Calls = []model.Call{{Name: "file", Arguments: `{"case": "1"}`}}
			return response, nil
		}
		var form struct{ Required []string }
		if err := json.Unmarshal([]byte(r.System[strings.LastIndex(r.System, "\n")+1:]), &form); err != nil {
			return response, err
		}
		answer := map[string]string{}
		for _, name := range form.Required {
			answer[name] = words[name]
		}
		text, err := json.Marshal(answer)
		response.Message.Text = string(text)
		return response, err
	}
}

// priced makes each call of [writes] cost USD 0.006, within a budget of one dollar.
func priced(c *app.Config) {
	for name, m := range c.Models {
		m.Price = &budgets.Price{Input: 3e6, Output: 15e6}
		c.Models[name] = m
	}
	c.ModelBudget.USD = new(budgets.Money(1e6))
}

// permitAsPrinted has the site adopt the policy that the API suggests for a field.
func (w *world) permitAsPrinted(field string) {
	w.Helper()
	all, err := client.All[client.Egress](w.ctx, w.API("auditor"), "/v1/egress")
	w.check(err)
	data := all[slices.IndexFunc(all, func(e client.Egress) bool { return e.Agent == handler })].Data
	d := data[slices.IndexFunc(data, func(d client.Datum) bool { return d.Name == field })]
	w.equal("whether it leaves, and its policies", []any{d.Leaves, len(d.Policies)}, []any{false, 1})
	w.Restart(policies(w, d.Policies[0]))
}

func (w *world) rejectLocations(n int) {
	for range n {
		utilmd := w.ours("UTILMD", fmt.Sprintf("DE%031d", w.files))
		verdict := utilmd.Verdicts()[0]
		verdict.Code, verdict.Text = "Z10", partnersWords
		w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdict))
	}
}

// steeredMails leaves n cases of one problem, each with a mail that the model has picked and drafted.
func (w *world) steeredMails(n int, script modeltest.Script) client.CaseDetail {
	w.Restart(agent("mode: planned", "data_class: partner_text"), withModel(script), priced)
	w.permitAsPrinted("text")
	w.introduce()
	w.rejectLocations(n)
	w.Advance(gathered)
	return w.want("rejected", slices.Repeat([]string{"to_approve"}, n)...)
}

func (w *world) germanPage(path string) string {
	w.Helper()
	return w.fetchIn("de", "operator-1", path)
}

func TestAModelsWordsAreLabelledAndStayText(t *testing.T) {
	run(t, func(w *world) {
		c := w.steeredMails(3, writes(markedUp))
		k, draft := c.Counsel, strings.Replace(draftedWords, "{reference}", c.Reference, 1)
		w.equal("the counsel", []any{k.Explanation, k.WrittenFor, k.Choice, k.Draft, k.Model, k.Pending}, []any{markedUp, 3, "ask", draft, planningModel, false})
		w.equal("the reading", []string{k.Readings[0].Meaning, k.Readings[0].Quotation}, []string{"unknown_object", "nicht bekannt"})
		w.equal("the model's words in the case's own explanation", strings.Contains(c.Explanation, markedUp), false)
		w.equal("steered", last(c).Steered, true)

		page, words := w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), html.EscapeString(markedUp)
		top, rest, _ := strings.Cut(page, "What happened")
		w.says(top, "A model&#39;s explanation", words, "for 3 like cases", draft, "/inbox/runs/"+k.Run, "group="+c.Group)
		w.says(rest, "A model has picked this plan", partnersWords+`</blockquote><div class="counsel reading">`, "/inbox/runs/"+k.Readings[0].Run)
		w.says(w.germanPage("/inbox/cases/"+c.ID), "Erklärung eines Modells", words, "kennt die Lokation oder das Objekt nicht", "„Beim Partner nachfragen“ gewählt")

		for _, path := range []string{"/inbox/", "/inbox/review"} {
			w.equal("labels on "+path, strings.Count(w.inboxPage("operator-1", path, nil, http.StatusOK), "Picked or drafted by a model"), 3)
		}
		w.says(w.command("operator-1", 0, "cases", c.ID), "written for 3 cases) > "+markedUp, "> "+draft, "> nicht bekannt", "Origin A model has picked")
		w.says(w.command("operator-1", 0, "approve", last(c).ID), "A model has picked")
	})
}

func TestLikeCasesAreListedAsOneProblem(t *testing.T) {
	run(t, func(w *world) {
		c := w.steeredMails(3, writes(markedUp))
		w.rejectPartin()
		w.Advance(gathered)
		groups, err := client.Get[client.Groups](w.ctx, w.API("auditor"), "/v1/groups")
		w.check(err)
		w.equal("groups", len(groups.Items), 1)
		g := groups.Items[0]
		w.equal("the group", []any{g.ID, g.Cases, g.Partners, g.Counsel.Explanation}, []any{c.Group, 3, 1, markedUp})

		for query, rows := range map[string]int{"": 4, "?group=" + c.Group: 3} {
			page := w.inboxPage("operator-1", "/inbox/"+query, nil, http.StatusOK)
			w.says(page, "3 cases are this one problem", html.EscapeString(markedUp))
			w.equal("rows", strings.Count(page, `<li id="item-`), rows)
		}
		w.says(w.command("auditor", 0, "cases"), "3 cases are one problem: klaerfall cases --view open --group "+c.Group, "4 cases.")
		w.says(w.command("auditor", 0, "cases", "--group", c.Group), "3 cases.")
	})
}

func TestNoDraftHidesBehindAnotherInAReview(t *testing.T) {
	run(t, func(w *world) {
		w.steeredMails(2, writes(markedUp))
		w.rejectLocations(2)
		w.Advance(gathered)
		page := w.inboxPage("operator-1", "/inbox/review", nil, http.StatusOK)
		w.equal("proposals, and those that are unfolded", []int{strings.Count(page, `name="proposal"`), strings.Count(page, "<details open")}, []int{4, 2})
		w.says(w.inboxPage("operator-1", "/inbox/", nil, http.StatusOK), "4 cases are this one problem")
	})
}

func TestACaseWarnsThatItsRunIsQuarantined(t *testing.T) {
	run(t, func(w *world) {
		c := w.steeredMails(1, writes(markedUp))
		defer w.tamper(c.Counsel.Run)()
		w.command("auditor", 1, "replay", c.Counsel.Run)
		w.says(w.inboxPage("operator-1", "/inbox/cases/"+c.ID, nil, http.StatusOK), "has been quarantined since")
		w.says(w.command("auditor", 0, "cases", c.ID), "has been quarantined since")
		w.says(w.command("auditor", 0, "cases", "--search", c.Counsel.Run), c.ID)
		page := w.inboxPage("auditor", "/inbox/runs/"+c.Counsel.Run, nil, http.StatusOK)
		w.says(page, "q="+c.Counsel.Run)
		w.equal("a step on its page", strings.Contains(page, "Kind of finding"), false)
	})
}

func TestAUsedUpBudgetIsToldInGerman(t *testing.T) {
	run(t, func(w *world) {
		w.notify(app.Channels{"mail": {Via: "mail", To: "desk@self.example", Desks: []string{"operator", "admin"}}}, agent("mode: planned", "budget: {month: {tokens: 0}}"), withModel(writes(markedUp)))
		w.rejectPartin()
		w.Advance(gathered)
		c := w.want("model_unusable", "failed")
		w.says(w.germanPage("/inbox/cases/"+c.ID), "Das Modellbudget des Agenten ist für diesen Monat aufgebraucht", "Der Aufruf könnte", "Erhöhen Sie das Budget", "Ursache")
		w.says(w.command("auditor", 0, "budgets"), handler+" 0 0 0.0000 - 100 %")
		w.minutes(2)
		w.says(fmt.Sprint(w.mailTo("desk@self.example")), "Der Agent arbeitet ohne sein Modell "+planningModel)
	})
}

func TestANoticeSaysThatAModelHasDrafted(t *testing.T) {
	run(t, func(w *world) {
		slack := w.newChat()
		w.notify(app.Channels{"slack": slack.channel("slack")})
		c := w.steeredMails(1, writes(markedUp))
		w.minutes(2)
		heard := w.hears(slack, "picked or drafted by a model", linkTo(c))
		w.equal("the model's words in a notice", strings.Contains(heard, "beim Partner unbekannt"), false)
	})
}

func TestARunShowsWhatEgressHasAnnouncedAndWhatItCost(t *testing.T) {
	run(t, func(w *world) {
		var asked sync.Map
		c := w.steeredMails(1, func(id string, r model.Request) (model.Response, error) {
			asked.Store(id, r)
			return writes(markedUp)(id, r)
		})
		egress, err := client.Get[client.CaseEgress](w.ctx, w.API("auditor"), "/v1/cases/"+c.ID+"/egress")
		w.check(err)
		w.equal("requests", len(egress.Requests), 2)
		for i, id := range []string{c.Counsel.Run, c.Counsel.Readings[0].Run} {
			opening := egress.Requests[i]
			r, _ := asked.Load(opening.Model.ID)
			received := r.(model.Request)
			w.equal("what the provider received", []any{received.System, received.Messages[0].Text}, []any{opening.Request.System, opening.Request.Messages[0].Text})

			detail, err := w.API("auditor").Steps(w.ctx, id)
			w.check(err)
			w.equal("the recorded question", detail.Steps[0].Request.Messages, opening.Request.Messages)
			w.equal("the run", []any{detail.Verified, detail.Cases, detail.Cost, detail.Steps[1].Usage}, []any{
				true, []string{c.ID}, client.Cost{Tokens: 1200, USD: 0.006}, &client.Usage{Input: 1000, Output: 200},
			})
			w.says(w.command("auditor", 0, "replay", id), "Repeated 2 steps", "No divergence")
		}
		w.says(w.command("auditor", 0, "egress", "--case", c.ID), "2 requests", "| Kind of finding: rejected", "| "+partnersWords)
		w.says(w.command("auditor", 0, "runs"), c.Counsel.Run, "consult done - 1200 0.0060")
		w.says(w.command("auditor", 0, "budgets"), handler+" 2400 5000000 0.0120 - 0 %", "(deployment) 2400 20000000 0.0120 1.0000 1 %")
		w.says(w.command("auditor", 0, "budgets", "--month", "2026-10"), handler+" 0 5000000")
		w.says(w.command("auditor", 0, "agents", "--json"), `"mode": "planned"`, `"id": "`+readingModel, `"data_class": "partner_text"`)
		w.says(w.germanPage("/inbox/runs"), "2.400 von 20.000.000 Token", "0,0120 von 1,00 USD", "Anfrage an ein Modell")
		w.says(w.inboxPage("auditor", "/inbox/runs/"+c.Counsel.Run, nil, http.StatusOK), "Kind of finding: rejected", "1,200 tokens, USD 0.0060", "The record verifies")

		w.rejectLocations(1)
		w.Advance(gathered)
		later := w.cases()[slices.IndexFunc(w.cases(), func(other client.Case) bool { return other.ID != c.ID })]
		w.says(w.command("auditor", 0, "runs", w.read(later.ID).Counsel.Readings[0].Run), "Cost 0 tokens", "Reused the answer that run "+c.Counsel.Readings[0].Run)

		for _, path := range []string{"/v1/egress", "/v1/budgets", "/v1/groups", "/v1/memories", "/v1/cases/" + c.ID + "/egress", "/v1/runs/" + c.Counsel.Run + "/steps"} {
			_, err := client.Get[json.RawMessage](w.ctx, w.API("producer"), path)
			w.refused(err, http.StatusForbidden)
		}
	})
}

func TestACaseSaysThatItWaitsForAModelAndWhyItGoesOnWithout(t *testing.T) {
	run(t, func(w *world) {
		w.Restart(agent("mode: planned"), withModel(func(string, model.Request) (model.Response, error) {
			return model.Response{Message: model.Message{Text: "Gern\x1b[2J <script>"}}, nil
		}))
		w.rejectPartin()
		c := w.want("rejected", "open")
		w.equal("waiting", []bool{c.Counsel.Pending, c.Counsel.WaitsUntil.After(w.Now())}, []bool{true, true})
		w.says(w.inboxPage("auditor", "/inbox/cases/"+c.ID, nil, http.StatusOK), "This case waits for a model until 10 Nov 2026")
		w.says(w.command("auditor", 0, "cases", c.ID), "waits for a model until")

		w.Advance(gathered)
		c = w.want("rejected", "to_approve")
		w.equal("the setback, and steered", []any{c.Counsel.Setback.Cause, last(c).Steered}, []any{"invalid", false})
		w.says(w.germanPage("/inbox/cases/"+c.ID), "hatte nicht die verlangte Form. Es gelten die Standardmaßnahme")
		w.says(w.command("auditor", 0, "runs", c.Counsel.Run), "> Gern", "Not used: The model's answer did not have the required form. > there is no JSON object")
		w.command("auditor", 0, "runs", c.Counsel.Run, "--json")
		w.says(w.inboxPage("auditor", "/inbox/runs/"+c.Counsel.Run, nil, http.StatusOK), "Gern‹U+001B›[2J &lt;script&gt;", "No usable answer")
	})
}

func (w *world) investigated(more ...string) client.CaseDetail {
	w.Restart(agent(append(more, "mode: investigating", "memory: true")...), withModel(writes(markedUp)))
	w.rejectLocations(2)
	w.Advance(gathered)
	return w.want("rejected", "to_approve", "to_approve")
}

func TestEgressLeavesOutANoteThatTheModelMayNoLongerSee(t *testing.T) {
	run(t, func(w *world) {
		w.Restart(agent("mode: investigating", "data_class: location"), withModel(writes(markedUp)))
		w.permitAsPrinted("object")
		c := w.investigated("data_class: location")
		w.says(w.command("auditor", 0, "egress", "--case", c.ID), "An earlier note")
		w.Restart(agent("mode: investigating", "memory: true"))
		w.equal("the note in a request", strings.Contains(w.command("auditor", 0, "egress", "--case", c.ID), "An earlier note"), false)
	})
}

func TestAModelsNoteIsReadAndErased(t *testing.T) {
	run(t, func(w *world) {
		c := w.investigated("desk: {roles: [grid]}")
		path, note := "/inbox/cases/"+c.ID, html.EscapeString(modelsNote)
		w.equal("the note", []string{c.Memory.Text, c.Memory.Run}, []string{modelsNote, c.Counsel.Run})
		w.says(w.inboxPage("admin", path, nil, http.StatusOK), note, "not trusted", "record keeps what the model wrote", "Fragen Sie beim Partner nach.")
		w.equal("notes on their page", strings.Count(w.inboxPage("auditor", "/inbox/memory", nil, http.StatusOK), note), 2)
		w.says(w.command("auditor", 0, "memory"), c.Memory.ID, "> "+modelsNote, "2 notes")
		w.says(w.command("auditor", 0, "egress", "--case", c.ID), "An earlier note", "neue")

		w.says(w.command("auditor", 1, "forget", c.Memory.ID), "case.work")
		w.says(w.command("operator-1", 1, "forget", c.Memory.ID), "for the desk grid")
		after := w.inboxPage("admin", "/inbox/memory", url.Values{"memory": {c.Memory.ID}, "back": {path}}, http.StatusOK)
		w.says(after, "The note is erased", "has been erased")
		w.equal("the note on the page", strings.Contains(after, note), false)
		w.says(w.command("admin", 0, "forget", c.Memory.ID), "The record of run "+c.Counsel.Run+" keeps")
		w.equal("erasures", strings.Count(strings.Join(steps(w.read(c.ID)), " "), "forgotten"), 1)

		w.says(w.command("auditor", 0, "memory"), "1 note.")
		w.equal("the note in a request", strings.Contains(w.command("auditor", 0, "egress", "--case", c.ID), "An earlier note"), false)
		w.says(w.command("auditor", 0, "runs", c.Counsel.Run), "It calls: > file", "with file | What is known:", "Lokationen oft nicht")
	})
}
