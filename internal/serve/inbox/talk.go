package inbox

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *server) talkRoutes() {
	s.handle("GET /inbox/ask/{slug}", fresh(showParlour))
	s.handle("POST /inbox/ask/{slug}", beginTalk)
	s.handle("GET /inbox/conversations/{id}", fresh(showTalk))
	s.handle("POST /inbox/conversations/{id}", continueTalk)
	s.handle("GET /inbox/conversations/{id}/answers", showAnswers)
}

func askLink(slug string) string { return "/inbox/ask/" + url.PathEscape(slug) }

func talkLink(id string) string { return "/inbox/conversations/" + url.PathEscape(id) }

// A parlour is where a person begins to talk to an agent.
type parlour struct {
	client.Conversations
	Agent string
	// Case and Facts are for the person's own agent.
	Case  string
	Facts []client.Remembered
}

func showParlour(v *visit, refused *failure) (err error) {
	p := &parlour{Agent: v.r.PathValue("slug"), Case: v.r.URL.Query().Get("case")}
	if p.Conversations, err = v.api.Conversations(v.ctx(), p.Agent, v.r.URL.Query().Get("cursor")); err != nil {
		return err
	}
	if p.Agent == agents.Personal {
		facts, err := v.api.Remembered(v.ctx())
		if p.Facts = facts.Items; err != nil {
			return err
		}
	}
	return v.show(frameOf(v.t("nav."+p.Agent), p.Agent, refused), parlourPage(v, p, refused))
}

func beginTalk(v *visit) (err error) {
	if err := v.readForm(); err != nil {
		return err
	}
	slug := v.r.PathValue("slug")
	next, done := askLink(slug), notice{}
	switch {
	case v.r.PostForm.Has("forget"):
		_, err = v.api.ForgetFact(v.ctx(), v.typed("forget"))
		done.Key = "talk.forgotten"
	case v.r.PostForm.Has("fact"):
		_, err = v.api.Remember(v.ctx(), v.typed("fact"))
		done.Key = "talk.remembered"
	default:
		var c client.Conversation
		c, err = v.api.Begin(v.ctx(), slug, v.r.URL.Query().Get("case"), v.typed("question"))
		next = talkLink(c.ID)
	}
	if err != nil {
		return v.again(err, showParlour)
	}
	return v.redirect(next, done)
}

func showTalk(v *visit, refused *failure) error {
	c, err := v.conversation()
	if err != nil {
		return err
	}
	title := cmp.Or(c.Title, v.t("talk.erased"))
	return v.show(frameOf(v.t("nav."+c.Agent), c.Agent, refused), talkPage(v, title, &c, refused))
}

func (v *visit) conversation() (client.Conversation, error) {
	c, err := v.api.Conversation(v.ctx(), v.r.PathValue("id"))
	var charts []client.Chart
	for _, a := range c.Answers {
		charts = append(charts, a.Charts...)
	}
	v.nameBars(charts...)
	return c, err
}

func awaited(c *client.Conversation) bool { return c.Answers[len(c.Answers)-1].State == "pending" }

// showAnswers leaves the page as it is until the answer is there.
func showAnswers(v *visit) error {
	c, err := v.conversation()
	if err != nil {
		return err
	}
	if awaited(&c) {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if v.me, err = client.Get[client.Me](v.ctx(), v.api, "/v1/me"); err != nil {
		return err
	}
	return v.write(http.StatusOK, answers(v, &c))
}

func continueTalk(v *visit) (err error) {
	if err := v.readForm(); err != nil {
		return err
	}
	id := v.r.PathValue("id")
	next, done := talkLink(id), notice{}
	switch {
	case v.r.PostForm.Has("request"):
		var c client.CaseDetail
		c, err = v.api.RequestPrepared(v.ctx(), id, v.typed("request"))
		next, done.Key = caseLink(c.ID), "done.request"
	case v.r.PostForm.Has("fact"):
		_, err = v.api.Remember(v.ctx(), v.typed("fact"))
		done.Key = "talk.remembered"
	default:
		_, err = v.api.Ask(v.ctx(), id, v.typed("question"))
	}
	if err != nil {
		return v.again(err, showTalk)
	}
	return v.redirect(next, done)
}
