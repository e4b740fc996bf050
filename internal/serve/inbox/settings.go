package inbox

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A setting is a field of the wizard, bound to a key of the definition.
type setting struct {
	Name, Value string
	// Input is text, long, number, tick or select.
	Input   string
	Choices []string
	// Tool is set for the level of one tool.
	Tool string
	set  func(string) error
}

// settings returns those of the present step.
func (w *wizard) settings() []setting {
	switch wizardSteps[w.Step] {
	case "purpose":
		return []setting{textOf("name", "text", &w.Name), textOf("goal", "long", &w.Goal), choiceOf("language", &w.Language, "de", "en")}
	case "limits":
		return append([]setting{
			choiceOf("autonomy", &w.Autonomy, agents.Autonomies...), windowOf("approval_window", &w.ApprovalWindow),
			textOf("role", "text", &w.Role), numberOf("proposals", &w.Caps.Proposals), numberOf("burst", &w.Burst),
			listOf("desk", &w.Desk.Roles), listOf("escalate_to", &w.Desk.EscalateTo), windowOf("escalate_after", &w.Desk.EscalateAfter),
			choiceOf("data_class", &w.DataClass, skill.DataClasses...), numberOf("tokens", &w.Budget.Month.Tokens),
		}, w.levels()...)
	case "behaviour":
		return []setting{
			choiceOf("mode", &w.Mode, agents.Coded, agents.Planned, agents.Investigating),
			windowOf("answer_window", &w.AnswerWindow), numberOf("sweep_days", &w.SweepDays),
			tickOf("dry_run", &w.DryRun), tickOf("memory", &w.Memory), tickOf("disabled", &w.Disabled),
		}
	}
	return nil
}

// levels has a setting for each tool that has a level of its own. A tool gets one by earning it, or in a file.
func (w *wizard) levels() (all []setting) {
	for _, tool := range slices.Sorted(maps.Keys(w.Levels)) {
		s := choiceOf("level."+tool, new(w.Levels[tool]), agents.Autonomies...)
		s.Tool, s.set = tool, func(text string) error {
			w.Levels[tool] = agents.Autonomy(text)
			return nil
		}
		all = append(all, s)
	}
	return all
}

func textOf[T ~string](name, input string, p *T) setting {
	return setting{Name: name, Value: string(*p), Input: input, set: func(text string) error {
		if text != strings.TrimSpace(string(*p)) {
			*p = T(text)
		}
		return nil
	}}
}

func choiceOf[T ~string](name string, p *T, choices ...T) setting {
	s := textOf(name, "select", p)
	for _, c := range choices {
		s.Choices = append(s.Choices, string(c))
	}
	return s
}

func listOf(name string, p *[]string) setting {
	return setting{Name: name, Value: strings.Join(*p, ", "), Input: "text", set: func(text string) error {
		if text != strings.Join(*p, ", ") {
			*p = words(text)
		}
		return nil
	}}
}

func tickOf(name string, p *bool) setting {
	return setting{Name: name, Value: strconv.FormatBool(*p), Input: "tick", set: func(text string) error {
		*p = text == "true"
		return nil
	}}
}

func numberOf(name string, p *int) setting {
	return setting{Name: name, Value: strconv.Itoa(*p), Input: "number", set: func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil {
			return refused("error.bad_number")
		}
		*p = n
		return nil
	}}
}

func windowOf(name string, p *agents.Window) setting {
	now, _ := p.MarshalText() // it cannot fail
	return setting{Name: name, Value: string(now), Input: "text", set: func(text string) error {
		var w agents.Window
		if w.UnmarshalText([]byte(text)) != nil {
			return refused("error.bad_window")
		}
		*p = w
		return nil
	}}
}
