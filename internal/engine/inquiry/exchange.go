package inquiry

import (
	"fmt"
	"strings"
)

// maxAnswer is ours, in characters.
const maxAnswer = 1500

// An Exchange is a person's question, with all that the model is given for it.
type Exchange struct {
	Question string `json:"question"`
	// Today is the day in Berlin, and Earlier the conversation so far.
	Today   string `json:"today"`
	Earlier []Pair `json:"earlier,omitempty"`
	// Facts and Matters are for a person's own agent.
	Facts   []string `json:"facts,omitempty"`
	Matters []Matter `json:"matters,omitempty"`
}

// A Pair is a question with its answer, which is empty if there was none.
type Pair struct {
	Question string `json:"question"`
	Answer   string `json:"answer,omitempty"`
}

// A reply is the part of the form that every answer to a person has.
type reply struct {
	Known  string `json:"known"`
	Answer string `json:"answer"`
}

func (r reply) verdict() Verdict {
	return Verdict{Explanation: strings.TrimSpace(r.Answer), Unknown: r.Known != "yes"}
}

func replyForm() *form {
	return newForm().oneOf("known", []string{"yes", "no"}).text("answer", 1, maxAnswer)
}

func replyInstructions(d *Dossier) string {
	return fmt.Sprintf(`You answer an operator's question in the German energy market. %s
Your agent's goal: %s
Name only identifiers, codes, dates and numbers that you are given, spelled as they are given. Calculate nothing, and cite no law or rule.
"known": "no" if what you are given cannot answer the question.
"answer": a few plain sentences in the language of the question. If "known" is "no", say what is missing.`, vocabulary, d.Goal)
}

func (x *Exchange) describe() string {
	lines := []string{"Today is " + x.Today + "."}
	for _, fact := range x.Facts {
		lines = append(lines, fmt.Sprintf("The operator has asked you to remember: %q", fact))
	}
	for _, m := range x.Matters {
		lines = append(lines, m.describe())
	}
	for _, p := range x.Earlier {
		lines = append(lines, "Earlier question: "+p.Question, "Your answer: "+p.Answer)
	}
	return strings.Join(append(lines, "Question: "+x.Question), "\n")
}
