package app

import (
	"errors"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/yamlfile"
)

const referenceForm = "give either {env: NAME} or {file: PATH}, and never the credential itself"

// decodeConfig names the line of a mistake and never quotes it, since someone
// may have put a credential there.
func decodeConfig(text []byte) (c Config, err error) {
	root, err := yamlfile.Parse(text)
	if root == nil {
		return c, err
	}
	decode := yamlfile.NewDecoder(root, "docs/configuration.md").Decode
	if err := decode(root, &c); err != nil {
		return c, err
	}
	if err := bareOnCall(root); err != nil {
		return c, err
	}
	// Overlays stay raw. Reading them here too gives their mistakes the file's line numbers.
	for _, entry := range yamlfile.Children(root) {
		if yamlfile.PathOf(entry) == "agents" {
			return c, decode(entry.Value, new(map[string]agents.Definition))
		}
	}
	return c, nil
}

// UnmarshalYAML says what form a secret has, where the library would only name a type.
func (s *Secret) UnmarshalYAML(decode func(any) error) error {
	type plain Secret
	if decode((*plain)(s)) != nil {
		return errors.New(referenceForm)
	}
	return nil
}
