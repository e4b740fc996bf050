package process

import (
	"fmt"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestMako(t *testing.T) {
	st.Run(t, Mako, `"outbox": "delivered", "aperak": "positive"`,
		st.With(`"aperak": "negative", "reason": "Z10", "state": "failed"`, "NEGATIVE_APERAK"),
		st.At("2026-10-13 10:44", `"aperak": "none"`),
		st.At("2026-10-13 10:45", `"aperak": "none"`, "PARTNER_SILENT"),
		st.At("2026-10-13 10:44", `"aperak": "none", "outbox": "queued"`),
		st.At("2026-10-13 10:45", `"aperak": "none", "outbox": "queued"`, "NEVER_SENT"),
		st.With(`"aperak": "none", "outbox": "dead_letter"`, "NEVER_SENT"),
		st.With(`"aperak": "none", "sparte": "gas"`),
		st.At("2026-10-16 23:59", `"aperak": "none", "sparte": "gas", "pid": "44001", "outbox": "queued"`),
		st.At("2026-10-17 00:00", `"aperak": "none", "sparte": "gas", "pid": "44001", "outbox": "queued"`, "NEVER_SENT"),
		st.With(`"pid_supported": false, "nb_contract": false`, "PID_UNSUPPORTED", "MASTER_DATA_MISSING"),
		st.With(`"master_data": false, "state": "completed"`),
		st.With(`"state": "failed"`, "CAUSE_UNKNOWN"),
	)
}

func TestDeadlineAlert(t *testing.T) {
	const running = `"state": "running"`
	rows := []st.Row{
		st.At("2026-10-14 08:59", running),
		st.At("2026-10-14 09:00", running, "WARNING"),
		st.At("2026-10-14 10:29", running, "WARNING"),
		st.At("2026-10-14 10:30", running, "CRITICAL"),
		st.At("2026-10-14 10:59", running, "CRITICAL"),
		st.At("2026-10-14 11:00", running, "BREACH"),
		st.With(running + `, "due_at": "2026-11-10T12:00:00Z"`),
		st.With(running+`, "family": null`, st.Unknown),
	}
	for family, last := range map[string]int{"gas_anmeldung": 19, "wim_kuendigung": 16, "wim_anmeldung": 20, "wim_ende": 22, "wim_verpflichtung": 14} {
		fields := fmt.Sprintf(`%s, "family": %q`, running, family)
		rows = append(rows, st.At(fmt.Sprintf("2026-10-%d 23:59", last), fields, "CRITICAL"), st.At(fmt.Sprintf("2026-10-%d 00:00", last+1), fields, "BREACH"))
	}
	st.Run(t, DeadlineAlert, `"state": "completed"`, rows...)
}

func TestProcessd(t *testing.T) {
	st.Run(t, Processd, `"contract_from": "2026-11-01"`,
		st.With(`"malo": "41373559242"`, "MALO_INVALID"),
		st.With(`"meter_until": "2026-11-01"`),
		st.With(`"meter_until": "2026-10-31"`, "METER_INACTIVE"),
		st.With(`"contract_from": "2026-11-02"`, "NO_CONTRACT"),
		st.With(`"contract_from": null`, "NO_CONTRACT"),
		st.With(`"supplier_published": false, "bilanzierungsgebiet": ""`, "PARTNER_UNPUBLISHED", "GRID_RECORD_MISSING"),
		st.With(`"sperrauftrag": "open"`, "SPERRAUFTRAG_BLOCKS"),
		st.With(`"sperrauftrag": "lifted"`),
	)
}

// rates gives our own suppliers 98 %, and the others so many in a thousand.
func rates(others int) string {
	return fmt.Sprintf(`"groups": [{"sparte": "gas", "affiliated": true, "total": 1000, "straight_through": 980},
		{"sparte": "gas", "affiliated": false, "total": 1000, "straight_through": %d},
		{"sparte": "strom", "affiliated": false, "total": 0, "straight_through": 0}]`, others)
}

func TestCompliance(t *testing.T) {
	st.Run(t, Compliance, rates(1000),
		st.With(rates(950)), st.With(rates(949), "AT_RISK"), st.With(rates(930), "AT_RISK"), st.With(rates(929), "VIOLATION"),
		st.With(`"groups": []`, st.Unknown),
	)
}

func TestRegulatoryReporting(t *testing.T) {
	st.Run(t, RegulatoryReporting, rates(980),
		st.With(rates(930)), st.With(rates(929), "PARITY_GAP"), st.With(rates(929)+`, "reported": true`),
		st.With(`"target_percent": 98`), st.With(`"target_percent": 98.1`, "BELOW_TARGET"),
		st.With(`"report_due_on": "2026-11-25"`), st.With(`"report_due_on": "2026-11-24"`, "SUBMISSION_DUE"),
	)
}
