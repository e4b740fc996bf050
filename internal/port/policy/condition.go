package policy

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
)

// maxCondition is ours. It also limits how deep the parser recurses.
const maxCondition = 2000

// A Condition is a Cedar expression about a [Finding].
type Condition struct {
	policies *cedar.PolicySet
	// Clauses must all hold.
	Clauses []Clause
}

// A Clause says that a field has a value, or for codes holds it. Any other test has no Field, and a Value that tells it from others.
type Clause struct{ Field, Value string }

// A Finding is what a condition can ask about, as the schema describes it.
type Finding struct {
	Agent, Kind, Category, Partner, Risk, Tool string
	Codes                                      []string
	Score                                      int
}

const applyRule Action = "rule.apply"

// Compile parses an expression, and validates it against the schema.
func Compile(expression string) (*Condition, error) {
	if len(expression) > maxCondition {
		return nil, fmt.Errorf("it has more than %d characters; make several rules of it", maxCondition)
	}
	const example = `context.partner == "9900000000029" && context.codes.contains("Z29")`
	list, err := cedar.NewPolicyListFromBytes("", fmt.Appendf(nil, "permit (principal, action == Action::%q, resource) when {\n%s\n};", applyRule, expression))
	if err != nil || len(list) != 1 || len(list[0].AST().Conditions) != 1 {
		return nil, fmt.Errorf("it cannot be read; write a Cedar expression such as %s", example)
	}
	validator, err := validator()
	if err != nil {
		return nil, err
	}
	tree := (*ast.Policy)(list[0].AST())
	if err := validator.Policy("the rule", tree); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("it does not fit a finding (%s); context has agent, kind, category, partner, codes, risk, score and tool", cause)
	}
	c := &Condition{cedar.NewPolicySet(), clausesOf(tree.Conditions[0].Body)}
	c.policies.Add("rule", list[0])
	return c, nil
}

func clausesOf(node ast.IsNode) []Clause {
	var test ast.BinaryNode
	switch n := node.(type) {
	case ast.NodeTypeAnd:
		return append(clausesOf(n.Left), clausesOf(n.Right)...)
	case ast.NodeTypeEquals:
		test = n.BinaryNode
	case ast.NodeTypeContains:
		test = n.BinaryNode
	}
	field, _ := test.Left.(ast.NodeTypeAccess)
	literal, _ := test.Right.(ast.NodeValue)
	if value, ok := literal.Value.(cedar.String); ok && field.Arg == (ast.NodeTypeVariable{Name: "context"}) {
		return []Clause{{string(field.Value), string(value)}}
	}
	return []Clause{{Value: fmt.Sprintf("%#v", node)}}
}

// Spell returns the expression that has these clauses, each of which has a field.
func Spell(clauses []Clause) string {
	tests := make([]string, len(clauses))
	for i, c := range clauses {
		form := cmp.Or(map[string]string{"codes": "context.%s.contains(%s)"}[c.Field], "context.%s == %s")
		tests[i] = fmt.Sprintf(form, c.Field, cedar.String(c.Value).MarshalCedar())
	}
	return strings.Join(tests, " && ")
}

// Holds evaluates the condition. That can still fail, by an overflow for example.
func (c *Condition) Holds(f Finding) (bool, error) {
	codes := make([]cedar.Value, len(f.Codes))
	for i, code := range f.Codes {
		codes[i] = cedar.String(code)
	}
	decision, diagnostic := authorize(c.policies, Principal{ID: AgentPrefix + f.Agent}, applyRule, cedar.Entity{UID: cedar.NewEntityUID("Route", "")}, cedar.RecordMap{
		"agent": cedar.String(f.Agent), "kind": cedar.String(f.Kind), "category": cedar.String(f.Category), "partner": cedar.String(f.Partner),
		"codes": cedar.NewSet(codes...), "risk": cedar.String(f.Risk), "score": cedar.Long(f.Score), "tool": cedar.String(f.Tool),
	})
	if len(diagnostic.Errors) > 0 {
		return false, errors.New(diagnostic.Errors[0].Message)
	}
	return decision == cedar.Allow, nil
}
