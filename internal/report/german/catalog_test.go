package german

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var command = regexp.MustCompile("`[^`]*`")

func TestCatalogIsWellFormed(t *testing.T) {
	seen := map[[2]string]bool{}
	for _, e := range entries() {
		english, german := parse(e.english), parse(e.german)
		holes := slices.Sorted(slices.Values(english.holes))
		for fault, found := range map[string]bool{
			"has no heading or no German":                e.kind == "" || e.german == "",
			"is there twice":                             seen[[2]string{e.kind, e.english}],
			"has other holes in German":                  !slices.Equal(holes, slices.Sorted(slices.Values(german.holes))),
			"has a hole twice; give one a digit":         len(slices.Compact(slices.Clone(holes))) < len(holes),
			"has two holes with nothing between them":    strings.Contains(e.english, "}{"),
			"has a double quote; use {quote}, or „“":     strings.ContainsAny(e.english+e.german, `"\`),
			"has other commands in German":               !slices.Equal(command.FindAllString(e.english, -1), command.FindAllString(e.german, -1)),
			"is no sentence, and belongs under [line]":   e.kind == "sentence" && !strings.ContainsAny(e.english[len(e.english)-1:], ".:"),
			"ends in a name, so it belongs under [line]": e.kind == "sentence" && strings.HasSuffix(e.english, "{name}."),
			"has English in its German":                  Leftover(german.with(nil)) != "",
		} {
			if found {
				t.Errorf("%s: %q %s", e.file, e.english, fault)
			}
		}
		seen[[2]string{e.kind, e.english}] = true
	}
}

var (
	someoneElses = regexp.MustCompile("`[^`]*`" + `|"(\\.|[^"\\])*"`)
	englishWord  = regexp.MustCompile(`(?i)\b(the|is|are|has|have|not|no|it|its|of|and|or|to|by|for|our|with|this|that|you|sent|case|proposed|approved|checked|expected|minutes|hours|mon|tue|wed|thu|fri|sat|sun)\b([^.]|\. |\.?$)`)
)

// Leftover returns a word that shows a text to be partly English, or "".
func Leftover(text string) string {
	return englishWord.FindString(someoneElses.ReplaceAllString(text, ""))
}

// TestEveryPattern fills each pattern with awkward values. The German must be
// that pattern's, with those values, so no pattern hides behind another.
func TestEveryPattern(t *testing.T) {
	g := generator{t, rand.New(rand.NewPCG(1, 2)), entries()}
	for _, e := range g.entries {
		if e.kind != "line" && e.kind != "sentence" && e.kind != "error" {
			continue
		}
		for range 20 {
			if english, want := g.instance(e); Text(english) != want {
				t.Errorf("%s: Text(%q)\n got %s\nwant %s", e.file, english, Text(english), want)
				break
			}
		}
	}
}

// TestEverySentenceInCompany guards against a pattern that reaches into the sentence after its own.
func TestEverySentenceInCompany(t *testing.T) {
	g := generator{t, rand.New(rand.NewPCG(3, 4)), entries()}
	var english, german []string
	for _, e := range g.entries {
		if e.kind == "sentence" {
			en, de := g.instance(e)
			english, german = append(english, en), append(german, de)
		}
	}
	for i := range english {
		for j := range english {
			if strings.HasPrefix(english[i], "Approved by") && strings.HasPrefix(english[j], "Approved by") {
				continue // a record has one approval, and two would read as one long name
			}
			if got, want := Text(english[i]+" "+english[j]), german[i]+" "+german[j]; got != want {
				t.Errorf("Text(%q)\n got %s\nwant %s", english[i]+" "+english[j], got, want)
				break
			}
		}
	}
}

type generator struct {
	t       *testing.T
	random  *rand.Rand
	entries []entry
}

func (g generator) instance(e entry) (english, german string) {
	en, de := map[string]string{}, map[string]string{}
	for _, hole := range parse(e.english).holes {
		en[hole], de[hole] = g.value(kindOf(hole))
	}
	return parse(e.english).with(en), parse(e.german).with(de)
}

func (g generator) value(kind string) (english, german string) {
	oneOf := func(values ...string) (string, string) {
		value := values[g.random.IntN(len(values))] + strconv.Itoa(g.random.IntN(100))
		return value, value
	}
	switch kind {
	case "id":
		return oneOf("9900000000029", "a.b:c-", "{id}", "<b>%s")
	case "text":
		return oneOf("R1, R", "APERAK 2.", "Ä {text} ")
	case "name":
		return oneOf("Dr. Ö (Netz) ", `A "B" C`, "Nothing was sent. ")
	case "quote":
		quoted := strconv.Quote(g.entries[g.random.IntN(len(g.entries))].english + "\". Nothing was sent. \\")
		return quoted, quoted
	case "amount":
		return "-1234.5", "-1234,5"
	case "number":
		n := strconv.Itoa(g.random.IntN(10000))
		return n, n
	case "time":
		day := strconv.Itoa(10 + 7*g.random.IntN(3))
		return "Thu 2026-12-" + day + " 09:05", "Do., " + day + ".12.2026, 09:05 Uhr"
	case "date":
		return "2026-03-01", "01.03.2026"
	case "error":
		if g.random.IntN(2) == 0 {
			return "the plan has changed", "Der Plan hat sich geändert"
		}
		return oneOf("dial tcp 127.0.0.1:")
	}
	phrases := slices.DeleteFunc(slices.Clone(g.entries), func(e entry) bool { return e.kind != kind })
	if len(phrases) == 0 {
		g.t.Fatalf("there is no heading [%s] for the holes of that name", kind)
	}
	return g.instance(phrases[g.random.IntN(len(phrases))])
}
