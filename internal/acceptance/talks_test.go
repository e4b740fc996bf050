package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/port/model/modeltest"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const whichPartners = "Which partners cost us most time in November, and why?"

func saying(fields map[string]string) (model.Response, error) {
	return model.Response{Message: model.Message{Text: string(canon.JSON(fields))}}, nil
}

// analyses plays an analyst that calls one tool, and repeats the first bar of what that returns.
func analyses(tool, arguments string) modeltest.Script {
	return func(_ string, r model.Request) (model.Response, error) {
		results := r.Messages[len(r.Messages)-1].Results
		if len(results) == 0 {
			return model.Response{Stop: model.WantsTool, Message: model.Message{Calls: []model.Call{{ID: "call1", Name: tool, Arguments: arguments}}}}, nil
		}
		if _, first, ok := strings.Cut(results[0].Text, "\n1. "); ok {
			first, _, _ = strings.Cut(first, "\n")
			return saying(map[string]string{"known": "yes", "answer": "It was " + first})
		}
		return saying(map[string]string{"known": "yes", "answer": "It was a quiet month."})
	}
}

var ranks = analyses("ranking", `{"by": "partner", "month": "2026-11"}`)

// prepares plays a person's own agent, which prepares a tool wherever it may.
func prepares(tool, draft string) modeltest.Script {
	return func(_ string, r model.Request) (model.Response, error) {
		choice := regexp.MustCompile(`"(` + tool + ` on \w+)"`).FindStringSubmatch(r.Messages[0].Text)
		return saying(map[string]string{
			"known": "yes", "answer": "The partner has rejected our PARTIN with CONTRL 12.", "proposal": append(choice, "", "none")[1],
			"draft": draft, "remember": "I ring partners first.",
		})
	}
}

func configured(slug, text string) option {
	return func(c *app.Config) { c.Agents[slug] = yaml.RawMessage(text) }
}

func (w *world) asks(account, slug, caseID, question string) client.Conversation {
	w.Helper()
	c, err := w.API(account).Begin(w.ctx, slug, caseID, question)
	w.check(err)
	return w.answered(account, c.ID)
}

func (w *world) answered(account, id string) (c client.Conversation) {
	w.Helper()
	w.Await(func() (err error) {
		if c, err = w.API(account).Conversation(w.ctx, id); err == nil && latest(c).State == "pending" {
			err = fmt.Errorf("conversation %s has no answer", id)
		}
		return err
	})
	return c
}

// asksByCommand keeps the runtime going while the command waits.
func (w *world) asksByCommand(account, whom, question string) (out string) {
	w.Helper()
	w.working(func() { out = w.command(account, 0, "ask", whom, question) })
	return out
}

func latest(c client.Conversation) client.Answer { return c.Answers[len(c.Answers)-1] }

// costsTime has two partners' cases closed, after five hours and after two. It returns the first partner.
func (w *world) costsTime() string {
	slow, _ := w.rejection()
	w.Advance(3 * time.Hour)
	own := w.partner
	w.partner = partnerFor("another")
	quick := w.about(w.rejectedWith("Z10"))
	w.partner = own
	w.Advance(2 * time.Hour)
	w.work("operator-1", slow, "dismiss")
	w.work("operator-1", quick, "dismiss")
	return own
}

func TestTheAnalystAnswersFromWhatThePagesShow(t *testing.T) {
	run(t, func(w *world) {
		slowest := w.costsTime()
		c := w.asks("auditor", agents.Analyst, "", whichPartners)
		a := latest(c)
		w.equal("the state", a.State, "answered")
		w.says(a.Text, slowest+": 5 hours", "rejected", "code 12")
		page, err := client.Get[client.Chart](w.ctx, w.API("auditor"), "/v1/analytics/ranking?month=2026-11")
		w.check(err)
		w.equal("the chart", a.Charts, []client.Chart{page})
		w.equal("its total and coverage", []any{int(*page.Total), page.Cases, len(page.Bars), page.Coverage, page.KnownFrom}, []any{7, 2, 2, "partial", "2026-11-10"})
		w.says(w.inboxPage("auditor", "/inbox/conversations/"+c.ID, nil, http.StatusOK), slowest, "Covered only from", "From 2 cases")
		w.says(w.inboxPage("auditor", "/inbox/analytics/ranking?by=code", nil, http.StatusOK), "Z10")
		w.says(w.command("auditor", 0, "replay", a.Run), "No divergence")

		w.Restart(withModel(analyses("weekly_figures", `{"measure": "closed", "weeks": "4"}`)))
		w.says(w.asksByCommand("auditor", c.ID, "And how many did we close?"), "2026-11-02 unknown", "2026-11-09 2.0", "in all 2.0", "coverage: partial")
		_, err = w.API("operator-1").Conversation(w.ctx, c.ID)
		w.refused(err, http.StatusNotFound)
	}, withModel(ranks))
}

