package skills_test

import (
	"os"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/skills"
)

func TestTheManualsExampleIsValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/agents.md")
	must(t, err)
	s := newSite(t)

	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	var config struct{ Agents map[string]yaml.RawMessage }
	must(t, yaml.Unmarshal([]byte(example), &config))
	bundled, err := skills.Definitions(nil)
	must(t, err)
	definition, err := agents.Parse(bundled[s.agent.Slug], config.Agents[s.agent.Slug])
	must(t, err)
	overlaid, err := agents.New(definition, s.skills)
	must(t, err)
	if overlaid.Digest == s.agent.Digest {
		t.Error("the example changes nothing")
	}
}
