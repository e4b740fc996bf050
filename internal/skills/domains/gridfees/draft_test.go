package gridfees

import (
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestNetzbilanz(t *testing.T) {
	const sheet = `"kind": "kostenblatt", "sent_on": "2026-10-15", `
	st.Run(t, Netzbilanz, `"lines": [{"kind": "concession", "ct_per_kwh": "1.32", "cap_ct_per_kwh": "1.32", "traced": true}]`,
		st.With(`"lines": [{"kind": "concession", "ct_per_kwh": "1.321", "cap_ct_per_kwh": "1.32", "traced": true}]`, "KA_ABOVE_KAV_MAXIMUM"),
		st.With(`"lines": [{"kind": "concession", "ct_per_kwh": "1.32", "traced": true}]`, st.Unknown),
		st.With(`"lines": [{"kind": "strom_levy", "traced": false}]`, "UMLAGE_RATE_MISSING", "TRACE_MISSING"),
		st.With(`"lines": [{"kind": "strom_levy", "ct_per_kwh": 0, "traced": true}]`),
		st.With(`"lines": [{"kind": "strom_levy", "ct_per_kwh": 1, "traced": true}], "sparte": "gas"`, "STROM_LEVY_ON_GAS"),
		st.At("2026-12-05 23:59", `"kind": "mmm"`), st.At("2026-12-06 00:00", `"kind": "mmm"`, "MMM_OVERDUE"),
		st.At("2027-03-01 00:00", `"kind": "mmm", "drafted_on": "2026-12-31"`, "MMM_OVERDUE"),
		st.At("2026-10-15 23:59", `"kind": "kostenblatt"`), st.At("2026-10-16 00:00", `"kind": "kostenblatt"`, "KOSTENBLATT_OVERDUE"),
		st.With(sheet+`"activations": [{}]`, "KOSTENBLATT_UNQUANTIFIED"),
		st.With(sheet+`"activations": [{"kwh": 5, "source": "monthly_fallback"}]`, "KOSTENBLATT_FALLBACK_QUANTITY"),
	)
}
