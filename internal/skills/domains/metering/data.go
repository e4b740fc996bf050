package metering

import (
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Series is the quality of one location's values in a period.
type Series struct {
	Intervals   int           `json:"intervals" jsonschema:"How many values the period should have."`
	Spans       []Span        `json:"spans" jsonschema:"The stretches of values, each with one grade."`
	BillingFrom calendar.Date `json:"billing_from,omitzero" jsonschema:"The first day of a period that is about to be billed."`
	BillingTo   calendar.Date `json:"billing_to,omitzero" jsonschema:"Its last."`
}

// A Span has values of one grade.
type Span struct {
	Grade     string    `json:"grade" enum:"A B C F" jsonschema:"From the best to F, which is no usable value."`
	From      time.Time `json:"from" jsonschema:"Its start."`
	Until     time.Time `json:"until" jsonschema:"Its end."`
	Intervals int       `json:"intervals" jsonschema:"How many values it stands for."`
}

var series = sp.Describe[Series](sp.Kind{Name: "meter_values", Key: "malo_id", About: "The quality of a location's values.", Personal: true})

func (m *Series) graded(grades ...string) (n int) {
	for _, span := range m.Spans {
		if slices.Contains(grades, span.Grade) {
			n += span.Intervals
		}
	}
	return n
}

// MeterData says how complete a location's values are, and whether that holds up an invoice.
func MeterData() *sp.Specialist {
	s := sp.New(series, sp.Profile{
		Slug: "meter-data", Name: "Meter data", Goal: "Notice missing values before they are billed.",
		Arm: sp.MSB, Desk: sp.Metering, Window: "2WT", Events: []string{warned, completed},
		Advice: sp.Text{English: "Have the values read again, or substituted.", German: "Lassen Sie die Werte neu auslesen oder Ersatzwerte bilden."},
		Example: `{"intervals": 96, "billing_from": "2026-10-01", "billing_to": "2026-10-31", "spans": [
			{"grade": "A", "from": "2026-10-12T22:00:00Z", "until": "2026-10-13T20:00:00Z", "intervals": 88},
			{"grade": "F", "from": "2026-10-13T20:00:00Z", "until": "2026-10-13T22:00:00Z", "intervals": 8}]}`,
	})
	poor := s.Ours("poor_percent", "10", "The share of grade C above which the values are poor.")
	s.Check("MISSING", 65, "The period has no usable value", "Im Zeitraum gibt es keinen brauchbaren Wert",
		func(m *Series, _ sp.Clock) sp.Verdict {
			return sp.When(m.Intervals > 0 && m.graded("A", "B", "C") == 0, "intervals", m.Intervals)
		})
	s.Check("PARTIAL", 35, "Some of the period's values are missing", "Im Zeitraum fehlen einige Werte",
		func(m *Series, _ sp.Clock) sp.Verdict {
			usable := m.graded("A", "B", "C")
			return sp.When(usable > 0 && usable < m.Intervals, "missing", m.Intervals-usable, "intervals", m.Intervals)
		})
	s.Check("BILLING_AFFECTED", 70, "A gap lies in a period that is about to be billed", "Eine Lücke liegt in einem Zeitraum, der zur Abrechnung ansteht",
		func(m *Series, _ sp.Clock) sp.Verdict {
			return sp.Among("spans", m.Spans, func(g Span) bool {
				return g.Grade == "F" && !m.BillingFrom.IsZero() && g.Until.After(m.BillingFrom.At(0, 0)) && (m.BillingTo.IsZero() || g.From.Before(sp.End(m.BillingTo)))
			})
		})
	s.Check("POOR_QUALITY", 25, "Many values are of poor quality", "Viele Werte haben eine schlechte Qualität",
		func(m *Series, _ sp.Clock) sp.Verdict {
			return sp.When(100*m.graded("C") > poor.N()*m.Intervals, "grade_c", m.graded("C"), "intervals", m.Intervals)
		})
	return s.Specialist
}
