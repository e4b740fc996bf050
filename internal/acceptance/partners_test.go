package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/market/sheet"
	"github.com/klaerfall/klaerfall/internal/sandbox"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// excel saves rows as German Excel does.
func (w *world) excel(rows ...string) []byte {
	list, err := charmap.Windows1252.NewEncoder().String(strings.Join(rows, "\r\n") + "\r\n")
	w.check(err)
	return []byte(list)
}

// longList has n partners.
func (w *world) longList(n int) []byte {
	rows := []string{"MP-ID;Name"}
	for i := range n {
		rows = append(rows, fmt.Sprintf("%s;Netz %04d", partnerFor(fmt.Sprint(w.partner, i)), i))
	}
	return w.excel(rows...)
}

func (w *world) previewImport(list []byte) client.ImportPreview {
	w.Helper()
	preview, err := w.API("admin").PreviewImport(w.ctx, list)
	w.check(err)
	return preview
}

func (w *world) importList(list []byte) client.Import {
	w.Helper()
	done, err := w.API("admin").Import(w.ctx, "partner.csv", list, w.previewImport(list).PlanHash)
	w.check(err)
	return done
}

func (w *world) profile() client.PartnerDetail {
	w.Helper()
	p, err := w.API("auditor").Partner(w.ctx, w.partner)
	w.check(err)
	return p
}

func (w *world) searchPartners(query string) client.Partners {
	w.Helper()
	page, err := client.Get[client.Partners](w.ctx, w.API("auditor"), "/v1/partners?"+query)
	w.check(err)
	return page
}

func (w *world) verifiedChain(path string) client.Journal {
	w.Helper()
	j, err := client.Get[client.Journal](w.ctx, w.API("auditor"), path+"/journal")
	w.check(err)
	w.equal("what is wrong with the chain", j.Problem, "")
	return j
}

func (w *world) wantChaseTo(address string) {
	w.Helper()
	w.contains("the mail", last(w.want("unanswered", "to_approve")).Plan.Content, "\nTo: "+address+"\n")
}

func (w *world) deferFor(days int) calendar.Date {
	w.Helper()
	until := calendar.DateOf(w.Now()).AddDays(days)
	_, err := w.API("operator-1").Defer(w.ctx, w.partner, client.DeferralRequest{Until: until.String(), Reason: "Systemumstellung"})
	w.check(err)
	return until
}

func TestAChaseGoesByConfigurationThenImportThenPARTIN(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		w.wantChaseTo(sandbox.Address(w.partner))
		imported := w.excel("MP-ID;E-Mail", w.partner+";liste@partner.example")
		w.importList(imported)
		w.wantChaseTo("liste@partner.example")

		w.importList(w.excel("MP-ID;Name", w.partner+";Netz Süd"))
		w.wantChaseTo("liste@partner.example")
		w.importList(w.excel("MP-ID;E-Mail", w.partner+";"))
		w.wantChaseTo(sandbox.Address(w.partner))

		w.Restart(func(c *app.Config) { c.Partners = map[string]app.Partner{w.partner: {Email: "fest@partner.example"}} })
		w.equal("the change", w.previewImport(imported).Rows[0].Changes, []client.ImportChange{
			{Field: "email", Imported: "liste@partner.example", Before: "fest@partner.example", After: "fest@partner.example", Source: "configuration"},
		})
		w.importList(imported)
		w.wantChaseTo("fest@partner.example")

		var values []string
		for _, v := range w.profile().Values {
			values = append(values, fmt.Sprint(v.Field, " ", v.Source, " ", v.Overruled))
		}
		w.equal("the values", values, []string{"name import false", "role partin false", "email configuration false", "email import true", "email partin true", "contact partin false"})
	})
}

