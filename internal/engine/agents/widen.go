package agents

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
)

// narrows says for each key whether a change to it lets the agent do no more than before.
// A key that is not listed widens by any change, so that a new one is safe until it is thought about.
var narrows = map[string]func(was, is *Agent) bool{
	"name": always, "goal": always, "figure": always, "language": always, "model_wait": always,
	"rules": always, // judged one by one

	"disabled": func(_, is *Agent) bool { return is.Disabled },
	"dry_run":  func(_, is *Agent) bool { return is.DryRun },
	"advises":  func(_, is *Agent) bool { return is.Advises },
	"skills":   func(was, is *Agent) bool { return subset(is.Skills, was.Skills) },
	"tools":    func(was, is *Agent) bool { return subset(is.ToolNames(), was.ToolNames()) },
	"triggers": func(was, is *Agent) bool {
		endsGrace := func(t Trigger) bool { return was.leads[t.Deadline] < 0 && !slices.Contains(is.Triggers, t) }
		return subset(is.Triggers, was.Triggers) && !slices.ContainsFunc(was.Triggers, endsGrace)
	},
	"autonomy": func(was, is *Agent) bool { return !is.Autonomy.Above(was.Autonomy) },
	"levels": func(was, is *Agent) bool {
		return !slices.ContainsFunc(is.ToolNames(), func(tool string) bool { return is.Level(tool).Above(was.Level(tool)) })
	},
	"burst":      func(was, is *Agent) bool { return is.Burst <= was.Burst },
	"sweep_days": func(was, is *Agent) bool { return is.SweepDays <= was.SweepDays },
	"caps": func(was, is *Agent) bool {
		return is.Caps.Subjects <= was.Caps.Subjects && is.Caps.Proposals <= was.Caps.Proposals
	},
	"approval_window": func(was, is *Agent) bool { return is.ApprovalWindow.within(was.ApprovalWindow) },
	// A target stays claimed for this long.
	"answer_window": func(was, is *Agent) bool { return was.AnswerWindow.within(is.AnswerWindow) },
	"desk": func(was, is *Agent) bool {
		return len(was.Desk.Roles) == 0 || len(is.Desk.Roles) > 0 && subset(is.Desk.Roles, was.Desk.Roles) &&
			subset(is.Desk.EscalateTo, was.Desk.EscalateTo) && was.Desk.EscalateAfter.within(is.Desk.EscalateAfter)
	},
	"mode":       func(_, is *Agent) bool { return is.Mode == Coded },
	"memory":     func(_, is *Agent) bool { return !is.Memory },
	"data_class": func(was, is *Agent) bool { return was.DataClass.Covers(is.DataClass) },
	"budget": func(was, is *Agent) bool {
		return affords(was.Budget.Run, is.Budget.Run) && affords(was.Budget.Month, is.Budget.Month)
	},
}

func always(_, _ *Agent) bool { return true }

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(x T) bool { return !slices.Contains(all, x) })
}

func affords(was, is budgets.Limit) bool {
	return is.Tokens <= was.Tokens && (was.USD == nil || is.USD != nil && *is.USD <= *was.USD)
}

// within is false for windows in different units, which only a calendar could compare.
func (w Window) within(other Window) bool {
	return w.Elapsed <= other.Elapsed && w.Werktage <= other.Werktage
}

// Widenings names the keys and rules by which an agent could do more than before. For a new or a repaired one, that is its slug.
func Widenings(was, is *Agent) (all []string) {
	if was == nil || was.Fault != nil {
		return []string{"slug"}
	}
	for _, key := range Changed(was.Definition, is.Definition) {
		if narrow := narrows[key]; narrow == nil || !narrow(was, is) {
			all = append(all, key)
		}
	}
	among := func(some []rules.Rule, r rules.Rule) bool {
		return slices.ContainsFunc(some, func(other rules.Rule) bool { return other.Acts() == r.Acts() })
	}
	for _, r := range was.Rules {
		if r.Effect != "" && !among(is.Rules, r) {
			all = append(all, r.ID)
		}
	}
	// To prefer a remedy is to have it proposed, and whoever asks for that cannot consent alone (G5).
	if slices.ContainsFunc(is.Rules, func(r rules.Rule) bool { return r.Effect == rules.Prefer && !among(was.Rules, r) }) {
		all = append(all, "prefer")
	}
	return all
}
