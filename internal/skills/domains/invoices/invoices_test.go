package invoices

import (
	"fmt"
	"strings"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func earlier(amounts ...string) string {
	for i, gross := range amounts {
		amounts[i] = fmt.Sprintf(`{"period_to": "2026-08-31", "gross_eur": %q, "estimated": false}`, gross)
	}
	return `"earlier": [` + strings.Join(amounts, ", ") + "]"
}

func closing(meter string, kwh int, estimated bool) string {
	return fmt.Sprintf(`"closing": {"meter": %q, "kwh": %d, "estimated": %t}`, meter, kwh, estimated)
}

func TestAnomaly(t *testing.T) {
	const odd = `"gross_eur": 130, `
	st.Run(t, Anomaly, earlier("90", "110")+`, "gross_eur": 100, "price_rose_on": null`,
		st.With(`"gross_eur": 120`), st.With(`"gross_eur": "120.01"`, "ANOMALOUS"),
		st.With(`"gross_eur": 80`), st.With(`"gross_eur": "79.99"`, "ANOMALOUS"),
		st.With(`"gross_eur": 150`, "ANOMALOUS"), st.With(`"gross_eur": "150.01"`, "CRITICAL"),
		st.With(earlier("10")), st.With(earlier()), st.With(earlier("0", "0"), "CRITICAL"),
		st.With(earlier("100", "100", "200"), "ANOMALOUS"), st.With(earlier("100", "100", "100", "900")),
		st.With(closing("Z2", 5, false)), st.With(odd+closing("Z2", 5, false), "ANOMALOUS", "METER_EXCHANGE"),
		st.With(odd+`"price_rose_on": "15.9.2026"`, "ANOMALOUS", "TARIFF_CHANGE"),
		st.With(odd+closing("Z1", 1600, true), "ANOMALOUS", "QUALITY_SUBSTITUTION"),
		st.With(closing("Z1", 1000, false)), st.With(closing("Z1", 999, false), "DATA_ERROR"), st.With(odd+closing("Z1", 1000, false), "ANOMALOUS", "DATA_ERROR"),
		st.With(`"period_from": "2026-08-31"`, "PERIOD_BROKEN"), st.With(`"period_from": "2026-09-02"`, "PERIOD_BROKEN"),
		st.With(closing("Z1", 1600, true)+`, "earlier": [{"period_to": "2026-08-31", "gross_eur": 100, "estimated": true}]`, "CONSECUTIVE_ESTIMATES"),
	)
}

func TestGuard(t *testing.T) {
	without := func(item string) string {
		return strings.Replace(`"shown": {"amount": true, "readings": true, "price_factors": true, "nb_code": true, "fuel_mix": true}`, item+`": true`, item+`": false`, 1)
	}
	st.Run(t, Guard, `"guaranteed_until": "2026-09-14"`,
		st.With(`"guaranteed_until": "2026-09-15"`, "PREISGARANTIE_VIOLATION"), st.With(`"guaranteed_until": null`),
		st.With(`"pay_by": null`, "SECT40_BETRAG_OR_FAELLIGKEIT_MISSING"), st.With(without("amount"), "SECT40_BETRAG_OR_FAELLIGKEIT_MISSING"),
		st.With(`"dynamic_tariff": true`, "SECT41A_IMSYS_REQUIRED"), st.With(`"dynamic_tariff": true, "imsys": true`),
		st.With(`"gross_eur": "238.01"`), st.With(`"gross_eur": "238.02"`, "ARITHMETIC_INVARIANT"),
		st.With(`"vat_percent": 7`, "ARITHMETIC_INVARIANT"), st.With(`"lines": [{"kind": "levy", "net_eur": "199.98"}]`, "ARITHMETIC_INVARIANT"),
		st.With(`"vat_percent": 7, "vat_eur": 14, "gross_eur": 214`), st.With(`"vat_percent": 0, "vat_eur": 0, "gross_eur": 200`),
		st.With(`"vat_percent": 16, "vat_eur": 32, "gross_eur": 232`, "INVALID_MWST_RATE"),
		st.With(`"number": ""`, "SECT40_BERECHNUNGSFAKTOREN_MISSING"), st.With(without("readings"), "SECT40_BERECHNUNGSFAKTOREN_MISSING"),
		st.With(without("nb_code"), "SECT40_NB_CODE_MISSING"),
		st.With(`"lines": [{"kind": "energy", "net_eur": 200}]`, "SECT40_UMLAGEN_NOT_ITEMISED"),
		st.With(without("fuel_mix"), "SECT42_ENERGIEMIX_MISSING"), st.With(without("fuel_mix")+`, "sparte": "gas"`),
	)
}

func TestJahresabrechnung(t *testing.T) {
	const owes = `"instalments_eur": 200, "payable_eur": 100, `
	st.Run(t, Jahresabrechnung, `"credit": "paid"`,
		st.With(`"months": [{"month": "2026-07", "estimated": true}]`, "DATA_MISSING", "ESTIMATE_UNSIGNED"),
		st.With(`"prices_until": "2026-08-31"`), st.With(`"prices_until": "2026-08-30"`, "PRICES_INCOMPLETE"),
		st.With(`"payable_eur": "-40.01", "comparisons": false`, "BALANCE_WRONG", "COMPARISON_MISSING"),
		st.With(`"issued_on": "2026-10-13"`, "ISSUED_LATE"),
		st.At("2026-10-12 23:59", `"issued_on": null`), st.At("2026-10-13 00:00", `"issued_on": null`, "ISSUED_LATE"),
		st.With(owes+`"pay_by": "2026-10-26"`), st.With(owes+`"pay_by": "2026-10-25"`, "DUE_TOO_EARLY"),
		st.At("2026-10-26 23:59", `"credit": null`), st.At("2026-10-27 00:00", `"credit": null`, "CREDIT_UNPAID"),
		st.With(`"credit": "offset"`, "CREDIT_UNPAID"), st.With(`"credit": "offset", "final": false`),
	)
}

func TestVPP(t *testing.T) {
	one := func(kwh, net, gross string) string {
		return fmt.Sprintf(`{"kwh": %s, "net_eur": %s, "gross_eur": %s, "regulatory_basis": "Art. 17", "tx_id": "T1", "sr_id": "C1"}`, kwh, net, gross)
	}
	settled := func(all ...string) string { return `"settlements": [` + strings.Join(all, ", ") + "]" }
	right := one("10", "2", "2.38")
	st.Run(t, VPP, settled(right),
		st.At("2026-10-13 12:25", settled()), st.At("2026-10-13 12:26", settled(), "ESCALATE_MISSING_SETTLEMENT"),
		st.With(settled(right, right), "ESCALATE_DUPLICATE_SETTLEMENT"),
		st.With(`"contract_eur_per_kwh": null`, "ESCALATE_MISSING_CONTRACT"),
		st.With(settled(one("10.01", "2", "2.38"))), st.With(settled(one("10.02", "2", "2.38")), "REVIEW_ARITHMETIC"),
		st.With(settled(one("10", "3", "3.57")), "REVIEW_ARITHMETIC"), st.With(settled(one("10", "2", "2.14")), "REVIEW_ARITHMETIC"),
		st.With(settled(`{"kwh": 10, "net_eur": 2, "gross_eur": 2.38}`), "REVIEW_REFERENCES"),
	)
}