func TestAChaseIsSentAsItWasEdited(t *testing.T) {
	run(t, func(w *world) {
		w.importList(w.excel("MP-ID;E-Mail", w.partner+";liste@partner.example"))
		w.overdueOrders()
		p := last(w.want("unanswered", "to_approve"))
		edit := func(to string) error {
			arguments := fmt.Appendf(nil, `{"to": %q, "note": "Wie am Telefon besprochen."}`, to)
			_, err := w.API("operator-1").Edit(w.ctx, p.ID, client.Edit{PlanHash: p.PlanHash, Arguments: arguments})
			return err
		}
		w.contains("the refusal", w.refused(edit("a@partner.example, b@partner.example"), http.StatusUnprocessableEntity).Detail, "one bare mail address")
		w.check(edit(sandbox.Address(w.partner)))
		w.approve(w.want("unanswered", "to_approve"))
		w.want("unanswered", "open")
		w.contains("the mail", w.mail()[0].Body, "Wie am Telefon besprochen.")
	})
}

func TestG11ImportAndPARTINGiveOneProfileInEitherOrder(t *testing.T) {
	run(t, func(w *world) {
		for _, importFirst := range []bool{true, false} {
			w.partner = partnerFor(w.partner)
			partin, list := w.theirs("PARTIN"), w.excel("MP-ID;Firma", w.partner+";Aus der Liste")
			partin.Company, partin.PID, partin.Phone = "Aus der PARTIN", "37005", "+4930"
			if importFirst {
				w.importList(list)
			}
			w.ingest(partin.Bytes())
			if !importFirst {
				w.importList(list)
			}
			w.equal("the partner", w.profile().Partner, client.Partner{
				ID: w.partner, Name: "Aus der Liste", Role: "ÜNB", Email: partin.Email, Contact: "Datenaustausch", Phone: "+4930", Sources: []string{"import", "partin"},
			})
		}
	})
}

func TestAListFromGermanExcelImportsOrNamesRowAndCause(t *testing.T) {
	run(t, func(w *world) {
		same, fresh := partnerFor(w.partner+"same"), partnerFor(w.partner+"fresh")
		w.introduce()
		w.importList(w.excel("MP-ID;Name", same+";Ahrtal Netz"))
		list := w.excel("Unsere Marktpartner;;", ";;", "mp-id;FIRMA;Notiz", w.partner+";Überlandwerk Süd;", ";;",
			same+";Ahrtal Netz;", "9,90E+12;Gerundet;", fresh+";Zweckverband Müller;neu", self+";Wir selbst;")

		preview := w.previewImport(list)
		var rows []string
		for _, row := range preview.Rows {
			rows = append(rows, fmt.Sprint(row.Row, " ", row.Status))
		}
		w.equal("the rows", rows, []string{"4 changed", "6 unchanged", "7 faulty", "8 new", "9 faulty"})
		w.contains("the fault", preview.Rows[2].Fault.Detail, `rounded the MP-ID to "9,90E+12"`)
		w.equal("the ignored columns", preview.Ignored, []string{"Notiz"})
		w.equal("the name after a preview", w.profile().Name, "")

		_, err := w.API("operator-1").Import(w.ctx, "", list, preview.PlanHash)
		w.refused(err, http.StatusForbidden)
		done := w.importList(list)
		w.equal("the result", []any{done.Written, done.Complete, done.Counts}, []any{2, true, client.ImportCounts{New: 1, Changed: 1, Unchanged: 1, Faulty: 2}})
		w.contains("who imported", done.By, "admin")
		record := string(w.verifiedChain("/v1/partner-imports/" + done.ID).Records[0])
		w.contains("the record", record, done.By)
		w.contains("the record", record, "Zweckverband Müller")
		imports, err := client.All[client.Import](w.ctx, w.API("auditor"), "/v1/partner-imports?limit=1")
		w.check(err)
		w.equal("the imports", len(imports), 2)

		names, err := w.API("operator-1").PartnerNames(w.ctx, []string{fresh, "", w.partner, "unbekannt", fresh})
		w.check(err)
		w.equal("the names", names, map[string]string{fresh: "Zweckverband Müller", w.partner: "Überlandwerk Süd"})
		first := w.searchPartners("limit=2")
		w.equal("the directory", []string{first.Items[0].ID, first.Items[1].ID, w.searchPartners("cursor=" + first.Next).Items[0].ID}, []string{same, w.partner, fresh})
		found := w.searchPartners("q=MUELLER+zweck")
		w.equal("the search", []any{found.Total, found.Items[0].ID}, []any{1, fresh})
	})
}

