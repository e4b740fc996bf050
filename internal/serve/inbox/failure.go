package inbox

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A mistake is a fault in a request that the pages find themselves.
type mistake struct {
	status int
	key    string
}

func (m mistake) Error() string { return m.key }

var (
	errNoPage  = mistake{http.StatusNotFound, "error.no_page"}
	errBadForm = mistake{http.StatusBadRequest, "error.bad_form"}
)

func refused(key string) error { return mistake{http.StatusUnprocessableEntity, key} }

// A failure is an error in the reader's words.
type failure struct {
	Status        int
	Title, Detail string
}

// explain reports false for an error that is not meant for the reader.
func (v *visit) explain(err error) (failure, bool) {
	if m, ok := errors.AsType[mistake](err); ok {
		return failure{m.status, v.title(m.status, ""), v.t(m.key)}, true
	}
	if p, ok := errors.AsType[*client.Problem](err); ok {
		return failure{p.Status, v.title(p.Status, p.Reason), v.detail(p.Error())}, true
	}
	return failure{http.StatusInternalServerError, v.t("error.failed"), v.t("error.see_log")}, false
}

// detail makes a sentence of the API's cause and remedy.
func (v *visit) detail(english string) string { return strings.TrimSuffix(v.prose(english), ".") + "." }

// overtaken reports whether a conflict means that the proposal is no longer the one that the reader saw.
// The API's detail then only says to open the case, which a page can do better.
func overtaken(reason string) bool {
	return reason == "stale" || reason == "expired" || reason == "already_decided"
}

// title heads an answer of the API that is no success.
func (v *visit) title(status int, reason string) string {
	switch status {
	case http.StatusConflict:
		if overtaken(reason) {
			return v.t("conflict." + reason)
		}
		return v.t("conflict.wrong_state")
	case http.StatusUnauthorized:
		return v.t("signed_out.expired")
	case http.StatusForbidden:
		return v.t("error.forbidden")
	case http.StatusNotFound:
		return v.t("error.not_found")
	case http.StatusTooManyRequests:
		return v.t("error.busy")
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return v.t("error.refused")
	}
	return v.t("error.failed")
}

// fail shows an error inside the layout or, if that cannot be had either, by itself.
func (s *server) fail(v *visit, err error) {
	f, meant := v.explain(err)
	if !meant {
		s.Log.ErrorContext(v.ctx(), "page failed", "page", v.r.Pattern, "error", err)
	}
	if v.show(frame{Title: f.Title, Status: f.Status}, failurePage(v, f)) != nil {
		_ = v.write(f.Status, bareFailure(v, f)) // the reader has gone
	}
}

func signedOut(v *visit) error {
	why := v.r.URL.Query().Get("why")
	if !slices.Contains([]string{"denied", "expired", "unavailable", "too_large"}, why) {
		why = "done"
	}
	return v.write(http.StatusOK, signedOutPage(v, why, link("/inbox/sign-in", v.pick("next"))))
}

// again shows a form's page once more, with the reason why it was refused.
func (v *visit) again(cause error, show func(*visit, *failure) error) error {
	f, meant := v.explain(cause)
	if !meant {
		return cause
	}
	return show(v, &f)
}

// frameOf has the status of the refusal, if there is one.
func frameOf(title, section string, refused *failure) frame {
	f := frame{Title: title, Section: section}
	if refused != nil {
		f.Status = refused.Status
	}
	return f
}

// fresh makes a page out of one that can also answer a refused form.
func fresh(show func(*visit, *failure) error) func(*visit) error {
	return func(v *visit) error { return show(v, nil) }
}
