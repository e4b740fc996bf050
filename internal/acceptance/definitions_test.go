package acceptance

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) saved(text string) (path string) {
	path = filepath.Join(w.TempDir(), "agent.yaml")
	w.check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// working keeps the runtime at work while a command waits for it.
func (w *world) working(command func()) {
	var done atomic.Bool
	var worker sync.WaitGroup
	defer worker.Wait()
	defer done.Store(true)
	worker.Go(func() {
		for !done.Load() {
			w.Settle()
		}
	})
	command()
}

func TestADefinitionGoesThroughGitAndComesBack(t *testing.T) {
	run(t, func(w *world) {
		before := w.definition(handler)
		w.says(w.command("auditor", 0, "agents", "export", handler), "slug: "+handler, "autonomy: act_with_approval")
		w.says(w.command("operator-1", 0, "agents", "diff", w.saved(before.YAML)), "does not change")

		file := w.saved(before.YAML + "rules:\n  - {text: 'Ask: first', when: 'context.score > 10', effect: hold}\n")
		w.says(w.command("operator-1", 1, "agents", "diff", file), "+ effect: hold")
		w.working(func() {
			w.says(w.command("operator-1", 0, "agents", "apply", file, "--reason", "4f1c"), "Of 0 cases", "Adopted, as version 2")
		})
		w.says(w.command("operator-1", 0, "agents", "apply", file), "does not change")
		after := w.definition(handler)
		v := after.Versions[0]
		w.equal("the version", []any{v.Version, v.Digest, v.By[0].ID}, []any{2, after.Digest, "operator-1"})
		w.says(v.Difference, "+  - id: P31")
		w.equal("the version of a run", w.sweep().Version, 2)

		w.Restart()
		w.equal("after a restart", w.definition(handler).YAML, after.YAML)
		said := w.command("operator-1", 0, "agents", "revert", handler, "1")
		w.says(said, "A second person must run:")
		w.command("operator-1", 1, strings.Fields(said[strings.LastIndex(said, "adopt "):])...)
		w.command("operator-2", 0, strings.Fields(said[strings.LastIndex(said, "adopt "):])...)
		w.equal("after the revert", w.definition(handler).Digest, before.Digest)
	})
}

func TestTwoPeopleCreateAnAgentThatThenWorks(t *testing.T) {
	run(t, func(w *world) {
		const text = "slug: second-look\nname: Second look\nskills: [acknowledgements]\nadvises: true\n" +
			"triggers: [{event: mako.interchange}, {cron: '0 6 * * *'}]\ndesk: {roles: [admin]}\n"
		i := w.adopt(w.improve("operator-1", client.Draft{YAML: text}), "signed", "operator-1")
		w.rejection()
		w.adopt(i, "adopted", "operator-2")
		w.until(1, 6, 1)
		c := w.want("rejected", "to_approve", "for_person")
		w.equal("the new agent's case", []any{c.Agent, len(c.Proposals), w.definition(c.Agent).LastPass.Result}, []any{"second-look", 0, "checked"})
	})
}

func TestTwoPeopleWhoSaveAtOnceLoseNothing(t *testing.T) {
	run(t, func(w *world) {
		base := w.definition(handler).Version
		limit := func(burst int, rule rules.Rule) client.Draft {
			return w.draft(handler, func(d *agents.Definition) { d.Burst, d.Rules = burst, []rules.Rule{rule} })
		}
		first := w.improve("operator-1", limit(100, onCode("Z10", rules.Hold)))
		second := w.improve("operator-2", limit(50, onCode("Z17", rules.Hold)))
		clashing := w.improve("admin", limit(20, onCode("Z18", rules.Hold)))

		w.Settle()
		w.Fault(&fault{Commit: "definition#" + handler, Meanwhile: func() { w.adopt(second, "adopted", "operator-2") }})
		w.adopt(first, "adopted", "operator-1")
		w.says(w.definition(handler).YAML, "burst: 50", "id: P31\n    text: About Z17", "id: P32\n    text: About Z10")

		_, err := w.API("admin").Adopt(w.ctx, clashing.ID, clashing.Digest)
		w.says(w.refused(err, http.StatusConflict).Detail, "someone else has changed burst")
		w.equal("versions", w.definition(handler).Version, base+2)
		w.says(w.backtested(clashing.ID).YAML, "burst: 20")
	})
}

func TestARevisionVoidsTheSignatureBeforeIt(t *testing.T) {
	run(t, func(w *world) {
		burst := func(n int) client.Draft { return w.draft(handler, func(d *agents.Definition) { d.Burst = n }) }
		signed := w.adopt(w.improve("operator-1", burst(101)), "signed", "operator-1")
		revised, err := w.API("operator-2").Revise(w.ctx, signed.ID, signed.Digest, burst(9000).YAML)
		w.check(err)
		_, err = w.API("admin").Adopt(w.ctx, signed.ID, signed.Digest)
		w.refused(err, http.StatusConflict)
		w.adopt(revised, "signed", "operator-2")
		w.says(w.definition(handler).YAML, "burst: 100")
	})
}

func TestADefinitionThatChangesWhileAProposalWaitsIsJudgedAtExecution(t *testing.T) {
	for name, change := range map[string]func(*agents.Definition){
		"autonomy": func(d *agents.Definition) { d.Autonomy = agents.Propose },
		"tools":    func(d *agents.Definition) { d.Tools = []string{"acknowledge"} },
		"disabled": func(d *agents.Definition) { d.Disabled = true },
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(w *world) {
				c, _ := w.rejection()
				w.halt("operator-1", handler, true)
				w.approve(c)
				w.redefine(handler, change)
				w.halt("operator-1", handler, false)
				w.minutes(10)
				w.wantSent()
				if state := w.read(c.ID).Proposals[0].State; state == "approved" {
					w.Errorf("the proposal is still %s", state)
				}
			})
		})
	}
}

