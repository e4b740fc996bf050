package setup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/doctor"
)

// notices looks for a channel that would stay silent. Any word may be a role or a kind, so a mistyped one loads.
func (s *site) notices(context.Context) doctor.Finding {
	configured, err := s.OfflineAgents()
	if err != nil {
		return doctor.Found(doctor.Unknown, "%s.", err).Fix("Correct the section agents.")
	}
	desks, kinds := []string{agents.Overseer}, []string{}
	for _, a := range configured.All() {
		desks = append(desks, a.Desk.Of(true)...)
		for _, check := range a.Checks {
			kinds = append(kinds, check.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Notices)) {
		ch := s.Notices[name]
		if desk, found := stranger(ch.Desks, desks); found {
			return doctor.Found(doctor.Warning, "No agent has the desk %.40q, so the channel %s hears of no case for it.", desk, name).
				Fix("In notices." + name + ".desks, choose from " + choices(desks) + ".")
		}
		if ch.OnCall == nil {
			continue
		}
		if kind, found := stranger(ch.OnCall.Kinds, kinds); found {
			return doctor.Found(doctor.Warning, "No agent checks for the kind %.40q, about which the channel %s is to be called.", kind, name).
				Fix("Unless it is a case about Klärfall itself (docs/cases.md), choose notices." + name + ".on_call.kinds from " + choices(kinds) + ".")
		}
	}
	return doctor.Found(doctor.OK, "The desks and kinds of %s exist. No notice was sent.", count(len(s.Notices), "channel"))
}

// stranger returns the first of the words that is not known.
func stranger(words, known []string) (string, bool) {
	for _, word := range words {
		if !slices.Contains(known, word) {
			return word, true
		}
	}
	return "", false
}

func choices(words []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), ", ")
}
