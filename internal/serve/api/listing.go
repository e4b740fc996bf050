package api

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/engine/tally"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) listingRoutes() {
	route(s, "GET /v1/cases", policy.ReadCase, operation("list-cases", "List a view of the inbox"),
		func(ctx context.Context, who policy.Principal, in *listCasesInput) (*body[client.Page[client.Case]], error) {
			return s.listCases(ctx, who, cases.Search{View: in.View}, &in.Searching)
		})
	route(s, "GET /v1/deadlines/missed", policy.ReadDeadline, operation("list-missed", "List the unfinished cases whose deadline has passed"),
		func(ctx context.Context, who policy.Principal, in *Searching) (*body[client.Page[client.Case]], error) {
			return s.listCases(ctx, who, cases.Search{View: "open", DueBefore: s.DB.Now()}, in)
		})
	route(s, "GET /v1/proposals", policy.ReadCase, operation("list-proposals", "List the waiting proposals, with their plans"), s.listWaiting)
	route(s, "GET /v1/groups", policy.ReadCase, operation("list-groups", "List the problems that several cases of a view share"), s.listGroups)
	route(s, "GET /v1/counts", policy.ReadCase, operation("count-cases", "Count the cases in each view"), s.counts)
	route(s, "GET /v1/activity", policy.ReadCase, operation("list-activity", "List what people and agents did, the newest first"), s.activity)
}

// Searching is the part of a request that every listing of cases takes.
type Searching struct {
	client.Filter
	Paging
}

// InView names a view.
type InView struct {
	View string `query:"view" enum:"to_approve,for_person,improvements,failed,open,done,snoozed" default:"open" doc:"open is all that is not done."`
}

type listCasesInput struct {
	InView
	Searching
}

func (s *Server) listCases(ctx context.Context, who policy.Principal, search cases.Search, in *Searching) (*body[client.Page[client.Case]], error) {
	r := s.reader(ctx, who)
	docs, next, err := r.find(ctx, search, in)
	page := client.Page[client.Case]{Items: make([]client.Case, len(docs)), Next: next}
	for i := 0; i < len(docs) && err == nil; i++ {
		page.Items[i], err = r.view(&docs[i].Value)
	}
	return answer(page, err)
}

func (r reader) find(ctx context.Context, search cases.Search, in *Searching) ([]*store.Doc[cases.Case], string, error) {
	f := in.Filter
	for _, field := range []*string{&f.Q, &f.Partner, &f.Reference, &f.Code, &f.Agent, &f.Category} {
		*field = strings.TrimSpace(*field)
	}
	search.Cursor, search.Limit, search.Partner, search.Reference = in.Cursor, in.Limit, f.Partner, f.Reference
	named, err := r.partnersNamed(ctx, r.who, f.Q)
	if err != nil {
		return nil, "", err
	}
	if f != (client.Filter{}) {
		if search.Keep, err = r.matcher(f, named); err != nil {
			return nil, "", err
		}
	}
	if search.View != "done" || f.Q == "" || f.Reference != "" {
		return cases.Find(ctx, r.DB, search)
	}

	// However old a closed case is, its reference or its partner finds it at once.
	exact, _, err := cases.Find(ctx, r.DB, cases.Search{View: "done", Reference: f.Q, Limit: 1})
	switch {
	case err != nil:
		return nil, "", err
	case len(exact) > 0:
		search.Reference = f.Q
	case !errors.Is(ident.CheckMPID(f.Q), ident.ErrForm):
		search.Partner = cmp.Or(f.Partner, f.Q)
	case len(named) == 1:
		search.Partner = cmp.Or(f.Partner, named[0])
	}
	return cases.Find(ctx, r.DB, search)
}

// partnersNamed returns the MP-IDs of those whose name has all words of a search.
func (s *Server) partnersNamed(ctx context.Context, who policy.Principal, search string) (ids []string, _ error) {
	if search == "" || s.Policy.AllowRoute(who, policy.ReadPartner, "list-partners") != nil {
		return nil, nil //nolint:nilerr // who cannot see names does not search by them
	}
	found, _, err := s.directory().Search(ctx, search)
	for _, p := range found {
		if hasWords(p.Value(partner.Name).Text, search) {
			ids = append(ids, p.ID)
		}
	}
	return ids, err
}

