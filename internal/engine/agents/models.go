package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Mode says what part a model has in an agent's work. Checks are code in all of them.
type Mode string

// The three ways to run.
const (
	Coded Mode = "coded"
	// Planned has a model explain, pick a remedy and draft, from trusted input and in one answer.
	Planned Mode = "planned"
	// Investigating has a model call read tools, and then explain and advise.
	Investigating Mode = "investigating"
)

// Models names an agent's two models, as the configuration does.
type Models struct {
	Planning string `json:"planning,omitempty"`
	Reading  string `json:"reading,omitempty"`
}

// OrDefault fills in the usual names.
func (m Models) OrDefault() Models {
	return Models{cmp.Or(m.Planning, "planning"), cmp.Or(m.Reading, "reading")}
}

// A Budget limits what an agent's models may cost.
type Budget struct {
	Run   budgets.Limit `json:"run"`
	Month budgets.Limit `json:"month"`
}

// Bounds on how long a new case waits for its plan. Both are ours.
const (
	leastWait   = time.Minute
	longestWait = time.Hour
)

func (d *Definition) validateModels() error {
	switch {
	case !slices.Contains([]Mode{Coded, Planned, Investigating}, d.Mode):
		return fmt.Errorf("mode is %q; use coded, planned or investigating", d.Mode)
	case !slices.Contains(skill.DataClasses, d.DataClass):
		return fmt.Errorf("data_class is %q; use market, partner_text, location or customer", d.DataClass)
	case d.Language != "de" && d.Language != "en":
		return fmt.Errorf("language is %q; use de or en", d.Language)
	case d.Budget.Run.Tokens < 0 || d.Budget.Month.Tokens < 0:
		return errors.New("budget has a negative number of tokens; write 0 to allow none")
	case d.ModelWait.Elapsed < leastWait || d.ModelWait.Elapsed > longestWait:
		return errors.New("model_wait must be from 1m to 1h")
	case d.Memory && d.Mode == Planned:
		return errors.New("memory is not trusted, and a plan is made from trusted input alone; use mode: investigating, or switch memory off")
	}
	return nil
}

// Field returns the field of that name if one of the agent's skills declares it, and otherwise nil.
func (a *Agent) Field(name string) *skill.Field {
	if i := slices.IndexFunc(a.Fields, func(f *skill.Field) bool { return f.Name == name }); i >= 0 {
		return a.Fields[i]
	}
	return nil
}

// Trusted returns the values that are declared and pass validation again (G6).
func (a *Agent) Trusted(values skill.Values) skill.Values {
	return slices.DeleteFunc(slices.Clone(values), func(v skill.Value) bool {
		f := a.Field(v.Field)
		return f == nil || !f.Valid(v.Text)
	})
}

// brief gives a finding its brief, if a model has a part in it. While it is the partner's turn, none has.
func (a *Agent) brief(ctx context.Context, r skill.Result) error {
	f := r.Finding
	if a.Mode == Coded || f == nil || r.Brief == nil || f.Next == skill.Wait {
		return nil
	}
	b, err := r.Brief(ctx)
	if err != nil {
		return err
	}
	first := skill.ByPerson
	if tool := a.usable(f.Remedy); tool != nil && f.Next == skill.Act {
		first = skill.Option{Name: tool.Name, About: tool.About, Prose: tool.Prose, Call: f.Remedy}
	}
	options := []skill.Option{first}
	if f.Ruling.Binds() {
		b.Options = nil
	}
	for _, o := range b.Options {
		if tool := a.usable(o.Call); tool != nil {
			o.Prose = tool.Prose
			options = append(options, o)
		}
	}
	if first != skill.ByPerson {
		options = append(options, skill.ByPerson)
	}
	b.Options, b.Values, f.Brief = options, a.Trusted(b.Values), b
	return nil
}

// usable returns the tool of a call if the agent could propose it, and otherwise nil.
func (a *Agent) usable(call *skill.Call) *skill.Tool {
	if call == nil {
		return nil
	}
	if tool := a.Tool(call.Tool); tool != nil && tool.Missing == "" && tool.Policy != skill.Never {
		return tool
	}
	return nil
}
