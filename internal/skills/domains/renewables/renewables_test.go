package renewables

import (
	"fmt"
	"strings"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestEEG(t *testing.T) {
	st.Run(t, EEG, `"commissioned_on": "2007-06-01"`,
		st.At("2027-10-01 23:59", ""), st.At("2027-10-02 00:00", "", "EXPIRING_SOON"),
		st.At("2027-12-31 23:59", "", "EXPIRING_SOON"), st.At("2028-01-01 00:00", "", "POST_EEG"),
		st.With(`"support_until": "2026-11-09"`, "POST_EEG"), st.With(`"support_until": "2026-11-09", "post_eeg_product": true, "interval_minutes": 15`),
		st.With(`"interval_minutes": 15`, "UPGRADE_CANDIDATE"),
	)
}

// forms begins with the Marktprämie, and changes to the Ausfallvergütung and back on these days of 2026.
func forms(changes ...string) string {
	all := []string{`"sales_forms": [{"form": "marktpraemie", "from": "2020-06-01", "notified": false}`}
	for i, day := range changes {
		all = append(all, fmt.Sprintf(`{"form": %q, "from": "2026-%s", "notified": true}`, []string{"ausfallverguetung", "marktpraemie"}[i%2], day))
	}
	return strings.Join(all, ", ") + "]"
}

func TestCompliance(t *testing.T) {
	breach := func(cured bool, charged string) string {
		return fmt.Sprintf(`{"month": "2026-09", "cured": %t, "charged_eur": %s}`, cured, charged)
	}
	breaches := func(all ...string) string { return `"breaches": [` + strings.Join(all, ", ") + "]" }
	const biogas = `"source": "biogas", "year_kwh": ` // 200 kW are paid for 788,400 kWh
	st.Run(t, Compliance, forms("07-01"),
		st.With(forms("06-01"), "AUSFALL_TOO_LONG"),
		st.With(forms("06-01")+`, "installed_kw": 100`), st.With(forms("06-01")+`, "installed_kw": 100.1`, "AUSFALL_TOO_LONG"),
		st.With(forms("01-01", "04-01", "07-01")), st.With(forms("01-01", "04-01", "05-01", "06-01", "07-01"), "AUSFALL_TOO_OFTEN"),
		st.With(forms("08-02"), "CHANGE_IRREGULAR"),
		st.With(`"sales_forms": [{"form": "sonstige", "from": "2026-01-01", "notified": false}]`, "CHANGE_IRREGULAR"),
		st.With(breaches(breach(false, "2000"))), st.With(breaches(breach(false, "2000.01")), "PENALTY_WRONG"),
		st.With(breaches(breach(true, "400"))), st.With(breaches(breach(true, "2000")), "PENALTY_WRONG"),
		st.With(breaches(breach(false, "2000"), breach(true, "0"))), st.With(breaches(breach(false, "2000"), breach(false, "2000")), "PENALTY_WRONG"),
		st.At("2026-10-15 23:59", breaches(breach(false, "0"))), st.At("2026-10-16 00:00", breaches(breach(false, "0")), "PENALTY_WRONG"),
		st.With(biogas+"591299"), st.With(biogas+"591300", "BIOGAS_CAP_NEAR"),
		st.With(biogas+"709559", "BIOGAS_CAP_NEAR"), st.With(biogas+"709560", "BIOGAS_CAP_CLOSE"),
		st.With(biogas+"788399", "BIOGAS_CAP_CLOSE"), st.With(biogas+"788400", "BIOGAS_CAP_REACHED"),
		st.With(biogas+"null", st.Unknown), st.With(biogas+`0, "tendered": true`, st.Unknown),
		st.With(biogas+`0, "maize_percent": 90, "maize_limit_percent": 40`),
		st.With(biogas+`0, "tendered": true, "maize_percent": 40, "maize_limit_percent": 40`),
		st.With(biogas+`0, "tendered": true, "maize_percent": 40.1, "maize_limit_percent": 40`, "MAIZE_ABOVE_LIMIT"),
	)
}

func TestEinsdBatch(t *testing.T) {
	plant := func(state, commissioned, until, more string) string {
		return fmt.Sprintf(`"plants": [{"state": %q, "commissioned_on": %q, "support_until": %q, "negative_price_rule": "before_2025"%s}]`, state, commissioned, until, more)
	}
	const old, far = "2025-02-24", "2045-12-31"
	st.Run(t, EinsdBatch, plant("settled", old, far, ""),
		st.At("2026-10-15 23:59", plant("open", old, far, "")), st.At("2026-10-16 00:00", plant("open", old, far, ""), "UNSETTLED"),
		st.With(plant("needs_review", old, far, `, "uncharged_penalty_eur": 1`), "NEEDS_REVIEW", "PENALTY_UNCHARGED"),
		st.With(plant("settled", old, far, `, "biogas_used_percent": 74.9`)), st.With(plant("settled", old, far, `, "biogas_used_percent": 75`), "BIOGAS_NEAR_CAP"),
		st.With(plant("settled", old, "2026-12-30", "")), st.With(plant("settled", old, "2026-12-29", ""), "FLOOR_MISSING"),
		st.With(plant("settled", old, "2026-12-29", `, "floor_ct_per_kwh": 0`)),
		st.With(plant("settled", "2025-02-25", far, ""), "WRONG_PRICE_RULE"),
	)
}
