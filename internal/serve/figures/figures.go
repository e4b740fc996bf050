// Package figures makes what the analytics pages show. The API and the analyst's tools both read from here, so they cannot differ.
package figures

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/counsel"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A Reader writes nothing.
type Reader struct {
	DB     *store.DB
	Agents *agents.Live
}

// Serve is a [counsel.Figures].
func (r Reader) Serve(ctx context.Context, tool string, in inquiry.FigureArguments) (f counsel.Figure, err error) {
	var c client.Chart
	if tool == inquiry.Ranking {
		c, err = r.Ranking(ctx, in.By, in.Month)
	} else {
		c, err = r.series(ctx, in.Measure, in.Weeks)
	}
	return counsel.Figure{Text: describe(&c), Chart: canon.JSON(c), Known: c.Coverage != "none"}, err
}

// cover sets a chart's period, and the part of it that lies between two other times. Both end before their second.
func cover(c *client.Chart, from, until, knownFrom, knownUntil time.Time) {
	last := func(end time.Time) string { return tally.Day(end.Add(-time.Millisecond)) }
	c.From, c.Until, c.Coverage = tally.Day(from), last(until), "none"
	if knownFrom.IsZero() || !knownFrom.Before(until) || !knownUntil.After(from) {
		return
	}
	c.KnownFrom, c.KnownUntil, c.Coverage = c.From, c.Until, "full"
	if knownFrom.After(from) {
		c.KnownFrom, c.Coverage = tally.Day(knownFrom), "partial"
	}
	if knownUntil.Before(until) {
		c.KnownUntil, c.Coverage = last(knownUntil), "partial"
	}
}

// series is one measure of [Reader.Weekly].
func (r Reader) series(ctx context.Context, measure string, weeks int) (client.Chart, error) {
	a, err := r.Weekly(ctx, "", weeks)
	c := client.Chart{Name: measure, Unit: "cases"}
	of := func(f *client.Figures) (*float64, int) {
		switch measure {
		case "opened":
			return new(float64(f.Opened)), f.Opened
		case "closed":
			return new(float64(f.Closed)), f.Closed
		case "median_time":
			c.Unit = "hours"
			return f.MedianHours, f.Resolved
		}
		c.Unit = "percent"
		approved := f.Unchanged + f.Edited
		return ratio(100*float64(approved), approved+f.Rejected), approved + f.Rejected
	}
	for _, week := range a.Weeks {
		bar := client.Bar{Label: week.Monday}
		if week.Figures != nil {
			bar.Value, bar.Cases = of(week.Figures)
		}
		c.Bars = append(c.Bars, bar)
	}
	c.Total, c.Cases = of(&a.Total)
	now := r.DB.Now().Add(time.Millisecond)
	cover(&c, tally.Monday(now).AddDate(0, 0, -7*(weeks-1)), now, a.Since, now)
	return c, err
}

// describe uses whole numbers, which an answer in any language can repeat as they are.
func describe(c *client.Chart) string {
	if c.Coverage == "none" {
		return fmt.Sprintf("Unknown: nothing was counted from %s to %s.", c.From, c.Until)
	}
	spell := func(value *float64) string {
		switch {
		case value == nil:
			return "unknown"
		case c.Unit != "hours":
			return fmt.Sprintf("%.0f %s", *value, c.Unit)
		case *value < 2:
			return fmt.Sprintf("%.0f minutes", math.Round(60**value))
		}
		return fmt.Sprintf("%.0f hours", *value)
	}
	lines := []string{
		fmt.Sprintf("%s, from %s to %s. Coverage is %s: from %s to %s.", c.Name, c.From, c.Until, c.Coverage, c.KnownFrom, c.KnownUntil),
		fmt.Sprintf("In all: %s, from %d cases.", spell(c.Total), c.Cases),
	}
	for i, bar := range c.Bars {
		if bar.Label == "" {
			bar.Label = "all others"
		}
		lines = append(lines, fmt.Sprintf("%d. %s: %s, from %d cases. %s", i+1, bar.Label, spell(bar.Value), bar.Cases, mostly(bar)))
	}
	return strings.Join(lines, "\n")
}

func mostly(bar client.Bar) string {
	switch {
	case bar.Kind == "":
		return ""
	case bar.Code == "":
		return "Mostly of the kind " + bar.Kind + "."
	}
	return "Mostly of the kind " + bar.Kind + ", and with the code " + bar.Code + "."
}
