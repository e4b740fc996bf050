package agents_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/journal"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

const base = `
slug: watcher
skills: [first, second]
triggers:
  - event: mako.interchange
  - {deadline: due, lead: 20m}
caps: {subjects: 7}
`

var (
	mail       = &skill.Tool{Name: "mail"}
	testSkills = []skill.Skill{
		{Name: "first", Checks: []skill.Check{{Name: "late", Subject: "exchange", Clock: "due"}}, Tools: []*skill.Tool{mail}},
		{Name: "second", Checks: []skill.Check{{Name: "a", Subject: "partner"}, {Name: "b", Subject: "exchange"}}, Tools: []*skill.Tool{mail}},
	}
)

func build(overlay string) (*agents.Agent, error) {
	d, err := agents.Parse([]byte(base), []byte(overlay))
	if err != nil {
		return nil, err
	}
	return agents.New(d, testSkills)
}

func newAgent(t *testing.T, overlay string) *agents.Agent {
	t.Helper()
	a, err := build(overlay)
	must(t, err)
	return a
}

func TestAnOverlayChangesOnlyWhatItNames(t *testing.T) {
	for overlay, change := range map[string]func(*agents.Definition){
		"":                             func(*agents.Definition) {},
		"# nothing yet\n":              func(*agents.Definition) {},
		"null":                         func(*agents.Definition) {},
		"{}":                           func(*agents.Definition) {},
		"autonomy: act\ndry_run: true": func(d *agents.Definition) { d.Autonomy, d.DryRun = agents.Act, true },
		"caps: {proposals: 3}":         func(d *agents.Definition) { d.Caps.Proposals = 3 },
		"skills: [first]":              func(d *agents.Definition) { d.Skills = []string{"first"} },
		"approval_window: 90m":         func(d *agents.Definition) { d.ApprovalWindow = agents.Window{Elapsed: 90 * time.Minute} },
		"triggers: [{deadline: due}]":  func(d *agents.Definition) { d.Triggers = []agents.Trigger{{Deadline: "due"}} },
		"budget: {run: {usd: 0.25}}":   func(d *agents.Definition) { d.Budget.Run.USD = new(budgets.Money(250_000)) },
		"triggers: []":                 func(d *agents.Definition) { d.Triggers = []agents.Trigger{} },
	} {
		want := agents.Definition{
			Slug: "watcher", Role: "market-agent", Skills: []string{"first", "second"}, Autonomy: agents.Propose,
			Triggers:       []agents.Trigger{{Event: "mako.interchange"}, {Deadline: "due", Lead: "20m"}},
			ApprovalWindow: agents.Window{Werktage: 2}, AnswerWindow: agents.Window{Werktage: 2},
			Burst: 100, SweepDays: 7, Caps: agents.Caps{Subjects: 7, Proposals: 500},
			Desk: agents.Desk{EscalateAfter: agents.Window{Werktage: 1}}, Figure: agents.Figure{Name: "Cases opened", Measure: agents.CasesOpened},
			Mode: agents.Coded, DataClass: skill.Market, Language: "de", ModelWait: agents.Window{Elapsed: 5 * time.Minute},
			Budget: agents.Budget{Run: budgets.Limit{Tokens: 50_000}, Month: budgets.Limit{Tokens: 5_000_000}},
		}
		change(&want)
		got, err := agents.Parse([]byte(base), []byte(overlay))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("overlay %q: %v\n%s", overlay, err, diff)
		}
	}
}

