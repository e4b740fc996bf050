//go:build browser

package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/klaerfall/klaerfall/internal/host/demo"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func TestBrowserWorksWithTheOtherAgents(t *testing.T) {
	onDemo(t, func(t *testing.T, info demo.Info) {
		open, err := (&client.Client{URL: info.URL, Token: info.Tokens["admin"]}).Cases(t.Context(), "open")
		p := arrives(t, desktop, info.URL, "operator-1")
		p.check(err)
		opens := func(summary string) {
			p.opens(info.URL + "/inbox/cases/" + open[slices.IndexFunc(open, func(c client.Case) bool { return strings.Contains(c.Summary, summary) })].ID)
		}

		opens("Z29")
		p.uses("link", "Z29")
		p.reads("An unchanged copy will fail again.")
		p.audits(phone.dark(), desktop)

		opens("needs a verdict")
		p.uses("link", "Read and sort the mail")
		p.reads("This verdict does not count yet.")
		p.audits(phone.dark(), desktop)
		p.do(chromedp.SetValue("select[name=verdict]", "in_progress"))
		p.uses("button", "Set the verdict")
		p.reads("By operator-1")

		opens("forecast")
		p.do(chromedp.Click("#more"))
		p.uses("link", "Propose another action")
		p.do(chromedp.Click("#offer-log_note summary"))
		p.audits(phone.dark(), desktop)
		p.uses("button", "Preview and propose")
		p.reads("needs a text")
		p.expectError("status of 422")
		p.writes("Text", "Kunde angerufen.")
		p.uses("button", "Preview and propose")
		p.reads("text: Kunde angerufen.")

		list := filepath.Join(t.TempDir(), "Summen.csv")
		for _, attempt := range [][2]string{{"421.670", "may have a decimal mark"}, {"421.670,0", "Rows imported: 1."}} {
			p.check(os.WriteFile(list, []byte("Zählpunkt;Monat;kWh\r\nDE0000000000000000000000000000103;Sep 26;"+attempt[0]), 0o600))
			p.opens(info.URL + "/inbox/settlement?month=2026-09")
			p.do(chromedp.SetUploadFiles("[name=list]", []string{list}))
			p.uses("button", "Import")
			p.reads(attempt[1])
		}
		p.reads("421,670")
		p.expectError("status of 422")
		p.audits(phone.dark(), desktop)
	})
}
