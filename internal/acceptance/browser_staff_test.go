//go:build browser

package acceptance

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserAsksTheAnalystAndGetsAChart(t *testing.T) {
	inBrowser(t, func(w *world) {
		w.Restart(withModel(ranks))
		slowest := w.costsTime()
		p := w.arrives(desktop, "/", "operator-1")
		p.uses("link", "Analyst")
		p.reads("Who else can read this")
		p.audits(phone.dark(), desktop)
		p.writes("Your question", whichPartners)
		p.uses("button", "Ask")
		p.reads("It was " + slowest)
		p.finds("table", "Time open, by partner")
		p.reads("From 2 cases. Covered only from")
		widths, err := evaluate[[]float64](p.window, `[...document.querySelectorAll(".bars rect")].map((bar) => bar.getBoundingClientRect().width)`)
		w.check(err)
		w.equal("the second bar, in tenths of the first", int(10*widths[1]/widths[0]+0.5), 4)
		p.audits(phone.dark(), desktop)
		p.uses("link", "Analytics")
		p.uses("link", "Where the time went")
		p.reads("From 2 cases. Covered only from")
		p.audits(phone, desktop.dark())
	})
}

func TestBrowserProposesThroughMyAgentAndCannotApprove(t *testing.T) {
	inBrowser(t, func(w *world) {
		const words = "We will <b>ring</b> the partner."
		w.Restart(withModel(prepares("log_note", words)))
		c := w.declined()
		p := w.arrives(desktop, "/inbox/cases/"+c.ID, "operator-1")
		p.uses("link", "Ask my agent")
		p.writes("Your question", "What happened? Note that we will ring them.")
		p.uses("button", "Ask")
		p.reads(words)
		p.audits(phone.dark(), desktop)
		p.uses("button", "Remember")
		p.reads("Your agent will remember that")
		p.uses("button", "Propose it")
		p.reads("Prepared on behalf of operator-1")
		approves, err := evaluate[bool](p.window, `document.querySelector("#do-approve") !== null`)
		w.check(err)
		w.equal("the requester is offered to approve, and why not", []any{approves, w.read(c.ID).Refusal.Reason}, []any{false, "requester"})

		p.uses("link", "My agent")
		p.finds("heading", "Remembered facts (1)")
		p.audits(phone.dark(), desktop)
		p.uses("button", "Delete")
		p.finds("heading", "Remembered facts (0)")

		second := w.arrives(desktop, "/inbox/cases/"+c.ID, "operator-2")
		second.clicks("button", "Approve")
		second.reads("You approved")
		w.Settle()
		w.equal("the proposals", proposalStates(w.read(c.ID))[:2], []string{"rejected", "executed"})
	})
}

func TestBrowserAdoptsAnImprovementOfTheCrew(t *testing.T) {
	inBrowser(t, func(w *world) {
		w.bouncing()
		p := w.arrives(desktop, "/inbox/?view=improvements", "operator-1")
		p.uses("link", "bounces")
		p.reads("2 of our mails have come back")
		p.finds("region", "Cases that differ")
		p.uses("button", "Adopt")
		p.reads("version 2")
		w.want("unanswered", "for_person")
		p.uses("link", "Improvements")
		p.uses("link", "Improvement crew")
		p.reads("operator-1: 1 signed, 0 declined")
		p.audits(phone.dark(), desktop)
	})
}

func TestBrowserLowersTheAnalystsBudgetInTheWizard(t *testing.T) {
	inBrowser(t, func(w *world) {
		p := w.arrives(desktop, "/inbox/agents/analyst/edit", "admin")
		p.uses("button", "Next")
		p.reads("can be given no tool")
		p.uses("button", "Next")
		p.do(chromedp.SetValue("[name=tokens]", "500000"))
		p.uses("button", "Next")
		p.do(chromedp.WaitVisible(".triggers"))
		p.uses("button", "Next")
		p.reads("tokens: 500000")
		p.uses("button", "Propose and backtest")
		p.uses("button", "Adopt")
		p.reads("version 2")
	})
}
