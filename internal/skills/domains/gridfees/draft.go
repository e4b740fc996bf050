// Package gridfees holds the specialist for what a grid operator bills to suppliers.
package gridfees

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Draft is a grid operator's invoice before it is sent, or a Kostenblatt for Redispatch.
type Draft struct {
	Kind        string         `json:"kind" enum:"nne mmm kostenblatt" jsonschema:"For grid usage, for Mehr- und Mindermengen, or a Kostenblatt."`
	Sparte      string         `json:"sparte" enum:"strom gas" jsonschema:"The commodity, which the PID does not tell."`
	Month       calendar.Month `json:"month" jsonschema:"The last one that it covers."`
	DraftedOn   calendar.Date  `json:"drafted_on" jsonschema:"When it was made."`
	SentOn      calendar.Date  `json:"sent_on,omitzero" jsonschema:"When it went out."`
	Lines       []Line         `json:"lines" jsonschema:"Its positions."`
	Activations []Activation   `json:"activations,omitzero" jsonschema:"Those in a Kostenblatt."`
}

// A Line is one position.
type Line struct {
	Kind   string           `json:"kind" enum:"grid concession strom_levy other" jsonschema:"What it is for."`
	Rate   *decimal.Decimal `json:"ct_per_kwh,omitempty" jsonschema:"Its rate."`
	Cap    *decimal.Decimal `json:"cap_ct_per_kwh,omitempty" jsonschema:"For the concession levy, the KAV's maximum for this customer and municipality."`
	Traced bool             `json:"traced" jsonschema:"Whether its calculation is stored."`
}

// An Activation is one use of Redispatch.
type Activation struct {
	KWh    *decimal.Decimal `json:"kwh,omitempty" jsonschema:"The energy, once it is known."`
	Source string           `json:"source,omitzero" enum:"metered monthly_fallback" jsonschema:"Where that comes from."`
}

var drafts = sp.Describe[Draft](sp.Kind{Name: "grid_draft", Key: "draft_id", About: "A grid operator's draft invoice or Kostenblatt."})

// Netzbilanz checks a draft before it goes out, and that it does.
func Netzbilanz() *sp.Specialist {
	s := sp.New(drafts, sp.Profile{
		Slug: "netzbilanz", Name: "Grid invoices", Goal: "Let no grid invoice go out with a wrong levy, or stay behind.",
		Arm: sp.NB, Desk: sp.Netzbilanz, Window: "1WT",
		Events: []string{"de.netzbilanz.invoic.drafted", "de.netzbilanz.invoic.dispatched", "de.netzbilanz.invoic.dispatch-overdue", "de.netzbilanz.invoic.disputed"},
		Advice: sp.Text{English: "Correct the draft, and then send it.", German: "Korrigieren Sie den Entwurf und senden Sie ihn danach."},
		Example: `{"kind": "nne", "sparte": "strom", "month": "2026-09", "drafted_on": "2026-10-05",
			"lines": [{"kind": "concession", "ct_per_kwh": "1.59", "cap_ct_per_kwh": "1.32", "traced": true}]}`,
	})
	var (
		age = s.Ours("mmm_months", "2", "How long a draft for Mehr- und Mindermengen may wait.")
		day = s.Claimed("kostenblatt_day", "15", "BK6-20-061", "The day of the next month by which a Kostenblatt is due.")
	)
	s.Check("KA_ABOVE_KAV_MAXIMUM", 80, "The concession levy is above its maximum", "Die Konzessionsabgabe liegt über dem Höchstsatz",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			rated := func(l Line) bool { return l.Kind == "concession" && l.Rate != nil }
			if slices.ContainsFunc(d.Lines, func(l Line) bool { return rated(l) && l.Cap == nil }) {
				return sp.Lacks("lines.cap_ct_per_kwh")
			}
			return sp.Among("lines", d.Lines, func(l Line) bool { return rated(l) && l.Rate.GreaterThan(*l.Cap) })
		})
	s.Check("UMLAGE_RATE_MISSING", 75, "A levy has no rate", "Einer Umlage fehlt der Satz",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			return sp.Among("lines", d.Lines, func(l Line) bool { return (l.Kind == "concession" || l.Kind == "strom_levy") && l.Rate == nil })
		})
	s.Check("STROM_LEVY_ON_GAS", 75, "A Gas invoice has a levy on electricity", "Eine Gasrechnung enthält eine Stromumlage",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			return sp.Among("lines", d.Lines, func(l Line) bool { return d.Sparte == "gas" && l.Kind == "strom_levy" })
		})
	s.Check("TRACE_MISSING", 40, "A line has no stored calculation", "Zu einer Position fehlt der Rechenweg",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			return sp.Among("lines", d.Lines, func(l Line) bool { return !l.Traced })
		})
	s.Check("MMM_OVERDUE", 50, "A draft for Mehr- und Mindermengen has waited too long", "Ein Mehr-/Mindermengenentwurf wartet zu lange",
		func(d *Draft, now sp.Clock) sp.Verdict {
			return sp.When(d.Kind == "mmm" && d.SentOn.IsZero() && now.Over(sp.DayOf(calendar.MonthOf(d.DraftedOn).Add(age.N()), d.DraftedOn.Day)), "drafted_on", d.DraftedOn)
		})
	s.Check("KOSTENBLATT_OVERDUE", 65, "The Kostenblatt is overdue", "Das Kostenblatt ist überfällig",
		func(d *Draft, now sp.Clock) sp.Verdict {
			if d.Kind != "kostenblatt" || !d.SentOn.IsZero() {
				return sp.Verdict{}
			}
			return now.Missed(sp.DayOf(d.Month.Add(1), day.N()), d.SentOn)
		})
	s.Check("KOSTENBLATT_UNQUANTIFIED", 50, "An activation has no quantity", "Einem Abruf fehlt die Menge",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			return sp.Among("activations", d.Activations, func(a Activation) bool { return a.KWh == nil })
		})
	s.Check("KOSTENBLATT_FALLBACK_QUANTITY", 40, "An activation has only a monthly figure", "Ein Abruf hat nur einen Monatswert",
		func(d *Draft, _ sp.Clock) sp.Verdict {
			return sp.Among("activations", d.Activations, func(a Activation) bool { return a.Source == "monthly_fallback" })
		})
	return s.Specialist
}
