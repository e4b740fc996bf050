package inquiry

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/klaerfall/klaerfall/internal/port/model"
)

// The analyst's tools. Both only read.
const (
	Weekly  = "weekly_figures"
	Ranking = "ranking"
)

// FigureArguments are those of either tool, validated.
type FigureArguments struct {
	Measure string `json:"measure,omitempty"`
	Weeks   int    `json:"weeks,omitzero,string"`
	By      string `json:"by,omitempty"`
	Month   string `json:"month,omitempty"`
}

type figureTool struct {
	Tool
	form *form
}

func figureTools() []figureTool {
	month := &jsonschema.Schema{Type: "string", Pattern: `^20[0-9]{2}-(0[1-9]|1[0-2])$`, Description: "As YYYY-MM."}
	return []figureTool{
		{
			Tool{Weekly, "One measure of all agents, week by week, up to today."},
			newForm().oneOf("measure", []string{"opened", "closed", "approval_rate", "median_time"}).oneOf("weeks", []string{"4", "12", "26", "52"}),
		},
		{
			Tool{Ranking, "Which partners, kinds of case, error codes or agents had their cases open for longest, among those closed in a month."},
			newForm().oneOf("by", []string{"partner", "kind", "code", "agent"}).add("month", month),
		},
	}
}

func analyse(ctx context.Context, w World, d *Dossier) (Verdict, error) {
	t, figures := analyseTalk(d), false
	t.serve = func(ctx context.Context, call model.Call) (string, error) {
		tools := figureTools()
		i := slices.IndexFunc(tools, func(t figureTool) bool { return t.Name == call.Name })
		if i < 0 {
			return "There is no such tool.", nil
		}
		var arguments FigureArguments
		if err := tools[i].form.fill(call.Arguments, &arguments); err != nil {
			return fmt.Sprintf("The arguments cannot be used: %v.", err), nil
		}
		text, known, err := w.Figures(ctx, call.Name, arguments)
		figures = figures || known
		return text, err
	}
	var answer reply
	if err := t.conclude(ctx, w, &answer); err != nil {
		return Verdict{}, err
	}
	v := answer.verdict()
	if !v.Unknown && !figures {
		return Verdict{}, &Setback{Cause: Unsupported}
	}
	return v, ground(v.Explanation, d.Goal+"\n"+t.given())
}

func analyseTalk(d *Dossier) *talk {
	instructions := replyInstructions(d) + "\nRead the figures with your tools for every question. Code draws a chart of each result, so describe none. " +
		"Say so where the figures cover only part of a period."
	t := newTalk(Planning, instructions, d.Exchange.describe(), replyForm())
	for _, tool := range figureTools() {
		t.request.Tools = append(t.request.Tools, model.Tool{Name: tool.Name, Description: tool.About, Schema: tool.form.encode()})
	}
	return t
}
