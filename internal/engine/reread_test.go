package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/port/blob/folder"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// misread has the engine read files as an earlier version might have, until the upgrade.
func (e *engine) misread(right, wrong string) (upgrade func()) {
	current := e.door.Skills
	fold := *skill.Folds(current, event.TypeInterchange)[0]
	run := fold.Run
	fold.Run = func(ev *event.Event, content io.Reader, emit func(facts.Entry) error) error {
		text, err := io.ReadAll(content)
		must(e.t, err)
		return run(ev, bytes.NewReader(bytes.ReplaceAll(text, []byte(right), []byte(wrong))), emit)
	}
	e.door.Skills = []skill.Skill{{Folds: []*skill.Fold{&fold}}}
	return func() { e.door.Skills = current }
}

func (e *engine) rereadAll() (rebuilt int) {
	e.t.Helper()
	events, _, err := event.List(e.t.Context(), e.db, "", 100)
	must(e.t, err)
	for _, doc := range events {
		rebuilds, err := e.door.Reread(e.t.Context(), doc.Value.Source, doc.Value.ID)
		must(e.t, err)
		if rebuilds {
			rebuilt++
		}
	}
	return rebuilt
}

// findings returns the summary of each finding.
func (e *engine) findings() (found []string) {
	e.t.Helper()
	agent := e.rounds.Agents.All()[0]
	subjects, _, err := facts.List(e.t.Context(), e.db, agent.SubjectTypes(), "", 1000)
	must(e.t, err)
	for _, s := range subjects {
		look, err := agent.Look(e.t.Context(), e.db, s.Subject, e.now)
		must(e.t, err)
		for _, v := range look.Verdicts {
			if v.Finding != nil {
				found = append(found, v.Finding.Summary)
			}
		}
	}
	return slices.Sorted(slices.Values(found))
}

func (e *engine) count(t event.NoticeType) (n int) {
	for _, p := range e.published {
		if p.Type == t {
			n++
		}
	}
	return n
}

func TestReadingAgainGivesTheFindingsOfAFreshStart(t *testing.T) {
	for name, transactions := range map[string]int{"small": 1, "large": 1500} {
		t.Run(name, func(t *testing.T) {
			ours := wire.File{Sender: us, Receiver: partner, Reference: "RIGHT", At: monday, Type: "UTILMD", PID: "55071"}
			for i := range transactions {
				ours.Transactions = append(ours.Transactions, wire.Transaction{Object: fmt.Sprintf("DE%031d", i)})
			}
			verdicts := ours.Verdicts()
			verdicts[0].Code = "Z10"
			files := [][]byte{ours.Bytes(), wire.Answer{Sender: partner, Receiver: us, Reference: "A1", At: monday}.APERAK(verdicts...)}
			start := func() (e *engine) {
				var err error
				e = newEngine(t, http.StatusOK)
				e.door.Blobs, err = folder.Open(t.TempDir())
				must(t, err)
				return e
			}
			fresh, e := start(), start()
			fresh.ingest(files...)

			upgrade := e.misread("ACE:RIGHT", "ACE:WRONG")
			e.ingest(files...)
			if got := strings.Join(e.findings(), "\n"); !strings.Contains(got, "WRONG") {
				t.Fatalf("the earlier version finds %q, and so has not misread anything", got)
			}
			upgrade()
			if e.rereadAll() == 0 {
				t.Fatal("nothing is rebuilt")
			}
			// Each task is delivered twice.
			due, err := outbox.Overdue(t.Context(), e.db, e.now.Add(time.Nanosecond), 100)
			must(t, err)
			for _, task := range due {
				must(t, e.deliver(task))
			}
			e.advance(0)
			e.advance(time.Minute)

			if diff := cmp.Diff(fresh.findings(), e.findings()); diff != "" || len(e.findings()) != 1 {
				t.Errorf("findings %q (-fresh +read again):\n%s", e.findings(), diff)
			}
			if opened, closed := e.count(event.CaseOpened), e.count(event.CaseClosed); opened != 2 || closed != 1 {
				t.Errorf("%d cases were opened and %d closed, want the wrong one replaced by the right one", opened, closed)
			}
			if unmatched, _, err := facts.Dangling(t.Context(), e.db, 10); err != nil || len(unmatched) > 0 {
				t.Errorf("answers still match nothing: %v, %v", unmatched, err)
			}
			if n := e.rereadAll(); transactions == 1 && n > 0 {
				t.Errorf("a second time rebuilds %d events", n)
			}
		})
	}
}