func hasWords(text, words string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (r reader) matcher(f client.Filter, partners []string) (func(*cases.Case) bool, error) {
	mine, roles, err := r.own(f)
	assignees, named := map[string][]string{"me": mine, "nobody": {""}}[f.Assignee]
	if !named {
		assignees = []string{f.Assignee}
	}
	if f.Desk != "mine" {
		roles = []string{f.Desk}
	}
	is := func(wanted string, values ...string) bool {
		return wanted == "" || slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, wanted) })
	}
	return func(c *cases.Case) bool {
		found := &c.Finding
		text := strings.Join(append([]string{c.ID, found.Partner, found.Reference, c.Agent, found.Category, c.Kind, found.Summary, counselOf(c).Run}, found.Codes...), " ")
		desk := r.Desk.DeskOf(c).Of(c.Escalated)
		return is(f.Partner, found.Partner) && is(f.Reference, found.Reference) && is(f.Code, found.Codes...) &&
			is(f.Agent, c.Agent) && is(f.Category, found.Category) && (f.Like == "" || f.Like == like(c)) && is(f.Group, counselOf(c).Group) && is(f.Rule, c.Rules...) &&
			(f.Assignee == "" || slices.Contains(assignees, c.Assignee.ID)) &&
			(f.Desk == "" || len(desk) == 0 || slices.ContainsFunc(desk, func(role string) bool { return slices.Contains(roles, role) })) &&
			(hasWords(text, f.Q) || slices.Contains(partners, found.Partner))
	}, err
}

// maxPlanBytes is ours. It ends a page of proposals early, so that even its markup fits the answer of a Lambda function.
const maxPlanBytes = 400 << 10

func (s *Server) listWaiting(ctx context.Context, who policy.Principal, in *Searching) (*body[client.Page[client.Waiting]], error) {
	r := s.reader(ctx, who)
	docs, next, err := r.find(ctx, cases.Search{View: "to_approve"}, in)
	if err != nil {
		return nil, err
	}
	items := make([]client.Waiting, len(docs))
	var group errgroup.Group
	group.SetLimit(16)
	for i, doc := range docs {
		group.Go(func() (err error) {
			items[i], err = r.waiting(ctx, &doc.Value)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	size := 0
	for i, item := range items {
		if size += len(item.Proposal.Plan.Content) + len(item.Proposal.Difference); size > maxPlanBytes && i+1 < len(items) {
			items, next = items[:i+1], docs[i].Value.Indexes()[0].Sort
			break
		}
	}
	// The index may lag behind a decision.
	items = slices.DeleteFunc(items, func(w client.Waiting) bool { return w.Proposal.State != string(proposals.Proposed) })
	return answer(client.Page[client.Waiting]{Items: items, Next: next}, nil)
}

func (r reader) waiting(ctx context.Context, c *cases.Case) (w client.Waiting, _ error) {
	p, err := proposals.Read(ctx, r.DB, c)
	if err != nil {
		return w, err
	}
	ballot, err := r.Desk.Ballot(ctx, p)
	if err != nil {
		return w, err
	}
	w.Proposal = r.proposalView(p, ballot)
	if w.Case, err = r.view(c); err != nil {
		return w, err
	}
	if w.Proposal.TooFewApprovers, err = r.stranded(c, p, ballot); err != nil {
		return w, err
	}
	_, w.Refusal, err = r.options(c, p, ballot)
	return w, err
}

func (s *Server) counts(ctx context.Context, _ policy.Principal, _ *struct{}) (*body[client.Counts], error) {
	sum, err := tally.Read(ctx, s.DB, "", time.Time{})
	in := func(view string) int { return cases.InView(view, sum) }
	return answer(client.Counts{
		ToApprove: in("to_approve"), ForPerson: in("for_person"), Improvements: in("improvements"),
		Failed: in("failed"), Open: in("open"), Done: in("done"), Snoozed: in("snoozed"),
	}, err)
}
