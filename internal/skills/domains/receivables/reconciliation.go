package receivables

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Claim is an INVOIC to a market partner, with its answer and its payments.
type Claim struct {
	Gross    decimal.Decimal `json:"gross_eur" jsonschema:"The amount invoiced."`
	PayBy    calendar.Date   `json:"pay_by" jsonschema:"Its due date."`
	REMADV   string          `json:"remadv,omitzero" enum:"33001 33002" jsonschema:"The answer: 33001 confirms, and 33002 rejects."`
	Advised  decimal.Decimal `json:"advised_eur,omitzero" jsonschema:"What a 33001 says is paid."`
	Disputed decimal.Decimal `json:"disputed_eur,omitzero" jsonschema:"What a 33002 objects to."`
	Booked   decimal.Decimal `json:"booked_eur" jsonschema:"What the ledger has got."`
	Dunning  string          `json:"dunning" enum:"none reminder fee sperr" jsonschema:"The last step taken."`
}

var claims = sp.Describe[Claim](sp.Kind{Name: "claim", Key: "claim_id", About: "An INVOIC that a market partner owes."})

// Reconciliation matches a claim with its REMADV and the ledger, and names the dunning step that is due.
func Reconciliation() *sp.Specialist {
	s := sp.New(claims, sp.Profile{
		Slug: "invoice-reconciliation", Name: "Invoice reconciliation", Goal: "Match each claim with its remittance advice and the ledger.",
		Arm: sp.LF, Desk: sp.CreditControl, Window: "1WT", Events: []string{"de.invoic.payment.overdue", "de.invoic.receipt.settled", "de.invoic.receipt.disputed"},
		Advice:  sp.Text{English: "Clear the difference with the partner, or take the dunning step that is due.", German: "Klären Sie die Differenz mit dem Partner oder gehen Sie die fällige Mahnstufe."},
		Example: `{"gross_eur": "1190.00", "pay_by": "2026-10-09", "booked_eur": "0", "dunning": "none"}`,
	})
	steps, after := []string{"none", "reminder", "fee", "sperr"}, map[string]*sp.Limit{
		"reminder": s.Ours("reminder_days", "7", "The days overdue after which a reminder is due."),
		"fee":      s.Ours("fee_days", "21", "Those for a reminder with a fee."),
		"sperr":    s.Ours("sperr_days", "35", "Those for the last step."),
	}
	// step is due only after the one before it, and never on a claim that is in dispute.
	step := func(name string) func(*Claim, sp.Clock) sp.Verdict {
		return func(c *Claim, now sp.Clock) sp.Verdict {
			open, next := c.Gross.Sub(c.Booked), slices.Index(steps, name) == slices.Index(steps, c.Dunning)+1
			return sp.When(next && open.IsPositive() && c.REMADV != "33002" && now.Over(c.PayBy.AddDays(after[name].N())), "open_eur", open, "pay_by", c.PayBy)
		}
	}
	s.Check("DISPUTED", 50, "The partner has rejected the invoice", "Der Partner hat die Rechnung abgewiesen",
		func(c *Claim, _ sp.Clock) sp.Verdict {
			return sp.When(c.REMADV == "33002" && c.Booked.LessThan(c.Gross), "disputed_eur", c.Disputed, "gross_eur", c.Gross)
		})
	s.Check("DISPUTE_EXCEEDS_INVOICE", 55, "More is disputed than was invoiced", "Es wird mehr bestritten als berechnet wurde",
		func(c *Claim, _ sp.Clock) sp.Verdict {
			return sp.When(c.REMADV == "33002" && c.Disputed.GreaterThan(c.Gross), "disputed_eur", c.Disputed)
		})
	s.Check("PARTIAL", 40, "The payment differs from the invoice or from its advice", "Die Zahlung weicht von Rechnung oder Avis ab",
		func(c *Claim, _ sp.Clock) sp.Verdict {
			differs := !c.Booked.IsZero() && !c.Booked.Equal(c.Gross) || c.REMADV == "33001" && !c.Advised.Equal(c.Gross)
			return sp.When(differs, "gross_eur", c.Gross, "advised_eur", c.Advised, "booked_eur", c.Booked)
		})
	s.Check("REMINDER", 30, "A reminder is due", "Eine Zahlungserinnerung steht an", step("reminder"))
	s.Check("FEE", 45, "A reminder with a fee is due", "Eine Mahnung mit Gebühr steht an", step("fee"))
	s.Check("SPERR", 70, "The last dunning step is due", "Die letzte Mahnstufe steht an", step("sperr"))
	return s.Specialist
}
