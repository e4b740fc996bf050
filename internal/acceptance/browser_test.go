//go:build browser

package acceptance

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/klaerfall/klaerfall/internal/host/cloud/stacktest"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// inBrowser plays a scenario on the runtime in one process.
func inBrowser(t *testing.T, scenario func(*world)) {
	t.Helper()
	t.Parallel()
	t.Run("local", func(t *testing.T) { scenario(withSignIn(t, onPebble)) })
}

func (w *world) arrives(s screen, path, account string) *person {
	w.Helper()
	return arrives(w.TB, s, w.API(account).URL+path, account)
}

func TestBrowserDoesTheMainJob(t *testing.T) {
	t.Parallel()
	for name, job := range map[string]struct {
		runtime func(*rig) runtime
		screens [2]screen
	}{
		"mouse on local":     {onPebble, [2]screen{desktop, phone.dark()}},
		"keyboard on lambda": {onLambda, [2]screen{desktop.dark().mouseless(), phone.mouseless()}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withSignIn(t, job.runtime)
			c, partin := w.rejection()

			first := w.arrives(job.screens[0], "/", "operator-1")
			first.uses("link", partin.Reference)
			first.reads("Nothing is sent until a second person approves too.")
			first.reads("UNB+UNOC:3+" + self)
			first.audits()
			first.uses("button", "Approve")
			first.reads("A second person must approve too.")
			first.opens(w.API("").URL + "/inbox/cases/" + c.ID)
			first.reads("You have approved this")
			first.audits()
			w.wantSent()

			second := w.arrives(job.screens[1], "/", "operator-2")
			second.uses("link", partin.Reference)
			second.reads("Approved by operator-1")
			second.reads("Your approval sends exactly this plan.")
			second.uses("button", "Approve")
			second.reads("It is checked once more, then sent.")
			w.want("rejected", fixed)
			w.wantSent("resend")

			second.goesTo("Done")
			second.audits()
			second.uses("link", partin.Reference)
			second.finds("heading", "Timeline")
			second.reads("Fixed by a person with the agent")
			second.audits()

			first.uses("button", "Sign out")
			first.reads("You are signed out")
			first.uses("link", "Sign in")
			first.finds("heading", "Klärfall demo")
		})
	}
}

func TestBrowserApprovesFiftyInFiveInteractions(t *testing.T) {
	inBrowser(t, func(w *world) {
		for range 50 {
			w.rejectPartin()
		}
		w.want("rejected", slices.Repeat([]string{"to_approve"}, 50)...)

		approvesAll := func(s screen, account string, review, approve func(*person)) {
			p := w.arrives(s, "/", account)
			p.interactions = 0
			review(p)
			p.reads("50 proposals")
			p.reads("UNB+UNOC:3+" + self)
			approve(p)
			p.reads("50 of 50 approvals recorded.")
			if w.Logf("%s needs %d interactions", account, p.interactions); p.interactions > 5 {
				w.Error("that is more than 5")
			}
			p.audits()
		}
		approvesAll(desktop, "operator-1",
			func(p *person) { p.clicks("link", "50 ×") },
			func(p *person) { p.clicks("button", "Show or hide all plans"); p.clicks("button", "Approve selected") })
		w.wantSent()
		approvesAll(desktop.dark().mouseless(), "operator-2",
			func(p *person) { p.presses("b") },
			func(p *person) { p.presses("a"); p.presses(kb.Enter) })
		w.want("rejected", slices.Repeat([]string{fixed}, 50)...)
		w.wantSent(slices.Repeat([]string{"resend"}, 50)...)
	})
}

func TestBrowserApprovesNothingByEnterOnACheckbox(t *testing.T) {
	inBrowser(t, func(w *world) {
		c, partin := w.rejection()
		p := w.arrives(desktop.mouseless(), "/inbox/review", "operator-1")
		p.uses("checkbox", partin.Reference)
		p.presses("u")
		p.reads("0 of 2 approvals")
		w.equal("the case's steps", steps(w.read(c.ID)), steps(c))
	})
}

func TestBrowserApprovesNothingByWordsTypedIntoTheWrongWindow(t *testing.T) {
	inBrowser(t, func(w *world) {
		c, _ := w.rejection()
		p := w.arrives(desktop.mouseless(), "/inbox/cases/"+c.ID, "operator-1")
		p.finds("button", "Approve")
		for _, key := range []string{"a", " ", kb.Enter} {
			p.presses(key)
		}
		p.uses("button", "Claim")
		p.reads("Claimed by operator-1")
		w.equal("approvals", len(last(w.read(c.ID)).Approvals), 0)
	})
}

func TestBrowserShowsANewCaseWithoutAReload(t *testing.T) {
	inBrowser(t, func(w *world) {
		p := w.arrives(desktop, "/", "operator-1")
		p.reads("Nothing to approve")
		_, err := evaluate[bool](p.window, "window.sameDocument = true")
		w.check(err)

		w.Advance(demoissuer.TokenLife) // so that the page must renew its sign-in to learn of it
		_, partin := w.rejection()
		p.finds("link", partin.Reference)
		p.finds("link", "To approve 1")
		same, err := evaluate[bool](p.window, "window.sameDocument === true")
		w.check(err)
		w.equal("the document is the same", same, true)
	})
}

