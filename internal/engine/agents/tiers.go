package agents

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Tiers is the line between what the crew may do by itself, and what it may only propose.
// Any change to it takes two people.
type Tiers struct {
	// Display is for tier (a), the display settings.
	Display Grant `json:"display"`
	// Files are the patterns of tier (b), the inbox's own templates and styles.
	Files []string `json:"files,omitempty"`
}

// A Grant says how far the crew may go with a display setting.
type Grant string

// The grants. Apply can only follow Warn.
const (
	Off   Grant = "off"
	Warn  Grant = "warn"
	Apply Grant = "apply"
)

// InboxFolder holds all that tier (b) can be declared over.
const InboxFolder = "internal/serve/inbox/"

// Line returns the tiers of a definition. Without any, nothing is granted.
func (d *Definition) Line() Tiers {
	if d.Tiers == nil {
		return Tiers{Display: Off}
	}
	return *d.Tiers
}

func (t *Tiers) validate() error {
	if t == nil {
		return nil
	}
	if !slices.Contains([]Grant{Off, Warn, Apply}, t.Display) {
		return fmt.Errorf("tiers.display is %.20q; use off, warn or apply", t.Display)
	}
	for _, pattern := range t.Files {
		_, err := path.Match(pattern, "")
		if err != nil || path.Clean(pattern) != pattern || !strings.HasPrefix(pattern, InboxFolder) || !slices.Contains([]string{".templ", ".css", ".yaml"}, path.Ext(pattern)) {
			return fmt.Errorf("tiers.files has %.80q; name templates, styles or texts of the inbox, such as %sstatic/*.css", pattern, InboxFolder)
		}
	}
	return nil
}
