package inquiry

import (
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Matter is a case as a person's own agent sees it: validated values, and the skill's own sentences.
type Matter struct {
	Case  string   `json:"case"`
	Lines []string `json:"lines"`
	// Basis says how the case stood. No model sees it.
	Basis string `json:"basis"`
	// Options are the tools that this person could have proposed on it.
	Options []skill.Option `json:"options,omitempty"`
}

// Prepared names a matter and one of its options. It has no effect until the person asks for it (G6).
type Prepared struct {
	Case  string `json:"case"`
	Basis string `json:"basis"`
	Tool  string `json:"tool"`
	// Draft is the tool's prose, if the model has written any.
	Draft string `json:"draft,omitempty"`
}

const nothing = "none"

func (m Matter) choice(o skill.Option) string { return o.Name + " on " + m.Case }

func (m Matter) describe() string {
	lines := append([]string{"Case " + m.Case + ":"}, m.Lines...)
	for _, o := range m.Options {
		line := fmt.Sprintf("Possible proposal %q. %s", m.choice(o), o.About)
		if o.Prose != "" {
			line += " It takes a draft."
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n  ")
}

func assist(ctx context.Context, w World, d *Dossier) (Verdict, error) {
	var answer struct {
		Known    string `json:"known"`
		Answer   string `json:"answer"`
		Proposal string `json:"proposal"`
		Draft    string `json:"draft"`
		Remember string `json:"remember"`
	}
	t := assistTalk(d)
	if err := t.conclude(ctx, w, &answer); err != nil {
		return Verdict{}, err
	}
	v := reply{answer.Known, answer.Answer}.verdict()
	v.Remember = strings.TrimSpace(answer.Remember)
	if err := ground(v.Explanation+"\n"+v.Remember, d.Goal+"\n"+t.given()); err != nil {
		return Verdict{}, err
	}
	for _, m := range d.Exchange.Matters {
		for _, o := range m.Options {
			if m.choice(o) != answer.Proposal {
				continue
			}
			if v.Prepared = (&Prepared{Case: m.Case, Basis: m.Basis, Tool: o.Name}); o.Prose != "" {
				v.Prepared.Draft = strings.TrimSpace(answer.Draft)
			}
			// One partner's mail must not name what belongs to another's case.
			return v, ground(v.Prepared.Draft, m.describe()+"\n"+d.Exchange.Question)
		}
	}
	return v, nil
}

func assistTalk(d *Dossier) *talk {
	choices := []string{nothing}
	for _, m := range d.Exchange.Matters {
		for _, o := range m.Options {
			choices = append(choices, m.choice(o))
		}
	}
	instructions := replyInstructions(d) + `
"proposal": one of the possible proposals if the operator wants something done, and otherwise "none". You only prepare it: nothing is proposed or sent by your answer.
"draft": if that proposal takes one, its text in German, without greeting or signature; otherwise "".
"remember": what the operator asks you to keep in mind for later conversations, or "".`
	return newTalk(Planning, instructions, d.Exchange.describe(), replyForm().oneOf("proposal", choices).text("draft", 0, maxDraft).text("remember", 0, maxMemory))
}
