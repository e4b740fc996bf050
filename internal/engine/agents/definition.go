// Package agents turns definitions into agents that can look at a subject.
package agents

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/klaerfall/klaerfall/internal/engine/budgets"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Autonomy says how far an agent may go by itself.
type Autonomy string

// The three levels.
const (
	// Propose never executes. A person's yes is recorded, and the person does the work.
	Propose Autonomy = "propose"
	// ActWithApproval executes what people have approved.
	ActWithApproval Autonomy = "act_with_approval"
	// Act executes one-person tools at once. Four-eyes tools still wait.
	Act Autonomy = "act"
)

// Autonomies lists the levels, the lowest first.
var Autonomies = []Autonomy{Propose, ActWithApproval, Act}

// Above reports whether a goes further than other.
func (a Autonomy) Above(other Autonomy) bool {
	return slices.Index(Autonomies, a) > slices.Index(Autonomies, other)
}

// Step returns the level n above a, as far as there is one.
func (a Autonomy) Step(n int) Autonomy {
	return Autonomies[min(max(slices.Index(Autonomies, a)+n, 0), len(Autonomies)-1)]
}

// Shared is the slug of a definition that holds only rules, which apply to every agent.
const Shared = "shared"

// A Definition is an agent as people write it, in YAML.
type Definition struct {
	Slug string `json:"slug"`
	Name string `json:"name"`
	Goal string `json:"goal"`
	// Role is what policies know the agent as.
	Role   string   `json:"role"`
	Skills []string `json:"skills"`
	// Tools, if set, are the only ones of its skills that the agent may use. One that Advises has none.
	Tools    []string `json:"tools,omitempty"`
	Advises  bool     `json:"advises"`
	Disabled bool     `json:"disabled"`
	Autonomy Autonomy `json:"autonomy"`
	// Levels stands in for Autonomy, for single tools.
	Levels map[string]Autonomy `json:"levels,omitempty"`
	// Burst is the most actions with one tool in an hour that leave its level as it is.
	Burst    int       `json:"burst"`
	DryRun   bool      `json:"dry_run"`
	Triggers []Trigger `json:"triggers"`
	// ApprovalWindow is how long a proposal waits for people.
	ApprovalWindow Window `json:"approval_window"`
	// AnswerWindow is how long a finding may stand after a person has dealt with it.
	AnswerWindow Window `json:"answer_window"`
	// SweepDays is how far back a sweep looks for subjects whose facts changed.
	SweepDays int    `json:"sweep_days"`
	Caps      Caps   `json:"caps"`
	Desk      Desk   `json:"desk"`
	Figure    Figure `json:"figure"`

	Mode   Mode   `json:"mode"`
	Models Models `json:"models"`
	// DataClass is the most sensitive that may reach the agent's models, if policy permits it too.
	DataClass skill.DataClass `json:"data_class"`
	// Language is that of a model's explanations.
	Language string `json:"language"`
	Budget   Budget `json:"budget"`
	// ModelWait is how long a new case waits for its plan.
	ModelWait Window `json:"model_wait"`
	Memory    bool   `json:"memory"`

	Tiers *Tiers `json:"tiers,omitempty"`

	Rules []rules.Rule `json:"rules,omitempty"`
}

// Caps bound one round. A round that reaches one ends in a case.
type Caps struct {
	Subjects  int `json:"subjects"`
	Proposals int `json:"proposals"`
}

// defaults are ours, not the market's.
var defaults = Definition{
	Role:           "market-agent",
	Autonomy:       Propose,
	Burst:          100,
	ApprovalWindow: Window{Werktage: 2},
	AnswerWindow:   Window{Werktage: 2},
	SweepDays:      7,
	Caps:           Caps{Subjects: 1_000_000, Proposals: 500},
	Desk:           Desk{EscalateAfter: Window{Werktage: 1}},
	Figure:         Figure{Name: "Cases opened", Measure: CasesOpened},
	Mode:           Coded,
	DataClass:      skill.Market,
	Language:       "de",
	Budget:         Budget{Run: budgets.Limit{Tokens: 50_000}, Month: budgets.Limit{Tokens: 5_000_000}},
	ModelWait:      Window{Elapsed: 5 * time.Minute},
}

// Parse reads a definition from layers of YAML. Each key in a later layer
// replaces the earlier value, and an empty layer changes nothing.
func Parse(layers ...[]byte) (Definition, error) {
	d := defaults
	for _, layer := range layers {
		file, err := parser.ParseBytes(layer, 0)
		if err != nil {
			return Definition{}, err
		}
		// Decoding a document without content would zero d.
		if len(file.Docs) == 0 || file.Docs[0].Body == nil || file.Docs[0].Body.Type() == ast.NullType {
			continue
		}
		if err := yaml.NodeToValue(file.Docs[0].Body, &d, yaml.Strict()); err != nil {
			return Definition{}, err
		}
	}
	return d, nil
}

// Level returns how far the agent may go with a tool.
func (d *Definition) Level(tool string) Autonomy { return cmp.Or(d.Levels[tool], d.Autonomy) }

// The length is checked apart, since a counted repeat is slow to compile, at each start of a function.
var slugForm = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func (d *Definition) validate() error {
	switch {
	case !slugForm.MatchString(d.Slug) || len(d.Slug) > 63:
		return errors.New("slug must start with a letter and hold only a-z, 0-9 and hyphens")
	case !slices.Contains(Autonomies, d.Autonomy):
		return fmt.Errorf("autonomy is %q; use propose, act_with_approval or act", d.Autonomy)
	case slices.Contains([]string{"catalog", "klaerfall", "new"}, d.Slug):
		return fmt.Errorf("slug is %q, which Klärfall uses itself; choose another", d.Slug)
	case d.Burst < 1:
		return errors.New("burst must be at least 1")
	case d.Tools != nil && len(d.Tools) == 0:
		return errors.New("tools is empty; leave it out for all, or write advises: true for none")
	case d.Role == "":
		return errors.New("role is empty; name one that the policies know, such as market-agent")
	case len(d.Skills) == 0:
		return errors.New("skills is empty; name at least one")
	case d.SweepDays < 1:
		return errors.New("sweep_days must be at least 1")
	case d.Caps.Subjects < 1 || d.Caps.Proposals < 1:
		return errors.New("caps.subjects and caps.proposals must be at least 1")
	}
	return cmp.Or(d.validateModels(), d.validateStaff())
}
