package inbox

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *server) improvementRoutes() {
	s.handle("GET /inbox/cases/{id}/backtest", showBacktest)
	s.handle("POST /inbox/cases/{id}/adopt", adopt)
	for _, owner := range []string{rosterPath + "/{slug}", "/inbox/cases/{id}"} {
		s.handle("GET "+owner+"/rule", showRuleForm)
		s.handle("POST "+owner+"/rule", saveRule)
		s.handle("GET "+owner+"/edit", beginWizard)
		s.handle("POST "+owner+"/edit", stepWizard)
	}
	s.handle("GET "+rosterPath+"/new", beginWizard)
	s.handle("POST "+rosterPath+"/new", stepWizard)
}

// readChange adds what an improvement proposes, and the rules that a case cites, for a reader who may read agents.
func (v *visit) readChange(s *sheet) (err error) {
	switch {
	case s.Kind == "improvement":
		s.Change, err = v.api.Improvement(v.ctx(), s.ID)
	case len(s.Rules) > 0:
		var a client.AgentDetail
		a, err = v.api.Agent(v.ctx(), s.Agent)
		s.Book = a.Rules
	}
	if p, ok := errors.AsType[*client.Problem](err); ok && (p.Status == http.StatusForbidden || p.Status == http.StatusNotFound) {
		return nil
	}
	return err
}

// cited returns a rule of the case. One that has been retired since has only its number.
func (s *sheet) cited(id string) client.Rule {
	if i := slices.IndexFunc(s.Book, func(r client.Rule) bool { return r.ID == id }); i >= 0 {
		return s.Book[i]
	}
	return client.Rule{ID: id}
}

// pending reports whether the case is an improvement that can still be changed and adopted.
func (s *sheet) pending() bool { return s.Change.State == "proposed" || s.Change.State == "signed" }

func (s *sheet) adoptable(v *visit) bool {
	c := &s.Change
	return s.pending() && v.can("agent.adopt") && len(c.Faults)+len(c.Clashes) == 0 && (c.SignedBy == nil || c.SignedBy.ID != v.me.ID)
}

// reviseLink leads to the form that can show all of the change.
func (s *sheet) reviseLink() string {
	if s.Change.Rule > 0 {
		return s.below("rule", nil)
	}
	if s.Change.Agent == agents.Shared || s.Change.Restores != "" {
		return ""
	}
	return s.below("edit", nil)
}

// showBacktest keeps a page's progress up to date. It never sends the result of a change other than the one shown.
func showBacktest(v *visit) error {
	c, err := v.api.Improvement(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	if c.Digest != v.r.URL.Query().Get("digest") {
		return v.write(http.StatusOK, revised(v, c.ID))
	}
	return v.write(http.StatusOK, backtest(v, &c))
}

func adopt(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	c, err := v.api.Adopt(v.ctx(), v.r.PathValue("id"), v.typed("digest"))
	if err != nil {
		v.stepUp()
		return v.showAttempt("adopt", err)
	}
	return v.redirect(caseLink(c.ID), adopted(c))
}

func adopted(c client.Improvement) notice {
	return notice{Key: "change.done_" + c.State, Name: c.Agent}
}

func instruct(v *visit, s *sheet) (string, error) {
	c, err := v.api.Instruct(v.ctx(), s.ID, v.typed("reason"))
	s.Change = c
	return "done.instruct", err
}

// treatment says what an agent does about a finding, with only those parts in which it differs from another way.
func (v *visit) treatment(t, other client.Treatment) string {
	parts := []string{v.word("step", t.Step)}
	if t.Tool != "" {
		parts = append(parts, v.word("tool", t.Tool))
	}
	if t.Risk != other.Risk && t.Risk != "" {
		parts = append(parts, v.word("risk", t.Risk))
	}
	if t.Desk != other.Desk && t.Desk != "" {
		parts = append(parts, v.effect("route", t.Desk))
	}
	return strings.Join(parts, " · ")
}

func (v *visit) effect(name, value string) string {
	switch name {
	case "raise":
		return v.t("effect.raise_" + value)
	case "prefer":
		value = v.word("tool", value)
	}
	return v.t("effect."+name, "Name", visible(value))
}

func (v *visit) authors(people []client.Person) string {
	var names []string
	for _, p := range people {
		names = append(names, nameOf(p))
	}
	return v.listed(names, "versions.configured")
}

// listed returns the message of a key in place of an empty list.
func (v *visit) listed(all []string, none string) string {
	if len(all) == 0 {
		return v.t(none)
	}
	return visible(strings.Join(all, ", "))
}

func short(digest string) string { return digest[:min(len(digest), 12)] }
