package skill

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/record/canon"
)

// A Finding is a problem that a check found, and what to do about it.
type Finding struct {
	Category string `json:"category"`
	// Score runs from 0 to 100 and sets the risk.
	Score     int      `json:"score"`
	Partner   string   `json:"partner,omitempty"`
	Reference string   `json:"reference,omitempty"`
	Codes     []string `json:"codes,omitempty"`
	// Due is the market deadline at stake, and Calendar the digest of the calendar that gave it.
	Due      time.Time `json:"due,omitzero"`
	Calendar string    `json:"calendar,omitempty"`
	// Evidence identifies the problem. It holds no clock reading, so that an
	// unchanged problem keeps its fingerprint.
	Evidence json.RawMessage `json:"evidence"`

	// Summary is one line, Explanation says what happened, and Advice what a person can do.
	Summary     string `json:"summary"`
	Explanation string `json:"explanation"`
	Advice      string `json:"advice"`
	// Instruction says, step by step, how to do without a tool. It becomes a case's
	// advice where Klärfall sends nothing. Its first line must be able to stand alone.
	Instruction string `json:"instruction,omitempty"`

	Next Next `json:"next"`
	// Timed says of a finding that waits that its check knows for how long.
	Timed bool `json:"timed,omitzero"`
	// Ours means that only an act of our own side can clear the finding.
	Ours bool `json:"ours,omitzero"`
	// Remedy is the default action. It may be set when Next is not [Act], for a
	// person who asks for it all the same.
	Remedy *Call `json:"remedy,omitempty"`
	// Steered means that a model has picked the remedy or drafted part of it, so that it waits for a person (G6).
	Steered bool `json:"steered,omitzero"`

	// Ruling says what the agent's rules have made of the finding. No check sets it.
	Ruling *Ruling `json:"ruling,omitempty"`
	// Brief is set by an agent that has a model, from [Result.Brief].
	Brief *Brief `json:"-"`
}

// Next says who has to move.
type Next string

// The three answers.
const (
	Act    Next = "act"    // propose the remedy
	Wait   Next = "wait"   // the partner's turn
	Person Next = "person" // no tool can settle it
)

// A Call is a tool with its arguments.
type Call struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

// Fingerprint is the hash of the evidence.
func (f *Finding) Fingerprint() string { return canon.Hash(f.Evidence)[:32] }

// Headline is the first line of the advice.
func (f *Finding) Headline() string {
	line, _, _ := strings.Cut(f.Advice, "\n")
	return line
}

// Risk is low, medium or high.
func (f *Finding) Risk() string { return RiskOf(f.Score) }

// LeastScore holds the score with which each risk above low begins. Both are ours.
var LeastScore = map[string]int{"medium": 35, "high": 70}

// RiskOf returns the risk of a score.
func RiskOf(score int) string {
	switch {
	case score >= LeastScore["high"]:
		return "high"
	case score >= LeastScore["medium"]:
		return "medium"
	}
	return "low"
}
