package process

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Statistics count one period's processes, for our own group's suppliers and for the others.
type Statistics struct {
	Groups   []Group          `json:"groups" jsonschema:"One for each commodity and kind of supplier."`
	Refusals []Refusal        `json:"refusals" jsonschema:"Those that third parties got."`
	Target   *decimal.Decimal `json:"target_percent,omitempty" jsonschema:"The operator's own target for the straight-through rate."`
	DueOn    calendar.Date    `json:"report_due_on,omitzero" jsonschema:"When the period's report is due, if one is."`
	Reported bool             `json:"reported,omitzero" jsonschema:"Whether it has been submitted."`
}

// A Group is the processes of one kind of supplier.
type Group struct {
	Sparte     string `json:"sparte" enum:"strom gas" jsonschema:"The commodity."`
	Affiliated bool   `json:"affiliated" jsonschema:"Whether the suppliers belong to our own group."`
	Total      int    `json:"total" jsonschema:"All their processes."`
	Straight   int    `json:"straight_through" jsonschema:"Those that needed no person."`
}

// A Refusal counts those with one code.
type Refusal struct {
	Code  string `json:"code" jsonschema:"The reason."`
	Count int    `json:"count" jsonschema:"How often it was given."`
}

var statistics = sp.Describe[Statistics](sp.Kind{Name: "statistics", Key: "period_id", About: "The process figures of one period."})

const exampleStatistics = `{"groups": [{"sparte": "strom", "affiliated": true, "total": 1000, "straight_through": 970},
	{"sparte": "strom", "affiliated": false, "total": 1000, "straight_through": 880}],
	"refusals": [{"code": "A02", "count": 20}, {"code": "A05", "count": 70}], "target_percent": "95"}`

// rate is in per cent, and nil if the groups that count have no process.
func (f *Statistics) rate(counts func(Group) bool) *decimal.Decimal {
	var total, straight int64
	for _, g := range f.Groups {
		if counts(g) {
			total, straight = total+int64(g.Total), straight+int64(g.Straight)
		}
	}
	if total == 0 {
		return nil
	}
	return new(decimal.New(straight, 2).Div(decimal.NewFromInt(total)))
}

// gap is a hit if the largest lead of our own suppliers, in either commodity, is past a limit.
func (f *Statistics) gap(past func(points decimal.Decimal) bool) sp.Verdict {
	if len(f.Groups) == 0 {
		return sp.Lacks("groups")
	}
	largest, where := decimal.Zero, ""
	for _, sparte := range []string{"strom", "gas"} {
		ours := f.rate(func(g Group) bool { return g.Sparte == sparte && g.Affiliated })
		theirs := f.rate(func(g Group) bool { return g.Sparte == sparte && !g.Affiliated })
		if ours != nil && theirs != nil && ours.Sub(*theirs).GreaterThan(largest) {
			largest, where = ours.Sub(*theirs), sparte
		}
	}
	dominant := slices.MaxFunc(append([]Refusal{{Code: "-"}}, f.Refusals...), func(a, b Refusal) int { return a.Count - b.Count })
	return sp.When(past(largest), "sparte", where, "gap_points", largest.Round(2), "dominant_refusal", dominant.Code)
}

// Compliance compares how our own group's suppliers fare with how the others do.
func Compliance() *sp.Specialist {
	s := sp.New(statistics, sp.Profile{
		Slug: "compliance", Name: "Equal treatment", Goal: "Notice if third-party suppliers are served worse than affiliated ones.",
		Arm: sp.Common, Desk: sp.Regulatory, Window: "2WT", Events: []string{"de.obs.stp.parity.alert"}, Example: exampleStatistics,
		Advice: sp.Text{English: "Find out why third parties get the dominant refusal, and record the reason.", German: "Klären Sie, warum Dritte die häufigste Ablehnung erhalten, und halten Sie den Grund fest."},
	})
	var (
		violation = s.Ours("gap_points", "5.0", "The gap in the straight-through rate above which it is too large. § 20 EnWG is said to set no figure.")
		risk      = s.Ours("risk_points", "3.0", "The gap above which it warns.")
	)
	s.Check("VIOLATION", 80, "Third-party suppliers fare clearly worse than ours", "Dritte Lieferanten schneiden deutlich schlechter ab als unsere",
		func(f *Statistics, _ sp.Clock) sp.Verdict { return f.gap(violation.Exceeded) })
	s.Check("AT_RISK", 45, "Third-party suppliers fare somewhat worse than ours", "Dritte Lieferanten schneiden etwas schlechter ab als unsere",
		func(f *Statistics, _ sp.Clock) sp.Verdict {
			return f.gap(func(points decimal.Decimal) bool { return risk.Exceeded(points) && !violation.Exceeded(points) })
		})
	return s.Specialist
}

// RegulatoryReporting says what a period's report has to explain, and when it is due.
func RegulatoryReporting() *sp.Specialist {
	s := sp.New(statistics, sp.Profile{
		Slug: "regulatory-reporting", Name: "Regulatory reporting", Goal: "Say whether a period needs a report, and what it must explain.",
		Arm: sp.Common, Desk: sp.Regulatory, Window: "5WT", Events: []string{"de.obs.period.closed"}, Example: exampleStatistics,
		Advice: sp.Text{English: "Explain these figures in the period's report, and submit it.", German: "Erläutern Sie diese Zahlen im Bericht für den Zeitraum und reichen Sie ihn ein."},
	})
	var (
		gap  = s.Ours("gap_points", "5.0", "The gap in the straight-through rate above which the report must explain it.")
		lead = s.Ours("lead_days", "14", "How long before its day a report is called for.")
	)
	s.Check("BELOW_TARGET", 35, "The straight-through rate is below our own target", "Die Dunkelverarbeitungsquote liegt unter unserem eigenen Ziel",
		func(f *Statistics, _ sp.Clock) sp.Verdict {
			rate := f.rate(func(Group) bool { return true })
			if f.Reported || f.Target == nil || rate == nil {
				return sp.Verdict{}
			}
			return sp.When(rate.LessThan(*f.Target), "rate_percent", rate.Round(2), "target_percent", f.Target)
		})
	s.Check("PARITY_GAP", 60, "The report must explain a gap between suppliers", "Der Bericht muss einen Abstand zwischen Lieferanten erläutern",
		func(f *Statistics, _ sp.Clock) sp.Verdict {
			return f.gap(func(points decimal.Decimal) bool { return !f.Reported && gap.Exceeded(points) })
		})
	s.Check("SUBMISSION_DUE", 50, "The period's report is due", "Der Bericht für den Zeitraum steht an",
		func(f *Statistics, now sp.Clock) sp.Verdict {
			return sp.When(!f.Reported && !f.DueOn.IsZero() && now.Begun(f.DueOn.AddDays(-lead.N())), "report_due_on", f.DueOn).By(sp.End(f.DueOn))
		})
	return s.Specialist
}
