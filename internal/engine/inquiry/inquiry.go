// Package inquiry puts questions to a model, and validates its answers.
//
// An inquiry is a function of a [Dossier] and of what a [World] returns. It
// reads no clock and no store, so a recorded one can be resumed or repeated.
//
// Three rules keep a model from being talked into anything (G6). The model that
// picks a remedy sees only validated values, never a partner's words or anything
// derived from them. The model that sees those words has no tools, and returns
// one name from a list. And no answer holds an argument: it names what code has prepared.
package inquiry

import (
	"context"
	"errors"

	"github.com/klaerfall/klaerfall/internal/port/model"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A Task says what an inquiry is for.
type Task string

// The tasks.
const (
	Plan        Task = "plan"        // explain a group, pick its remedy and draft
	Investigate Task = "investigate" // read about a group, then explain and advise
	Read        Task = "read"        // say what partners' texts come down to
	Sort        Task = "sort"        // the same, and how sure that is
	Draft       Task = "draft"       // say which findings an operator's words are about, and what is to happen to them
	Analyse     Task = "analyse"     // read figures, and answer a person's question from them
	Assist      Task = "assist"      // answer a person's question about cases, and perhaps prepare a proposal
)

// A Purpose names one of an agent's two models.
type Purpose string

// The purposes.
const (
	Planning Purpose = "planning"
	Reading  Purpose = "reading"
)

// A Dossier is all that an inquiry starts from. All of it has been cleared for the model that sees it.
type Dossier struct {
	Task Task `json:"task"`
	// Goal is the agent's, and Language that of explanations: de or en.
	Goal     string `json:"goal,omitempty"`
	Language string `json:"language,omitempty"`
	Group    *Group `json:"group,omitempty"`

	// Tools are those of an investigation.
	Tools []Tool `json:"tools,omitempty"`
	// Remembers lets an investigation leave a note, and Memory is the one that an earlier left.
	Remembers bool   `json:"remembers,omitzero"`
	Memory    string `json:"memory,omitempty"`

	// Texts are to be read. Meanings are what they, and those of samples, can come down to.
	Texts    []string        `json:"texts,omitempty"`
	Meanings []skill.Meaning `json:"meanings,omitempty"`

	Instruction *Instruction `json:"instruction,omitempty"`
	Exchange    *Exchange    `json:"exchange,omitempty"`
}

// A Tool is a [skill.Read] by name.
type Tool struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

// A World is an inquiry's only way out. A [*Setback] from it is an outcome, and
// any other error stops the inquiry, to be taken up again.
type World interface {
	// Ask sets the request's MaxTokens, which depends on the model.
	Ask(ctx context.Context, p Purpose, r model.Request) (model.Response, error)
	// Read returns cleared values only.
	Read(ctx context.Context, tool, subject string) (string, error)
	// Figures also reports whether anything had been counted in that period.
	Figures(ctx context.Context, tool string, arguments FigureArguments) (text string, known bool, _ error)
}

// A Verdict is what came of an inquiry. With a setback, it holds nothing of the model's.
type Verdict struct {
	Explanation string `json:"explanation,omitempty"`
	// Remedy names one of the group's options. Draft still has its placeholders.
	Remedy   string   `json:"remedy,omitempty"`
	Draft    string   `json:"draft,omitempty"`
	Advice   string   `json:"advice,omitempty"`
	Remember string   `json:"remember,omitempty"`
	Setback  *Setback `json:"setback,omitempty"`
	// Readings has one for each of the dossier's texts.
	Readings []Sense  `json:"readings,omitempty"`
	Rule     *Drafted `json:"rule,omitempty"`
	// Unknown means that the explanation says why a person's question has no answer.
	Unknown  bool      `json:"unknown,omitzero"`
	Prepared *Prepared `json:"prepared,omitempty"`
}

// Conduct carries an inquiry out.
func Conduct(ctx context.Context, w World, d *Dossier) (v Verdict, err error) {
	switch d.Task {
	case Plan:
		v, err = plan(ctx, w, d)
	case Investigate:
		v, err = investigate(ctx, w, d)
	case Draft:
		v, err = draft(ctx, w, d.Instruction)
	case Analyse:
		v, err = analyse(ctx, w, d)
	case Assist:
		v, err = assist(ctx, w, d)
	case Read, Sort:
		v, err = readAll(ctx, w, d)
	default:
		err = &Setback{Cause: Changed, Detail: string(d.Task)}
	}
	if setback, ok := errors.AsType[*Setback](err); ok {
		return Verdict{Setback: setback}, nil
	}
	return v, err
}

// Openings returns the first request of each conversation that the inquiry would begin.
func (d *Dossier) Openings() (requests []model.Request) {
	switch d.Task {
	case Plan:
		return []model.Request{planTalk(d).request}
	case Draft:
		return []model.Request{draftTalk(d.Instruction).request}
	case Investigate:
		return []model.Request{investigateTalk(d).request}
	}
	for _, text := range d.Texts {
		requests = append(requests, readTalk(text, d).request)
	}
	return requests
}
