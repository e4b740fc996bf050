package inbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
)

// A ruleForm is one rule of a working copy, taken apart into fields.
type ruleForm struct {
	workingCopy
	ID, Text string
	// The tests that must all hold. Expression is whatever the others cannot say.
	Kind, Partner, Codes, Risk, Tool, Expression string
	// Effect has its risk or its tool after a space.
	Effect, Desk string

	Kinds, Tools []string
}

func formOf(c workingCopy) *ruleForm {
	f := &ruleForm{workingCopy: c}
	if c.Rule == 0 {
		return f
	}
	r := c.Rules[c.Rule-1]
	f.ID, f.Text, f.Desk, f.Effect = r.ID, r.Text, r.Desk, strings.TrimSpace(string(r.Effect)+" "+r.Risk+r.Tool)
	whole := *f
	whole.Expression = r.When
	condition, err := policy.Compile(r.When)
	if err != nil {
		return &whole
	}
	single := map[string]*string{"kind": &f.Kind, "partner": &f.Partner, "risk": &f.Risk, "tool": &f.Tool}
	for _, test := range condition.Clauses {
		switch field := single[test.Field]; {
		case !slices.Equal(words(test.Value), []string{test.Value}):
			return &whole
		case test.Field == "codes":
			f.Codes = strings.TrimPrefix(f.Codes+", "+test.Value, ", ")
		case field == nil || *field != "":
			return &whole
		default:
			*field = test.Value
		}
	}
	return f
}

func (f *ruleForm) condition() string {
	tests := []policy.Clause{{Field: "kind", Value: f.Kind}, {Field: "partner", Value: f.Partner}}
	for _, code := range words(f.Codes) {
		tests = append(tests, policy.Clause{Field: "codes", Value: code})
	}
	tests = append(tests, policy.Clause{Field: "risk", Value: f.Risk}, policy.Clause{Field: "tool", Value: f.Tool})
	spelled := policy.Spell(slices.DeleteFunc(tests, func(c policy.Clause) bool { return c.Value == "" }))
	if spelled == "" || f.Expression == "" {
		return spelled + f.Expression
	}
	return spelled + " && (" + f.Expression + ")"
}

// edited returns the working copy with the rule as the form has it.
func (f *ruleForm) edited() workingCopy {
	effect, value, _ := strings.Cut(f.Effect, " ")
	r := rules.Rule{ID: f.ID, Text: f.Text, When: f.condition(), Effect: rules.Effect(effect)}
	switch r.Effect {
	case rules.Route:
		r.Desk = f.Desk
	case rules.Raise:
		r.Risk = value
	case rules.Prefer:
		r.Tool = value
	case rules.Hold, rules.Close:
	}
	c := f.workingCopy
	if c.Rules = slices.Clone(c.Rules); c.Rule == 0 {
		c.Rules = append(c.Rules, r)
		return c
	}
	// Another spelling would count as another condition, and take a second person.
	if r.When == formOf(c).condition() {
		r.When = c.Rules[c.Rule-1].When
	}
	c.Rules[c.Rule-1] = r
	return c
}

func showRuleForm(v *visit) error {
	c, err := v.checkOut()
	if err != nil {
		return err
	}
	if id := v.r.URL.Query().Get("rule"); id != "" {
		if c.Rule = rules.Find(c.Rules, id) + 1; c.Rule == 0 {
			return errNoPage
		}
	}
	return v.showRule(formOf(c), nil)
}

func (v *visit) showRule(f *ruleForm, refused *failure) error {
	all, err := v.catalog()
	if err != nil {
		return err
	}
	for _, a := range all {
		if a.Slug == f.Slug || f.Slug == agents.Shared {
			f.Kinds, f.Tools = append(f.Kinds, a.Checks...), append(f.Tools, a.Tools...)
		}
	}
	f.Kinds, f.Tools = slices.Compact(slices.Sorted(slices.Values(f.Kinds))), slices.Compact(slices.Sorted(slices.Values(f.Tools)))
	return v.show(frameOf(cmp.Or(f.ID, v.t("rules.new")), "agents", refused), rulePage(v, f, refused))
}

func saveRule(v *visit) error {
	c, err := v.carried()
	if err != nil {
		return err
	}
	f := &ruleForm{
		workingCopy: c, ID: formOf(c).ID, Text: v.typed("text"), Effect: v.typed("effect"), Desk: v.typed("desk"),
		Kind: v.typed("kind"), Partner: v.typed("partner"), Codes: v.typed("codes"), Risk: v.typed("risk"), Tool: v.typed("tool"), Expression: v.typed("expression"),
	}
	if c = f.edited(); v.typed("do") == "retire" && c.Rule > 0 {
		c.Rules = slices.Delete(c.Rules, c.Rule-1, c.Rule)
	}
	if err = v.propose(c); err == nil {
		return nil
	}
	if refused, meant := v.refusalOf(err); meant {
		return v.showRule(f, refused)
	}
	return err
}

func (v *visit) effects(tools []string) []option {
	all := []option{{"", v.t("effect.none")}, {"hold", v.effect("hold", "")}, {"close", v.effect("close", "")}, {"route", v.effect("route", "…")}}
	for _, risk := range []string{"medium", "high"} {
		all = append(all, option{"raise " + risk, v.effect("raise", risk)})
	}
	for _, tool := range tools {
		all = append(all, option{"prefer " + tool, v.effect("prefer", tool)})
	}
	return all
}

// An option is an entry of a select.
type option struct{ Value, Label string }

// options names each value by the messages of a group. none is the key for an empty first entry, if there is to be one.
func (v *visit) options(group, none string, values ...string) (all []option) {
	if none != "" {
		all = append(all, option{"", v.t(none)})
	}
	for _, value := range values {
		all = append(all, option{value, v.word(group, value)})
	}
	return all
}
