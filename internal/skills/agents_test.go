package skills_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/knowledge"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// siteOf is a site under another bundled agent. Our time is monday, unless an event is published at another.
func siteOf(t *testing.T, slug string, settings skills.Settings, configure ...func(*mako.Site)) *site {
	t.Helper()
	s := newSite(t, configure...)
	s.skills = skills.All(s.mako, settings)
	bundled, err := skills.Definitions(nil)
	must(t, err)
	definition, err := agents.Parse(bundled[slug])
	must(t, err)
	s.agent, err = agents.New(definition, s.skills)
	must(t, err)
	return s
}

func (s *site) fold(at time.Time, eventType string, data any) error {
	text, isText := data.(string)
	if !isText {
		text = string(canon.JSON(data))
	}
	e, chunks := event.OfData(eventType, []byte(text), at), facts.Chunker{Full: s.apply}
	for _, fold := range skill.Folds(s.skills, eventType) {
		if err := fold.Run(&e, strings.NewReader(text), chunks.Add); err != nil {
			return err
		}
	}
	return s.apply(chunks.Rest())
}

func (s *site) publish(at time.Time, eventType string, data any) {
	s.t.Helper()
	must(s.t, s.fold(at, eventType, data))
}

// callFor does what the start of a sweep does.
func (s *site) callFor(now time.Time) {
	s.t.Helper()
	subjects, err := s.agent.Expected(s.t.Context(), s.db, now)
	must(s.t, err)
	for _, subject := range subjects {
		must(s.t, s.apply([]facts.Entry{{Subject: subject, Key: "called_for", Value: true}}))
	}
}

// edge wants no finding one second before a moment, and one at it.
func (s *site) edge(at time.Time, want string) *skill.Finding {
	s.t.Helper()
	s.want(at.Add(-time.Second))
	return s.want(at, want)
}

func (s *site) enter(about string, l mako.Ledger, c ledgers.Change, at time.Time) {
	s.t.Helper()
	c.On = calendar.DateOf(at).String()
	e, err := c.Entry(l)
	must(s.t, err)
	e.Signature = mako.Sign("operator", at, 0)
	must(s.t, s.apply([]facts.Entry{ledgers.Fact(about, e)}))
}

func (s *site) share(now time.Time) (sum skill.Share) {
	s.t.Helper()
	subjects, _, err := facts.List(s.t.Context(), s.db, s.agent.SubjectTypes(), "", 10_000)
	must(s.t, err)
	for _, listed := range subjects {
		share, err := s.agent.Gauge(s.t.Context(), s.look(listed.Subject, now))
		must(s.t, err)
		sum = sum.Plus(share)
	}
	return sum
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestEverySkillHasAGuardAndEveryCheckItsPages(t *testing.T) {
	manual, err := os.ReadFile("../../docs/checks.md")
	must(t, err)
	for _, page := range []string{"day-ahead", "onboarding", "settlement", "ledgers"} {
		more, err := os.ReadFile("../../docs/" + page + ".md")
		must(t, err)
		manual = append(manual, more...)
	}
	inManual := func(name string) {
		if !bytes.Contains(manual, []byte("\n| `"+name+"` |")) {
			t.Errorf("no table in the manual has %s", name)
		}
	}
	for _, s := range newSite(t).skills {
		if s.Guard == nil && len(s.Checks)+len(s.Tools) > 0 {
			t.Errorf("%s has no guard", s.Name)
		}
		for _, tool := range s.Tools {
			inManual(tool.Name)
		}
		for _, check := range s.Checks {
			inManual(check.Name)
			if knowledge.Open().Find(func(p knowledge.Page) bool { return slices.Contains(p.Kinds, check.Name) }) == nil {
				t.Errorf("no knowledge page explains %s", check.Name)
			}
		}
	}
	for _, p := range skill.Prohibited {
		inManual(p.Name)
	}
}

func TestNoAgentCanHaveAProhibitedTool(t *testing.T) {
	definition, err := agents.Parse([]byte("{slug: bold, skills: [bold]}"))
	must(t, err)
	for _, p := range skill.Prohibited {
		if _, err := agents.New(definition, []skill.Skill{{Name: "bold", Tools: []*skill.Tool{{Name: p.Name, Policy: skill.FourEyes}}}}); err == nil {
			t.Errorf("an agent can have %s", p.Name)
		}
	}
}
