package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
)

// An Explanation says how a request is decided.
type Explanation struct {
	// Denial is nil if the request is allowed.
	Denial error
	// Deciding holds the permits that allow it, or else the forbids that apply and the policies that cannot be evaluated.
	Deciding []Quotation
	// Unmet holds the permits for the action, if it is denied since none of them applies.
	Unmet []Quotation
}

// A Quotation is one policy, and where it stands.
type Quotation struct{ ID, Place, Text string }

// Explain has ask put a request for the action, as the product itself would.
func (s *Set) Explain(action Action, ask func(*Set) error) (x Explanation) {
	var last cedar.Diagnostic
	x.Denial = ask(&Set{s.policies, func(d cedar.Diagnostic) { last = d }})
	for _, e := range last.Errors {
		x.Deciding = append(x.Deciding, s.quote(e.PolicyID))
	}
	if x.Deciding == nil {
		for _, r := range last.Reasons {
			x.Deciding = append(x.Deciding, s.quote(r.PolicyID))
		}
	}
	for id, p := range s.policies.All() {
		if x.Deciding == nil && p.Effect() == cedar.Permit && concerns(p, action) {
			x.Unmet = append(x.Unmet, s.quote(id))
		}
	}
	byID := func(a, b Quotation) int { return strings.Compare(a.ID, b.ID) }
	slices.SortFunc(x.Deciding, byID)
	slices.SortFunc(x.Unmet, byID)
	return x
}

func (s *Set) quote(id cedar.PolicyID) Quotation {
	p := s.policies.Get(id)
	return Quotation{string(id), fmt.Sprintf("%s:%d", p.Position().Filename, p.Position().Line), string(p.MarshalCedar())}
}

func concerns(p *cedar.Policy, action Action) bool {
	uid := cedar.NewEntityUID("Action", cedar.String(action))
	switch scope := p.AST().Action.(type) {
	case ast.ScopeTypeEq:
		return scope.Entity == uid
	case ast.ScopeTypeIn:
		return scope.Entity == uid
	case ast.ScopeTypeInSet:
		return slices.Contains(scope.Entities, uid)
	}
	return true
}

// Named returns the ids of the entities of one type, such as Role, that any policy names.
func (s *Set) Named(entityType string) (ids []string) {
	literal := regexp.MustCompile(`\b` + entityType + `::"([^"]*)"`)
	for _, match := range literal.FindAllSubmatch(s.policies.MarshalCedar(), -1) {
		ids = append(ids, string(match[1]))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