func TestAnImportIsBoundToItsPreview(t *testing.T) {
	run(t, func(w *world) {
		list := func(name string) []byte { return w.excel("MP-ID;Name", w.partner+";"+name) }
		wantStale := func(list []byte, hash, name string) {
			w.Helper()
			_, err := w.API("admin").Import(w.ctx, "", list, hash)
			w.equal("the reason", w.refused(err, http.StatusConflict).Reason, "stale")
			w.equal("the name", w.profile().Name, name)
		}
		hash := w.previewImport(list("Eins")).PlanHash
		wantStale(list("Zwei"), hash, "")
		w.importList(list("Zwei"))
		wantStale(list("Eins"), hash, "Zwei")

		hash = w.previewImport(list("Eins")).PlanHash
		w.Fault(&fault{Commit: "definition#partners/imports", Meanwhile: func() { w.importList(list("Drei")) }})
		wantStale(list("Eins"), hash, "Drei")
	})
}

func TestAnImportThatBreaksOffIsFinishedByImportingAgain(t *testing.T) {
	run(t, func(w *world) {
		list := w.longList(100)
		outage := &fault{Commit: "definition#partners/imports", Skip: 1, Times: always}
		w.Fault(outage)
		_, err := w.API("admin").Import(w.ctx, "", list, w.previewImport(list).PlanHash)
		w.refused(err, http.StatusServiceUnavailable)
		imports, err := client.All[client.Import](w.ctx, w.API("auditor"), "/v1/partner-imports")
		w.check(err)
		w.equal("what is recorded", []any{imports[0].Written, imports[0].Complete, w.searchPartners("").Total}, []any{32, false, 32})
		outage.remove()

		done := w.importList(list)
		w.equal("the rest", []any{done.Counts, done.Complete}, []any{client.ImportCounts{New: 68, Unchanged: 32}, true})
		w.equal("the records", len(w.verifiedChain("/v1/partner-imports/"+done.ID).Records), 3)
		w.equal("the directory", w.searchPartners("").Total, 100)
	})
}

func TestPartnerRequestsPastALimitAreRefused(t *testing.T) {
	run(t, func(w *world) {
		admin := w.API("admin")
		_, err := admin.PreviewImport(w.ctx, w.longList(partner.MaxRows+1))
		w.contains("the problem", w.refused(err, http.StatusUnprocessableEntity).Detail, "more than 2000 rows")
		_, err = admin.PreviewImport(w.ctx, make([]byte, sheet.MaxBytes+1))
		w.refused(err, http.StatusRequestEntityTooLarge)
		_, err = client.Get[client.Partners](w.ctx, admin, "/v1/partners?id="+strings.Repeat(w.partner+",", client.MaxPartnerIDs+1))
		w.contains("the problem", w.refused(err, http.StatusUnprocessableEntity).Detail, "the limit is 200")
		_, err = admin.Partner(w.ctx, "9900000000000")
		w.refused(err, http.StatusNotFound)

		today := calendar.DateOf(w.Now())
		for _, d := range []client.DeferralRequest{
			{Until: today.AddDays(-1).String(), Reason: "x"}, {Until: today.AddDays(367).String(), Reason: "x"}, {Until: today.String(), Reason: " "}, {Until: "bald", Reason: "x"},
			{Until: today.String(), Reason: "hidden \u202e"},
		} {
			_, err = admin.Defer(w.ctx, w.partner, d)
			w.refused(err, http.StatusUnprocessableEntity)
		}
		_, err = w.API("auditor").Defer(w.ctx, w.partner, client.DeferralRequest{Until: today.String(), Reason: "x"})
		w.refused(err, http.StatusForbidden)
		w.deferFor(366)
	})
}

