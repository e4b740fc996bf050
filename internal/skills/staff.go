package skills

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// staff returns the skills of the agents that have no checks. Their fields say what `klaerfall egress` lists.
func staff() []skill.Skill {
	field := func(name, about string) *skill.Field {
		return &skill.Field{Name: name, About: about, Class: skill.Market, Valid: func(string) bool { return false }} // none is a check's value
	}
	words := field("words", "What the person has typed, without locations and mail addresses, and the earlier answers")
	ofCases := slices.DeleteFunc(slices.Clone(mako.Fields), func(f *skill.Field) bool { return f.Class != skill.Market })
	return []skill.Skill{
		{Name: "analyst", Fields: []*skill.Field{words, field("figures", "The figures of the analytics pages, with MP-IDs, kinds and error codes")}},
		{Name: "my-agent", Fields: append(ofCases, words, field("facts", "What the person has asked it to remember"), field("cases", "Each case's id, kind, status, risk and deadline"))},
		{Name: "improvement-crew"},
	}
}