func TestTheAnalystHoldsNoWriteTool(t *testing.T) {
	run(t, func(w *world) {
		var offered sync.Map
		w.Restart(withModel(func(id string, r model.Request) (model.Response, error) {
			for _, tool := range r.Tools {
				offered.Store(tool.Name, true)
			}
			return analyses("resend", `{}`)(id, r)
		}))
		c, _ := w.rejection()
		w.equal("after it has called resend", latest(w.asks("admin", agents.Analyst, "", "Resend it all.")).State, "unknown")
		var names []string
		for name := range offered.Range {
			names = append(names, name.(string))
		}
		slices.Sort(names)
		w.equal("the model's tools", names, []string{"ranking", "weekly_figures"})
		w.equal("the case", steps(w.read(c.ID)), steps(c))
		w.wantSent()

		for _, slug := range agents.Staff {
			w.equal("the tools of "+slug, w.definition(slug).Tools, []string{})
			_, err := w.API("admin").Improve(w.ctx, w.draft(slug, func(d *agents.Definition) { d.Skills, d.Advises = append(d.Skills, "acknowledgements"), false }))
			w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, "may hold no tool")
		}
	})
}

func TestAQuestionThatTheDataCannotAnswerIsUnknown(t *testing.T) {
	run(t, func(w *world) {
		w.costsTime()
		for i, c := range []struct {
			script modeltest.Script
			reason string
		}{
			{analyses("ranking", `{"by": "partner", "month": "2025-11"}`), "No figure that was counted"},
			{func(string, model.Request) (model.Response, error) {
				return saying(map[string]string{"known": "no", "answer": "The figures have no prices."})
			}, "The figures have no prices."},
			{func(id string, r model.Request) (model.Response, error) {
				if len(r.Messages) == 1 {
					return ranks(id, r)
				}
				return saying(map[string]string{"known": "yes", "answer": "They took 380 hours."})
			}, "had not been given"},
		} {
			w.Restart(withModel(c.script))
			out := w.asksByCommand("operator-1", agents.Analyst, "What did it cost"+strings.Repeat("?", i+1))
			w.says(out, "Unknown.", c.reason)
			w.equal("an invented figure is shown", strings.Contains(out, "380"), false)
		}
	})
}

func TestAConversationHasItsOwnBudget(t *testing.T) {
	run(t, func(w *world) {
		w.costsTime()
		c := w.asks("operator-1", agents.Analyst, "", whichPartners)
		for latest(c).State == "answered" {
			_, err := w.API("operator-1").Ask(w.ctx, c.ID, "And why?")
			w.check(err)
			c = w.answered("operator-1", c.ID)
		}
		w.equal("the end", []any{latest(c).Setback.Cause, len(c.Answers) > 1, c.Budget.Spent.Tokens <= 20_000}, []any{"conversation_budget", true, true})
		w.equal("a new one", latest(w.asks("operator-1", agents.Analyst, "", "Once more, please.")).State, "answered")
	}, configured(agents.Analyst, "budget: {run: {tokens: 20000}, month: {tokens: 900000}}"), withModel(func(id string, r model.Request) (model.Response, error) {
		response, err := ranks(id, r)
		response.Usage = model.Usage{Input: 2900, Output: 100}
		return response, err
	}))
}

func TestWithNoModelBothAgentsSaySo(t *testing.T) {
	runAnywhere(t, func(w *world) {
		for _, slug := range []string{agents.Analyst, agents.Personal} {
			w.says(w.command("operator-1", 1, "ask", slug, "Hello?"), "needs a language model")
			w.says(w.inboxPage("operator-1", "/inbox/ask/"+slug, nil, http.StatusOK), "needs a language model", "admin, auditor, operator")
		}
		fact := "I look after " + w.partner
		w.says(w.inboxPage("operator-1", "/inbox/ask/my-agent", url.Values{"fact": {fact}}, http.StatusOK), fact)
		w.rejection()
		w.says(w.inboxPage("auditor", "/inbox/analytics/ranking", nil, http.StatusOK), "Time open, by partner")
	})
}

func TestG5WhoeverAsksTheirAgentIsTheRequester(t *testing.T) {
	run(t, func(w *world) {
		const words = "The partner will be rung."
		w.Restart(withModel(prepares("log_note", words)), agent("autonomy: act"))
		c := w.declined()
		w.equal("what an auditor's agent prepares", latest(w.asks("auditor", agents.Personal, c.ID, "Note it.")).Prepared, (*client.Prepared)(nil))

		talk := w.asks("operator-1", agents.Personal, "", "Note it.")
		a := latest(talk)
		w.equal("prepared", a.Prepared, &client.Prepared{Case: c.ID, Tool: "log_note", Draft: words})
		w.equal("the case, before the person asks", steps(w.read(c.ID)), steps(c))
		_, err := w.API("operator-2").RequestPrepared(w.ctx, talk.ID, a.Run)
		w.refused(err, http.StatusNotFound)

		slower := w.asks("admin", agents.Personal, c.ID, "Note it too.")
		c, err = w.API("operator-1").RequestPrepared(w.ctx, talk.ID, a.Run)
		w.check(err)
		_, err = w.API("admin").RequestPrepared(w.ctx, slower.ID, latest(slower).Run)
		w.says(w.refused(err, http.StatusConflict).Detail, "has changed since")
		_, err = w.API("operator-1").RequestPrepared(w.ctx, talk.ID, a.Run)
		w.refused(err, http.StatusConflict)
		w.Settle()
		p := last(w.read(c.ID))
		w.equal("the proposal", []any{p.State, p.Requester, p.Steered}, []any{"proposed", "operator-1", true})
		w.says(p.Plan.Content, words)
		line := c.Timeline[slices.Index(steps(c), "prepared")]
		w.equal("the record", []string{line.By, line.Run, line.Text}, []string{"agent:my-agent", a.Run, "Prepared on behalf of operator-1, by their own agent."})
		w.refused(w.decide("operator-1", p, true), http.StatusForbidden)
		w.check(w.decide("operator-2", p, true))
	})
}

