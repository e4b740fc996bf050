package contracts

import (
	"fmt"
	"strings"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestVertragd(t *testing.T) {
	component := func(sparte, state, refusal string) string {
		return fmt.Sprintf(`"components": [{"sparte": %q, "state": %q, "since": "2026-10-13", "refusal": %q}]`, sparte, state, refusal)
	}
	strom, gas := component("strom", "angemeldet", ""), component("gas", "angemeldet", "")
	st.Run(t, Vertragd, component("strom", "active", ""),
		st.At("2026-10-20 23:59", strom), st.At("2026-10-21 00:00", strom, "REGISTRATION_STUCK"),
		st.At("2026-10-27 23:59", gas), st.At("2026-10-28 00:00", gas, "REGISTRATION_STUCK"),
		st.With(component("gas", "refused", "A02"), "WRONG_GRID"), st.With(component("gas", "refused", "a05"), "SUPPLIER_UNKNOWN"), st.With(component("gas", "refused", ""), "REFUSED"),
		st.With(`"ends_on": "2026-12-10"`),
		st.With(`"auto_renewal": false, "ends_on": "2026-12-11"`), st.With(`"auto_renewal": false, "ends_on": "2026-12-10"`, "EXPIRING"),
		st.With(`"guaranteed_until": "2026-12-31", "tariff_change_on": "2027-01-01"`), st.With(`"guaranteed_until": "2026-12-31", "tariff_change_on": "2026-12-31"`, "CHANGE_IN_GUARANTEE"),
		st.With(`"end_asked": "2026-12-31", "end_earliest": "2026-12-31"`), st.With(`"end_asked": "2026-12-30", "end_earliest": "2026-12-31"`, "END_TOO_EARLY"),
		st.With(`"end_asked": "2026-12-30"`, st.Unknown),
	)
}

func TestProductd(t *testing.T) {
	const dynamic = `"dynamic": true, "prices_until": "2026-11-10"`
	st.Run(t, Productd, `"mix_year": 2025`,
		st.With(`"price_positions": 0`, "PRODUCT_INCOMPLETE"),
		st.With(`"co2_g_per_kwh": null`, "SECT42_STROMKENNZEICHNUNG_INCOMPLETE"), st.With(`"co2_g_per_kwh": null, "mix_year": 2020, "sparte": "gas"`),
		st.At("2027-06-30 23:59", ""), st.At("2027-07-01 00:00", "", "SECT42_STROMKENNZEICHNUNG_STALE"),
		st.At("2026-11-10 13:59", dynamic), st.At("2026-11-10 14:00", dynamic, "SECT41A_EPEX_MISSING"), st.With(`"dynamic": true`, "SECT41A_EPEX_MISSING"),
		st.With(`"open_quotes": ["2026-11-10"]`), st.With(`"open_quotes": ["2026-11-09"]`, "QUOTE_EXPIRED"),
	)
}

func TestTariffOptimization(t *testing.T) {
	months := func(dynamic ...string) string {
		for i, eur := range dynamic {
			dynamic[i] = fmt.Sprintf(`{"billed_eur": 100, "dynamic_eur": %s}`, eur)
		}
		return `"months": [` + strings.Join(dynamic, ", ") + "]"
	}
	cheap := months("95", "95", "94.99")
	st.Run(t, TariffOptimization, months("95", "95", "95"),
		st.With(cheap, "UPGRADE_CANDIDATE"), st.With(months("50", "50")), st.With(months("95", "95", "null"), st.Unknown),
		st.With(cheap+`, "imsys": false`), st.With(cheap+`, "interval_minutes": 60`), st.With(cheap+`, "dynamic_tariff": true`), st.With(cheap+`, "sparte": "gas"`),
	)
}

func TestPortald(t *testing.T) {
	occasion := func(kind, told string, reviewed bool) string {
		return fmt.Sprintf(`"occasions": [{"kind": %q, "at": "2026-10-13T08:00:00Z", "told": %s, "reviewed": %t}]`, kind, told, reviewed)
	}
	st.Run(t, Portald, `"active": true`,
		st.At("2026-10-14 09:59", occasion("invoice", "null", false)), st.At("2026-10-14 10:00", occasion("invoice", "null", false), "INVOICE_READY"),
		st.With(occasion("eeg_expiry", "null", false), "EEG_EXPIRY"),
		st.With(`"active": false`, "DUNNING"), st.With(`"active": false, `+occasion("dunning", `"letter"`, true)),
		st.With(occasion("tariff_change", "null", false), "TARIFF_CHANGE", "REVIEW_NEEDED"),
	)
}
