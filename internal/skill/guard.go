package skill

import (
	"context"
	"slices"
	"time"
)

// A Guard says why a tool may not be used on a finding now, or returns nil. It
// is asked when the call is proposed, when it is edited and just before it is
// made, whoever has asked for it and whoever has approved.
type Guard func(ctx context.Context, env *Env, f *Finding, tool *Tool) (*Hold, error)

// A Hold keeps a call back for a time.
type Hold struct {
	// Why is a whole sentence.
	Why   string
	Until time.Time
}

// A Prohibition is something that a market system can do and no agent may.
type Prohibition struct{ Name, About string }

// Prohibited lists them. An agent is an operator with fewer rights: these either
// bypass the deterministic pipeline, or reach too far for one preview to show.
var Prohibited = []Prohibition{
	{"orchestrate", "Start the market system's whole run."},
	{"pipeline_step", "Aggregate, publish or submit a schedule."},
	{"change_configuration", "Change the market system's configuration."},
	{"move_mail", "Move or delete mail in a mailbox."},
	{"assign_custom", "Send a single or custom Zuordnung."},
	{"partin_fan_out", "Send our PARTIN to all partners."},
	{"order", "Place a Bestellung."},
	{"import", "Import data into the market system."},
	{"external_write", "Write to any other system."},
}

// IsProhibited reports whether a tool's name is among [Prohibited].
func IsProhibited(tool string) bool {
	return slices.ContainsFunc(Prohibited, func(p Prohibition) bool { return p.Name == tool })
}
