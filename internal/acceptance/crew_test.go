package acceptance

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) crew() client.Crew {
	w.Helper()
	c, err := w.API("auditor").Crew(w.ctx)
	w.check(err)
	return c
}

// survey has the crew make a pass, and returns its waiting proposals of a pattern.
func (w *world) survey(pattern string) (found []client.Improvement) {
	w.Helper()
	w.Settle()
	run, err := w.API("operator-1").RunNow(w.ctx, agents.Crew, "", client.Parameters{})
	w.check(err)
	w.ended(run.ID)
	for _, f := range w.crew().Proposals {
		if f.Pattern == pattern && f.State == "waiting" {
			found = append(found, w.backtested(f.Case))
		}
	}
	return found
}

func (w *world) findsOne(pattern string) client.Improvement {
	w.Helper()
	found := w.survey(pattern)
	w.equal("proposals about "+pattern, len(found), 1)
	return found[0]
}

// dismissed has people dismiss some rejections with one code.
func (w *world) dismissed(n int, code string) {
	for range n {
		w.work("operator-1", w.about(w.rejectedWith(code)), "dismiss")
	}
}

// bouncing returns the crew's proposal about a partner who is to be chased, and whose address bounces.
func (w *world) bouncing() client.Improvement {
	w.Helper()
	w.overdueOrders()
	w.want("unanswered", "to_approve")
	w.hear("Ihre Nachricht konnte nicht zugestellt werden.")
	w.want("reply", "for_person")
	w.equal("after one bounce", len(w.survey("bounces")), 0)
	w.hear("Auch diese Nachricht konnte nicht zugestellt werden.")
	w.want("reply", "for_person", "for_person")
	return w.findsOne("bounces")
}

func TestTheCrewFindsAnAddressThatBounces(t *testing.T) {
	run(t, func(w *world) {
		i := w.bouncing()
		w.equal("origin, evidence and backtest", []any{i.Origin, i.Agent, len(i.Cases), i.Backtest.Differ, i.Backtest.Differences[0].Then.Step}, []any{"crew", handler, 2, 1, "person"})
		w.want("unanswered", "to_approve")
		w.adopt(i, "adopted", "operator-2")
		w.want("unanswered", "for_person")
		w.equal("on the next pass", len(w.survey("bounces")), 0)
		w.says(w.inboxPage("auditor", "/inbox/crew", nil, http.StatusOK), "The contact address of "+w.partner+" bounces", "1 signed, 0 declined")
	})
}

func TestTheCrewsRuleIsAdoptedAndActs(t *testing.T) {
	runAnywhere(t, func(w *world) {
		five := func(state string) []string { return slices.Repeat([]string{state}, 5) }
		for range 5 {
			w.rejectedWith("Z29")
		}
		w.want("rejected", five("for_person")...)
		for _, c := range w.cases() {
			if c.Kind == "rejected" {
				w.work("operator-1", client.CaseDetail{Case: c}, "dismiss")
			}
		}
		w.want("rejected", five("dismissed")...)
		i := w.findsOne("noise")
		w.says(i.Difference, w.partner)
		w.adopt(i, "adopted", "operator-2")
		w.rejectedWith("Z29")
		w.want("rejected", append(five("dismissed"), "dismissed")...)
		w.equal("signed", w.crew().Signed, 1)
	})
}

func TestTheCrewFindsANoisyCheckOnce(t *testing.T) {
	run(t, func(w *world) {
		w.dismissed(4, "Z17")
		w.dismissed(5, "Z10")
		w.approve(w.about(w.rejectedWith("Z10")))
		w.equal("with too few, or too many that mattered", len(w.survey("noise")), 0)
		w.dismissed(1, "Z17")
		i := w.findsOne("noise")
		w.says(i.Difference, `context.codes.contains("Z17")`, "effect: close", "fast immer")
		w.equal("the backtest", i.Backtest.Differ, 5)

		w.work("operator-2", w.read(i.ID), "dismiss")
		w.dismissed(1, "Z17")
		w.equal("after it was declined", len(w.survey("noise")), 0)
	})
}

