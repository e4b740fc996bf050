package counsel

import (
	"errors"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Exit is a kind of value that could go to one of an agent's models.
type Exit struct {
	Name, About string
	Class       skill.DataClass
	Purpose     inquiry.Purpose
	// Barred says why it does not, or is nil.
	Barred error
	// Permits are the policies that would let it, if nothing else is in the way.
	Permits []string
}

// Exits lists all that an agent's models could be shown, by the rules of a [clearance].
func (o *Office) Exits(a *agents.Agent) (all []Exit) {
	add := func(name, about string, p inquiry.Purpose, classes ...skill.DataClass) {
		e := Exit{Name: name, About: about, Class: classes[len(classes)-1], Purpose: p}
		if classes[0] != skill.Market {
			classes = append([]skill.DataClass{skill.Market}, classes...) // any question holds some
		}
		e.Permits, e.Barred = o.permitAll(a, p, classes)
		all = append(all, e)
	}
	add("question", "The agent's goal, the skill's knowledge, the remedies and the number of cases", inquiry.Planning, skill.Market)
	for _, f := range a.Fields {
		add(f.Name, f.About, inquiry.Planning, f.Class)
	}
	if a.Memory {
		add("memory", "The model's own earlier note on the subject", inquiry.Planning, skill.Market)
	}
	if a.Converses() {
		return all
	}
	add("text", "The partner's free text", inquiry.Reading, skill.PartnerText)
	add("text.numbers", "Long numbers in that text, which are otherwise masked", inquiry.Reading, skill.PartnerText, skill.Location, skill.Customer)
	add("text.emails", "Mail addresses in that text, which are otherwise masked", inquiry.Reading, skill.PartnerText, skill.Customer)
	return all
}

// permitAll names first an obstacle that no permit would remove.
func (o *Office) permitAll(a *agents.Agent, p inquiry.Purpose, classes []skill.DataClass) (permits []string, barred error) {
	for _, class := range classes {
		err := o.Permit(a, p, class)
		if err == nil {
			continue
		}
		var permit string
		if errors.Is(err, policy.ErrDenied) {
			permit = o.Policy.MissingPermit(a.Principal(), o.Model(a, p).egress(a, p, class))
		}
		if permit == "" {
			return nil, err
		}
		permits, barred = append(permits, permit), err
	}
	return permits, barred
}