func TestBrowserKeepsTypedTextOverAnExpiredSignIn(t *testing.T) {
	inBrowser(t, func(w *world) {
		const reason = "Wait for the partner's call"
		c, _ := w.rejection()
		p := w.arrives(desktop.mouseless(), "/inbox/cases/"+c.ID, "operator-1")
		p.presses("r")
		p.writes("Reason", reason)
		p.audits(desktop, phone.dark())

		w.Advance(demoissuer.SessionLife + demoissuer.TokenLife)
		p.presses(kb.Enter, chromedp.ModifierCtrl)
		p.finds("heading", "Klärfall demo")
		p.expectError("status of 401")
		w.equal("proposals", proposalStates(w.read(c.ID)), []string{"proposed"})

		p.uses("button", "operator-1")
		p.wantsText("Reason", reason)
		p.uses("button", "Reject")
		p.reads("You rejected the proposal")
		timeline := w.read(c.ID).Timeline
		w.equal("the reason is recorded", slices.ContainsFunc(timeline, func(m client.Moment) bool { return m.Reason == reason }), true)
	})
}

func TestBrowserTellsTheSlowerOfTwoWhatHappened(t *testing.T) {
	inBrowser(t, func(w *world) {
		c, _ := w.rejection()
		p := w.arrives(desktop, "/inbox/cases/"+c.ID, "operator-1")
		w.check(w.decide("operator-2", last(c), false))
		p.uses("button", "Approve")
		p.reads("This has already been decided")
		p.expectError("status of 409")
		p.audits()
		w.equal("proposals", proposalStates(w.read(c.ID)), []string{"rejected"})
	})
}

func TestBrowserShowsAPartnersMarkupAsText(t *testing.T) {
	inBrowser(t, func(w *world) {
		const markup = `"></p><h2>Marked up</h2><script>console.error(1)</script>&amp;`
		utilmd := w.ours("UTILMD", "DE01")
		verdicts := utilmd.Verdicts()
		verdicts[0].Code, verdicts[0].Text = "Z10", markup
		w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdicts...))
		c := w.want("rejected", "to_approve")

		p := w.arrives(phone, "/inbox/cases/"+c.ID, "operator-1")
		p.reads(markup)
		p.audits()
		for _, page := range []string{"cases/" + c.ID, "", "review", "activity", "partners/" + w.partner} {
			p.opens(w.API("").URL + "/inbox/" + page)
			p.finds("link", "Skip to content")
			if _, err := p.find("heading", "Marked up"); err == nil {
				w.Errorf("the partner has written a heading on /inbox/%s", page)
			}
		}
	})
}

// The other scenarios pass if these checks find nothing, so here is something to find.
func TestBrowserChecksNoticeASpoiltPage(t *testing.T) {
	inBrowser(t, func(w *world) {
		p := newPerson(w.TB, phone)
		p.opens(w.API("").URL + "/inbox/signed-out")
		_, err := evaluate[bool](p.window, `
			document.body.insertAdjacentHTML("beforeend", '<button></button><p id="pale" style="margin: 0">Pale</p>');
			Object.assign(pale.style, {color: "#eee", background: "#fff", width: "900px"});
			true`)
		w.check(err)
		p.expectError("Content Security Policy")
		faults := strings.Join(p.faults(), "\n")
		for _, fault := range []string{"button-name", "color-contrast", "wider than the screen"} {
			w.contains("the audit", faults, fault)
		}
	})
}

func TestBrowserSignsInAtCognitoAndApproves(t *testing.T) {
	if os.Getenv("KLAERFALL_TEST_AWS") != stacktest.MiniStack {
		t.Skip("this needs the stack of `make test-aws`, and knows only MiniStack's sign-in page")
	}
	t.Parallel()
	onSharedStack(t, func(w *world, d deployed) {
		// The browser comes first, since a proposal on this stack expires soon.
		p := newPerson(w.TB, desktop)
		name, password := d.Credentials("operator-1")
		p.opens(w.API("").URL + "/inbox/?partner=" + w.partner)
		p.writes("Username", name)
		p.writes("Password", password)
		p.uses("button", "Sign in")
		p.finds("heading", "To approve")

		c, partin := w.rejection()
		w.check(w.decide("operator-2", last(c), true))
		p.uses("link", partin.Reference)
		p.reads("Your approval sends exactly this plan.")
		p.uses("button", "Approve")
		p.reads("It is checked once more, then sent.")
		w.want("rejected", fixed)
		w.wantSent("resend")

		p.uses("button", "Sign out")
		p.reads("You are signed out")
		p.uses("link", "Sign in")
		p.finds("textbox", "Username")
	})
}
