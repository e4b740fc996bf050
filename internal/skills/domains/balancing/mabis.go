// Package balancing holds the specialists for the sums that a grid operator reports, in Strom and in Gas.
package balancing

import (
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Submission is one run that reports a month's sums to the BIKO.
type Submission struct {
	Month       calendar.Month `json:"month" jsonschema:"The month of delivery."`
	Attempts    int            `json:"attempts" jsonschema:"How often it has been tried."`
	Aggregated  bool           `json:"aggregated" jsonschema:"Whether the sums could be made."`
	DeliveredOn calendar.Date  `json:"delivered_on,omitzero" jsonschema:"When they were delivered."`
	RefusedAt   time.Time      `json:"refused_at,omitzero" jsonschema:"When a negative Prüfmitteilung came."`
	CorrectedAt time.Time      `json:"corrected_at,omitzero" jsonschema:"When the last correcting run was delivered."`
}

var submissions = sp.Describe[Submission](sp.Kind{Name: "submission", Key: "run_id", About: "A run that reports a month's sums."})

// MabisSyncd watches a month's sums on their way to the BIKO.
func MabisSyncd() *sp.Specialist {
	s := sp.New(submissions, sp.Profile{
		Slug: "mabis-syncd", Name: "MaBiS submissions", Goal: "Have each month's sums delivered while they still count, and corrected when refused.",
		Arm: sp.NB, Desk: sp.Netzbilanz, Window: "1WT", Events: []string{"de.mabis.submission.failed", "de.mabis.korrekturbedarf.opened", "de.messwert.reading.quality.warning"},
		Advice:  sp.Text{English: "Remove the cause, and run the submission again.", German: "Beheben Sie die Ursache und starten Sie die Übermittlung neu."},
		Example: `{"month": "2026-08", "attempts": 3, "aggregated": true}`,
	})
	const basis = "BK6-24-174 Anlage 3"
	var (
		first    = s.Claimed("abrechnungsdaten_werktage", "10", basis, "Up to this Werktag after the month, the sums count as Abrechnungsdaten.")
		clearing = s.Claimed("pruefdaten_werktage", "30", basis, "Up to this one they count as Prüfdaten, and later only in the KBKA.")
		attempts = s.Ours("attempts", "3", "After so many a run has failed.")
	)
	last := func(m *Submission, now sp.Clock, l *sp.Limit) calendar.Date { return now.Add(m.Month.Last(), l.N()) }
	failed := func(aggregated bool) func(*Submission, sp.Clock) sp.Verdict {
		return func(m *Submission, now sp.Clock) sp.Verdict {
			return sp.When(m.DeliveredOn.IsZero() && m.Attempts >= attempts.N() && m.Aggregated == aggregated, "month", m.Month).By(sp.End(last(m, now, first)))
		}
	}
	s.Check("FAILED_AGGREGATION", 70, "The sums cannot be made", "Die Summen lassen sich nicht bilden", failed(false))
	s.Check("FAILED_TRANSPORT", 70, "The sums are made and cannot be delivered", "Die Summen liegen vor und lassen sich nicht zustellen", failed(true))
	s.Check("OVERDUE", 75, "The sums can now count only as Prüfdaten", "Die Summen zählen nur noch als Prüfdaten",
		func(m *Submission, now sp.Clock) sp.Verdict {
			end := last(m, now, clearing)
			return sp.When(m.DeliveredOn.IsZero() && now.Over(last(m, now, first)) && !now.Over(end), "month", m.Month, "last_day", end).By(sp.End(end))
		})
	s.Check("OVERDUE_KBKA", 85, "The sums can now count only in the correcting settlement", "Die Summen zählen nur noch in der Korrekturabrechnung",
		func(m *Submission, now sp.Clock) sp.Verdict {
			return sp.When(m.DeliveredOn.IsZero() && now.Over(last(m, now, clearing)), "month", m.Month)
		})
	s.Check("CORRECTION_NEEDED", 65, "A negative Prüfmitteilung has had no correcting run", "Auf eine negative Prüfmitteilung folgte kein Korrekturlauf",
		func(m *Submission, now sp.Clock) sp.Verdict {
			return sp.When(!m.RefusedAt.IsZero() && !m.CorrectedAt.After(m.RefusedAt), "refused_at", m.RefusedAt).By(sp.End(last(m, now, clearing)))
		})
	return s.Specialist
}
