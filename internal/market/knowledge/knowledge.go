// Package knowledge holds a page on each process and code of the market, in our own words.
//
// Each page names the version of every source that it was checked against. When a
// source in pages.yaml moves to another version, a test fails until its pages have followed.
package knowledge

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
)

//go:embed pages.yaml
var text []byte

// A Source is a document at one version.
type Source struct {
	Title   string `yaml:"title"`
	Version string `yaml:"version"`
	// Secondary says that we know it only as others quote or implement it.
	Secondary bool `yaml:"secondary"`
}

// Words are a page in one language.
type Words struct {
	Title string   `yaml:"title"`
	Text  []string `yaml:"text"`
}

// A Page is about a process, or about one Code.
type Page struct {
	Slug string `yaml:"slug"`
	Code string `yaml:"code"`
	// Kinds names the checks whose cases it explains.
	Kinds []string `yaml:"kinds"`
	// Checked holds, for each of its sources, the version that it was last compared with.
	Checked map[string]string `yaml:"checked"`
	English Words             `yaml:"en"`
	// German is zero on the page of an error code, whose words are those of a case, and translated like them.
	German Words `yaml:"de"`
}

// A Library is all pages, and their sources by name.
type Library struct {
	Sources map[string]Source `yaml:"sources"`
	Pages   []Page            `yaml:"pages"`
	// Codes holds the pins of the pages that are made from the reader's tables, by type of answer.
	Codes map[string]map[string]string `yaml:"codes"`
}

// Open returns the library, which must not be changed.
var Open = sync.OnceValue(func() *Library {
	l, err := parse(text)
	if err != nil {
		panic(err) // unreachable: the text is compiled in, and tested
	}
	return l
})

func parse(text []byte) (*Library, error) {
	l := &Library{}
	if err := yaml.UnmarshalWithOptions(text, l, yaml.Strict()); err != nil {
		return nil, err
	}
	for _, answer := range []string{"CONTRL", "APERAK"} {
		for _, c := range edifact.Codes(answer) {
			l.Pages = append(l.Pages, Page{
				Slug: strings.ToLower(answer + "-" + c.Code), Code: c.Code, Checked: l.Codes[answer],
				English: Words{answer + " " + c.Code, []string{c.Meaning, c.Remedy}},
			})
		}
	}
	return l, nil
}

// Find returns the first page that matches, or nil.
func (l *Library) Find(matches func(Page) bool) *Page {
	if i := slices.IndexFunc(l.Pages, matches); i >= 0 {
		return &l.Pages[i]
	}
	return nil
}

// OfCode returns the page of a code, or nil. No two kinds of message share one.
func (l *Library) OfCode(code string) *Page {
	return l.Find(func(p Page) bool { return p.Code == code && code != "" })
}

// Drift returns the slug of each page that has no source, or was checked against another version than its source has now.
func (l *Library) Drift() (slugs []string) {
	for _, p := range l.Pages {
		stale := len(p.Checked) == 0
		for name, version := range p.Checked {
			stale = stale || l.Sources[name].Version != version
		}
		if stale {
			slugs = append(slugs, p.Slug)
		}
	}
	return slugs
}
