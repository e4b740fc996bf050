// Package policy has Cedar decide every route and every effect. It fails
// closed: no permit denies, and so does an error in any policy, because Cedar
// itself would skip a forbid that it cannot evaluate.
package policy

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
	"github.com/cedar-policy/cedar-go/x/exp/schema"
	"github.com/cedar-policy/cedar-go/x/exp/schema/validate"
)

var (
	//go:embed bundled.cedar
	bundled []byte
	//go:embed schema.cedarschema
	schemaText []byte
)

// ErrDenied means that policy does not allow the request. Retrying cannot
// succeed until the policies or the caller's roles change.
var ErrDenied = errors.New("denied by policy")

// A Set is immutable and safe for concurrent use.
type Set struct {
	policies *cedar.PolicySet
	// watch, unless nil, is shown what each decision rests on.
	watch func(cedar.Diagnostic)
}

// A File holds policies in Cedar.
type File struct {
	Name string
	Text []byte
}

// Bundled returns the policies that a deployment has unless it names its own.
func Bundled() File { return File{"bundled.cedar", bundled} }

// Schema returns what every policy is validated against.
func Schema() []byte { return schemaText }

var validator = sync.OnceValues(func() (*validate.Validator, error) {
	var s schema.Schema
	if err := s.UnmarshalCedar(schemaText); err != nil {
		return nil, err
	}
	resolved, err := s.Resolve()
	if err != nil {
		return nil, err
	}
	return validate.New(resolved), nil
})

// Load is [Only] for files that apply beside the bundled policies.
func Load(files ...File) (*Set, error) { return Only(append([]File{Bundled()}, files...)...) }

// Only parses the files, and validates each policy against the schema.
func Only(files ...File) (*Set, error) {
	validator, err := validator()
	if err != nil {
		return nil, fmt.Errorf("policy schema: %w", err)
	}
	set := &Set{policies: cedar.NewPolicySet()}
	for _, file := range files {
		list, err := cedar.NewPolicyListFromBytes(file.Name, file.Text)
		if err != nil {
			// The parser gives a position, and calls every file <input>.
			return nil, fmt.Errorf("policy file %s: %s", file.Name, strings.Replace(err.Error(), "<input>", file.Name, 1))
		}
		for _, p := range list {
			where := fmt.Sprintf("%s:%d", file.Name, p.Position().Line)
			id := where
			if named, ok := p.Annotations()["id"]; ok {
				id = string(named)
			}
			if err := validator.Policy(id, (*ast.Policy)(p.AST())); err != nil {
				return nil, fmt.Errorf("the policy at %s does not fit the schema: %w", where, err)
			}
			if !set.policies.Add(cedar.PolicyID(id), p) {
				return nil, fmt.Errorf("the policy at %s repeats the name %q; give it an @id of its own", where, id)
			}
		}
	}
	return set, nil
}

func (s *Set) decide(who Principal, action Action, resource cedar.Entity, context cedar.RecordMap) error {
	if who.For != nil {
		return s.decideFor(who, action, resource, context)
	}
	_, err := s.ask(who, action, resource, context)
	return err
}

// ask reports a denial as unmentioned if it is only for want of a permit.
func (s *Set) ask(who Principal, action Action, resource cedar.Entity, context cedar.RecordMap) (unmentioned bool, _ error) {
	decision, diagnostic := authorize(s.policies, who, action, resource, context)
	if s.watch != nil {
		s.watch(diagnostic)
	}
	switch {
	case len(diagnostic.Errors) > 0:
		first := diagnostic.Errors[0]
		return false, fmt.Errorf("%w: %s could not be evaluated (%s); an administrator must correct it", ErrDenied, first.PolicyID, first.Message)
	case decision == cedar.Allow:
		return false, nil
	case len(diagnostic.Reasons) > 0:
		return false, fmt.Errorf("%w: %s forbids %s", ErrDenied, diagnostic.Reasons[0].PolicyID, action)
	}
	return true, fmt.Errorf("%w: nothing permits %s for the roles [%s]", ErrDenied, action, strings.Join(who.Roles, ", "))
}

func authorize(policies *cedar.PolicySet, who Principal, action Action, resource cedar.Entity, context cedar.RecordMap) (cedar.Decision, cedar.Diagnostic) {
	principal := who.entity()
	return cedar.Authorize(policies,
		cedar.EntityMap{principal.UID: principal, resource.UID: resource},
		cedar.Request{
			Principal: principal.UID,
			Action:    cedar.NewEntityUID("Action", cedar.String(action)),
			Resource:  resource.UID,
			Context:   cedar.NewRecord(context),
		})
}
