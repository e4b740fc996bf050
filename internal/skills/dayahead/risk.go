package dayahead

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// A cause is why a day is at risk.
type cause struct {
	name string
	// summary takes the day.
	summary, advice string
	// customer says that the customer can put it right.
	customer bool
}

var (
	rejected     = cause{name: "rejected", summary: "The ÜNB has not accepted the schedule for %s", advice: "Read the ÜNB's answer, correct the schedule and submit it again."}
	imbalanced   = cause{name: "imbalanced", summary: "The schedule for %s is out of balance", advice: "Compare the schedule with the trader's, correct it and submit it again."}
	noForecast   = cause{"no_forecast", "The customer's forecast for %s is missing", "Ask the customer for its forecast, and make sure that the backup is submitted otherwise.", true}
	zeroForecast = cause{"zero_forecast", "The customer's forecast for %s is all zeros", "Ask the customer whether the zeros are meant, and make sure that the backup is submitted otherwise.", true}
	backupFailed = cause{name: "backup_failed", summary: "The backup forecast for %s could not be published", advice: "Publish the backup from the market system."}
	noTraderFile = cause{name: "no_trader_file", summary: "The trader's file for %s is missing", advice: "Publish the file from the market system, and tell the trader that it is late."}
	silence      = cause{name: "silence", summary: "Nothing has been heard about the schedule for %s", advice: "Check that the market system is running and publishes its events, and whether the schedule was submitted."}
	notSubmitted = cause{name: "not_submitted", summary: "The schedule for %s has not been submitted", advice: "Submit the schedule from the market system."}
	late         = cause{name: "late", summary: "The schedule for %s was accepted only after the gate", advice: "Find out why it was late, and then close the case."}
)

// cause picks the one thing to put right first. An answer of the ÜNB shows that a schedule
// was made, so it outranks the forecast. Otherwise the earliest link of the chain is the cause.
func (w watch) cause(env *skill.Env, d *day) (cause, bool) {
	owesTrader := d.needsTrader && d.trader.IsZero() && env.Passed(w.trader(d.date))
	switch open := d.open(); {
	case d.final() && owesTrader:
		return noTraderFile, true
	case d.final():
		return late, !d.finalBy(w.gate(d.date))
	case slices.ContainsFunc(open, func(s submission) bool { return !s.Accepted }):
		return rejected, true
	case len(open) > 0:
		return imbalanced, true
	case d.warned(event.TypeForecastWithheld):
		return zeroForecast, true
	case d.warned(event.TypeForecastSkipped), d.warned(event.TypeBackupUsed):
		return noForecast, true
	case d.warned(event.TypeBackupFailed):
		return backupFailed, true
	case d.silent():
		return silence, env.Passed(w.warning(d.date)) || owesTrader
	case owesTrader:
		return noTraderFile, true
	}
	return notSubmitted, env.Passed(w.warning(d.date)) || d.warned(event.TypeGateWarning)
}

type riskEvidence struct {
	Cause       string       `json:"cause"`
	Warnings    []warning    `json:"warnings,omitempty"`
	Submissions []submission `json:"submissions,omitempty"`
	Missing     []string     `json:"missing,omitempty"`
}

// atRisk gives a day one finding, however many warnings it has had.
func (w watch) atRisk(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	d, err := w.day(ctx, env.Facts, id)
	if err != nil || !w.Watched(w.gate(d.date)) {
		return skill.Result{}, err
	}
	c, found := w.cause(env, d)
	if !found {
		return skill.Result{Because: d.settled()}, nil
	}
	gate := w.gate(d.date)
	f := &skill.Finding{
		Category: "deadline", Score: 55, Due: gate, Next: skill.Person, Ours: !c.customer,
		Evidence: canon.JSON(riskEvidence{c.name, d.warnings, d.open(), d.missing}),
		Summary:  fmt.Sprintf(c.summary, d.date), Explanation: d.story(), Advice: c.advice,
	}
	switch {
	case d.final():
	case env.Passed(gate):
		f.Score = 95
		f.Explanation += fmt.Sprintf("\nThe gate closed on %s.", calendar.Spell(gate))
		f.Advice = "The gate has closed without an accepted schedule. Call the ÜNB's schedule desk, and submit the schedule as a late change."
	default:
		if env.Passed(w.warning(d.date)) {
			f.Score = 90
		}
		f.Explanation += fmt.Sprintf("\nThe gate closes on %s.", calendar.Spell(gate))
		if c.customer {
			w.askCustomer(f, d.date, c)
		}
	}
	f.Explanation = strings.TrimSpace(f.Explanation)
	return skill.Result{Finding: f}, nil
}

func (d *day) settled() string {
	switch {
	case !d.final():
		return ""
	case slices.ContainsFunc(d.latest, func(s submission) bool { return s.Backup }):
		return "The schedule has been accepted in every Regelzone, on the backup forecast."
	}
	return "The schedule has been accepted in every Regelzone."
}

// reports takes the time of each type of warning.
var reports = map[string]string{
	event.TypeForecastSkipped:  "On %s, no forecast could be made.",
	event.TypeForecastWithheld: "On %s, a forecast of zeros was held back.",
	event.TypeBackupUsed:       "On %s, the backup stood in for the customer's forecast.",
	event.TypeBackupFailed:     "On %s, publishing the backup failed.",
	event.TypeGateWarning:      "On %s, the market system warned of the gate.",
}

// story tells the day's warnings in their order, and then where each Regelzone stands.
func (d *day) story() string {
	var lines []string
	for _, w := range d.warnings {
		lines = append(lines, fmt.Sprintf(reports[w.Type], calendar.Spell(w.At)))
	}
	if d.silent() {
		lines = append(lines, "No event about this day has arrived.")
	}
	for _, s := range d.latest {
		switch {
		case s.final():
			lines = append(lines, fmt.Sprintf("%s accepted the schedule on %s.", s.Regelzone, calendar.Spell(s.At)))
		case s.Accepted:
			lines = append(lines, fmt.Sprintf("Quarter-hours that %s has found out of balance: %d.", s.Regelzone, s.Imbalances))
		default:
			lines = append(lines, fmt.Sprintf("%s refused the schedule on %s.", s.Regelzone, calendar.Spell(s.At)))
		}
	}
	if len(d.missing) > 0 {
		lines = append(lines, fmt.Sprintf("Nothing has been submitted to %s.", strings.Join(d.missing, ", ")))
	}
	return strings.Join(lines, "\n")
}
