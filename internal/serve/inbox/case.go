package inbox

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A sheet is a case as its page shows it.
type sheet struct {
	client.CaseDetail
	// From is the listing that the reader came from.
	From listing
	// Proposal is the last one, or zero.
	Proposal client.Proposal
	People   []client.Person
	// Change is what an improvement proposes, and Book the rules of the case's agent.
	Change client.Improvement
	Book   []client.Rule
	// Failed is set if the page answers an action that was not done.
	Failed *attempt
}

// An attempt is a form that was sent in vain.
type attempt struct {
	failure
	Action string
	// Again says that the form can be corrected and sent once more. Otherwise
	// the case has changed, and must be read first.
	Again bool
}

func (v *visit) sheet() (*sheet, error) {
	c, err := v.api.Case(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	s := &sheet{CaseDetail: c}
	if len(c.Proposals) > 0 {
		s.Proposal = c.Proposals[len(c.Proposals)-1]
	}
	view := c.Status // every status has a view of its name
	if c.Kind == "improvement" && view != "done" {
		view = "improvements"
	}
	s.From, err = v.listing(view)
	return s, err
}

func showCase(v *visit) error {
	s, err := v.sheet()
	if err != nil {
		return err
	}
	return v.showSheet(s, http.StatusOK)
}

func (v *visit) showSheet(s *sheet, status int) (err error) {
	if s.offers("assign") {
		if s.People, err = v.people(); err != nil {
			return err
		}
	}
	if err := v.readChange(s); err != nil {
		return err
	}
	v.findNames(s.Partner)
	return v.show(frame{Title: v.prose(s.Summary), Section: s.From.View, Status: status}, casePage(v, s))
}

func (v *visit) people() ([]client.Person, error) {
	page, err := client.Get[client.Page[client.Person]](v.ctx(), v.api, "/v1/people")
	return page.Items, err
}

// showNews tells an open page how much time is left, and whether its case has changed.
// It never sends a plan: the reader decides on the one that is shown, or asks for the new one.
func showNews(v *visit) error {
	s, err := v.sheet()
	if err != nil {
		return err
	}
	query := v.r.URL.Query()
	changed := query.Get("seen") != strconv.Itoa(len(s.Timeline))
	newPlan := s.Proposal.State == "proposed" && query.Get("plan") != s.Proposal.ID
	return v.write(http.StatusOK, news(v, s, changed, newPlan))
}

func (s *sheet) link() string { return s.From.caseLink(s.ID) }

func (s *sheet) below(page string, query url.Values) string {
	return link(caseLink(s.ID)+"/"+page, query)
}

func (s *sheet) newsLink() string {
	query := s.From.query()
	query.Set("seen", strconv.Itoa(len(s.Timeline)))
	query.Set("plan", s.Proposal.ID)
	return s.below("news", query)
}

func (s *sheet) offers(action string) bool {
	return slices.Contains(s.Actions, action) && (action != "edit" || len(fieldsOf(s.Proposal)) > 0)
}

// name is short enough for a notice.
func (s *sheet) name() string {
	if s.Reference == "" {
		return s.ID
	}
	return s.Reference + " (" + s.Partner + ")"
}

// changed reports whether a plan waits that differs from an earlier one. It is then shown first.
func (s *sheet) changed() bool { return s.Proposal.State == "proposed" && s.Proposal.Difference != "" }

func (v *visit) tally(p client.Proposal) string {
	return v.t("plan.tally", "Given", len(p.Approvals), "Count", p.ApprovalsNeeded)
}

// consequence is the key of what the reader's yes would bring about.
func consequence(p client.Proposal) string {
	switch {
	case len(p.Approvals)+1 < p.ApprovalsNeeded:
		return "yes.first"
	case p.Mode == "send":
		return "yes.sends"
	}
	return "yes." + p.Mode
}
