package acceptance

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/login"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// withSignIn is a world whose issuer has a page on which people choose an account.
func withSignIn(t *testing.T, open func(*rig) runtime, options ...option) *world {
	t.Helper()
	r := newRig(t, open, options...)
	var offered []demoissuer.Account
	for account, role := range accounts {
		offered = append(offered, demoissuer.Account{Name: account, Role: role})
	}
	r.issuer.Offer(offered, r.Now)
	r.Restart(func(c *app.Config) { c.URL = r.url })
	return newWorld(t, r)
}

func runWithSignIn(t *testing.T, scenario func(*world)) {
	t.Helper()
	t.Parallel()
	for _, r := range runtimes {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			scenario(withSignIn(t, r.open))
		})
	}
}

// A cookieUser keeps cookies and follows redirects, and is no more of a browser than that.
type cookieUser struct {
	w    *world
	http *http.Client

	// These are of the last answer.
	at     *url.URL
	status int
	header http.Header
	text   string
}

func (w *world) cookieUser() *cookieUser {
	jar, err := cookiejar.New(nil)
	w.check(err)
	return &cookieUser{w: w, http: &http.Client{Jar: jar}}
}

// send takes an address that may be relative to Klärfall's, and a header's names and values in turn.
func (u *cookieUser) send(method, address string, form url.Values, header ...string) *cookieUser {
	u.w.Helper()
	if strings.HasPrefix(address, "/") {
		address = u.w.API("").URL + address
	}
	req, err := http.NewRequestWithContext(u.w.ctx, method, address, strings.NewReader(form.Encode()))
	u.w.check(err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for pair := range slices.Chunk(header, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := u.http.Do(req)
	u.w.check(err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	u.w.check(err)
	u.at, u.status, u.header, u.text = resp.Request.URL, resp.StatusCode, resp.Header, string(text)
	return u
}

func (u *cookieUser) get(address string, header ...string) *cookieUser {
	u.w.Helper()
	return u.send(http.MethodGet, address, nil, header...)
}

func (u *cookieUser) forwarded() *cookieUser {
	u.w.Helper()
	return u.get(strings.TrimPrefix(u.header.Get("Refresh"), "0; url="))
}

func (u *cookieUser) choose(account string) *cookieUser {
	u.w.Helper()
	u.w.contains("the issuer's page", u.text, "Choose an account")
	return u.send(http.MethodPost, u.at.String(), url.Values{"account": {account}})
}

func (u *cookieUser) wantPage(path, account string) {
	u.w.Helper()
	u.w.equal("the page", []any{u.at.RequestURI(), u.status}, []any{path, http.StatusOK})
	u.w.contains("the page", u.text, ">"+account+"<")
}

func TestASignInOutlastsTokensAndRestarts(t *testing.T) {
	runWithSignIn(t, func(w *world) {
		c, _ := w.rejection()
		page := "/inbox/cases/" + c.ID
		u := w.cookieUser()
		u.get(page).choose("operator-1").wantPage(page, "operator-1")

		w.Restart()
		w.Advance(demoissuer.TokenLife + time.Minute)
		u.get(page).wantPage(page, "operator-1")

		w.Advance(demoissuer.SessionLife)
		w.equal("the answer to a script", u.get(page, "HX-Request", "true").status, http.StatusUnauthorized)
		u.send(http.MethodPost, page, nil, "Referer", w.API("").URL+page).forwarded().choose("operator-2").wantPage(page, "operator-2")

		u.send(http.MethodPost, "/inbox/sign-out", nil).forwarded()
		w.contains("the farewell", u.text, "You are signed out")
		u.get("/").choose("auditor").wantPage("/inbox/", "auditor")
	})
}

func TestACookieCountsOnlyAtThePagesAndOnlyFromThem(t *testing.T) {
	runWithSignIn(t, func(w *world) {
		c, _ := w.rejection()
		u := w.cookieUser()
		u.get("/").choose("operator-1").wantPage("/inbox/", "operator-1")
		u.get("/inbox?view=done").wantPage("/inbox?view=done", "operator-1")

		w.equal("reading the API", u.get("/v1/cases").status, http.StatusUnauthorized)
		w.equal("deciding at the API", u.send(http.MethodPost, "/v1/proposals/"+last(c).ID+"/decisions", nil).status, http.StatusUnauthorized)
		w.equal("a form on another site", u.send(http.MethodPost, "/inbox/cases/"+c.ID, nil, "Sec-Fetch-Site", "cross-site").status, http.StatusForbidden)
		w.equal("the case's steps", steps(w.read(c.ID)), steps(c))
	})
}

func TestTheCommandLineSignsInAtTheSameIssuer(t *testing.T) {
	runWithSignIn(t, func(w *world) {
		server, sessions := w.API("").URL, login.Sessions{Dir: w.TempDir(), Now: w.Now}
		person, err := sessions.Start(w.ctx, server, login.Browser{Open: func(link string) { w.cookieUser().get(link).choose("auditor") }})
		w.check(err)
		w.equal("who has signed in", person, login.Person{Name: "auditor"})

		w.Advance(time.Hour)
		token, err := sessions.Token(w.ctx, server)
		w.check(err)
		_, err = (&client.Client{URL: server, Token: token}).Cases(w.ctx, "open")
		w.check(err)
		_, err = sessions.End(w.ctx, server)
		w.check(err)
	})
}
