package crew

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/changes"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/port/policy"
)

// An edit names the arguments of a tool that a person has changed, and none of their values, which a rule could not erase.
type edit struct{ tool, arguments string }

// sameEdits finds kinds whose latest settled proposals have all had the same arguments changed.
func (s *survey) sameEdits(ctx context.Context) (found []finding, _ error) {
	for _, like := range s.groups(func(c *cases.Case) string {
		if c.Proposals == 0 || c.Status != cases.Done || c.Outcome == cases.Dismissed || c.Erased {
			return ""
		}
		return c.Agent + " " + c.Kind
	}) {
		like = like[:min(len(like), maxNamed)]
		e, err := s.commonEdit(ctx, like)
		if err != nil {
			return nil, err
		}
		if len(like) < leastEdits || e == (edit{}) {
			continue
		}
		found = append(found, finding{SameEdit, changes.Recommendation{
			For: s.agent(like[0]), Cases: named(like),
			Rule: rules.Rule{
				Text: fmt.Sprintf("Check %s before you approve, since people have always changed that.", e.arguments),
				When: policy.Spell([]policy.Clause{{Field: "kind", Value: like[0].Kind}, {Field: "tool", Value: e.tool}}),
			},
			Summary:     fmt.Sprintf("Proposals of %s are always edited the same way", e.tool),
			Explanation: fmt.Sprintf("People have changed %s in each of the last %d cases of %s.", e.arguments, len(like), like[0].Kind),
		}})
	}
	return found, nil
}

// commonEdit is zero unless all the cases have had the same.
func (s *survey) commonEdit(ctx context.Context, like []*cases.Case) (common edit, _ error) {
	for i, c := range like {
		if c.Proposals < 2 {
			return edit{}, nil
		}
		all, err := proposals.List(ctx, s.db, c.ID)
		if e := editIn(all); err == nil && (i == 0 || e == common) {
			common = e
			continue
		}
		return edit{}, err
	}
	return common, nil
}

func editIn(all []proposals.Proposal) edit {
	i := slices.IndexFunc(all, func(p proposals.Proposal) bool { return p.Editor.ID != "" })
	if i < 1 {
		return edit{}
	}
	var was, is map[string]json.RawMessage
	_, _ = json.Unmarshal(all[i-1].Plan.Arguments, &was), json.Unmarshal(all[i].Plan.Arguments, &is) // the gate has validated both
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	if names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return bytes.Equal(was[name], is[name]) }); len(names) == 0 {
		return edit{}
	}
	return edit{all[i].Plan.Tool, strings.Join(names, ", ")}
}
