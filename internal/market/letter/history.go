package letter

import (
	"regexp"
	"strings"
	"sync"
)

// history finds where the usual mail programs begin to quote, in German and in English.
var history = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?mi)^[> ]*(` +
		`-{2,} ?(original(-| )?(message|nachricht)|ursprüngliche nachricht)|` +
		`(am|on) .{0,160}\d.{0,160}(\n.{0,120})?(schrieb.{0,160}|wrote ?): *$|` +
		`\*?(von|from): ?\*? ?.+\n+\*?(gesendet|sent|datum|date|an|to):)`)
})

// ownWords cuts off the quoted history. Where that is marked line by line, what stands between and below is kept.
func ownWords(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if at := history().FindStringIndex(text); at != nil {
		_, rest, _ := strings.Cut(text[at[1]:], "\n")
		if text = text[:at[0]]; strings.HasPrefix(strings.TrimSpace(rest), ">") {
			text += rest
		}
	}
	var kept []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		blankAgain := line == "" && (len(kept) == 0 || kept[len(kept)-1] == "")
		if !strings.HasPrefix(line, ">") && !blankAgain {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