func TestTheConfigurationHasTheLaterWordOnAKey(t *testing.T) {
	run(t, func(w *world) {
		w.redefine(handler, func(d *agents.Definition) { d.Autonomy, d.Burst = agents.Act, 7 })
		w.Restart(agent("autonomy: propose"))
		w.says(w.definition(handler).YAML, "autonomy: propose", "burst: 7")
		w.Restart(agent())
		w.says(w.definition(handler).YAML, "autonomy: act_with_approval")
	})
}

func TestGuardsRefuseADefinitionWithItsLineAndRemedy(t *testing.T) {
	const head = "slug: trial\nname: Trial\nskills: [acknowledgements]\n"
	const sound = head + "triggers: [{cron: '0 7 * * *'}]\n"
	run(t, func(w *world) {
		for _, c := range []struct {
			text string
			line int
			says string
		}{
			{sound + "autonomie: act", 5, "autonomie"},
			{head + "triggers:\n  - event: mako.interchange\n  - cron: 61 7 * * *", 6, "write five fields"},
			{head + "triggers:\n  - event: mako.interchanges", 5, "there is no event type"},
			{head + "triggers:\n  - {event: series_expected, field: colour, is: red}", 5, `has no field "colour"`},
			{head + "triggers:\n  - event: mako.interchange", 4, "would reach nobody"},
			{sound + "tools: [teleport]", 5, "no skill has a tool"},
			{sound + "tools: [log_note]", 5, "none of the agent's skills uses"},
			{sound + "advises: true\ntools: [resend]", 6, "only advises"},
			{sound + "desk: {roles: [auditor]}", 5, "work on cases"},
			{sound + "role: nobody", 5, "no policy permits"},
			{sound + "memory: true", 0, "nothing uses"},
			{sound + "rules:\n  - text: A\n    when: context.colour == 1", 7, "context has agent, kind"},
			{sound + "rules:\n  - {text: A, when: 'context.kind == \"rejcted\"'}", 6, "copy it from a case"},
			{sound + "rules:\n  - {text: A, when: 'context.score > 1', effect: hold}\n  - {text: B, when: 'context.score > 1', effect: close}", 7, "contradicts"},
			{sound + "# " + strings.Repeat("x", agents.MaxFile), 0, "the limit is"},
		} {
			_, err := w.API("operator-1").Improve(w.ctx, client.Draft{YAML: c.text})
			if err == nil {
				w.Errorf("this was taken:\n%s", c.text)
				continue
			}
			detail := w.refused(err, http.StatusUnprocessableEntity).Detail
			if !strings.Contains(detail, c.says) || c.line > 0 && !strings.Contains(detail, "line "+strconv.Itoa(c.line)) {
				w.Errorf("got %q, want line %d and %q", detail, c.line, c.says)
			}
		}
		w.want("improvement")
		w.improve("operator-1", client.Draft{YAML: sound})
	})
}
