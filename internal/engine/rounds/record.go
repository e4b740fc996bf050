package rounds

import (
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/runs"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// progress is the payload of a run's records.
type progress struct {
	// Trigger is set if this is the first record, as for a run that is one commit.
	Trigger *runs.Trigger `json:"trigger,omitempty"`
	Version int           `json:"version"`
	Digest  string        `json:"digest"`
	Shared  int           `json:"shared,omitzero"`
	Status  runs.Status   `json:"status"`
	Note    string        `json:"note,omitempty"`
	Checked int           `json:"checked"`
	Visited []checked     `json:"visited,omitempty"`
}

// checked says what each check made of a subject, and from which facts.
type checked struct {
	Subject facts.Subject `json:"subject"`
	// Checks holds "clean", "unknown", or a finding's fingerprint.
	Checks map[string]string `json:"checks"`
	Facts  map[string]int64  `json:"facts"`
	// At is the checks' clock reading, if that is not the record's.
	At time.Time `json:"at,omitzero"`

	// readings get a sealed record of their own, just before this one.
	readings []skill.Reading
}

const (
	clean   = "clean"
	unknown = "unknown"
)

func results(look *agents.Look) map[string]string {
	all := map[string]string{}
	for _, verdict := range look.Verdicts {
		switch {
		case verdict.Unknown != nil:
			all[verdict.Check] = unknown
		case verdict.Finding != nil:
			all[verdict.Check] = verdict.Finding.Fingerprint()
		default:
			all[verdict.Check] = clean
		}
	}
	return all
}

// account counts a visit, and adds it to those for the next record. A sweep only
// counts a subject that is clean, so that its record grows with the problems.
func account(run *runs.Run, v *visit, visited []checked) []checked {
	run.Checked++
	run.Proposed += v.proposed
	if run.Failed = run.Failed || v.failed; v.unknown() {
		run.Unknown++
	}
	found := slices.ContainsFunc(v.look.Verdicts, func(r agents.Verdict) bool { return r.Finding != nil })
	if run.Sweeps() && !v.acted && !v.unknown() && !found && !v.look.Answered() {
		return visited
	}
	c := checked{Subject: v.look.Subject, Checks: results(v.look), Facts: v.look.Read.Versions()}
	if v.look.Answered() {
		c.readings = v.look.Readings
	}
	if !v.look.At.Equal(v.tx.Now) {
		c.At = v.look.At
	}
	return append(visited, c)
}

func record(tx *store.Tx, doc *store.Doc[runs.Run], visited []checked) {
	run := &doc.Value
	p := progress{nil, run.Version, run.Digest, run.Shared, run.Status, run.Note, run.Checked, visited}
	if run.Chain.Seq == 0 {
		p.Trigger = &run.Trigger
	}
	for _, c := range visited {
		if c.readings != nil {
			runs.RecordReadings(tx, run, c.Subject, c.readings)
		}
	}
	runs.Record(tx, doc, "checked", p)
}
