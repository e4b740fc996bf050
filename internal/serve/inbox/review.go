package inbox

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// maxBulk is the API's limit.
const maxBulk = "200"

func approvable(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Proposal.ID == "" || r.Refusal != nil })
}

// groups gathers like proposals, in the order of each group's most pressing one.
func groups(rows []row) (all [][]row) {
	places := map[string]int{}
	for _, r := range rows {
		like := cmp.Or(r.Case.Like, r.Case.ID)
		if _, ok := places[like]; !ok {
			places[like], all = len(all), append(all, nil)
		}
		all[places[like]] = append(all[places[like]], r)
	}
	return all
}

func (v *visit) groupName(group []row) string {
	c := group[0].Case
	return strings.TrimSpace(v.word("tool", group[0].Proposal.Tool) + " · " + v.word("kind", c.Kind) + " " + visible(strings.Join(c.Codes, ", ")))
}

func showReview(v *visit, failed *failure) error {
	l, err := v.listing(toApprove)
	if err != nil {
		return err
	}
	query := l.query()
	query.Del("view")
	query.Set("limit", maxBulk)
	page, err := client.Get[client.Page[row]](v.ctx(), v.api, link("/v1/proposals", query))
	if err != nil {
		return err
	}
	v.findNames(partnersOf(page.Items)...)
	return v.show(frameOf(v.t("review.title"), toApprove, failed), reviewPage(v, l, page, failed))
}

// choice is the value of a proposal's checkbox. With the hash in it, a tick stands for one plan only.
func choice(p client.Proposal) string { return p.ID + " " + p.PlanHash }

// chosen leaves a changed plan for the reader to tick.
func (v *visit) chosen(p client.Proposal) bool {
	if v.r.Method == http.MethodPost {
		return v.ticked("proposal", choice(p))
	}
	return p.Difference == ""
}

func decideAll(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	results, err := v.decideChosen()
	if err != nil {
		return v.again(err, showReview)
	}
	// What was refused needs the reader, and so comes first.
	slices.SortStableFunc(results, func(a, b client.BulkResult) int { return b.Status - a.Status })
	return v.show(frame{Title: v.t("review.results"), Section: toApprove}, resultsPage(v, v.typed("do"), results))
}

func (v *visit) decideChosen() ([]client.BulkResult, error) {
	var d client.Decision
	switch v.typed("do") {
	case "approve":
		d.Approve = true
	case "reject":
		if d.Reason = v.typed("reason"); d.Reason == "" {
			return nil, refused("error.no_text")
		}
	default:
		return nil, errBadForm
	}
	var decisions []client.BulkDecision
	for _, value := range v.r.PostForm["proposal"] {
		id, hash, _ := strings.Cut(value, " ")
		d.PlanHash = hash
		decisions = append(decisions, client.BulkDecision{Proposal: id, Decision: d})
	}
	if len(decisions) == 0 {
		return nil, refused("error.no_proposals")
	}
	return v.api.DecideAll(v.ctx(), decisions)
}

func recorded(results []client.BulkResult) (n int) {
	for _, r := range results {
		if r.Status == http.StatusOK {
			n++
		}
	}
	return n
}
