package specialist_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
	st "github.com/klaerfall/klaerfall/internal/skills/specialist/specialisttest"
)

type Deposit struct {
	Amount   decimal.Decimal `json:"amount_eur" jsonschema:"What the customer has paid in."`
	EndedOn  calendar.Date   `json:"ended_on,omitzero" jsonschema:"The contract's last day."`
	RepaidOn calendar.Date   `json:"repaid_on,omitzero" jsonschema:"When it was paid back."`
}

var deposits = sp.Describe[Deposit](sp.Kind{Name: "deposit", Key: "deposit_id", About: "A customer's deposit."})

func Deposits() *sp.Specialist {
	s := sp.New(deposits, sp.Profile{
		Slug: "deposits", Name: "Deposits", Goal: "Pay each deposit back in time.",
		Arm: sp.LF, Desk: sp.CreditControl, Window: "2WT", Events: []string{"de.accounting.deposit.updated"},
		Advice:  sp.Text{English: "Pay the deposit back.", German: "Zahlen Sie die Kaution zurück."},
		Example: `{"amount_eur": "150.00", "ended_on": "2026-09-30"}`,
	})
	within := s.Ours("repay_werktage", "10", "The time from the contract's end to the repayment.")
	s.Check("NOT_REPAID", 50, "A deposit has not been paid back", "Eine Kaution wurde nicht zurückgezahlt",
		func(d *Deposit, now sp.Clock) sp.Verdict {
			held := d.Amount.IsPositive() && !d.EndedOn.IsZero() && d.RepaidOn.IsZero()
			return sp.When(held && now.Over(now.Add(d.EndedOn, within.N())), "amount_eur", d.Amount)
		})
	return s.Specialist
}

func TestDeposits(t *testing.T) {
	st.Run(t, Deposits, `"repaid_on": "2026-10-05"`,
		st.At("2026-10-14 23:59", `"repaid_on": null`),
		st.At("2026-10-15 00:00", `"repaid_on": null`, "NOT_REPAID"),
	)
}

func TestTheGuideShowsThisCode(t *testing.T) {
	guide, unread := os.ReadFile("../../../docs/writing-a-specialist.md")
	source, err := os.ReadFile("guide_test.go")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(guide), -1)
	if err != nil || unread != nil || len(blocks) != 3 {
		t.Fatal(err, unread, len(blocks))
	}
	for _, block := range blocks {
		if !strings.Contains(string(source), block[1]) {
			t.Errorf("the guide has code that is not here:\n%s", block[1])
		}
	}
}

func TestARecordThatArithmeticWouldChokeOnIsRefused(t *testing.T) {
	for _, record := range []string{
		`null`, `[]`, `{}`, `{"amount_eur": null}`, `{"amount_eur": ""}`, `{"amount_eur": "1,50"}`, `{"amount_eur": "1e999999999"}`, `{"amount_eur": 1e-999999999}`,
		`{"amount_eur": 1, "amount_eur": 2}`, `{"AMOUNT_EUR": 1}`, `{"amount_eur": 1, "ended_on": "9999-12-31"}`, `{"amount_eur": 1, "ended_on": "2026-02-30"}`,
	} {
		if _, err := Deposits().Judge([]byte(record), sp.Clock{}); !errors.Is(err, sp.ErrShape) {
			t.Errorf("%s gives %v", record, err)
		}
	}
}
