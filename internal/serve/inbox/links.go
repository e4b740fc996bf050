package inbox

import (
	"net/url"
	"path"
	"strings"
)

// link adds a query to a path, if there is any.
func link(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

// pageLinks returns the links to the first and the next page of what the reader sees, where there are such.
func (v *visit) pageLinks(query url.Values, nextCursor string) (first, next string) {
	query.Del("cursor")
	if v.r.URL.Query().Get("cursor") != "" {
		first = link(v.r.URL.Path, query)
	}
	if nextCursor != "" {
		query.Set("cursor", nextCursor)
		next = link(v.r.URL.Path, query)
	}
	return first, next
}

// pick returns those of the request's parameters that are named and not empty.
func (v *visit) pick(names ...string) url.Values {
	all, picked := v.r.URL.Query(), url.Values{}
	for _, name := range names {
		if value := all.Get(name); value != "" {
			picked.Set(name, value)
		}
	}
	return picked
}

func caseLink(id string) string { return "/inbox/cases/" + url.PathEscape(id) }

// within returns target if it is a page of the inbox, and the first page otherwise.
func within(target string) string {
	u, err := url.Parse(target)
	if err != nil || !strings.HasPrefix(target, home) || !strings.HasPrefix(path.Clean(u.Path)+"/", home) || strings.Contains(target, `\`) {
		return home
	}
	return u.RequestURI()
}

// stepUp is for a form that is posted to an address below its page. Shown again, the page must link to itself, and not to there.
func (v *visit) stepUp() {
	v.r = v.r.Clone(v.ctx())
	v.r.URL.Path = path.Dir(v.r.URL.Path)
}