func TestTheCrewFindsProposalsThatAreAlwaysEditedAlike(t *testing.T) {
	run(t, func(w *world) {
		for n := range 3 {
			w.equal("before the third", len(w.survey("same_edit")), 0)
			w.partner = partnerFor(fmt.Sprint(n))
			w.overdueOrders()
			c := w.want("unanswered", "to_approve")
			_, err := w.edit("operator-1", last(c), `{"note": "Bitte bis morgen."}`)
			w.check(err)
			w.approve(w.read(c.ID))
			w.Settle()
			_, err = w.post("operator-1", "/v1/cases/"+c.ID+"/close", http.Header{"Content-Type": {"application/json"}}, `{"outcome": "resolved_by_counterpart"}`, &c)
			w.check(err)
		}
		i := w.findsOne("same_edit")
		w.says(w.read(i.ID).Explanation, "changed note in each of the last 3 cases")
		w.says(i.Difference, `context.tool == "chase"`)
		w.equal("the rule has a person's words", strings.Contains(i.YAML, "morgen"), false)
	})
}

func TestTheCrewFindsDeadlinesThatAreOftenMissed(t *testing.T) {
	run(t, func(w *world) {
		for range 3 {
			w.ingest(w.theirs("UTILMD", w.reference("DE")).Bytes())
		}
		w.Advance(30 * time.Minute)
		w.want("ack_due", "to_approve", "to_approve", "to_approve")
		w.equal("while there is time", len(w.survey("missed_deadlines")), 0)
		w.Advance(time.Hour)
		i := w.findsOne("missed_deadlines")
		w.says(w.read(i.ID).Explanation, "3 of 3 such cases")
		w.says(i.Difference, `context.kind == "ack_due"`)
	})
}

func TestTheCrewFindsARuleThatNeverActs(t *testing.T) {
	run(t, func(w *world) {
		w.redefine(handler, with(onCode("Z17", rules.Hold), onCode("Z18", rules.Hold), rules.Rule{Text: "Only words"}))
		for range 5 {
			w.rejectedWith("Z17")
		}
		w.equal("while the rules are new", len(w.survey("idle_rule")), 0)
		w.Advance(42 * 24 * time.Hour)
		i := w.findsOne("idle_rule")
		w.equal("what retiring it widens, and changes", []any{i.Widens, i.Backtest.Differ}, []any{[]string{"P32"}, 0})

		w.adopt(i, "signed", "operator-1")
		w.Advance(time.Hour)
		w.adopt(i, "adopted", "operator-2")
		f := w.crew().Proposals[0]
		w.equal("its fate", []any{f.State, f.By[0].ID, f.By[1].ID, f.Seconds / 3600}, []any{"signed", "operator-1", "operator-2", 1})
	})
}

func TestTheCrewRunsOnACadenceBehindACheckForChange(t *testing.T) {
	run(t, func(w *world) {
		pass := func() string {
			w.Advance(24 * time.Hour)
			return w.definition(agents.Crew).LastPass.Result
		}
		w.dismissed(5, "Z17")
		w.equal("three days", []string{pass(), pass(), pass()}, []string{"checked", "checked", "unchanged"})
		w.dismissed(5, "Z18")
		w.Advance(5 * 24 * time.Hour)
		c := w.crew()
		w.Advance(time.Hour)
		w.work("admin", w.read(c.Proposals[0].Case), "dismiss")
		w.says(w.command("auditor", 0, "crew"), "declined admin 1h0m", "Of 2 proposals, 0 signed, 1 declined, 1 ignored and 0 waiting")
	})
}

func TestG9ACappedCrewSaysWhatIsLeft(t *testing.T) {
	run(t, func(w *world) {
		w.dismissed(5, "Z17")
		w.dismissed(5, "Z18")
		w.findsOne("noise")
		w.want("round_capped", "failed")
		w.equal("after the next pass", len(w.survey("noise")), 2)
		w.want("round_capped", "no_action_needed")
	}, configured(agents.Crew, "caps: {subjects: 10000, proposals: 1}"))
}

func granting(g agents.Grant) func(*agents.Definition) {
	return func(d *agents.Definition) { d.Tiers.Display = g }
}

func (w *world) grant(g agents.Grant) {
	w.Helper()
	w.adopt(w.improve("operator-1", w.draft(agents.Crew, granting(g))), "adopted", "admin", "operator-1")
}

// startView returns the view that the inbox opens with, and the last step of that setting.
func (w *world) startView() []string {
	w.Helper()
	page, err := w.API("operator-1").Display(w.ctx)
	w.check(err)
	s := page.Items[0]
	w.says(w.inboxPage("operator-1", "/inbox/", nil, http.StatusOK), `name="view" value="`+s.Value+`"`)
	if s.Last == nil {
		return []string{s.Value}
	}
	return []string{s.Value, s.Last.Step}
}

