package metering

import (
	"fmt"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestMSBHistory(t *testing.T) {
	const ended = `"session_ended_at": "2026-10-13T08:00:00Z", `
	st.Run(t, MSBHistory, `"master_msb": "9900000000029"`,
		st.With(`"master_msb": "9900000000011"`, "CONFLICT"), st.With(`"devices": []`, st.Unknown),
		st.With(`"quality_warnings": ["2026-09-16", "2026-10-16"]`),
		st.With(`"quality_warnings": ["2026-09-17"]`, "TRANSITION"), st.With(`"quality_warnings": ["2026-10-15"]`, "TRANSITION"),
		st.With(ended+`"pushed_at": "2026-10-13T08:00:00Z"`), st.With(ended+`"pushed_at": "2026-10-13T08:01:00Z"`, "PUSH_WITHOUT_SESSION"),
		st.With(`"open_reading_orders": ["2026-10-27"]`), st.With(`"open_reading_orders": ["2026-10-26"]`, "ORDER_STUCK"),
	)
}

func TestMeterData(t *testing.T) {
	spans := func(good int, grade string, other int) string {
		const span = `{"grade": %q, "from": "2026-10-13T20:00:00Z", "until": "2026-10-13T22:00:00Z", "intervals": %d}`
		return fmt.Sprintf(`"spans": [`+span+", "+span+"]", "A", good, grade, other)
	}
	gap := spans(99, "F", 1)
	st.Run(t, MeterData, `"intervals": 100, `+spans(90, "C", 10),
		st.With(spans(89, "C", 11), "POOR_QUALITY"), st.With(spans(50, "B", 49), "PARTIAL"), st.With(`"spans": []`, "MISSING"),
		st.With(gap+`, "billing_from": "2026-10-13"`, "PARTIAL", "BILLING_AFFECTED"), st.With(gap+`, "billing_from": "2026-10-14"`, "PARTIAL"),
		st.With(gap+`, "billing_to": "2026-10-13"`, "PARTIAL", "BILLING_AFFECTED"), st.With(gap+`, "billing_to": "2026-10-12"`, "PARTIAL"),
	)
}

func TestSMGW(t *testing.T) {
	until := func(day string) string {
		return fmt.Sprintf(`"certificates": [{"valid_until": "2030-01-01", "revoked": false}, {"valid_until": %q, "revoked": false}]`, day)
	}
	st.Run(t, SMGW, until("2027-02-09"),
		st.With(until("2027-02-08"), "CERT_NOTICE"), st.With(until("2026-12-11"), "CERT_NOTICE"), st.With(until("2026-12-10"), "CERT_WARNING"),
		st.With(until("2026-11-18"), "CERT_WARNING"), st.With(until("2026-11-17"), "CERT_CRITICAL"), st.With(until("2026-01-01"), "CERT_CRITICAL"),
		st.With(`"certificates": [{"valid_until": "2030-01-01", "revoked": true}]`, "CERT_REVOKED"), st.With(`"certificates": []`, st.Unknown),
		st.With(`"cls_channels": [{"active": false}, {"active": true, "produktcode": "P", "sr_id": "C1", "valid_until": "2026-11-10"}]`),
		st.With(`"cls_channels": [{"active": true, "valid_until": "2026-11-09"}]`, "CLS_NO_PRODUCT", "CLS_EXPIRED", "CLS_NO_RESOURCE"),
		st.With(`"observed_at": "2026-10-13T10:00:00Z"`), st.With(`"observed_at": "2026-10-13T10:01:00Z"`, "COMMUNICATION_FAULT"),
	)
}
