package gridops

import (
	"fmt"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestGridAnomaly(t *testing.T) {
	st.Run(t, GridAnomaly, `"contract_until": "2026-11-10"`,
		st.With(`"contract_until": "2026-11-09"`, "CONTRACT_EXPIRED"), st.With(`"contract_until": null`),
		st.With(`"contract_from": "2026-11-10"`), st.With(`"contract_from": "2026-11-11"`, "CONTRACT_MISSING"), st.With(`"contract_from": null`, "CONTRACT_MISSING"),
		st.With(`"netzebene": ""`, "MASTER_DATA_MISSING"), st.With(`"bilanzierungsgebiet": "11YBEISPIEL-BG1X"`, "MASTER_DATA_MISSING"), st.With(`"nb_mp_id": null`, "MASTER_DATA_MISSING"),
	)
}

func TestSperrd(t *testing.T) {
	const open, retrying = `"executed_on": null, "iftsta": "none"`, `"iftsta": "retrying"`
	st.Run(t, Sperrd, `"executed_on": "2026-10-21", "iftsta": "sent"`,
		st.With(`"executed_on": "2026-10-22"`, "BREACH_EXECUTION"), st.With(`"executed_on": "2026-10-12"`, "BREACH_TOO_EARLY"),
		st.At("2026-10-19 23:59", open), st.At("2026-10-20 00:00", open, "AT_RISK"),
		st.At("2026-10-21 23:59", open, "AT_RISK"), st.At("2026-10-22 00:00", open, "BREACH_EXECUTION"),
		st.With(open+`, "cancelled": true`),
		st.At("2026-10-13 23:59", open+`, "fixed": true`), st.At("2026-10-14 00:00", open+`, "fixed": true`, "BREACH_FIXED_DATE"),
		st.At("2026-10-22 23:59", retrying), st.At("2026-10-23 00:00", retrying, "REPORT_LATE"),
		st.With(`"iftsta": "abandoned"`, "BREACH_REPORT"),
		st.With(retrying+`, "reports_stuck": 4`, "REPORT_LATE"), st.With(retrying+`, "reports_stuck": 5`, "REPORT_LATE", "REPORTS_OUT"), st.With(`"reports_stuck": 5`),
	)
}

func TestReplacementValue(t *testing.T) {
	by := func(method string) string { return fmt.Sprintf(`, "substituted_by": [%q]`, method) }
	const day, longer, week = `"until": "2026-10-14T00:00:00Z"`, `"until": "2026-10-14T00:15:00Z"`, `"until": "2026-10-20T00:00:00Z"`
	st.Run(t, ReplacementValue, `"reading_ordered": true`+by("LinearInterpolation"),
		st.With(`"substituted_by": []`, "PENDING_REVIEW"), st.With(`"reading_ordered": false`, "REREAD_DUE"),
		st.With(`"substituted_by": ["LinearInterpolation", "LinearInterpolation"]`, "SUBSTITUTED_TWICE"),
		st.With(day), st.With(longer, "WRONG_METHOD"), st.With(longer+by("PriorPeriodAverage")),
		st.With(`"after_kwh": null, "prior_days": 7`+by("PriorPeriodAverage")), st.With(`"after_kwh": null, "prior_days": 6`+by("PriorPeriodAverage"), "ESCALATED"),
		st.With(`"after_kwh": null, "prior_days": 0, "register": true`+by("LastValueCarryForward")),
		st.With(`"after_kwh": 0.3, "register": true`, "ESCALATED"),
		st.With(day+by("ZeroFill"), "WRONG_METHOD"), st.With(`"no_use_proven": true`+by("ZeroFill")),
		st.With(week+by("PriorPeriodAverage")), st.With(`"until": "2026-10-20T00:15:00Z"`, "ESCALATED"), st.With(`"until": "2026-10-20T00:15:00Z", "reviewed": true`),
	)
}