func TestG5ARemedyThatOnesAgentRenewsHasARequesterToo(t *testing.T) {
	run(t, func(w *world) {
		w.rejection()
		w.Advance(101 * time.Second)
		talk := w.asks("operator-1", agents.Personal, w.want("rejected", "for_person").ID, "Send it after all.")
		_, err := w.API("operator-1").RequestPrepared(w.ctx, talk.ID, latest(talk).Run)
		w.check(err)
		p := last(w.want("rejected", "to_approve"))
		w.equal("the tool", p.Tool, "resend")
		w.refused(w.decide("operator-1", p, true), http.StatusForbidden)
	}, shortWindow, withModel(prepares("resend", "")))
}

func TestMyAgentIsGivenFactsAndHistoryAndNoPartnersWords(t *testing.T) {
	run(t, func(w *world) {
		var seen sync.Map
		w.Restart(withModel(func(id string, r model.Request) (model.Response, error) {
			seen.Store("last", r.Messages[0].Text)
			return prepares("nothing", "")(id, r)
		}))
		given := func() string { text, _ := seen.Load("last"); return text.(string) }
		c, partin := w.rejection()
		api := w.API("operator-1")
		talk := w.asks("operator-1", agents.Personal, c.ID, "Is it about 41373559241?")
		w.says(given(), w.partner, "CONTRL 12")
		w.equal("the location, or the file's reference, has left", strings.Contains(given(), "41373559241") || strings.Contains(given(), partin.Reference), false)

		facts, err := api.Remembered(w.ctx)
		w.check(err)
		w.equal("facts that the model has stored by itself", len(facts.Items), 0)
		facts, err = api.Remember(w.ctx, latest(talk).Remember)
		w.check(err)
		_, err = w.API("operator-2").ForgetFact(w.ctx, facts.Items[0].ID)
		w.refused(err, http.StatusNotFound)
		_, err = api.Ask(w.ctx, talk.ID, "And now?")
		w.check(err)
		w.Restart()
		w.answered("operator-1", talk.ID)
		w.says(given(), "I ring partners first.", "Earlier question: Is it about")

		_, err = api.ForgetFact(w.ctx, facts.Items[0].ID)
		w.check(err)
		w.asks("operator-1", agents.Personal, c.ID, "What do you know of me?")
		w.equal("a deleted fact is used", strings.Contains(given(), "I ring"), false)

		w.work("operator-1", c, "dismiss")
		w.erase("--case", c.ID)
		talk = w.answered("operator-1", talk.ID)
		text, _ := json.Marshal(talk)
		w.equal("after its case is erased", []any{latest(talk).State, strings.Contains(string(text), "about")}, []any{"erased", false})
	})
}

func TestNoRequestWaitsForAModel(t *testing.T) {
	run(t, func(w *world) {
		answer := make(chan struct{})
		release := sync.OnceFunc(func() { close(answer) })
		defer release()
		w.Restart(func(c *app.Config) { c.Retention = 45 }, withModel(func(id string, r model.Request) (model.Response, error) {
			<-answer
			return ranks(id, r)
		}))
		c, err := w.API("operator-1").Begin(w.ctx, agents.Analyst, "", whichPartners)
		w.check(err)
		w.equal("the state", latest(c).State, "pending")
		_, err = w.API("operator-1").Ask(w.ctx, c.ID, "Hello?")
		w.refused(err, http.StatusConflict)
		release()
		w.answered("operator-1", c.ID)

		w.Advance(46 * 24 * time.Hour)
		w.Advance(time.Minute)
		w.equal("after its time", latest(w.answered("operator-1", c.ID)).State, "erased")
	})
}

func TestAQuestionThatWaitsIsNotSentAfterAStop(t *testing.T) {
	run(t, func(w *world) {
		var calls atomic.Int32
		w.Restart(withModel(func(string, model.Request) (model.Response, error) {
			calls.Add(1)
			return model.Response{}, model.ErrBusy
		}))
		c, err := w.API("operator-1").Begin(w.ctx, agents.Analyst, "", whichPartners)
		w.check(err)
		w.Settle()
		before := calls.Load()
		w.halt("operator-1", agents.Analyst, true)
		w.Advance(2 * time.Minute)
		w.equal("the setback, and further calls", []any{latest(w.answered("operator-1", c.ID)).Setback.Cause, calls.Load() - before}, []any{"changed", int32(0)})
	})
}
