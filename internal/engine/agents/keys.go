package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/record/canon"
)

// keys holds a definition by its top-level keys, each in canonical JSON. They are the unit of overlaying and merging.
type keys map[string]json.RawMessage

func keysOf(d Definition) (k keys) {
	for _, list := range []*[]string{&d.Desk.Roles, &d.Desk.EscalateTo, &d.Figure.Kinds} {
		*list = append([]string{}, *list...) // no list and an empty one mean the same
	}
	d.Triggers = append([]Trigger{}, d.Triggers...)
	_ = json.Unmarshal(canon.JSON(d), &k) // a definition is an object
	return k
}

func (k keys) definition() (d Definition, _ error) {
	whole := keysOf(defaults)
	maps.Copy(whole, k)
	if err := json.Unmarshal(canon.JSON(whole), &d); err != nil {
		return d, fmt.Errorf("the saved definition cannot be read: %w", err)
	}
	return d, nil
}

// differences returns the keys in which two definitions differ.
func (k keys) differences(other keys) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(k)), maps.Keys(other))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return bytes.Equal(k[name], other[name]) })
}

func (k keys) set(name string, value json.RawMessage) {
	if k[name] = value; value == nil || string(value) == "null" {
		delete(k, name)
	}
}

// Changed returns the top-level keys in which two definitions differ.
func Changed(a, b Definition) []string {
	byNumber := func(x, y rules.Rule) int { return x.Number() - y.Number() }
	a.Rules, b.Rules = slices.SortedStableFunc(slices.Values(a.Rules), byNumber), slices.SortedStableFunc(slices.Values(b.Rules), byNumber)
	return keysOf(a).differences(keysOf(b))
}

// Merge makes the change from before to after on now, which others may have changed
// meanwhile. It also returns the keys and rules that both have changed, each in another way.
func Merge(before, after, now Definition) (merged Definition, clashes []string, err error) {
	was, wanted, is := keysOf(before), keysOf(after), keysOf(now)
	for _, name := range was.differences(wanted) {
		if name != "rules" && !bytes.Equal(is[name], was[name]) && !bytes.Equal(is[name], wanted[name]) {
			clashes = append(clashes, name)
		}
		is.set(name, wanted[name])
	}
	merged, err = is.definition()
	kept, disputed := mergeRules(before.Rules, after.Rules, now.Rules)
	merged.Rules = kept
	return merged, append(clashes, disputed...), err
}

func mergeRules(before, after, now []rules.Rule) (merged []rules.Rule, clashes []string) {
	in := func(all []rules.Rule, id string) rules.Rule {
		if i := rules.Find(all, id); i >= 0 {
			return all[i]
		}
		return rules.Rule{}
	}
	seen := map[string]bool{}
	for _, r := range slices.Concat(after, now) { // in this order, a rule keeps its place in the file
		if r.ID == "" {
			merged = append(merged, r)
			continue
		}
		if seen[r.ID] {
			continue
		}
		seen[r.ID] = true
		was, wanted, is := in(before, r.ID), in(after, r.ID), in(now, r.ID)
		if wanted != was {
			if is != was && is != wanted {
				clashes = append(clashes, r.ID)
			}
			is = wanted
		}
		if is.ID != "" {
			merged = append(merged, is)
		}
	}
	return merged, clashes
}
