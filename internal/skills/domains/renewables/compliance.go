package renewables

import (
	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Compliance finds what the EEG is said to forbid a plant, and checks what has been charged for it.
func Compliance() *sp.Specialist {
	s := sp.New(plants, sp.Profile{
		Slug: "eeg-compliance", Name: "EEG duties", Goal: "Notice a plant that breaks a duty of the EEG, and charge what that costs.",
		Arm: sp.NB, Desk: sp.EEGOperations, Window: "2WT",
		Events: []string{"de.eeg.verguetung.berechnet", "de.eeg.marktpraemie.berechnet", "de.eeg.veraeusserungsform.gewechselt", "de.eeg.compliance.changed", "de.eeg.anlage.updated"},
		Advice: sp.Text{English: "Check the plant's settlement, and tell its operator.", German: "Prüfen Sie die Abrechnung der Anlage und informieren Sie ihren Betreiber."},
		Example: `{"source": "solar", "installed_kw": "200", "commissioned_on": "2020-06-01", "post_eeg_product": false, "interval_minutes": 15, "month": "2026-09",
			"sales_forms": [{"form": "marktpraemie", "from": "2020-06-01", "notified": true}, {"form": "ausfallverguetung", "from": "2026-06-01", "notified": true}]}`,
	})
	var (
		large   = s.Claimed("large_kw", "100", "§§ 21 Abs. 1, 44b EEG 2023", "The power above which the Ausfallvergütung and biogas are limited.")
		running = s.Claimed("ausfall_running_months", "3", "§ 21 Abs. 1 EEG 2023", "The most months of Ausfallvergütung in a row.")
		yearly  = s.Claimed("ausfall_year_months", "6", "§ 21 Abs. 1 EEG 2023", "The most in a calendar year.")
		penalty = s.Claimed("penalty_eur_per_kw", "10.00", "§ 52 EEG 2023", "For each month with a breach, and the most for several together.")
		cured   = s.Claimed("cured_eur_per_kw", "2.00", "§ 52 EEG 2023", "For one that has been put right.")
		dueDay  = s.Claimed("penalty_day", "15", "§ 52 EEG 2023", "The day of the next month on which that is due.")
		share   = s.Claimed("biogas_percent", "45", "§ 44b EEG 2023", "The share of a year at full power that is paid for.")
		first   = s.Ours("biogas_warning_percent", "75", "The share of that from which it warns.")
		second  = s.Ours("biogas_urgent_percent", "90", "The share from which it warns again.")
	)
	fallback := func(p *Plant, m calendar.Month) bool {
		return p.formOn(m.First()) == "ausfallverguetung" || p.formOn(m.Last()) == "ausfallverguetung"
	}
	// used is a hit from one share of the biogas cap until another, or for good.
	used := func(from, until *sp.Limit) func(*Plant, sp.Clock) sp.Verdict {
		return func(p *Plant, _ sp.Clock) sp.Verdict {
			if p.Source != "biogas" || !large.Exceeded(p.KW) {
				return sp.Verdict{}
			}
			if p.FedIn == nil {
				return sp.Lacks("year_kwh")
			}
			most := share.PercentOf(p.KW.Mul(decimal.NewFromInt(8760)))
			reached := func(l *sp.Limit) bool { return !p.FedIn.LessThan(l.PercentOf(most)) }
			return sp.When(reached(from) && (until == nil || !reached(until)), "year", p.AsOf.Year, "cap_kwh", most)
		}
	}
	whole := &sp.Limit{Value: decimal.NewFromInt(100)}

	s.Check("AUSFALL_TOO_LONG", 75, "The Ausfallvergütung has run for too many months in a row", "Die Ausfallvergütung läuft zu viele Monate in Folge",
		func(p *Plant, _ sp.Clock) sp.Verdict {
			n := 0
			for fallback(p, p.AsOf.Add(-n)) {
				n++
			}
			return sp.When(large.Exceeded(p.KW) && n > running.N(), "months", n)
		})
	s.Check("AUSFALL_TOO_OFTEN", 75, "The Ausfallvergütung has run for too many months of the year", "Die Ausfallvergütung läuft zu viele Monate im Jahr",
		func(p *Plant, _ sp.Clock) sp.Verdict {
			n := 0
			for m := p.AsOf; m.Year == p.AsOf.Year; m = m.Add(-1) {
				if fallback(p, m) {
					n++
				}
			}
			return sp.When(large.Exceeded(p.KW) && n > yearly.N(), "months", n)
		})
	s.Check("CHANGE_IRREGULAR", 70, "The form of sale changed within a month, or without notice", "Die Veräußerungsform wechselte untermonatlich oder ohne Meldung",
		func(p *Plant, _ sp.Clock) sp.Verdict {
			return sp.Among("sales_forms", p.Forms, func(f Form) bool { return f.From != p.Commissioned && (f.From.Day != 1 || !f.Notified) })
		})
	s.Check("PENALTY_WRONG", 60, "What was charged for a month's breaches is not what is due", "Für die Verstöße eines Monats wurde nicht der fällige Betrag berechnet",
		func(p *Plant, now sp.Clock) sp.Verdict {
			for _, b := range p.Breaches {
				var rate, charged decimal.Decimal
				for _, other := range p.Breaches {
					if other.Month == b.Month {
						rate, charged = rate.Add(map[bool]*sp.Limit{false: penalty, true: cured}[other.Cured].Value), charged.Add(other.Charged)
					}
				}
				owed := decimal.Min(rate, penalty.Value).Mul(p.KW).Round(2)
				if charged.GreaterThan(owed) || charged.LessThan(owed) && now.Over(sp.DayOf(b.Month.Add(1), dueDay.N())) {
					return sp.When(true, "month", b.Month, "charged_eur", charged, "expected_eur", owed)
				}
			}
			return sp.Verdict{}
		})
	s.Check("MAIZE_ABOVE_LIMIT", 70, "A tendered biogas plant uses too much maize", "Eine bezuschlagte Biogasanlage setzt zu viel Mais ein",
		func(p *Plant, _ sp.Clock) sp.Verdict {
			switch {
			case p.Source != "biogas" || !p.Tendered:
				return sp.Verdict{}
			case p.Maize == nil:
				return sp.Lacks("maize_percent")
			case p.MaizeLimit == nil:
				return sp.Lacks("maize_limit_percent")
			}
			return sp.When(p.Maize.GreaterThan(*p.MaizeLimit), "maize_percent", p.Maize, "maize_limit_percent", p.MaizeLimit)
		})
	s.Check("BIOGAS_CAP_REACHED", 45, "Further biogas is not paid this year, which is no breach", "Weiteres Biogas bleibt dieses Jahr unvergütet, ohne dass ein Verstoß vorliegt", used(whole, nil))
	s.Check("BIOGAS_CAP_CLOSE", 35, "A biogas plant has almost used its paid quantity", "Eine Biogasanlage hat ihre vergütete Menge fast ausgeschöpft", used(second, whole))
	s.Check("BIOGAS_CAP_NEAR", 20, "A biogas plant has used most of its paid quantity", "Eine Biogasanlage hat den Großteil ihrer vergüteten Menge ausgeschöpft", used(first, second))
	return s.Specialist
}