func TestADeferredPartnerIsNotChasedUntilItIsLifted(t *testing.T) {
	run(t, func(w *world) {
		w.overdueOrders()
		proposed := w.want("unanswered", "to_approve")
		until := w.deferFor(7)
		c := w.want("unanswered", "for_person")
		w.contains("the advice", c.Advice, "deferred until "+until.String())
		w.refused(w.decide("operator-1", last(proposed), true), http.StatusConflict)
		_, err := w.API("operator-1").Work(w.ctx, c.ID, "propose-again", "")
		w.refused(err, http.StatusConflict)
		w.equal("the deferral", w.searchPartners("").Items[0].Deferral.Until, until.String())

		p, err := w.API("operator-2").Lift(w.ctx, w.partner, "Früher fertig")
		w.check(err)
		w.equal("the history", []any{p.Deferral == nil, p.Deferrals[0].Reason, p.Deferrals[1].Until}, []any{true, "Früher fertig", until.String()})
		w.contains("who lifted it", p.Deferrals[0].By, "operator-2")
		w.equal("the records", len(w.verifiedChain("/v1/partners/"+w.partner).Records), 2)
		_, err = w.API("operator-2").Lift(w.ctx, w.partner, "")
		w.refused(err, http.StatusConflict)

		w.equal("mails while deferred", len(w.mail()), 0)
		w.approve(w.want("unanswered", "to_approve"))
		w.want("unanswered", "open")
		w.equal("mails afterwards", len(w.mail()), 1)
	})
}

func TestADeferralEndsWithItsLastDay(t *testing.T) {
	run(t, func(w *world) {
		end := w.deferFor(0).At(24, 0)
		w.overdueOrders()
		w.Advance(end.Sub(w.Now()) - time.Minute)
		w.want("unanswered", "for_person")
		w.Advance(2 * time.Minute)
		w.want("unanswered", "to_approve")
		w.equal("whether a deferral holds", w.profile().Deferral != nil, false)
	})
}

func TestAPartnersExchangesAreListedWithTheirVerdicts(t *testing.T) {
	run(t, func(w *world) {
		sound, mixed, silent, theirs := w.ours("ORDERS", "DE01"), w.ours("UTILMD", "DE02", "DE03"), w.ours("ORDERS", "DE04"), w.theirs("MSCONS", "DE05")
		silent.At, sound.At, mixed.At, theirs.At = silent.At.Add(-time.Hour), sound.At.Add(-4*time.Minute), mixed.At.Add(-3*time.Minute), theirs.At.Add(-2*time.Minute)
		verdicts := mixed.Verdicts()
		verdicts[1].Code = "Z10"
		w.ingest(theirs.Bytes(), sound.Bytes(), w.accepting(sound), silent.Bytes(), w.answer(mixed).APERAK(verdicts...), mixed.Bytes())
		refused := w.ours("PARTIN")
		w.ingest(refused.Bytes(), w.answer(refused).CONTRL(refused.Reference, "12"))
		stranger := w.ours("ORDERS", "DE06")
		stranger.Receiver = partnerFor(w.partner)
		w.ingest(stranger.Bytes())

		all, err := client.All[client.PartnerExchange](w.ctx, w.API("auditor"), "/v1/partners/"+w.partner+"/exchanges?limit=2")
		w.check(err)
		var got []string
		for _, x := range all {
			got = append(got, fmt.Sprint(x.Direction, " ", x.Type, " ", x.Verdict, " ", x.Codes))
		}
		w.equal("the exchanges", got, []string{
			"sent PARTIN rejected [12]", "received MSCONS pending []", "sent UTILMD partly_rejected [Z10]", "sent ORDERS accepted []", "sent ORDERS overdue []",
		})
	})
}
