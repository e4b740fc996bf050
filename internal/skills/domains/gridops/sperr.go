package gridops

import (
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	sp "github.com/klaerfall/klaerfall/internal/skills/specialist"
)

// Order is a supplier's to cut a location off.
type Order struct {
	Date       calendar.Date `json:"date" jsonschema:"The day that it names."`
	Fixed      bool          `json:"fixed" jsonschema:"Whether that is a fixed day (DTM+203), and not the earliest (DTM+469)."`
	ExecutedOn calendar.Date `json:"executed_on,omitzero" jsonschema:"When it was carried out, or tried in vain."`
	Cancelled  bool          `json:"cancelled,omitzero" jsonschema:"Whether the supplier has withdrawn it."`
	IFTSTA     string        `json:"iftsta" enum:"none retrying sent abandoned" jsonschema:"The state of the report 21039 to the supplier."`
	Stuck      int           `json:"reports_stuck" jsonschema:"How many such reports are stuck in all."`
}

var orders = sp.Describe[Order](sp.Kind{Name: "sperrauftrag", Key: "order_id", About: "An order to cut a location off."})

// Sperrd watches an order to cut off, and the report on it.
func Sperrd() *sp.Specialist {
	s := sp.New(orders, sp.Profile{
		Slug: "sperrd", Name: "Cut-off orders", Goal: "Have each order to cut off carried out and reported in time.",
		Arm: sp.NB, Desk: sp.GridOperations, Window: "1WT", Events: []string{"de.accounting.sperrauftrag", "de.sperr.updated", "de.mako.process.completed"},
		Advice:  sp.Text{English: "Have the order carried out, and its report sent to the supplier.", German: "Lassen Sie den Auftrag ausführen und die Rückmeldung an den Lieferanten senden."},
		Example: `{"date": "2026-10-13", "fixed": false, "iftsta": "none", "reports_stuck": 0}`,
	})
	var (
		window = s.Claimed("execute_werktage", "6", "GPKE Teil 2, 3.5.1.2", "The time after the earliest day within which it is carried out.")
		report = s.Claimed("report_werktage", "1", "GPKE Teil 2, 3.5", "The time after that for the report.")
		lead   = s.Ours("warning_werktage", "1", "How long before its last day an open order is raised.")
		outage = s.Ours("outage_reports", "5", "How many stuck reports mean an outage.")
	)
	// reportLate leaves alone one that is on its way and within its time.
	reportLate := func(o *Order, now sp.Clock) bool {
		return !o.ExecutedOn.IsZero() && (o.IFTSTA == "none" || o.IFTSTA == "retrying") && now.Over(now.Add(o.ExecutedOn, report.N()))
	}
	s.Check("BREACH_EXECUTION", 80, "The order was not carried out in time", "Der Auftrag wurde nicht fristgerecht ausgeführt",
		func(o *Order, now sp.Clock) sp.Verdict {
			if o.Cancelled || o.Fixed {
				return sp.Verdict{}
			}
			return now.Missed(now.Add(o.Date, window.N()), o.ExecutedOn)
		})
	s.Check("BREACH_FIXED_DATE", 80, "The order's fixed day was not kept", "Der feste Termin des Auftrags wurde nicht eingehalten",
		func(o *Order, now sp.Clock) sp.Verdict {
			if o.Cancelled || !o.Fixed {
				return sp.Verdict{}
			}
			return now.Missed(o.Date, o.ExecutedOn)
		})
	s.Check("BREACH_TOO_EARLY", 90, "The location was cut off before the order's day", "Die Lokation wurde vor dem Termin des Auftrags gesperrt",
		func(o *Order, _ sp.Clock) sp.Verdict {
			return sp.When(!o.ExecutedOn.IsZero() && o.ExecutedOn.Before(o.Date), "date", o.Date, "executed_on", o.ExecutedOn)
		})
	s.Check("BREACH_REPORT", 80, "The report to the supplier has been given up", "Die Rückmeldung an den Lieferanten wurde aufgegeben",
		func(o *Order, _ sp.Clock) sp.Verdict { return sp.When(o.IFTSTA == "abandoned") })
	s.Check("AT_RISK", 50, "The order's time is nearly up", "Die Frist des Auftrags läuft bald ab",
		func(o *Order, now sp.Clock) sp.Verdict {
			last := now.Add(o.Date, window.N())
			return sp.When(!o.Cancelled && !o.Fixed && o.ExecutedOn.IsZero() && now.Begun(now.Add(last, -lead.N())) && !now.Over(last), "last_day", last).By(sp.End(last))
		})
	s.Check("REPORT_LATE", 50, "The report to the supplier is late", "Die Rückmeldung an den Lieferanten verspätet sich",
		func(o *Order, now sp.Clock) sp.Verdict {
			return sp.When(reportLate(o, now), "executed_on", o.ExecutedOn, "iftsta", o.IFTSTA)
		})
	s.Check("REPORTS_OUT", 75, "Many reports are stuck, which points to an outage", "Viele Rückmeldungen hängen, was auf eine Störung deutet",
		func(o *Order, now sp.Clock) sp.Verdict {
			return sp.When(o.Stuck >= outage.N() && (o.IFTSTA == "abandoned" || reportLate(o, now)))
		})
	return s.Specialist
}
