//go:build browser

package acceptance

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A person works in a window by what it shows: roles, names and text. Clicks and keys are the browser's own input events.
type person struct {
	*window
	// interactions counts the clicks and key presses.
	interactions int
}

func newPerson(tb testing.TB, s screen) *person { return &person{window: newWindow(tb, s)} }

// arrives opens a page, and signs in at the demo's issuer on the way.
func arrives(tb testing.TB, s screen, address, account string) *person {
	tb.Helper()
	p := newPerson(tb, s)
	p.opens(address)
	p.signsIn(account)
	return p
}

func (p *person) signsIn(account string) {
	p.tb.Helper()
	p.finds("heading", "Klärfall demo")
	p.uses("button", account)
	p.finds("link", "Skip to content")
}

func (p *person) opens(address string) {
	p.tb.Helper()
	p.do(chromedp.Navigate(address))
}

func (p *person) finds(role, name string) {
	p.tb.Helper()
	p.eventually(func() error { _, err := p.find(role, name); return err })
}

func (p *person) reads(text string) {
	p.tb.Helper()
	p.eventually(func() error {
		page, err := evaluate[string](p.window, "document.body.innerText")
		if err == nil && !strings.Contains(page, text) {
			err = fmt.Errorf("nothing says %q", text)
		}
		return err
	})
}

// presses sends the character with the key going down, as a keyboard does, so that a page can prevent it.
func (p *person) presses(key string, modifiers ...chromedp.Modifier) {
	p.tb.Helper()
	p.interactions++
	events := kb.Encode([]rune(key)[0])
	down, up := events[0], events[len(events)-1]
	if len(events) == 3 && len(modifiers) == 0 {
		down.Text = events[1].Text
	}
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		chromedp.KeyModifiers(modifiers...)(event)
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
		p.check(err)
	}
}

// uses clicks a control or, without a mouse, tabs to it and presses Enter.
func (p *person) uses(role, name string) {
	p.tb.Helper()
	if p.keyboard {
		p.tabsTo(role, name)
		p.presses(kb.Enter)
	} else {
		p.clicks(role, name)
	}
}

func (p *person) writes(name, text string) {
	p.tb.Helper()
	if p.keyboard {
		p.tabsTo("textbox", name)
	} else {
		p.clicks("textbox", name)
	}
	p.interactions += len(text)
	p.do(chromedp.KeyEvent(text))
}

// middle is where a pointer hits an element. It fails if something else is in the way.
const middle = `function () {
	this.scrollIntoView({block: "center", behavior: "instant"});
	const box = this.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2, top = document.elementFromPoint(x, y);
	if (!this.contains(top)) throw new Error(this.outerHTML + " is covered by " + top?.outerHTML);
	return [x, y];
}`

func (p *person) clicks(role, name string) {
	p.tb.Helper()
	var at [2]float64
	p.eventually(func() error {
		element, err := p.find(role, name)
		if err == nil {
			at, err = ask[[2]float64](p.window, element, middle)
		}
		return err
	})
	p.interactions++
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *person) focusIsOn(role, name string) (focused bool) {
	p.tb.Helper()
	p.eventually(func() error {
		element, err := p.find(role, name)
		if err == nil {
			focused, err = ask[bool](p.window, element, `function () { return this.matches(":focus-visible") }`)
		}
		return err
	})
	return focused
}

func (p *person) tabsTo(role, name string) {
	p.tb.Helper()
	for tabs := 0; !p.focusIsOn(role, name); tabs++ {
		if tabs == 60 {
			p.tb.Fatalf("the Tab key does not lead to the %s %q", role, name)
		}
		p.presses(kb.Tab)
	}
}

// goesTo follows a link of the sidebar, which a phone keeps behind a button.
func (p *person) goesTo(name string) {
	p.tb.Helper()
	if p.width == phone.width {
		p.uses("button", "Menu")
	}
	p.uses("link", name)
	p.finds("heading", name)
}

// wantsText compares what a field holds.
func (p *person) wantsText(name, want string) {
	p.tb.Helper()
	p.eventually(func() error {
		element, err := p.find("textbox", name)
		if err != nil {
			return err
		}
		got, err := ask[string](p.window, element, `function () { return this.value }`)
		if err == nil && got != want {
			err = fmt.Errorf("the field %q holds %q, want %q", name, got, want)
		}
		return err
	})
}

var axe = sync.OnceValues(func() ([]byte, error) {
	source, err := os.ReadFile("../../.tools/browser/node_modules/axe-core/axe.min.js")
	if err != nil {
		return nil, errors.Join(err, errors.New("run `make test-browser`, which installs axe-core"))
	}
	return source, nil
})

const audit = `axe.run({resultTypes: ["violations"], preload: false}).then(({violations}) => [
	...violations.filter((v) => v.impact === "serious" || v.impact === "critical")
		.flatMap((v) => v.nodes.slice(0, 3).map((n) => v.id + ": " + n.html + "\n" + n.failureSummary)),
	...document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the screen, at " +
		[...document.querySelectorAll("main *")].findLast((e) => e.getBoundingClientRect().right > innerWidth)?.outerHTML.slice(0, 200)] : [],
].map((fault) => location.pathname + location.search + ": " + fault))`

// faults returns what axe finds on the page.
func (p *person) faults() []string {
	p.tb.Helper()
	source, err := axe()
	p.check(err)
	p.eventually(func() error {
		loaded, err := evaluate[bool](p.window, `"axe" in window`)
		if err == nil && !loaded {
			_, err = evaluate[bool](p.window, string(source)+"\n;true")
		}
		return err
	})
	faults, err := evaluate[[]string](p.window, audit)
	p.check(err)
	return faults
}

// audits wants no fault on any of the screens, or else on the person's own.
func (p *person) audits(screens ...screen) {
	p.tb.Helper()
	defer p.sitAt(p.screen)
	if len(screens) == 0 {
		screens = []screen{p.screen}
	}
	for _, s := range screens {
		p.sitAt(s)
		for _, fault := range p.faults() {
			p.tb.Errorf("%d px, %s, %s", s.width, s.scheme, fault)
		}
	}
}