func TestABadDefinitionIsRefusedWithFieldAndRemedy(t *testing.T) {
	for overlay, want := range map[string]string{
		"autonomi: act":                                      `[1:1] unknown field "autonomi"`,
		"caps: {subject: 1}":                                 `unknown field "subject"`,
		"slug: Watcher":                                      "slug must start with a letter",
		"autonomy: full":                                     `agent "watcher": autonomy is "full"; use propose`,
		`role: ""`:                                           "role is empty",
		"skills: []":                                         "skills is empty",
		"skills: [third]":                                    `"third" is unknown or listed twice; this build has [first second]`,
		"skills: [first, first]":                             `"first" is unknown or listed twice`,
		"skills: [second]":                                   `trigger 2: no check of the agent's skills has a deadline named "due"`,
		"sweep_days: 0":                                      "sweep_days must be at least 1",
		"caps: {proposals: 0}":                               "must be at least 1",
		"approval_window: 2 days":                            `"2 days" is no window`,
		"approval_window: 48":                                `"48" is no window`,
		"triggers: [{}]":                                     "trigger 1: it is empty",
		"triggers: [{event: mako.other}]":                    "use one of mako.interchange",
		"triggers: [{deadline: due, cron: x}]":               "it mixes kinds",
		"triggers: [{lead: 5m}]":                             `has a deadline named ""`,
		"triggers: [{deadline: due, lead: 5}]":               `lead is "5"`,
		"triggers: [{deadline: due},{deadline: due}]":        `trigger 2: the deadline "due" has a trigger already`,
		"triggers: [{cron: '0 7 * *'}]":                      "write five fields",
		"triggers: [{cron: '@every 1s'}]":                    "write five fields",
		"triggers: [{time_zone: UTC}]":                       "write five fields",
		"triggers: [{cron: '0 7 30 2 *'}]":                   "names a day that never comes",
		"triggers: [{cron: '0 7 * * *', time_zone: Berlin}]": `time_zone is "Berlin"`,
		"triggers: [{cron: '0 7 * * *', time_zone: Local}]":  `time_zone is "Local"`,
	} {
		if _, err := build(overlay); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", overlay, err, want)
		}
	}
}

func TestAnAgentHasWhatItsSkillsHave(t *testing.T) {
	a := newAgent(t, "")
	if len(a.Checks) != 3 || len(a.Tools) != 1 || a.Tool("mail") != mail || a.Tool("other") != nil {
		t.Errorf("checks %v, tools %v; want three checks and the shared tool once", a.Checks, a.Tools)
	}
	if diff := cmp.Diff([]string{"exchange", "partner"}, a.SubjectTypes()); diff != "" || !a.Covers("partner") || a.Covers("format") {
		t.Errorf("it covers the wrong subjects\n%s", diff)
	}
	if !a.Subscribes(&event.Event{Type: "mako.interchange"}) || newAgent(t, "triggers: []").Subscribes(&event.Event{Type: "mako.interchange"}) {
		t.Error("it should subscribe exactly if it has the trigger")
	}
	if who := a.Principal(); who.ID != "agent:watcher" || !who.IsAgent() {
		t.Errorf("it acts as %+v", who)
	}
	if _, err := (agents.Roster{a}).Get("other"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("an unknown slug gave %v", err)
	}
}

func TestEachChangeOfADefinitionIsANewVersion(t *testing.T) {
	db := newDB(t)
	var versions []int
	for _, overlay := range []string{"", "autonomy: propose", "autonomy: act", "approval_window: 48h", ""} {
		live := &agents.Live{DB: db, Seeds: []agents.Seed{{Agent: newAgent(t, overlay)}}}
		must(t, live.Register(t.Context()))
		versions = append(versions, live.All()[0].Version)
	}
	if diff := cmp.Diff([]int{1, 1, 2, 3, 4}, versions); diff != "" {
		t.Error(diff)
	}
	head, err := agents.Head(t.Context(), db, "watcher")
	must(t, err)
	records, err := journal.Read(t.Context(), db, agents.Chain("watcher"), head)
	must(t, err)
	must(t, journal.Verify(agents.Chain("watcher"), records, head))
	if len(records) != 4 || !strings.Contains(string(records[1].Payload.Data), `"autonomy":"act"`) {
		t.Errorf("the chain does not hold each version: %+v", records)
	}
}
