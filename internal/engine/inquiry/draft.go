package inquiry

import (
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/skill"
)

// An Instruction is what an operator has said about a case, with the parts that code can make a rule from.
type Instruction struct {
	Words string `json:"words"`
	// Traits are what could tell like findings from others, and Effects what could be done about them.
	Traits  []skill.Meaning `json:"traits"`
	Effects []skill.Meaning `json:"effects"`
}

// Drafted names some of an instruction's traits, and one of its effects (G6).
type Drafted struct {
	Traits []string `json:"traits"`
	Effect string   `json:"effect"`
}

func draft(ctx context.Context, w World, in *Instruction) (Verdict, error) {
	var answer map[string]string
	if err := draftTalk(in).conclude(ctx, w, &answer); err != nil {
		return Verdict{}, err
	}
	d := &Drafted{Effect: answer["effect"]}
	for _, t := range in.Traits {
		if answer[t.Name] == "same" {
			d.Traits = append(d.Traits, t.Name)
		}
	}
	return Verdict{Rule: d}, nil
}

func draftTalk(in *Instruction) *talk {
	lines := []string{"The next message is what an operator in the German energy market wants done with findings like one that they have seen. " +
		`Make a rule of it. For each trait of that finding, answer "same" if the rule is only for findings that share it, and otherwise "any".`}
	form := newForm()
	for _, t := range in.Traits {
		lines = append(lines, fmt.Sprintf("%q: %s", t.Name, t.About))
		form.oneOf(t.Name, []string{"same", "any"})
	}
	lines = append(lines, `"effect": one of`)
	names := make([]string, len(in.Effects))
	for i, e := range in.Effects {
		names[i], lines = e.Name, append(lines, fmt.Sprintf("- %s: %s", e.Name, e.About))
	}
	return newTalk(Planning, strings.Join(lines, "\n"), in.Words, form.oneOf("effect", names))
}
