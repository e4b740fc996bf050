package inbox_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

// crawl visits every page that links lead to.
func (r *reader) crawl(visit func(*page)) {
	seen := map[string]bool{}
	for queue := []string{"/inbox/"}; len(queue) > 0; queue = queue[1:] {
		path, _, _ := strings.Cut(queue[0], "#")
		once, _, _ := strings.Cut(path, "?")
		if once == "/inbox/" {
			once = path
		}
		if !strings.HasPrefix(path, "/inbox/") || seen[once] {
			continue
		}
		seen[once] = true
		p := r.open(path).want(http.StatusOK)
		visit(p)
		for n := range p.root.Descendants() {
			queue = append(queue, get(n, "href"), get(n, "src"))
		}
	}
}

func TestNoGETChangesAnything(t *testing.T) {
	s := seededSite(t)
	before, forms := s.cases("open"), 0
	r := s.reader("admin")
	r.crawl(func(p *page) {
		for _, selector := range []string{"#do-approve", "#do-claim", "#dismiss", "#approve-all"} {
			if len(p.all(selector)) > 0 {
				action, values := p.form(selector)
				path, _, _ := strings.Cut(action, "?")
				r.open(path + "?" + values.Encode()).want(http.StatusOK)
				forms++
			}
		}
	})
	s.settle()
	s.equal("the cases", s.cases("open"), before)
	if forms < len(before) {
		t.Errorf("only %d forms were tried as links", forms)
	}
}

func TestEveryPageKeepsToItsContentPolicy(t *testing.T) {
	r := seededSite(t).reader("admin")
	r.header.Set("Accept-Language", "de")
	r.crawl(func(p *page) {
		policy := p.answered.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", p.at, policy)
		}
		if !strings.HasPrefix(p.answered.Get("Content-Type"), "text/html") {
			return
		}
		r.equal("caching of "+p.at.Path, p.answered.Get("Cache-Control"), "no-store")
		ids := map[string]bool{}
		for n := range p.has("style", 0).has("h1", 1).root.Descendants() {
			for _, a := range n.Attr {
				if a.Key == "style" || strings.HasPrefix(a.Key, "on") || a.Key == "src" && !strings.HasPrefix(a.Val, "/inbox/static/") || a.Key == "id" && ids[a.Val] {
					t.Errorf("%s has <%s %s=%q>", p.at, n.Data, a.Key, a.Val)
				}
			}
			ids[get(n, "id")] = true
		}
	})
}

func TestFiltersAndPagesAreInTheURL(t *testing.T) {
	s := emptySite(t)
	s.rejections(51, "26")
	s.rejections(1, "7")
	r := s.reader("operator-1")

	first := r.open("/inbox/?view=for_person&code=26").says("#nav-for_person", "52").has(".row", 50).has("#first-page", 0)
	second := first.follow("#next-page").has(".row", 1).has("#next-page", 0)
	s.equal("the filter", second.at.Query().Get("code"), "26")
	s.equal("the way back", second.follow(".row").follow("#back").at.RequestURI(), second.at.RequestURI())
	s.equal("the way on", first.follow(".row").follow("#next").at.RequestURI(), get(first.all(".row")[1], "href"))
	second.follow("#first-page").follow("#clear").has("#clear", 0)

	r.open("/inbox/?view=open&q=f52").has(".row", 1)
	r.open("/inbox/?view=open&q=nothing").says("#live", "No case matches")
	r.open("/inbox/?view=failed").says("#live", "Nothing is failing")
}

func TestMissedDeadlinesNeedTheirRight(t *testing.T) {
	s := seededSite(t)
	s.elapsed.Add(int64(time.Hour))
	s.settle()
	s.reader("admin").open("/inbox/").follow("#nav-missed").says("#live", "We owe", "overdue")
	s.reader("auditor").open("/inbox/activity").want(http.StatusOK).has("#nav-missed", 1)
	s.reader("operator-1").open("/inbox/?view=missed").want(http.StatusForbidden).has("#nav-missed", 0).has("#nav-done", 1)
}

func TestLanguageFollowsTheBrowserUntilOneIsChosen(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	c := s.cases("to_approve")[0]
	r := s.reader("operator-1")
	r.header.Set("Accept-Language", "fr-CH, de-AT;q=0.9, en;q=0.5")

	german := r.openCase(c).says("#do-approve", "Freigeben").says(".properties", "10.11.2026, 10:00").says("h1", "abgelehnt")
	s.equal("the preview", textOf(german.one("#plan")), last(c).Plan.Content)
	german.send("#comment", "reason", c.Summary).says("#timeline", c.Summary)

	english := german.send("#language").says("#do-approve", "Approve").says(".properties", "10 Nov 2026, 10:00")
	s.equal("the page", english.at.Path, german.at.Path)
	for _, elsewhere := range []string{"//127.0.0.1:1/inbox/", "http://127.0.0.1:1/inbox/", "/inbox/../v1/cases", `/inbox/\..\`} {
		s.equal("the way back", english.send("#language", "back", elsewhere).at.String(), s.URL+"/inbox/")
	}
}

func TestBadRequestsGetAPageThatSaysWhy(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "12")
	r := s.reader("operator-1")
	for path, status := range map[string]int{
		"/inbox/nowhere": http.StatusNotFound, "/inbox/?view=all": http.StatusNotFound, "/inbox/cases/none": http.StatusNotFound,
		"/inbox/?q=" + strings.Repeat("x", 101): http.StatusUnprocessableEntity,
	} {
		r.open(path).want(status).has("#failure", 1)
	}

	p := r.openCase(s.cases("to_approve")[0])
	p.send("#comment", "do", "detonate").want(http.StatusBadRequest)
	p.send("#do-approve", "proposal", "another-1").want(http.StatusBadRequest)
	p.send("#do-approve", "plan_hash", "").want(http.StatusConflict)
	p.send("#comment", "reason", strings.Repeat("x", 2001)).want(http.StatusUnprocessableEntity).says("#comment", "2000", strings.Repeat("x", 2001))
	p.send("#comment", "reason", strings.Repeat("x", 300<<10)).want(http.StatusRequestEntityTooLarge).says("#failure", "256 KB")
}

func TestSignedOutPageSaysWhyAndLeadsBack(t *testing.T) {
	r := emptySite(t).reader("operator-1")
	r.header.Del("Authorization")
	for why, title := range map[string]string{
		"": "signed out", "unheard-of": "signed out", "denied": "refused", "expired": "expired", "unavailable": "not possible", "too_large": "too large",
	} {
		p := r.open("/inbox/signed-out?next=/inbox/runs&why="+why).want(http.StatusOK).says("h1", title)
		r.equal("the link", get(p.one("#sign-in"), "href"), "/inbox/sign-in?next="+url.QueryEscape("/inbox/runs"))
	}
}

func TestTheLanguageCanBeSwitchedAfterARefusedEntry(t *testing.T) {
	s := emptySite(t)
	s.rejections(1, "26")
	p := s.reader("operator-1").open("/inbox/partners/" + s.cases("for_person")[0].Partner)
	p = p.send("#enter-log_note", "argument.text", "").want(http.StatusUnprocessableEntity)
	p.send("#language").want(http.StatusOK).has("#enter-log_note", 1)
}
