package skill

import (
	"context"

	"github.com/klaerfall/klaerfall/internal/record/facts"
)

// A Question has the reading model sort a text. The answer becomes a fact of the
// subject, so that the check which asks stays a function of its facts.
type Question struct {
	Text     string    `json:"text"`
	Meanings []Meaning `json:"meanings"`
	// Guess is the meaning that code has found, if any. An answer that differs is announced.
	Guess string `json:"guess,omitempty"`
	// Concerns, unless zero, is another subject to look at once the answer is in.
	Concerns facts.Subject `json:"concerns,omitzero"`
}

// An Answer to a [Question] has a Meaning, or else a Setback.
type Answer struct {
	Meaning string `json:"meaning,omitempty"`
	// Confidence is the model's own estimate, from 0 to 1.
	Confidence float64 `json:"confidence,omitzero"`
	Quotation  string  `json:"quotation,omitempty"`
	Setback    string  `json:"setback,omitempty"`
	Run        string  `json:"run,omitempty"`
}

const answerKey = "answer"

// Fact returns the entry that stores a for the subject that asked.
func (a Answer) Fact(asker facts.Subject) facts.Entry {
	return facts.Entry{Subject: asker, Key: answerKey, Value: a}
}

// Answer returns the answer to a subject's question, or nil. A subject has one question at most.
func (e *Env) Answer(ctx context.Context, asker facts.Subject) (*Answer, error) {
	return facts.First[*Answer](ctx, e.Facts, facts.Range{Subject: asker, Prefix: answerKey})
}