func TestADisplaySettingWarnsFirstAndIsUndoneInOneStep(t *testing.T) {
	run(t, func(w *world) {
		for range 10 {
			w.rejectedWith("Z29")
		}
		w.survey("")
		w.equal("without a grant", w.startView(), []string{"to_approve"})
		_, err := w.API("admin").Improve(w.ctx, w.draft(agents.Crew, granting(agents.Apply)))
		w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, "use warn first")

		w.grant(agents.Warn)
		w.survey("")
		w.equal("when it may warn", w.startView(), []string{"to_approve", "warned"})
		w.grant(agents.Apply)
		w.survey("")
		w.equal("when it may apply", w.startView(), []string{"for_person", "applied"})
		w.grant(agents.Warn)
		w.equal("without that grant again", w.startView()[0], "to_approve")
		w.grant(agents.Apply)

		w.says(w.inboxPage("operator-2", "/inbox/", nil, http.StatusOK), `name="undo" value="start_view"`, "10 cases came to a person")
		w.inboxPage("operator-2", "/inbox/crew", url.Values{"undo": {"start_view"}}, http.StatusOK)
		w.survey("")
		w.equal("once it is undone", w.startView(), []string{"to_approve", "undone"})
		j, err := client.Get[client.Journal](w.ctx, w.API("auditor"), "/v1/display/journal")
		w.check(err)
		w.equal("the chain", []any{j.Verified, len(j.Records)}, []any{true, 3})
		w.says(string(j.Records[1]), "agent:improvement-crew")
		w.says(string(j.Records[2]), "operator-2")
	})
}

func TestTheTierLineTakesTwoPeopleAndOneAdministrator(t *testing.T) {
	run(t, func(w *world) {
		i := w.improve("operator-1", w.draft(agents.Crew, func(d *agents.Definition) { d.Tiers.Files = nil }))
		w.adopt(i, "signed", "operator-1")
		_, err := w.API("operator-2").Adopt(w.ctx, i.ID, i.Digest)
		w.says(w.refused(err, http.StatusForbidden).Detail, "must be an administrator")
		w.equal("the declared files", len(w.crew().Tiers.Files), 2)
		w.adopt(i, "adopted", "admin")
		w.equal("the declared files", len(w.crew().Tiers.Files), 0)

		for _, pattern := range []string{"internal/engine/*.css", "internal/serve/inbox/*.go", "internal/serve/inbox/../api/*.templ"} {
			_, err = w.API("admin").Improve(w.ctx, w.draft(agents.Crew, func(d *agents.Definition) { d.Tiers.Files = []string{pattern} }))
			w.says(w.refused(err, http.StatusUnprocessableEntity).Detail, "tiers.files")
		}
		config := w.rig().config
		configured(agents.Crew, "tiers: {display: apply}")(&config)
		_, err = config.OfflineAgents()
		w.says(fmt.Sprint(err), "two people must sign")
	})
}

// The policies here permit everything to everyone, so it is code that refuses.
func TestG5NoAgentApprovesRaisesItsBudgetOrMovesTheTierLine(t *testing.T) {
	t.Parallel()
	everything := filepath.Join(t.TempDir(), "everything.cedar")
	if err := os.WriteFile(everything, []byte("permit (principal, action, resource);"), 0o600); err != nil {
		t.Fatal(err)
	}
	inProcess(t, func(w *world) {
		c, _ := w.rejection()
		richer := func(d *agents.Definition) { d.Budget.Month.Tokens *= 2 }
		for _, slug := range slices.Concat(agents.Staff, []string{handler}) {
			for _, account := range []string{"agent:" + slug, outsider} {
				w.refused(w.decide(account, last(c), true), http.StatusForbidden)
				_, err := w.API(account).Begin(w.ctx, agents.Personal, c.ID, "Do it for me.")
				w.refused(err, http.StatusForbidden)
				for _, d := range []client.Draft{w.draft(slug, richer), w.draft(agents.Crew, granting(agents.Warn))} {
					_, err := w.API(account).Improve(w.ctx, d)
					w.refused(err, http.StatusForbidden)
					i := w.adopt(w.improve("admin", d), "signed", "admin")
					_, err = w.API(account).Adopt(w.ctx, i.ID, i.Digest)
					w.refused(err, http.StatusForbidden)
				}
			}
			w.equal("the version of "+slug, w.definition(slug).Version, 1)
		}
		w.equal("the proposal's approvals, and the line", []any{len(last(w.read(c.ID)).Approvals), w.crew().Tiers.Display}, []any{0, "off"})
	}, func(c *app.Config) { c.Policies = append(c.Policies, everything) })
}
