package tally

import (
	"maps"
	"math"
	"slices"
	"time"
)

// Figures are what happened in a week.
type Figures struct {
	// Opened counts cases by their kind, and Outcomes by how they ended.
	Opened   Counts[string] `json:"opened,omitempty"`
	Outcomes Counts[string] `json:"outcomes,omitempty"`
	// Took holds, for each kind, how long its cases were open, unless they were dismissed.
	Took      map[string]Spans `json:"took,omitempty"`
	Decisions Counts[Decision] `json:"decisions,omitempty"`
	Runs      Counts[Ending]   `json:"runs,omitempty"`
	// Tools has Decisions for each tool, and Rules counts the cases that have come to cite each rule.
	Tools map[string]Counts[Decision] `json:"tools,omitempty"`
	Rules Counts[string]              `json:"rules,omitempty"`
	Gauge Reading                     `json:"gauge,omitzero"`
}

// A Decision is what people made of a proposal.
type Decision string

// The decisions.
const (
	Unchanged Decision = "unchanged"
	Edited    Decision = "edited"
	Rejected  Decision = "rejected"
	Expired   Decision = "expired"
)

// An Ending is how a run fell short.
type Ending string

// The endings. A run has failed if a check could not run on one of its subjects, and did not just wait for a file.
const (
	Failed    Ending = "failed"
	Capped    Ending = "capped"
	Cancelled Ending = "cancelled"
)

// Resolved counts the time that one case took.
func (f *Figures) Resolved(kind string, took time.Duration) {
	f.addSpans(kind, Spans{int(math.Round(bucketsPerDoubling * math.Log2(max(took.Seconds(), 1)))): 1})
}

func (f *Figures) addSpans(kind string, more Spans) {
	if f.Took == nil {
		f.Took = map[string]Spans{}
	}
	spans := f.Took[kind]
	spans.merge(more)
	f.Took[kind] = spans
}

// Decided counts what people made of one proposal.
func (f *Figures) Decided(tool string, d Decision) {
	f.Decisions.Add(d, +1)
	f.addDecisions(tool, Counts[Decision]{d: 1})
}

func (f *Figures) addDecisions(tool string, more Counts[Decision]) {
	if f.Tools == nil {
		f.Tools = map[string]Counts[Decision]{}
	}
	decisions := f.Tools[tool]
	decisions.merge(more)
	f.Tools[tool] = decisions
}

// Add adds other figures to f.
func (f *Figures) Add(other Figures) {
	f.Opened.merge(other.Opened)
	f.Outcomes.merge(other.Outcomes)
	f.Decisions.merge(other.Decisions)
	f.Runs.merge(other.Runs)
	f.Rules.merge(other.Rules)
	for tool, decisions := range other.Tools {
		f.addDecisions(tool, decisions)
	}
	if other.Gauge.At.After(f.Gauge.At) {
		f.Gauge = other.Gauge
	}
	for kind, spans := range other.Took {
		f.addSpans(kind, spans)
	}
}

// bucketsPerDoubling keeps a time to within 9 %.
const bucketsPerDoubling = 4

// Spans count lengths of time, in buckets on a logarithmic scale.
type Spans = Counts[int]

// Median returns the median time of the cases of some kinds or, if none is
// named, of all; and how many cases there were.
func (f *Figures) Median(kinds ...string) (median time.Duration, cases int) {
	var all Spans
	for kind, spans := range f.Took {
		if len(kinds) == 0 || slices.Contains(kinds, kind) {
			all.merge(spans)
		}
	}
	cases, seen := all.Total(), 0
	for _, bucket := range slices.Sorted(maps.Keys(all)) {
		if seen += all[bucket]; 2*seen >= cases {
			return time.Duration(math.Round(math.Exp2(float64(bucket)/bucketsPerDoubling))) * time.Second, cases
		}
	}
	return 0, 0
}
