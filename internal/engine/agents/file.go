package agents

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/yamlfile"
)

// MaxFile is ours, in bytes. A definition with all its rules is one item, and one record.
const MaxFile = 100 << 10

type sharedFile struct {
	Slug  string       `json:"slug"`
	Rules []rules.Rule `json:"rules"`
}

// Export writes a whole definition as YAML.
func Export(d Definition) string {
	var whole any = d
	if d.Slug == Shared {
		whole = sharedFile{d.Slug, d.Rules}
	}
	text, _ := yaml.MarshalWithOptions(whole, yaml.IndentSequence(true), yaml.UseSingleQuote(true), yaml.CustomMarshaler(quoted)) // it is made of strings and numbers
	return string(text)
}

// quoted leaves the library no text that it would read back as something else.
func quoted(text string) ([]byte, error) {
	var back string
	if plain := !strings.ContainsAny(text, "\n:#,") && yaml.Unmarshal([]byte(text), &back) == nil && back == text && text != ""; plain {
		return []byte(text), nil
	}
	if !strings.ContainsAny(text, "\n\t\\") {
		return []byte("'" + strings.ReplaceAll(text, "'", "''") + "'"), nil
	}
	return fmt.Appendf(nil, "%q", text), nil
}

// Import reads a whole definition. A key that the file leaves out has its default.
func Import(text string) (Definition, error) {
	if len(text) > MaxFile {
		return Definition{}, fmt.Errorf("the definition has %d bytes, and the limit is %d; shorten it", len(text), MaxFile)
	}
	root, err := yamlfile.Parse([]byte(text))
	if err != nil {
		return Definition{}, err
	}
	if root == nil {
		return Definition{}, errors.New("the definition is empty; `klaerfall agents export SLUG` writes one to begin with")
	}
	d, decoder := defaults, yamlfile.NewDecoder(root, "docs/agents.md")
	if err = decoder.Decode(root, &d); err == nil && d.Slug == Shared {
		err = decoder.Decode(root, &sharedFile{})
	}
	return d, err
}

// place matches how a fault begins: with a key, or with the number of a trigger or a rule and perhaps its key.
var place = regexp.MustCompile(`^(?:(trigger|rule) (\d+): )?([\w.]*)`)

// Locate puts the line of the file before a fault of its definition.
func Locate(fault, text string) string {
	root, _ := yamlfile.Parse([]byte(text)) // without a root there is no line
	at := place.FindStringSubmatch(fault)
	path := strings.Split(at[3], ".")
	if at[1] != "" {
		path = append([]string{at[1] + "s", at[2]}, path...)
	}
	if line := yamlfile.Line(root, path...); line > 0 {
		return fmt.Sprintf("line %d: %s", line, fault)
	}
	return fault
}

// Difference shows a change as a unified diff. before is zero for a new agent.
func Difference(before, after Definition) string {
	var was string
	if before.Slug != "" {
		was = Export(before)
	}
	return udiff.Unified("before", "now", was, Export(after))
}
