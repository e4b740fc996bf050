package german

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/klaerfall/klaerfall/internal/skills"
)

//go:embed catalog/*.txt
var files embed.FS

// end follows a text that must be matched whole. No line has it inside.
const end = "\n"

// An entry is a pattern as its file has it.
type entry struct{ file, kind, english, german string }

// A pattern's English ends in the space after a sentence, or else in [end].
type pattern struct{ english, german template }

// A template has a hole between each two of its runs of words.
type template struct{ words, holes []string }

// catalog holds the patterns of each kind, the most specific first. It is read
// on first use, so that a function which shows no German does not pay for it.
var catalog = sync.OnceValue(func() map[string][]*pattern {
	kinds := map[string][]*pattern{}
	for _, e := range entries() {
		after := end
		if e.kind == "sentence" {
			after = " "
		}
		kinds[e.kind] = append(kinds[e.kind], &pattern{parse(e.english + after), parse(e.german)})
	}
	for _, s := range skills.Specialists() {
		for _, line := range s.Lines() {
			kinds["line"] = append(kinds["line"], &pattern{parse(line.English + end), parse(line.German)})
		}
	}
	for _, patterns := range kinds {
		slices.SortStableFunc(patterns, func(a, b *pattern) int {
			return cmp.Or(len(b.english.words[0])-len(a.english.words[0]), b.english.size()-a.english.size())
		})
	}
	return kinds
})

func entries() []entry {
	var all []entry
	names, _ := fs.Glob(files, "catalog/*.txt") // embedded files cannot fail
	for _, name := range names {
		text, _ := files.ReadFile(name)
		kind := ""
		for line := range strings.Lines(string(text)) {
			switch line = strings.TrimRight(line, "\r\n"); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				kind = strings.Trim(line, "[]")
			case line[0] == '\t':
				all[len(all)-1].german += line[1:]
			default:
				all = append(all, entry{file: name, kind: kind, english: line})
			}
		}
	}
	return all
}

func parse(text string) template {
	var t template
	for {
		words, rest, found := strings.Cut(text, "{")
		if t.words = append(t.words, words); !found {
			return t
		}
		var hole string
		hole, text, _ = strings.Cut(rest, "}")
		t.holes = append(t.holes, hole)
	}
}

func kindOf(hole string) string { return strings.TrimRight(hole, "0123456789") }

func (t template) size() (n int) {
	for _, words := range t.words {
		n += len(words)
	}
	return n
}

func (t template) with(values map[string]string) string {
	var b strings.Builder
	b.WriteString(t.words[0])
	for i, hole := range t.holes {
		b.WriteString(values[hole])
		b.WriteString(t.words[i+1])
	}
	return b.String()
}
