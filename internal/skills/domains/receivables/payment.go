package receivables

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Account is a customer's, with all steps towards cutting the supply off.
type Account struct {
	Items      []Item           `json:"items" jsonschema:"What is unpaid."`
	Instalment *decimal.Decimal `json:"instalment_eur,omitempty" jsonschema:"The monthly instalment, if there is one."`
	Annual     *decimal.Decimal `json:"annual_eur,omitempty" jsonschema:"The expected annual bill, if there is none."`
	Debits     []Debit          `json:"failed_debits" jsonschema:"The direct debits that have failed, and are not dealt with."`
	Dunnings   []int            `json:"dunning_stages" jsonschema:"The stage of each reminder for these items."`

	Threat    Letter        `json:"threat,omitzero" jsonschema:"The threat to cut off."`
	Notice    Letter        `json:"notice,omitzero" jsonschema:"The latest announcement of the day."`
	CutOffOn  calendar.Date `json:"cut_off_on,omitzero" jsonschema:"The day that is planned."`
	AskedOn   calendar.Date `json:"plan_asked_on,omitzero" jsonschema:"When the customer asked for a plan of instalments."`
	OfferedOn calendar.Date `json:"plan_offered_on,omitzero" jsonschema:"When one was offered."`
	Accepted  bool          `json:"plan_accepted,omitzero" jsonschema:"Whether the customer has accepted it."`
	BrokenOn  calendar.Date `json:"plan_broken_on,omitzero" jsonschema:"When the customer failed to keep it."`
}

// An Item is an unpaid amount.
type Item struct {
	Amount decimal.Decimal `json:"amount_eur" jsonschema:"How much. A credit is negative."`
	DueOn  calendar.Date   `json:"due_on" jsonschema:"Its due date."`
	State  string          `json:"state" enum:"open disputed deferred contested_increase arbitration" jsonschema:"Only an open one counts towards a cut-off."`
}

// A Debit has failed.
type Debit struct {
	Reason   string `json:"reason" jsonschema:"Such as AC01, MD01 or AM04."`
	Settled  bool   `json:"settled" jsonschema:"Whether the money had arrived. If not, the bank refused it by pain.002."`
	Reversed bool   `json:"reversed" jsonschema:"Whether the ledger has taken it back."`
}

// A Letter has reached the customer.
type Letter struct {
	On     calendar.Date `json:"on" jsonschema:"When."`
	Reason bool          `json:"gives_reason" jsonschema:"Whether it says why."`
	Costs  bool          `json:"gives_costs" jsonschema:"Whether it names the costs."`
}

var accounts = sp.Describe[Account](sp.Kind{Name: "account", Key: "account_id", About: "A customer's account.", Personal: true, Lasting: true})

func (a *Account) arrears(now sp.Clock) decimal.Decimal {
	return sp.Sum(a.Items, func(i Item) decimal.Decimal {
		if i.State == "open" && now.Over(i.DueOn) {
			return i.Amount
		}
		return decimal.Zero
	})
}

func (a *Account) planned() bool { return !a.CutOffOn.IsZero() }

func (a *Account) planHolds() bool { return a.Accepted && a.BrokenOn.IsZero() }

