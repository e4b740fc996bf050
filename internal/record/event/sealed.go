package event

import "github.com/klaerfall/klaerfall/internal/market/edifact"

// KeyPrefix and an event's identity name the key of its content.
const KeyPrefix = "event/"

// Split implements [store.Sealed]. A warning may quote the file.
func (e *Event) Split() (key string, open, content any) {
	type warnings struct {
		Warnings []edifact.Warning `json:"warnings,omitempty"`
	}
	rest := *e
	rest.Content, rest.Interchange.Warnings = nil, nil
	return KeyPrefix + e.Identity(), &rest, struct {
		Content     []byte   `json:"content,omitempty"`
		Interchange warnings `json:"interchange,omitzero"`
	}{e.Content, warnings{e.Interchange.Warnings}}
}

// Erase implements [store.Sealed].
func (e *Event) Erase() { e.Erased = true }
