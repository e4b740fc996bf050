package acceptance

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
)

// partnerPage requests a page below /inbox/partners in German, and follows a redirect.
func (w *world) partnerPage(account, path, contentType string, form io.Reader, status int) string {
	w.Helper()
	api, method := w.API(account), http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(w.ctx, method, api.URL+"/inbox/partners"+path, form)
	w.check(err)
	req.Header = http.Header{"Authorization": {"Bearer " + api.Token}, "Content-Type": {contentType}, "Accept-Language": {"de"}}
	resp, err := http.DefaultClient.Do(req)
	w.check(err)
	defer resp.Body.Close()
	page, err := io.ReadAll(resp.Body)
	w.check(err)
	if resp.StatusCode != status || bytes.Contains(page, []byte("⟦")) || bytes.Contains(page, []byte("<img src=x")) {
		w.Fatalf("want the status %d, every message and no partner's markup; got %d:\n%s", status, resp.StatusCode, page)
	}
	return string(page)
}

var hiddenInput = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)"`)

// sendImportForm sends a file or, without one, the form of a preview.
func (w *world) sendImportForm(file []byte, preview string, status int) string {
	w.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, input := range hiddenInput.FindAllStringSubmatch(preview, -1) {
		w.check(form.WriteField(input[1], html.UnescapeString(input[2])))
	}
	if file != nil {
		part, err := form.CreateFormFile("file", "Marktpartner.csv")
		w.check(err)
		_, err = part.Write(file)
		w.check(err)
	}
	w.check(form.Close())
	return w.partnerPage("admin", "/import", form.FormDataContentType(), &body, status)
}

func TestAListIsPreviewedAndImportedOnThePages(t *testing.T) {
	run(t, func(w *world) {
		w.contains("the page", w.sendImportForm([]byte("PK\x03\x04"), "", http.StatusUnprocessableEntity), "CSV UTF-8")
		w.contains("the page", w.sendImportForm(make([]byte, sheet.MaxBytes+1), "", http.StatusRequestEntityTooLarge), "1 MB")

		preview := w.sendImportForm(w.excel("Partner;", "MP-ID;Firma", w.partner+";Müller <img src=x>", "9,90E+12;Gerundet"), "", http.StatusOK)
		for _, part := range []string{"1 Partner importieren", "Zeile 4", "9,90E+12", "Müller &lt;img src=x&gt;"} {
			w.contains("the preview", preview, part)
		}
		w.importList(w.excel("MP-ID;Firma", w.partner+";Dazwischen"))
		preview = w.sendImportForm(nil, preview, http.StatusConflict)
		w.contains("the new preview", preview, "Dazwischen")

		w.contains("the directory", w.sendImportForm(nil, preview, http.StatusOK), "Müller &lt;img src=x&gt;")
		w.contains("the imports", w.partnerPage("auditor", "/import", "", nil, http.StatusOK), "Marktpartner.csv")
		w.contains("the search", w.partnerPage("auditor", "?q=dazwischen", "", nil, http.StatusOK), "Kein Partner passt")
	})
}

func TestAPartnersPageShowsItsCasesAndExchangesAndDefersIt(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		c, path := w.want("unanswered", "to_approve"), "/"+w.partner
		page := w.partnerPage("auditor", path, "", nil, http.StatusOK)
		for _, part := range []string{"/inbox/cases/" + c.ID, "Antwort überfällig", "Angenommen", "PARTIN F1 vom"} {
			w.contains("the page", page, part)
		}
		w.equal("whether an auditor is offered a deferral", strings.Contains(page, "do-defer"), false)

		send := func(action string, days, status int) string {
			form := url.Values{"do": {action}, "until": {calendar.DateOf(w.Now()).AddDays(days).String()}, "reason": {"Umzug <img src=x>"}}
			return w.partnerPage("operator-1", path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()), status)
		}
		w.contains("the refused form", send("defer", 400, http.StatusUnprocessableEntity), "Umzug &lt;img src=x&gt;</textarea>")
		w.contains("the page", send("defer", 3, http.StatusOK), `id="deferred"`)
		w.want("unanswered", "for_person")
		w.contains("the page", send("lift", 0, http.StatusOK), "Aufgehoben")
		w.want("unanswered", "to_approve")
		w.contains("the page", send("lift", 0, http.StatusConflict), "schon beendet")
	})
}