// Payment sorts failed debits, and keeps a cut-off from going ahead without its conditions.
func Payment() *sp.Specialist {
	s := sp.New(accounts, sp.Profile{
		Slug: "payment-reconciliation", Name: "Payments and cut-offs", Goal: "Book failed debits rightly, and let no cut-off skip a step.",
		Arm: sp.LF, Desk: sp.CreditControl, Window: "1WT",
		Events: []string{
			"de.accounting.sperrankuendigung", "de.accounting.sperrandrohung", "de.accounting.payment.due", "de.accounting.bankruecklast",
			"de.accounting.sepa.collection-rejected", "de.accounting.abwendung.angeboten", "de.accounting.abwendung.gebrochen",
		},
		Advice: sp.Text{English: "Correct the account, and stop any cut-off until all its steps are in order.", German: "Korrigieren Sie das Konto und halten Sie jede Sperrung an, bis alle Schritte stimmen."},
		Example: `{"items": [{"amount_eur": "160.00", "due_on": "2026-09-01", "state": "open"}], "instalment_eur": "80.00", "failed_debits": [], "dunning_stages": [1, 2],
			"threat": {"on": "2026-10-01", "gives_reason": true, "gives_costs": true}, "notice": {"on": "2026-10-16", "gives_reason": true, "gives_costs": true},
			"cut_off_on": "2026-10-21", "plan_offered_on": "2026-10-16"}`,
	})
	var (
		instalments = s.Claimed("arrears_instalments", "2", "§ 41f EnWG", "The least arrears for a cut-off, in monthly instalments.")
		divisor     = s.Claimed("arrears_annual_divisor", "6", "§ 41f EnWG", "Without instalments, the annual bill is divided by this.")
		floor       = s.Claimed("arrears_eur", "100.00", "§ 41f EnWG", "The least arrears in any case. That it is a floor is our reading.")
		threat      = s.Claimed("threat_days", "28", "§ 41f EnWG", "The time from the threat to the cut-off.")
		notice      = s.Claimed("notice_werktage", "8", "§ 41f EnWG", "The time from the announcement to the cut-off, counted as the market counts.")
		offer       = s.Claimed("offer_days", "7", "§ 41g Abs. 1 EnWG", "The time to offer a plan that was asked for.")
	)
	// grounds is a hit if applies does, and whether the arrears are enough is as wanted.
	grounds := func(wanted bool, applies func(*Account) bool) func(*Account, sp.Clock) sp.Verdict {
		return func(a *Account, now sp.Clock) sp.Verdict {
			if !applies(a) {
				return sp.Verdict{}
			}
			arrears := a.arrears(now)
			enough := !arrears.LessThan(floor.Value)
			switch {
			case !enough:
			case a.Instalment != nil && a.Instalment.IsPositive():
				enough = !arrears.LessThan(a.Instalment.Mul(instalments.Value))
			case a.Annual != nil:
				enough = !arrears.Mul(divisor.Value).LessThan(*a.Annual)
			default:
				return sp.Lacks("annual_eur")
			}
			return sp.When(enough == wanted, "arrears_eur", arrears)
		}
	}

	s.Check("BLOCKED_ARREARS", 95, "A cut-off is planned, and the arrears are too small", "Eine Sperrung steht an, doch der Rückstand reicht nicht aus",
		grounds(false, (*Account).planned))
	s.Check("BLOCKED_THREAT", 90, "A cut-off is planned without a full threat in time", "Eine Sperrung steht ohne vollständige, rechtzeitige Androhung an",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.When(a.planned() && (!a.Threat.whole() || a.CutOffOn.Before(a.Threat.On.AddDays(threat.N()))), "cut_off_on", a.CutOffOn).By(a.CutOffOn.At(0, 0))
		})
	s.Check("BLOCKED_NOTICE", 90, "A cut-off is planned without a full announcement in time", "Eine Sperrung steht ohne vollständige, rechtzeitige Ankündigung an",
		func(a *Account, now sp.Clock) sp.Verdict {
			if !a.planned() {
				return sp.Verdict{}
			}
			last := now.Add(a.CutOffOn, -notice.N())
			if a.Notice.On.IsZero() {
				return sp.When(now.Over(last), "last_day", last).By(a.CutOffOn.At(0, 0))
			}
			stale := a.Notice.On.Before(a.Threat.On) || a.Notice.On.Before(a.BrokenOn) // a broken plan needs a new one
			return sp.When(!a.Notice.whole() || stale || last.Before(a.Notice.On), "last_day", last).By(a.CutOffOn.At(0, 0))
		})
	s.Check("BLOCKED_PLAN_ACCEPTED", 95, "A cut-off is planned though a plan of instalments holds", "Eine Sperrung steht an, obwohl eine Abwendungsvereinbarung gilt",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.When(a.planned() && a.planHolds(), "cut_off_on", a.CutOffOn).By(a.CutOffOn.At(0, 0))
		})
	s.Check("OFFER_LATE", 75, "No plan of instalments was offered in time", "Eine Abwendungsvereinbarung wurde nicht rechtzeitig angeboten",
		func(a *Account, now sp.Clock) sp.Verdict {
			last := a.Notice.On
			if asked := a.AskedOn.AddDays(offer.N()); !a.AskedOn.IsZero() && (last.IsZero() || asked.Before(last)) {
				last = asked
			}
			if last.IsZero() || a.Accepted {
				return sp.Verdict{}
			}
			return now.Missed(last, a.OfferedOn)
		})
	s.Check("SPERR_REQUIRED", 50, "The arrears allow a threat to cut off", "Der Rückstand erlaubt eine Sperrandrohung",
		grounds(true, func(a *Account) bool { return a.Threat.On.IsZero() && !a.planned() && !a.planHolds() }))
	s.Check("RETURNED", 55, "A returned debit has not been reversed", "Eine Rücklastschrift wurde nicht zurückgebucht",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.Among("failed_debits", a.Debits, func(d Debit) bool { return d.Settled && !d.Reversed })
		})
	s.Check("REVERSED_UNSETTLED", 60, "A debit that never arrived has been reversed", "Eine nie eingegangene Lastschrift wurde zurückgebucht",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.Among("failed_debits", a.Debits, func(d Debit) bool { return !d.Settled && d.Reversed })
		})
	s.Check("COLLECTION_REFUSED", 35, "The bank has refused a debit", "Die Bank hat eine Lastschrift abgelehnt",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.Among("failed_debits", a.Debits, func(d Debit) bool { return !d.Settled && !d.Reversed })
		})
	s.Check("STAGE_REPEATED", 45, "A dunning stage has been repeated", "Eine Mahnstufe wurde wiederholt",
		func(a *Account, _ sp.Clock) sp.Verdict {
			return sp.When(len(slices.Compact(slices.Sorted(slices.Values(a.Dunnings)))) < len(a.Dunnings), "dunning_stages", a.Dunnings)
		})
	return s.Specialist
}

func (l Letter) whole() bool { return !l.On.IsZero() && l.Reason && l.Costs }
