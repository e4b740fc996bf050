package inbox

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// categories are those of the bundled checks and of Klärfall's own cases. A URL may name any other.
var categories = []string{
	"rejection", "registration", "counterpart_silent", "deadline", "needs_investigation", "data_missing", "pattern", "follow_up",
	"contract", "onboarding", "reply", "settlement", "back_office", "improvement", "operations",
}

func showList(v *visit) error {
	l, err := v.listing(v.startView())
	if err != nil {
		return err
	}
	page, err := v.rows(l)
	if err != nil {
		return err
	}
	v.findNames(partnersOf(page.Items)...)
	return v.show(frame{Title: v.t("nav." + l.View), Section: l.View}, listPage(v, l, page, v.outage(), v.problems(l, page)))
}

// narrowed reports whether a filter other than the search or a group is set.
func (l listing) narrowed() bool { return l.Filter != client.Filter{Q: l.Q, Group: l.Group} }

func (l listing) reviewLink(like string) string {
	if like != "" {
		l.Like = like
	}
	return link("/inbox/review", l.Values())
}

// choices are the options of a select, among them the one that is chosen.
func choices(chosen string, known ...string) []string {
	if chosen == "" || slices.Contains(known, chosen) {
		return known
	}
	return append(slices.Clone(known), chosen)
}

func agentsOf(rows []row) (slugs []string) {
	for _, r := range rows {
		slugs = append(slugs, r.Case.Agent)
	}
	slices.Sort(slugs)
	return slices.Compact(slugs)
}
