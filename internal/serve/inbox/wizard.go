package inbox

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var wizardSteps = []string{"purpose", "skills", "limits", "behaviour", "review"}

// A wizard is a working copy at one of its steps.
type wizard struct {
	workingCopy
	Step  int
	Parts client.Parts
	// Judgement is for the last step.
	Judgement client.Judgement
}

func beginWizard(v *visit) error {
	c, err := v.checkOut()
	if err != nil {
		return err
	}
	if c.Slug == agents.Shared {
		return errNoPage
	}
	w, err := v.wizard(c)
	if err != nil {
		return err
	}
	return v.showWizard(w, nil)
}

func (v *visit) wizard(c workingCopy) (*wizard, error) {
	parts, err := client.Get[client.Parts](v.ctx(), v.api, "/v1/skills")
	return &wizard{workingCopy: c, Parts: parts}, err
}

// stepWizard takes one step's fields, and goes to the step whose button was pressed or proposes the result.
func stepWizard(v *visit) error {
	c, err := v.carried()
	if err != nil {
		return err
	}
	w, err := v.wizard(c)
	if err != nil {
		return err
	}
	if w.Step = slices.Index(wizardSteps, v.typed("step")); w.Step < 0 {
		return errBadForm
	}
	next := slices.Index(wizardSteps, v.typed("to"))
	switch err = w.take(v); {
	case err != nil:
	case next >= 0:
		w.Step = next
		return v.showWizard(w, nil)
	default:
		if err = v.propose(w.workingCopy); err == nil {
			return nil
		}
	}
	if refused, meant := v.refusalOf(err); meant {
		return v.showWizard(w, refused)
	}
	return err
}

func (w *wizard) take(v *visit) (err error) {
	switch wizardSteps[w.Step] {
	case "purpose":
		err = w.takeSlug(v)
	case "skills":
		if !slices.Contains(agents.Staff, w.Slug) {
			w.takeSkills(v.r.PostForm["skill"], v.r.PostForm["tool"])
		}
	case "behaviour":
		w.takeTriggers(v)
	}
	for _, s := range w.settings() {
		err = cmp.Or(err, s.set(v.typed(s.Name)))
	}
	return err
}

func (w *wizard) takeSlug(v *visit) error {
	if !v.creates() {
		return nil
	}
	slug := strings.ToLower(v.typed("slug"))
	all, err := client.Get[client.Page[client.Agent]](v.ctx(), v.api, catalogRoute) // with the dormant specialists
	if slug == "" || slug == agents.Shared || slices.ContainsFunc(all.Items, func(a client.Agent) bool { return a.Slug == slug }) {
		return refused("error.slug_taken")
	}
	w.Slug = slug
	return err
}

func (v *visit) showWizard(w *wizard, refused *failure) (err error) {
	if wizardSteps[w.Step] == "review" {
		draft := client.Draft{YAML: agents.Export(w.Definition), Base: &w.Base}
		if w.Digest != "" {
			draft.Base = nil
		}
		if w.Judgement, err = v.api.Judge(v.ctx(), draft); err != nil {
			return err
		}
		for i, fault := range w.Judgement.Faults {
			w.Judgement.Faults[i] = unlocated(fault)
		}
	}
	return v.show(frameOf(w.title(v), "agents", refused), wizardPage(v, w, refused))
}

func (w *wizard) title(v *visit) string {
	if v.creates() {
		return v.t("wizard.new")
	}
	return visible(cmp.Or(w.Name, w.Slug))
}

// chosen returns one part of each of the agent's skills, without repeats.
func (w *wizard) chosen(part func(client.Skill) []string) (all []string) {
	for _, s := range w.Parts.Skills {
		for _, name := range part(s) {
			if slices.Contains(w.Skills, s.Name) && !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all
}

func (w *wizard) toolbox() []string {
	return w.chosen(func(s client.Skill) []string { return s.Tools })
}

func (w *wizard) grants(tool string) bool {
	return !w.Advises && (w.Tools == nil || slices.Contains(w.Tools, tool))
}

func (w *wizard) takeSkills(skills, tools []string) {
	first := len(w.Skills)+len(w.Triggers) == 0
	w.Skills = inOrderOf(w.Skills, skills)
	all := w.toolbox()
	granted := slices.DeleteFunc(slices.Clone(all), func(tool string) bool { return !slices.Contains(tools, tool) })
	if w.Advises = len(granted) == 0 && (len(all) > 0 || w.Advises); len(granted) == 0 || len(granted) == len(all) && w.Tools == nil {
		w.Tools = nil
	} else {
		w.Tools = inOrderOf(w.Tools, granted)
	}
	maps.DeleteFunc(w.Levels, func(tool string, _ agents.Autonomy) bool { return !slices.Contains(granted, tool) })
	if first && len(w.Skills) > 0 {
		w.Triggers = w.triggers()
		w.Triggers[len(w.Triggers)-1].Cron = "0 7 * * *"
	}
}

// inOrderOf keeps the order of what was there before, so that the difference shows only what has changed.
func inOrderOf(before, now []string) []string {
	kept := slices.DeleteFunc(slices.Clone(before), func(s string) bool { return !slices.Contains(now, s) })
	return append(kept, slices.DeleteFunc(slices.Clone(now), func(s string) bool { return slices.Contains(before, s) })...)
}

// triggers returns those of the agent, those that its skills suggest, and an empty one for a further cron line.
func (w *wizard) triggers() []agents.Trigger {
	all := slices.Clone(w.Triggers)
	offer := func(t agents.Trigger) {
		if !slices.ContainsFunc(all, func(has agents.Trigger) bool { return has.Event == t.Event && has.Deadline == t.Deadline }) {
			all = append(all, t)
		}
	}
	for _, name := range w.chosen(func(s client.Skill) []string { return s.Events }) {
		offer(agents.Trigger{Event: name})
	}
	for _, name := range w.chosen(func(s client.Skill) []string { return s.Deadlines }) {
		offer(agents.Trigger{Deadline: name})
	}
	return append(all, agents.Trigger{})
}

func triggerField(i int) string { return "trigger." + strconv.Itoa(i) }

func (w *wizard) takeTriggers(v *visit) {
	offered := w.triggers()
	w.Triggers = nil
	for i, t := range offered {
		wanted := v.ticked("trigger", strconv.Itoa(i))
		switch text := v.typed(triggerField(i)); {
		case t.Deadline != "":
			t.Lead = text
		case t.Event == "":
			t.Cron, wanted = text, text != ""
		}
		if wanted {
			w.Triggers = append(w.Triggers, t)
		}
	}
}
