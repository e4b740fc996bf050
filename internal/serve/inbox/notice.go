package inbox

import (
	"net/http"
	"net/url"
)

// A notice tells the next page what has just been done. It travels in a cookie,
// since in the URL any link could claim that something was approved.
type notice struct {
	// Key is that of the message, which may use {{.Name}}.
	Key, Name string
	// Link leads back to what was acted on.
	Link string
	// Draft names the form whose text the browser need no longer keep.
	Draft string
}

const noticeCookie = "klaerfall_notice"

// redirect leads to a page of the inbox, which shows the notice if it has a key.
func (v *visit) redirect(path string, n notice) error {
	if n.Key != "" {
		v.setCookie(noticeCookie, url.Values{"key": {n.Key}, "name": {n.Name}, "link": {n.Link}, "draft": {n.Draft}}.Encode(), 60)
	}
	http.Redirect(v.w, v.r, within(path), http.StatusSeeOther) //nolint:gosec // within keeps it in the inbox
	return nil
}

func (v *visit) takeNotice() notice {
	cookie, err := v.r.Cookie(noticeCookie)
	if err != nil || v.live() {
		return notice{}
	}
	v.setCookie(noticeCookie, "", -1)
	q, _ := url.ParseQuery(cookie.Value) // what is unreadable is left out
	return notice{q.Get("key"), q.Get("name"), q.Get("link"), q.Get("draft")}
}

func (v *visit) setCookie(name, value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // no secret, and the demo is plain HTTP
		Name: name, Value: value, Path: home, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
