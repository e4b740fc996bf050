package skills

import (
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/directory"
	"github.com/klaerfall/klaerfall/internal/skills/onboarding"
)

// Passing returns the types of subject whose facts are of no use once their content is past its time.
// Those of any other, such as a partner's addresses, are the present state of something.
func Passing() []string {
	types := []string{mako.SubjectExchange, onboarding.SubjectReply}
	for _, s := range Specialists() {
		if !s.Record.Lasting {
			types = append(types, s.Record.Name)
		}
	}
	return types
}

// Kin returns the subjects and chains that are erased with a subject.
func Kin(s facts.Subject) (subjects []facts.Subject, chains []string) {
	if s.Type != mako.SubjectContact {
		return nil, nil
	}
	return mako.Annexes(s.ID), []string{directory.Chain(s.ID)}
}
