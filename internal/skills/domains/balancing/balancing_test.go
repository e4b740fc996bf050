package balancing

import (
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestMabisSyncd(t *testing.T) {
	const early, pending = "2026-09-14 23:59", `"delivered_on": null, "attempts": 2`
	st.Run(t, MabisSyncd, `"delivered_on": "2026-09-14"`,
		st.At(early, pending), st.At(early, `"delivered_on": null`, "FAILED_TRANSPORT"), st.At(early, `"delivered_on": null, "aggregated": false`, "FAILED_AGGREGATION"),
		st.At("2026-09-15 00:00", pending, "OVERDUE"), st.At("2026-10-12 23:59", pending, "OVERDUE"), st.At("2026-10-13 00:00", pending, "OVERDUE_KBKA"),
		st.With(`"refused_at": "2026-09-20T10:00:00Z"`, "CORRECTION_NEEDED"),
		st.With(`"refused_at": "2026-09-20T10:00:00Z", "corrected_at": "2026-09-19T10:00:00Z"`, "CORRECTION_NEEDED"),
		st.With(`"refused_at": "2026-09-20T10:00:00Z", "corrected_at": "2026-09-21T10:00:00Z"`),
	)
}

func TestGabiGas(t *testing.T) {
	const (
		none, preliminary = `"allocations": []`, `"allocations": [{"version": "preliminary", "kwh": 1}]`
		nominated         = `"nominated_at": "2026-08-31T12:00:00Z"`
	)
	st.Run(t, GabiGas, `"allocations": [{"version": "final", "kwh": 1100}]`,
		st.At("2026-09-02 08:59", none), st.At("2026-09-02 09:00", none, "ESCALATE_MISSING_ALOCAT"),
		st.At("2026-10-14 23:59", preliminary), st.At("2026-10-15 00:00", preliminary, "MISSING_FINAL_ALLOCATION"),
		st.At("2026-08-31 14:29", nominated), st.At("2026-08-31 14:30", nominated, "CONTACT_MGV"), st.With(nominated+`, "confirmed_at": "2026-08-31T13:00:00Z"`),
		st.With(`"nominated_kwh": 1000`), st.With(`"nominated_kwh": 999.9`, "REQUEST_CORRECTION"),
		st.With(`"billed_version": "final"`), st.With(`"billed_version": "corrected"`, "BILLED_TOO_EARLY"),
	)
}
