package receivables

import (
	"fmt"
	"testing"

	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

func TestBilling(t *testing.T) {
	const (
		open = `"closed": false, "preisblatt": [{"product": "1-01-1-002", "price_eur": "0.082"}]`
		mmm  = `, "lines": [{"product": "mmm", "price_eur": "0.082", "net_eur": 82}]`
	)
	st.Run(t, Billing, `"closed": true`,
		st.With(open, "AUTO_RESOLVABLE"),
		st.With(`"closed": false`, "PRICE_DIFFERS"),
		st.With(open+`, "period_to": "2026-09-01"`, "AUTO_RESOLVABLE"), st.With(open+`, "period_to": "2026-08-31"`, "PERIOD_INVALID"),
		st.With(open+`, "net_eur": "82.01"`, "AUTO_RESOLVABLE"), st.With(open+`, "net_eur": "82.02"`, "LINES_DIFFER", "GROSS_DIFFERS"),
		st.With(open+`, "gross_eur": "97.56"`, "GROSS_DIFFERS"),
		st.With(open+`, "lines": [{"product": "9", "price_eur": 1, "net_eur": 82}]`, "PRODUCT_UNKNOWN"),
		st.With(`"closed": false, "preisblatt": []`, st.Unknown),
		st.With(open+mmm, st.Unknown),
		st.With(open+mmm+`, "mmm_eur_per_kwh": "0.0820"`, "AUTO_RESOLVABLE"), st.With(open+mmm+`, "mmm_eur_per_kwh": "0.0821"`, "MMM_PRICE_DIFFERS"),
	)
}

func TestReconciliation(t *testing.T) {
	const unpaid = `"booked_eur": 0`
	st.Run(t, Reconciliation, `"booked_eur": 1190`,
		st.At("2026-10-16 23:59", unpaid), st.At("2026-10-17 00:00", unpaid, "REMINDER"),
		st.At("2026-10-30 23:59", unpaid+`, "dunning": "reminder"`), st.At("2026-10-31 00:00", unpaid+`, "dunning": "reminder"`, "FEE"),
		st.At("2026-11-13 23:59", unpaid+`, "dunning": "fee"`), st.At("2026-11-14 00:00", unpaid+`, "dunning": "fee"`, "SPERR"),
		st.At("2027-01-01 00:00", unpaid, "REMINDER"),
		st.With(unpaid+`, "remadv": "33002", "disputed_eur": 1190`, "DISPUTED"),
		st.With(unpaid+`, "remadv": "33002", "disputed_eur": "1190.01"`, "DISPUTED", "DISPUTE_EXCEEDS_INVOICE"),
		st.With(`"remadv": "33001", "advised_eur": 1190`), st.With(`"remadv": "33001", "advised_eur": 1000`, "PARTIAL"),
		st.With(`"booked_eur": "1189.99"`, "PARTIAL", "REMINDER"),
	)
}

func TestPayment(t *testing.T) {
	owes := func(amount, state string) string {
		return fmt.Sprintf(`"items": [{"amount_eur": %s, "due_on": "2026-09-01", "state": %q}, {"amount_eur": 900, "due_on": "2026-11-10", "state": "open"}]`, amount, state)
	}
	letter := func(name, on string, costs bool) string {
		return fmt.Sprintf(`%q: {"on": %q, "gives_reason": true, "gives_costs": %t}`, name, on, costs)
	}
	debit := func(settled, reversed bool) string {
		return fmt.Sprintf(`"failed_debits": [{"reason": "AM04", "settled": %t, "reversed": %t}]`, settled, reversed)
	}
	const (
		small, yearly = `, "instalment_eur": 20`, `, "instalment_eur": null, "annual_eur": 1200`
		calm          = `"cut_off_on": null, "threat": null, "notice": null`
	)
	st.Run(t, Payment, `"cut_off_on": "2026-10-29"`,
		st.With(owes("159.99", "open"), "BLOCKED_ARREARS"),
		st.With(owes("500", "disputed"), "BLOCKED_ARREARS"), st.With(owes("500", "arbitration"), "BLOCKED_ARREARS"),
		st.With(owes("100", "open")+small), st.With(owes("99.99", "open")+small, "BLOCKED_ARREARS"),
		st.With(owes("200", "open")+yearly), st.With(owes("199.99", "open")+yearly, "BLOCKED_ARREARS"),
		st.With(`"instalment_eur": null`, st.Unknown), st.With(`"instalment_eur": null, "threat": null`, "BLOCKED_THREAT"),
		st.With(`"cut_off_on": "2026-10-28"`, "BLOCKED_THREAT"), st.With(`"threat": null`, "BLOCKED_THREAT"), st.With(letter("threat", "2026-10-01", false), "BLOCKED_THREAT"),
		st.With(letter("notice", "2026-10-19", true)), st.With(letter("notice", "2026-10-20", true), "BLOCKED_NOTICE"), st.With(letter("notice", "2026-10-19", false), "BLOCKED_NOTICE"),
		st.At("2026-10-19 23:59", `"notice": null`), st.At("2026-10-20 00:00", `"notice": null`, "BLOCKED_NOTICE"),
		st.With(`"plan_accepted": true`, "BLOCKED_PLAN_ACCEPTED"),
		st.With(`"plan_accepted": true, "plan_broken_on": "2026-10-15"`), st.With(`"plan_accepted": true, "plan_broken_on": "2026-10-17"`, "BLOCKED_NOTICE"),
		st.With(`"plan_offered_on": "2026-10-17"`, "OFFER_LATE"), st.With(`"plan_offered_on": null`, "OFFER_LATE"),
		st.With(`"plan_asked_on": "2026-10-02", "plan_offered_on": "2026-10-09"`), st.With(`"plan_asked_on": "2026-10-02", "plan_offered_on": "2026-10-10"`, "OFFER_LATE"),
		st.With(calm, "SPERR_REQUIRED"), st.With(calm+", "+owes("159.99", "open")), st.With(calm+`, "plan_accepted": true`),
		st.With(debit(true, true)), st.With(debit(true, false), "RETURNED"), st.With(debit(false, true), "REVERSED_UNSETTLED"), st.With(debit(false, false), "COLLECTION_REFUSED"),
		st.With(`"dunning_stages": [1, 2, 1]`, "STAGE_REPEATED"),
	)
}
