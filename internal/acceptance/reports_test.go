package acceptance

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (w *world) listed(account, path string) (references []string) {
	w.Helper()
	all, err := client.All[client.Case](w.ctx, w.API(account), path)
	w.check(err)
	for _, c := range all {
		references = append(references, c.Reference)
	}
	return references
}

// rejectedWith has the partner reject a file of its own kind, and returns its reference.
func (w *world) rejectedWith(code string) string {
	utilmd := w.ours("UTILMD", w.reference("DE"))
	verdict := utilmd.Verdicts()[0]
	verdict.Code = code
	w.ingest(utilmd.Bytes(), w.answer(utilmd).APERAK(verdict))
	w.Advance(time.Second)
	return utilmd.Reference
}

func TestCasesAreSortedAndFound(t *testing.T) {
	run(t, func(w *world) {
		a, b, c := w.rejectedWith("Z10"), w.rejectedWith("Z17"), w.rejectedWith("Z10")
		owed := w.theirs("UTILMD", "DE01")
		w.ingest(owed.Bytes())
		w.importList([]byte("MP-ID;Name\n" + w.partner + ";Netz Irgendwo GmbH\n"))
		w.Advance(30 * time.Minute)
		for query, want := range map[string][]string{
			"limit=1":                              {owed.Reference, a, b, c},
			"code=z10&limit=1":                     {a, c},
			"reference=" + strings.ToLower(b):      {b},
			"category=deadline&agent=" + handler:   {owed.Reference},
			"q=Z17+" + w.partner[:6] + "+REJECTED": {b},
			"partner=9900000000004":                nil,
			"q=irgendwo+NETZ":                      {owed.Reference, a, b, c},
			"q=nirgendwo":                          nil,
			"assignee=me":                          nil,
		} {
			w.equal(query, w.listed("operator-1", "/v1/cases?"+query), want)
		}

		_, err := client.Get[client.Page[client.Case]](w.ctx, w.API("operator-1"), "/v1/deadlines/missed")
		w.refused(err, http.StatusForbidden)
		w.equal("missed too early", w.listed("admin", "/v1/deadlines/missed"), []string(nil))
		w.Advance(16 * time.Minute)
		w.equal("missed", w.listed("admin", "/v1/deadlines/missed"), []string{owed.Reference})

		like := get[client.Page[client.Case]](w, "auditor", "/v1/cases?reference="+a).Items[0].Like
		waiting := get[client.Page[client.Waiting]](w, "operator-1", "/v1/proposals?like="+like).Items
		w.equal("like proposals", len(waiting), 2)
		for _, item := range waiting {
			w.equal("the plan", item.Proposal, last(w.read(item.Case.ID)))
			w.work("operator-1", w.read(item.Case.ID), "dismiss")
			w.Advance(time.Second)
		}
		for query, want := range map[string][]string{"partner=" + w.partner: {c, a}, "q=" + w.partner: {c, a}, "q=" + strings.ToLower(a): {a}, "q=z10": {c, a}, "q=irgendwo": {c, a}} {
			w.equal(query, w.listed("auditor", "/v1/cases?view=done&"+query), want)
		}
		var did []string
		for _, line := range get[client.Page[client.Activity]](w, "auditor", "/v1/activity?actor=operator-1").Items {
			did = append(did, line.Kind)
			w.contains("the line's case", line.Summary, "APERAK Z10")
		}
		w.equal("what the operator did", did, []string{"closed", "superseded", "closed", "superseded"})
	})
}

func TestAnalyticsCountEachWeekAndKnowWhatTheyDoNotKnow(t *testing.T) {
	run(t, func(w *world) {
		w.rejectedWith("Z10")
		w.Advance(2 * time.Hour)
		w.approve(w.want("rejected", "to_approve"))
		w.rejectedWith("Z17")
		w.check(w.decide("operator-1", last(w.want("rejected", fixed, "to_approve")), false))
		w.Advance(14 * 24 * time.Hour)
		w.rejectedWith("Z10")
		w.wantCounts(client.Counts{ToApprove: 1, ForPerson: 1, Open: 2, Done: 1})

		a := get[client.Analytics](w, "auditor", "/v1/analytics?weeks=4&agent="+handler)
		w.equal("the total", a.Total, client.Figures{
			Opened: 3, Closed: 1, Outcomes: client.Outcomes{FixedByHumanWithAgent: 1}, Unchanged: 1, Rejected: 1,
			ApprovalRate: new(0.5), Resolved: 1, MedianHours: new(1.9136), Own: new(1.9136), OwnCases: 1,
		})
		w.equal("open and stale", []int{a.Open, a.Stale}, []int{2, 1})
		var sheet strings.Builder
		w.check(a.WriteCSV(&sheet, true))
		_, rows, _ := strings.Cut(strings.ReplaceAll(sheet.String(), handler, "A"), "\n")
		w.equal("the sheet", rows, "2026-11-02;A;none;;;;;;;;;;;;;;;;;;\n"+
			"2026-11-09;A;partial;2;1;0;1;0;0;0;1;0;1;0;0;0;0;0,5;1,9136;1,9136;7,5\n"+
			"2026-11-16;A;full;0;0;0;0;0;0;0;0;0;0;0;0;0;0;;;;7,5\n"+
			"2026-11-23;A;partial;1;0;0;0;0;0;0;0;0;0;0;0;0;0;;;;7,5\n")

		page := w.fetch("auditor", "/inbox/analytics?weeks=4&agent="+handler)
		for _, part := range []string{"Known for 3 of 4 weeks, 2 in part.", "Known for 1 of 4 weeks", "the baseline, 7.5 h", "50 %", `class="unknown"`} {
			w.contains("the page", page, part)
		}
		w.contains("the export", w.fetch("auditor", "/inbox/analytics.csv?weeks=4"), "\n2026-11-09,,partial,2,1,")
	}, agent("figure: {name: Hours, measure: median_hours, baseline: 7.5}"))
}

func (w *world) fetch(account, path string) string {
	w.Helper()
	return w.fetchIn("en", account, path)
}

func (w *world) fetchIn(language, account, path string) string {
	w.Helper()
	api := w.API(account)
	req, err := http.NewRequestWithContext(w.ctx, http.MethodGet, api.URL+path, nil)
	w.check(err)
	req.Header = http.Header{"Authorization": {"Bearer " + api.Token}, "Accept-Language": {language}}
	resp, err := http.DefaultClient.Do(req)
	w.check(err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	w.check(err)
	w.equal(path, resp.StatusCode, http.StatusOK)
	return string(text)
}
