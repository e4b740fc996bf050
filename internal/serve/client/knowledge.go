package client

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

// A KnowledgePage explains a process or a code.
type KnowledgePage struct {
	Slug    string            `json:"slug"`
	Title   string            `json:"title"`
	Code    string            `json:"code,omitempty"`
	Kinds   []string          `json:"kinds,omitempty" doc:"The kinds of case that it explains."`
	Text    []string          `json:"text" nullable:"false" doc:"Its paragraphs."`
	Server  string            `json:"server,omitempty" doc:"The MCP server whose prompt it is. Nobody vouches for its text, which a listing leaves out."`
	Sources []KnowledgeSource `json:"sources" nullable:"false"`
}

// A KnowledgeSource is a document at the version that a page was checked against.
type KnowledgeSource struct {
	Title     string `json:"title"`
	Version   string `json:"version"`
	Secondary bool   `json:"secondary" doc:"Whether it is known only as others quote or implement it."`
}

// Deadlines are the coming ones, the earliest first.
type Deadlines struct {
	Items   []Deadline `json:"items" nullable:"false"`
	Partial bool       `json:"partial,omitzero" doc:"Whether there are too many open cases to have them all."`
}

// A Deadline is set by the market's calendar, or is that of an open case.
type Deadline struct {
	At    time.Time `json:"at"`
	Title string    `json:"title"`
	Agent string    `json:"agent"`
	Name  string    `json:"name" doc:"The name of the date, or the kind of the case."`
	Case  string    `json:"case,omitempty"`
	Page  string    `json:"page,omitempty" doc:"The slug of the knowledge page that explains it."`
}

// WholeDay reports whether the deadline is a day, with no hour. It then runs until midnight.
func (d Deadline) WholeDay() bool { return d.At.Equal(calendar.DateOf(d.At).At(0, 0)) }

// LastDay is the last on which the deadline can be met.
func (d Deadline) LastDay() calendar.Date { return calendar.DateOf(d.At.Add(-time.Second)) }
