//go:build roles

// Package roles builds the command for each market role, and inspects the binaries.
package roles

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills"
	"github.com/klaerfall/klaerfall/internal/skills/specialist"
)

func TestABinaryHasItsOwnArmAndNoOther(t *testing.T) {
	for arm, want := range map[specialist.Arm]int{specialist.BKV: 5, specialist.LF: 16, specialist.NB: 14, specialist.MSB: 8} {
		t.Run(string(arm), func(t *testing.T) {
			t.Parallel()
			command := filepath.Join(t.TempDir(), "klaerfall")
			if out, err := exec.CommandContext(t.Context(), "go", "build", "-tags", "role_"+string(arm), "-ldflags=-s -w", "-o", command, "../../cmd/klaerfall").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			binary, err := os.ReadFile(command)
			if err != nil {
				t.Fatal(err)
			}
			has := func(text string) bool { return bytes.Contains(binary, []byte(text)) }
			for _, s := range skills.Specialists() {
				if own := s.Arm == arm || s.Arm == specialist.Common; has(s.Goal) != own || has(s.Codes[0].Title.English) != own {
					t.Errorf("%s is of the arm %s, and whether the binary has it is not %t", s.Slug, s.Arm, own)
				}
			}
			if has("skills/dayahead.New") != (arm == specialist.BKV) {
				t.Error("the day-ahead watch must be in the BKV's binary, and in no other")
			}

			var page client.Page[client.Agent]
			out, err := exec.CommandContext(t.Context(), command, "specialists", "--json").Output()
			if err != nil || json.Unmarshal(out, &page) != nil || len(page.Items) != want {
				t.Fatalf("it lists %d specialists, want %d: %v", len(page.Items), want, err)
			}
			wantNoOtherDesk(t, command, arm)
		})
	}
}

func wantNoOtherDesk(t *testing.T, command string, arm specialist.Arm) {
	t.Helper()
	for _, desk := range []specialist.Desk{specialist.CreditControl, specialist.GridOperations, specialist.Metering} {
		for _, handing := range []string{
			"desk: {roles: [" + string(desk) + "]}",
			"desk: {roles: [operator], escalate_to: [" + string(desk) + "]}",
			"rules: [{text: Hand it over, when: 'context.kind == \"rejected\"', effect: route, desk: " + string(desk) + "}]",
		} {
			file := filepath.Join(t.TempDir(), "agent.yaml")
			if err := os.WriteFile(file, []byte("slug: other\nskills: [acknowledgements]\ntriggers: [{cron: 0 7 * * *}]\n"+handing), 0o600); err != nil {
				t.Fatal(err)
			}
			out, err := exec.CommandContext(t.Context(), command, "agents", "lint", file).CombinedOutput()
			if own := desk.Arm() == arm; own != (err == nil) || own == bytes.Contains(out, []byte("belongs to the market role")) {
				t.Errorf("%s gives %v: %s", handing, err, out)
			}
		}
	}
}
