package gridops

import (
	"strings"
	"time"

	"github.com/shopspring/decimal"

	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Gap is a time without true values at one location.
type Gap struct {
	From        time.Time        `json:"from" jsonschema:"Its start."`
	Until       time.Time        `json:"until" jsonschema:"Its end."`
	Before      *decimal.Decimal `json:"before_kwh,omitempty" jsonschema:"The last true value before it."`
	After       *decimal.Decimal `json:"after_kwh,omitempty" jsonschema:"The first after it."`
	Register    bool             `json:"register" jsonschema:"Whether the values are those of a register that never falls, and not of intervals."`
	PriorDays   int              `json:"prior_days" jsonschema:"For how many days before it all values are true."`
	NoUse       bool             `json:"no_use_proven" jsonschema:"Whether it is proven that nothing was used."`
	Methods     []string         `json:"substituted_by" jsonschema:"The method of each substitution so far, such as LinearInterpolation."`
	ReadOrdered bool             `json:"reading_ordered,omitzero" jsonschema:"Whether a new reading has been ordered."`
	Reviewed    bool             `json:"reviewed,omitzero" jsonschema:"Whether a person has chosen the values."`
}

var gaps = sp.Describe[Gap](sp.Kind{Name: "gap", Key: "gap_id", About: "A gap in a location's meter values."})

// ReplacementValue picks the method for a gap, and checks the one that was used. It computes no value.
func ReplacementValue() *sp.Specialist {
	s := sp.New(gaps, sp.Profile{
		Slug: "replacement-value", Name: "Substitute values", Goal: "Have each gap filled once, by the method that fits it.",
		Arm: sp.NB, Desk: sp.Netzbilanz, Window: "2WT", Events: []string{"de.messwert.reading.quality.warning", "de.mako.process.completed"},
		Advice: sp.Text{English: "Fill the gap once by the method named, and order a new reading.", German: "Füllen Sie die Lücke einmal nach dem genannten Verfahren und beauftragen Sie eine neue Ablesung."},
		Example: `{"from": "2026-10-13T00:00:00Z", "until": "2026-10-13T06:00:00Z", "before_kwh": "0.4", "after_kwh": "0.6", "register": false,
			"prior_days": 30, "no_use_proven": false, "substituted_by": []}`,
	})
	var (
		short = s.Ours("interpolate_hours", "24", "The longest gap that is interpolated.")
		prior = s.Ours("prior_days", "7", "How many days an average needs.")
		long  = s.Ours("person_days", "7", "The length above which a person decides.")
	)
	// method returns "" if none fits.
	method := func(g *Gap) string {
		switch length := g.Until.Sub(g.From); {
		case length <= 0 || length > long.Of(24*time.Hour):
			return ""
		case g.NoUse:
			return "ZeroFill"
		case g.Before != nil && g.After != nil && g.Register && g.After.LessThan(*g.Before):
			return ""
		case g.Before != nil && g.After != nil && length <= short.Of(time.Hour):
			return "LinearInterpolation"
		case g.PriorDays >= prior.N():
			return "PriorPeriodAverage"
		case g.Register && g.Before != nil:
			return "LastValueCarryForward"
		}
		return ""
	}
	s.Check("SUBSTITUTED_TWICE", 70, "A gap has been filled more than once", "Eine Lücke wurde mehrfach gefüllt",
		func(g *Gap, _ sp.Clock) sp.Verdict {
			return sp.When(len(g.Methods) > 1, "substitutions", len(g.Methods))
		})
	s.Check("ESCALATED", 60, "No method fits the gap, so a person must decide", "Kein Verfahren passt zur Lücke, daher muss ein Mensch entscheiden",
		func(g *Gap, _ sp.Clock) sp.Verdict {
			return sp.When(!g.Reviewed && method(g) == "", "from", g.From, "until", g.Until)
		})
	s.Check("WRONG_METHOD", 55, "A gap was filled by a method that does not fit it", "Eine Lücke wurde mit einem unpassenden Verfahren gefüllt",
		func(g *Gap, _ sp.Clock) sp.Verdict {
			return sp.When(!g.Reviewed && method(g) != "" && len(g.Methods) == 1 && !strings.EqualFold(g.Methods[0], method(g)), "method", method(g))
		})
	s.Check("PENDING_REVIEW", 35, "A gap has not been filled", "Eine Lücke wurde nicht gefüllt",
		func(g *Gap, _ sp.Clock) sp.Verdict {
			return sp.When(!g.Reviewed && method(g) != "" && len(g.Methods) == 0, "method", method(g))
		})
	s.Check("REREAD_DUE", 20, "Substitute values stand, and no new reading is ordered", "Ersatzwerte gelten, und eine neue Ablesung fehlt",
		func(g *Gap, _ sp.Clock) sp.Verdict { return sp.When(len(g.Methods) > 0 && !g.ReadOrdered) })
	return s.Specialist
}
