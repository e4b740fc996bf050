package inbox

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A field is an argument that an approver may change: a text, or a list to take items out of.
type field struct {
	Name  string
	Text  string
	Items []json.RawMessage
}

func (f field) input() string { return "argument." + f.Name }

func fieldsOf(p client.Proposal) (fields []field) {
	var arguments map[string]json.RawMessage
	if json.Unmarshal(p.Plan.Arguments, &arguments) != nil {
		return nil
	}
	for _, name := range p.Editable {
		f := field{Name: name}
		switch value := arguments[name]; {
		case value == nil && name == "transactions": // the whole interchange is meant, and there is nothing to choose from
		case value == nil, json.Unmarshal(value, &f.Text) == nil, json.Unmarshal(value, &f.Items) == nil && len(f.Items) > 1:
			fields = append(fields, f)
		}
	}
	return fields
}

func edit(v *visit, s *sheet) (string, error) {
	shown, err := v.shownProposal(s)
	if err != nil {
		return "", err
	}
	changes := map[string]any{}
	for _, f := range fieldsOf(shown) {
		if f.Items == nil {
			if text := v.typed(f.input()); text != f.Text {
				changes[f.Name] = text
			}
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(f.Items), func(item json.RawMessage) bool { return !v.ticked(f.input(), string(item)) })
		if len(kept) == 0 {
			return "", refused("error.no_items") // to a tool, an empty list would mean all
		}
		if len(kept) < len(f.Items) {
			changes[f.Name] = kept
		}
	}
	if len(changes) == 0 && shown.State == "proposed" {
		return "", refused("error.no_change")
	}
	arguments, err := json.Marshal(changes)
	if err != nil {
		return "", err
	}
	_, err = v.api.Edit(v.ctx(), shown.ID, client.Edit{PlanHash: v.typed("plan_hash"), Arguments: arguments, Reason: v.typed("reason")})
	return "done.edit", err
}

func (v *visit) ticked(name, value string) bool { return slices.Contains(v.r.PostForm[name], value) }

// itemLabel spells an item of a list in one line.
func (v *visit) itemLabel(item json.RawMessage) string {
	var parts []string
	for _, f := range v.factsOf(item) {
		parts = append(parts, strings.TrimSpace(f.Label+" "+f.Text))
	}
	return strings.Join(parts, " · ")
}

// words returns the free text of a form that was sent in vain.
func (v *visit) words() (texts []string) {
	for _, name := range []string{"argument.to", "argument.note", "argument.value", "argument.text", "reference", "reason"} {
		if text := v.typed(name); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
