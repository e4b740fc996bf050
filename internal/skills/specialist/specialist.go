// Package specialist makes an agent from a short declaration: one kind of record
// in a back-office system, the events that name it, and enumerated checks on it.
// docs/writing-a-specialist.md goes through one.
package specialist

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/canon"
)

// A Profile is all that a specialist says about itself, besides its checks and limits.
type Profile struct {
	Slug, Name, Goal string
	Arm              Arm
	Desk             Desk
	// Window is how long the desk has before a case escalates, such as 4h or 2WT.
	Window string
	Events []string
	Advice Text
	// Example is a record that has a finding on any day after October 2026.
	Example string
}

// A Text is said in both languages. Only the English is recorded.
type Text struct{ English, German string }

// A Specialist is a declaration, whatever the type of its record.
type Specialist struct {
	Profile
	Record *Kind
	Codes  []Code
	Limits []*Limit
	// Dispatch is nil unless the specialist has a tool.
	Dispatch *Dispatch

	judge func(record json.RawMessage, now Clock) (Judgement, error)
}

// A Code is one of a specialist's closed set of results. Its score is ours.
type Code struct {
	Name  string
	Score int
	Title Text
}

// A Builder collects the checks on records of the type R.
type Builder[R any] struct {
	*Specialist
	tests []func(*R, Clock) Verdict
}

// New begins a specialist.
func New[R any](record Record[R], p Profile) *Builder[R] {
	b := &Builder[R]{Specialist: &Specialist{Profile: p, Record: record.Kind}}
	b.judge = b.run
	return b
}

// Check adds one. Its test is a function of the record, the limits and the clock.
func (b *Builder[R]) Check(code string, score int, english, german string, test func(r *R, now Clock) Verdict) {
	b.Codes, b.tests = append(b.Codes, Code{code, score, Text{english, german}}), append(b.tests, test)
}

// Kind returns the name of its check, which is the kind of its cases.
func (s *Specialist) Kind() string { return strings.ReplaceAll(s.Slug, "-", "_") }

// Definition returns the agent, in YAML.
func (s *Specialist) Definition() []byte {
	type trigger struct {
		Event string `json:"event"`
	}
	type desk struct {
		Roles         []Desk   `json:"roles"`
		EscalateTo    []string `json:"escalate_to"`
		EscalateAfter string   `json:"escalate_after"`
	}
	d := struct {
		Slug           string    `json:"slug"`
		Name           string    `json:"name"`
		Goal           string    `json:"goal"`
		Skills         []string  `json:"skills"`
		Triggers       []trigger `json:"triggers"`
		Desk           desk      `json:"desk"`
		SweepDays      int       `json:"sweep_days"`
		ApprovalWindow string    `json:"approval_window,omitempty"`
	}{Slug: s.Slug, Name: s.Name, Goal: s.Goal, Skills: []string{s.Slug}, Desk: desk{[]Desk{s.Desk}, []string{"admin"}, s.Window}, SweepDays: followDays}
	for _, eventType := range s.Events {
		d.Triggers = append(d.Triggers, trigger{eventType})
	}
	if s.Dispatch != nil {
		d.ApprovalWindow = s.Dispatch.Window
	}
	return canon.JSON(d)
}

// ExampleID is the key of every example.
const ExampleID = "EXAMPLE-1"

// An Event is a CloudEvent.
type Event struct {
	SpecVersion string                     `json:"specversion"`
	ID          string                     `json:"id"`
	Source      string                     `json:"source"`
	Type        string                     `json:"type"`
	Data        map[string]json.RawMessage `json:"data"`
}

// ExampleEvent returns an event that carries the example.
func (s *Specialist) ExampleEvent() Event {
	return Event{"1.0", "example-" + s.Slug, "back-office", s.Events[0], map[string]json.RawMessage{
		s.Record.Key: canon.JSON(ExampleID), s.Record.Name: json.RawMessage(s.Example),
	}}
}

// A Judgement is what all checks say about a record. Without hits, it is clean.
type Judgement struct {
	// Hits holds the gravest first.
	Hits []Hit
	// Lacking holds the checks that could not run. Without a hit, there is no judgement then.
	Lacking []Lack
	// Due is the earliest deadline among them, or zero.
	Due time.Time
	// Arguments are those of the dispatch, if a hit calls for it.
	Arguments any
}

// A Hit is a code, with the figures that have led to it.
type Hit struct {
	Code    Code
	Figures string
	// Mark tells it from an earlier hit with the same figures.
	Mark string
}

// A Lack is a check, and the field that it misses.
type Lack struct{ Code, Field string }

// Judge runs every check on a record. Its error wraps [ErrShape] or [skill.ErrLacking].
func (s *Specialist) Judge(record json.RawMessage, now Clock) (Judgement, error) {
	return s.judge(record, now)
}
