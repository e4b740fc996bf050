package skills_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// A site folds files into a real table, and looks at them as the bundled MaKo
// Exception Handler.
type site struct {
	t      *testing.T
	db     *store.DB
	table  *recorder
	mako   *mako.Mako
	skills []skill.Skill
	agent  *agents.Agent
}

func newSite(t *testing.T, configure ...func(*mako.Site)) *site {
	t.Helper()
	tab, err := embedded.OpenFS(vfs.NewMem(), "table")
	must(t, err)
	t.Cleanup(func() { must(t, tab.Close()) })

	config := mako.Site{Self: []string{us, usGas}, Calendar: calendar.New(), ObjectKey: []byte("key"), MailFrom: "mako@bkv.example"}
	for _, c := range configure {
		c(&config)
	}
	s := &site{t: t, table: newRecorder(tab), mako: mako.New(config)}
	s.db = &store.DB{Table: s.table, Clock: func() time.Time { return monday }}
	s.skills = skills.All(s.mako, skills.Settings{})

	bundled, err := skills.Definitions(nil)
	must(t, err)
	definition, err := agents.Parse(bundled["mako-exception-handler"])
	must(t, err)
	s.agent, err = agents.New(definition, s.skills)
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) apply(entries []facts.Entry) error {
	return s.db.Update(s.t.Context(), func(tx *store.Tx) error { return facts.Apply(s.t.Context(), tx, entries) })
}

// ingest takes files as received at their UNB time.
func (s *site) ingest(files ...[]byte) {
	s.t.Helper()
	for _, file := range files {
		s.ingestAt(time.Time{}, file)
	}
}

func (s *site) ingestAt(receivedAt time.Time, file []byte) {
	s.t.Helper()
	ic, err := edifact.Read(bytes.NewReader(file), edifact.Visitor{})
	must(s.t, err)
	e := event.OfFile(ic, receivedAt)
	must(s.t, skill.Accept(s.skills, &e))
	chunks := facts.Chunker{Full: s.apply}
	for _, fold := range skill.Folds(s.skills, e.Type) {
		must(s.t, fold.Run(&e, bytes.NewReader(file), chunks.Add))
	}
	must(s.t, s.apply(chunks.Rest()))
}

// executed records that the market system carried out a call, as the given interchange.
func (s *site) executed(call *skill.Call, reference string, at time.Time) {
	s.t.Helper()
	effect, err := s.agent.Tool(call.Tool).Effect(call.Arguments, connector.Receipt{References: []string{reference}, SentAt: at})
	must(s.t, err)
	must(s.t, s.apply(effect.Facts))
}

func (s *site) look(subject facts.Subject, now time.Time) *agents.Look {
	s.t.Helper()
	look, err := s.agent.Look(s.t.Context(), s.db, subject, now)
	must(s.t, err)
	return look
}

// sweep returns the verdicts that have a finding, over all subjects.
func (s *site) sweep(now time.Time) []agents.Verdict {
	s.t.Helper()
	subjects, _, err := facts.List(s.t.Context(), s.db, s.agent.SubjectTypes(), "", 10_000)
	must(s.t, err)
	var found []agents.Verdict
	for _, listed := range subjects {
		for _, v := range s.look(listed.Subject, now).Verdicts {
			must(s.t, v.Unknown)
			if v.Finding != nil {
				found = append(found, v)
			}
		}
	}
	return found
}

// want compares all findings with lines such as "rejected U1 Z10: act resend V2",
// which give kind, reference, codes, who moves next, and the remedy with its
// transactions. It returns the first finding.
func (s *site) want(now time.Time, want ...string) *skill.Finding {
	s.t.Helper()
	found := s.sweep(now)
	var got []string
	for _, v := range found {
		got = append(got, s.line(v))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("findings on %s (-want +got):\n%s", calendar.Spell(now), diff)
	}
	if len(found) == 0 {
		return nil
	}
	return found[0].Finding
}

func (s *site) line(v agents.Verdict) string {
	f := v.Finding
	words := []string{strings.Join(slices.Concat([]string{v.Check, f.Reference}, f.Codes), " ") + ":", string(f.Next)}
	if f.Remedy != nil {
		must(s.t, s.agent.Tool(f.Remedy.Tool).Validate(f.Remedy.Arguments))
		var arguments connector.Arguments
		must(s.t, json.Unmarshal(f.Remedy.Arguments, &arguments))
		words = append(words, f.Remedy.Tool)
		for _, t := range arguments.Transactions {
			if t.ID == "" {
				t.ID = t.Document
			}
			words = append(words, t.ID)
		}
	}
	return strings.Join(words, " ")
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

func wantTime(t *testing.T, what string, got, want time.Time) {
	t.Helper()
	if !got.Equal(want) {
		t.Errorf("%s is %s, want %s", what, got, want)
	}
}
