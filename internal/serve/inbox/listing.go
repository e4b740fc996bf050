package inbox

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A listing is a page of a view, narrowed by a filter. All of it is in the URL,
// and a case's URL carries it along so that the way back and on is known.
type listing struct {
	View string
	client.Filter
	Cursor string
}

func (v *visit) listing(defaultView string) (listing, error) {
	query := v.r.URL.Query()
	get := func(name string) string { return strings.TrimSpace(query.Get(name)) }
	l := listing{cmp.Or(get("view"), defaultView), client.Filter{
		Q: get("q"), Partner: get("partner"), Reference: get("reference"), Code: get("code"), Agent: get("agent"),
		Category: get("category"), Assignee: get("assignee"), Desk: get("desk"), Like: get("like"), Group: get("group"), Rule: get("rule"),
	}, query.Get("cursor")}
	if l.View != missed && !slices.ContainsFunc(views(client.Counts{}), func(known view) bool { return known.Name == l.View }) {
		return l, errNoPage
	}
	return l, nil
}

func (l listing) query() url.Values {
	query := l.Values()
	query.Set("view", l.View)
	if l.Cursor != "" {
		query.Set("cursor", l.Cursor)
	}
	return query
}

func (l listing) link() string { return link(home, l.query()) }

func (l listing) caseLink(id string) string { return link(caseLink(id), l.query()) }

func (l listing) filtered() bool { return l.Filter != client.Filter{} }

// A row is a case in a listing. Only the view to_approve fills in its proposal.
type row = client.Waiting

func rowsOf(cases []client.Case) []row {
	rows := make([]row, len(cases))
	for i, c := range cases {
		rows[i].Case = c
	}
	return rows
}

func (v *visit) rows(l listing) (client.Page[row], error) {
	query, path := l.query(), "/v1/cases"
	if size := v.displayed("page_size").Value; size != "" {
		query.Set("limit", size)
	}
	switch l.View {
	case toApprove:
		query.Del("view")
		return client.Get[client.Page[row]](v.ctx(), v.api, link("/v1/proposals", query))
	case missed:
		query.Del("view")
		path = "/v1/deadlines/missed"
	}
	page, err := client.Get[client.Page[client.Case]](v.ctx(), v.api, link(path, query))
	return client.Page[row]{Items: rowsOf(page.Items), Next: page.Next}, err
}

// findNames looks up partners. Without the right to, or on an error, their MP-IDs must do.
func (v *visit) findNames(ids ...string) { v.names, _ = v.api.PartnerNames(v.ctx(), ids) }

func partnersOf(rows []row) []string {
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.Case.Partner
	}
	return ids
}

func position(rows []row, id string) int {
	return slices.IndexFunc(rows, func(r row) bool { return r.Case.ID == id })
}

// step leads from a case to its neighbour, and past the end of the page to the list.
func step(by int) func(*visit) error {
	return func(v *visit) error {
		l, err := v.listing(toApprove)
		if err != nil {
			return err
		}
		page, err := v.rows(l)
		if err != nil {
			return err
		}
		i := position(page.Items, v.r.PathValue("id")) + by
		if i >= 0 && i < len(page.Items) {
			return v.redirect(l.caseLink(page.Items[i].Case.ID), notice{})
		}
		if by > 0 && page.Next != "" {
			l.Cursor = page.Next
		}
		return v.redirect(l.link(), notice{})
	}
}

// onward is where to go once a case is dealt with: to the next on the page that
// the reader can do something about, or else to the list.
func (v *visit) onward(l listing, id string) string {
	page, _ := v.rows(l) // the list will show the error
	i := position(page.Items, id)
	for _, r := range slices.Concat(page.Items[i+1:], page.Items[:max(i, 0)]) {
		if r.Refusal == nil {
			return l.caseLink(r.Case.ID)
		}
	}
	l.Cursor = ""
	return l.link()
}
