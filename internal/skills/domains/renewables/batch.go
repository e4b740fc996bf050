package renewables

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Batch is one page of a month's settlement of all plants.
type Batch struct {
	Month  calendar.Month `json:"month" jsonschema:"The month that is settled."`
	Plants []Settled      `json:"plants" jsonschema:"Up to 200 of them."`
}

// Settled is a plant within a batch.
type Settled struct {
	State        string           `json:"state" enum:"open needs_review settled" jsonschema:"Where its settlement stands."`
	Commissioned calendar.Date    `json:"commissioned_on" jsonschema:"Its first day."`
	SupportUntil calendar.Date    `json:"support_until" jsonschema:"The last day of its support."`
	Floor        *decimal.Decimal `json:"floor_ct_per_kwh,omitempty" jsonschema:"The least price after that, if one is set."`
	Rule         string           `json:"negative_price_rule" enum:"before_2025 from_2025" jsonschema:"The rule for negative prices that it was settled by."`
	Exposure     decimal.Decimal  `json:"uncharged_penalty_eur,omitzero" jsonschema:"What it owes for breaches, and has not been charged."`
	Biogas       decimal.Decimal  `json:"biogas_used_percent,omitzero" jsonschema:"How much of its paid quantity it has used."`
}

var batches = sp.Describe[Batch](sp.Kind{Name: "eeg_batch", Key: "batch_id", About: "A month's settlement of plants."})

// newRuleFrom is the first day of commissioning to which the newer rule for negative prices is said to apply (§§ 51, 100 EEG).
var newRuleFrom = calendar.Date{Year: 2025, Month: time.February, Day: 25}

// EinsdBatch counts what a month's settlement leaves open.
func EinsdBatch() *sp.Specialist {
	s := sp.New(batches, sp.Profile{
		Slug: "einsd-batch", Name: "Monthly EEG settlement", Goal: "Leave no plant out of a month's settlement.",
		Arm: sp.NB, Desk: sp.EEGOperations, Window: "2WT", Events: []string{"de.eeg.settlement.batch-due", "de.eeg.compliance.changed", expiring},
		Advice:  sp.Text{English: "Work through these plants in the settlement system, and run the batch again.", German: "Bearbeiten Sie diese Anlagen im Abrechnungssystem und starten Sie den Lauf neu."},
		Example: `{"month": "2026-09", "plants": [{"state": "open", "commissioned_on": "2020-06-01", "support_until": "2040-12-31", "negative_price_rule": "before_2025"}]}`,
	})
	var (
		day    = s.Ours("settled_day", "15", "The day of the next month by which every plant is settled.")
		lead   = s.Ours("expiry_days", "90", "How far after the month an end of support is raised.")
		biogas = s.Ours("biogas_warning_percent", "75", "The share of the paid quantity from which it warns.")
	)
	count := func(code string, score int, english, german string, faulty func(b *Batch, p Settled, now sp.Clock) bool) {
		s.Check(code, score, english, german, func(b *Batch, now sp.Clock) sp.Verdict {
			return sp.Among("plants", b.Plants, func(p Settled) bool { return faulty(b, p, now) })
		})
	}
	count("UNSETTLED", 60, "Plants have not been settled for the month", "Anlagen wurden für den Monat nicht abgerechnet",
		func(b *Batch, p Settled, now sp.Clock) bool {
			return p.State == "open" && now.Over(sp.DayOf(b.Month.Add(1), day.N()))
		})
	count("NEEDS_REVIEW", 40, "Settlements wait for a review", "Abrechnungen warten auf eine Prüfung",
		func(_ *Batch, p Settled, _ sp.Clock) bool { return p.State == "needs_review" })
	count("PENALTY_UNCHARGED", 55, "Payments for breaches have not been charged", "Zahlungen für Verstöße wurden nicht berechnet",
		func(_ *Batch, p Settled, _ sp.Clock) bool { return p.Exposure.IsPositive() })
	count("BIOGAS_NEAR_CAP", 20, "Biogas plants are near their paid quantity", "Biogasanlagen nähern sich ihrer vergüteten Menge",
		func(_ *Batch, p Settled, _ sp.Clock) bool {
			return p.Biogas.IsPositive() && !p.Biogas.LessThan(biogas.Value)
		})
	count("FLOOR_MISSING", 35, "Plants whose support ends have no least price", "Anlagen mit auslaufender Förderung haben keinen Mindestpreis",
		func(b *Batch, p Settled, _ sp.Clock) bool {
			return p.Floor == nil && !b.Month.Last().AddDays(lead.N()).Before(p.SupportUntil)
		})
	count("WRONG_PRICE_RULE", 70, "Plants were settled by the wrong rule for negative prices", "Anlagen wurden nach der falschen Regel für negative Preise abgerechnet",
		func(_ *Batch, p Settled, _ sp.Clock) bool {
			return p.Commissioned.Before(newRuleFrom) != (p.Rule == "before_2025")
		})
	return s.Specialist
}
