//go:build browser

package acceptance

import (
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserTeachesTheAgentARule(t *testing.T) {
	inBrowser(t, func(w *world) {
		const words = "Ring this partner before any <b>resend</b>."
		_, first := w.rejection()
		p := w.arrives(desktop, "/", "operator-1")
		p.uses("link", first.Reference)
		p.finds("button", "Approve")
		p.presses("r")
		p.writes("Reason", "They need a call.")
		p.presses(kb.Enter, chromedp.ModifierCtrl)
		p.reads("You rejected the proposal")

		p.opens(w.API("").URL + "/inbox/cases/" + w.about(first.Reference).ID)
		p.uses("button", "Instruct the agent")
		p.writes("The rule, in your words", words)
		p.uses("button", "Propose the rule")
		p.reads(words)
		p.finds("region", "Cases that differ")
		p.audits(phone.dark(), desktop)
		p.uses("button", "Adopt")
		p.reads("version 2")

		w.rejectPartin()
		w.Settle()
		for _, c := range w.cases() {
			if c.Kind == "rejected" && c.Reference != first.Reference {
				p.opens(w.API("").URL + "/inbox/cases/" + c.ID)
				w.equal("proposals", len(w.read(c.ID).Proposals), 0)
			}
		}
		p.finds("heading", "Rules that acted")
		p.reads(words)
		p.audits(phone.dark(), desktop)
		p.uses("link", "Show the rule and its cases")
		p.finds("button", "Run now")
		p.audits(phone.dark(), desktop)
		w.wantSent()
	})
}

func TestBrowserCreatesAnAgentWithTheWizard(t *testing.T) {
	inBrowser(t, func(w *world) {
		w.rejection()
		p := w.arrives(desktop, "/inbox/agents", "operator-1")
		p.finds("button", "Stop all agents")
		p.audits(phone.dark(), desktop)
		p.uses("link", "New agent")
		p.do(chromedp.SendKeys("[name=slug]", "second-look"), chromedp.SendKeys("[name=name]", "Second look"))
		next := func(field string) {
			p.audits(phone.dark(), desktop)
			p.uses("button", "Next")
			p.do(chromedp.WaitVisible(field))
		}
		next("[name=skill]")
		p.uses("checkbox", "acknowledgements")
		next("[name=burst]")
		next(".triggers")
		next("#difference")
		p.uses("button", "Propose and backtest")
		p.finds("region", "Cases that differ")
		p.uses("button", "Adopt")
		p.reads("second person")

		second := w.arrives(phone, "/inbox/cases/"+w.want("improvement", "for_person").ID, "operator-2")
		second.uses("button", "Adopt")
		second.reads("version 1")
		w.want("improvement", fixed)
		w.equal("the new agent is active", w.definition("second-look").Active, true)
	})
}

func TestBrowserWritesARuleInTheFormAndWatchesItsBacktest(t *testing.T) {
	inBrowser(t, func(w *world) {
		w.rejectedWith("Z17")
		p := w.arrives(desktop, "/inbox/agents/"+handler, "operator-1")
		p.uses("link", "New rule")
		p.finds("button", "Propose and backtest")
		p.audits(phone.dark(), desktop)
		p.do(chromedp.SendKeys("[name=text]", "The administrators see to these."), chromedp.SendKeys("[name=codes]", "Z17"), chromedp.SetValue("[name=effect]", "close"))

		seen := make(chan struct{})
		release := sync.OnceFunc(func() { close(seen) })
		defer release()
		w.Fault(&fault{Read: "feed#case", Meanwhile: func() { <-seen }})
		p.uses("button", "Propose and backtest")
		p.reads(`context.codes.contains("Z17")`)
		p.finds("progressbar", "Backtest")
		release()
		p.finds("region", "Cases that differ")
	})
}
