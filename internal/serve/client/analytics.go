package client

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
)

// Analytics are the figures of one agent, or of all, week by week.
type Analytics struct {
	Agent string     `json:"agent,omitempty"`
	Since time.Time  `json:"since,omitzero" doc:"When counting began. Nothing is known of the time before."`
	Open  int        `json:"open" doc:"The cases that are not done."`
	Stale int        `json:"stale" doc:"Those of them that were opened more than seven calendar days ago."`
	Weeks []Week     `json:"weeks" nullable:"false" doc:"The oldest first. The last is the current one."`
	Total Figures    `json:"total" doc:"Over those weeks."`
	Own   *OwnFigure `json:"own,omitempty" doc:"What the agent's own figure is."`
}

// A Week runs from Monday to Sunday in Berlin.
type Week struct {
	Monday   string   `json:"monday" format:"date"`
	Coverage string   `json:"coverage" enum:"full,partial,none"`
	Figures  *Figures `json:"figures,omitempty" doc:"Absent without coverage."`
}

// Figures say what happened in some time. One that is absent is unknown, and not zero.
type Figures struct {
	Opened   int      `json:"opened"`
	Closed   int      `json:"closed"`
	Outcomes Outcomes `json:"outcomes"`

	Unchanged    int      `json:"approved_unchanged"`
	Edited       int      `json:"approved_edited"`
	Rejected     int      `json:"rejected"`
	Expired      int      `json:"expired"`
	ApprovalRate *float64 `json:"approval_rate,omitempty" doc:"The share of decided proposals that were approved, edited or not."`

	Resolved    int      `json:"resolved" doc:"The closed cases that were not dismissed."`
	MedianHours *float64 `json:"median_hours,omitempty" doc:"How long those were open, to within 9 %."`

	RunsFailed    int `json:"runs_failed" doc:"Runs in which a check could not run."`
	RunsCapped    int `json:"runs_capped"`
	RunsCancelled int `json:"runs_cancelled"`

	Own      *float64 `json:"own,omitempty" doc:"The agent's own figure. Cases opened are given as a week's mean, and a share as the last reading, in per cent."`
	OwnCases int      `json:"own_cases" doc:"The cases that it rests on, or the things that a share is of."`
}

// Outcomes count closed cases.
type Outcomes struct {
	FixedByAgent          int `json:"fixed_by_agent"`
	FixedByHumanWithAgent int `json:"fixed_by_human_with_agent"`
	ResolvedByCounterpart int `json:"resolved_by_counterpart"`
	NoActionNeeded        int `json:"no_action_needed"`
	Dismissed             int `json:"dismissed"`
}

// An OwnFigure describes the figure that an agent's definition names.
type OwnFigure struct {
	Name       string    `json:"name"`
	Measure    string    `json:"measure" enum:"cases_opened,median_hours,share"`
	Baseline   *float64  `json:"baseline,omitempty"`
	BaselineAt time.Time `json:"baseline_at,omitzero" doc:"Set if the baseline is the agent's first reading, and not from its definition."`
}

// WriteCSV writes a row for each week, with an empty cell for what is unknown.
// For a German spreadsheet it has semicolons and decimal commas. No cell holds
// free text, so none can be taken for a formula.
func (a *Analytics) WriteCSV(w io.Writer, german bool) error {
	out, point := csv.NewWriter(w), "."
	if german {
		out.Comma, point = ';', ","
	}
	decimal := func(v *float64) string {
		if v == nil {
			return ""
		}
		return strings.Replace(strconv.FormatFloat(*v, 'f', -1, 64), ".", point, 1)
	}
	var baseline *float64
	if a.Own != nil {
		baseline = a.Own.Baseline
	}
	rows := [][]string{strings.Fields(`week agent coverage opened closed fixed_by_agent fixed_by_human_with_agent resolved_by_counterpart
		no_action_needed dismissed approved_unchanged approved_edited rejected expired runs_failed runs_capped runs_cancelled
		approval_rate median_hours own_figure baseline`)}
	for _, week := range a.Weeks {
		row := []string{week.Monday, a.Agent, week.Coverage}
		if f := week.Figures; f != nil {
			o := f.Outcomes
			for _, n := range []int{
				f.Opened, f.Closed, o.FixedByAgent, o.FixedByHumanWithAgent, o.ResolvedByCounterpart, o.NoActionNeeded, o.Dismissed,
				f.Unchanged, f.Edited, f.Rejected, f.Expired, f.RunsFailed, f.RunsCapped, f.RunsCancelled,
			} {
				row = append(row, strconv.Itoa(n))
			}
			row = append(row, decimal(f.ApprovalRate), decimal(f.MedianHours), decimal(f.Own), decimal(baseline))
		}
		rows = append(rows, append(row, make([]string, len(rows[0])-len(row))...))
	}
	return out.WriteAll(rows)
}
