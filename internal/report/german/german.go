// Package german says in German what Klärfall has recorded in English.
//
// The record keeps one language, so that a chain says the same to everyone.
// German is made when a text is shown, from the patterns in the folder catalog.
// There, each line of English is followed by its German, indented by a tab:
//
//	[sentence]
//	{id} has answered our {file}.
//		{id} hat unsere {file} beantwortet.
//
// The heading says what the patterns below it stand for:
//
//	[line]      a whole line, such as a summary
//	[sentence]  one of several in a line
//	[error]     an error, or one link in a chain of errors
//	[file], …   a phrase for the holes of that name
//
// A hole reaches as far as the first place where the pattern's next words
// follow. A digit tells two holes of one kind apart, as in {id} and {id2}.
//
//	{id}      kept as it is; has no space
//	{text}    kept as it is; has no full stop or colon before a space
//	{name}    kept as it is, whatever it holds
//	{quote}   kept as it is; in double quotes
//	{number}  a count
//	{amount}  a number with a decimal point, which becomes a comma
//	{time}    a moment as calendar.Spell writes it
//	{date}    a day such as 2026-12-24
//	{error}   translated as far as it is known
//	{file}, … one of the phrases under that heading
//
// Errors begin with a capital in German, since they stand alone or after a colon.
package german

import (
	"strconv"
	"strings"
)

// Text translates the sentences that it knows, and leaves the rest as it is.
// What stands in double quotes is someone else's words, and never changes.
// The time that it takes is linear in the length of the text.
func Text(english string) string {
	lines := strings.Split(english, "\n")
	for i, line := range lines {
		lines[i] = aroundQuotes(line, translate)
	}
	return strings.Join(lines, "\n")
}

func translate(line string) string {
	if german, ok := phrase("line", line); ok {
		return german
	}
	if !strings.HasSuffix(line, ".") {
		if german, ok := phrase("error", line); ok && german != line {
			return german
		}
	}
	return sentences(line)
}

func sentences(line string) string {
	var b strings.Builder
	for rest := line + " "; rest != ""; {
		german, after, ok := match("sentence", rest)
		if ok {
			b.WriteString(german + " ")
		} else {
			_, after, _ = strings.Cut(rest, ". ")
			b.WriteString(rest[:len(rest)-len(after)])
		}
		rest = after
	}
	return strings.TrimSuffix(b.String(), " ")
}

// aroundQuotes shows translate a number in place of each quotation, so that no
// pattern can match inside one.
func aroundQuotes(line string, translate func(string) string) string {
	parts := splitAtQuotes(line)
	if len(parts)%2 == 0 {
		return line // with a stray mark, nobody can tell whose words are whose
	}
	quotations := map[string]string{}
	for i := 1; i < len(parts); i += 2 {
		number := strconv.Itoa(i)
		quotations[number], parts[i] = parts[i], number
	}
	parts = splitAtQuotes(translate(strings.Join(parts, `"`)))
	for i := 1; i < len(parts); i += 2 {
		parts[i] = quotations[parts[i]]
	}
	return strings.Join(parts, `"`)
}

// splitAtQuotes passes over a mark that has a backslash before it.
func splitAtQuotes(line string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '"':
			parts, start = append(parts, line[start:i]), i+1
		}
	}
	return append(parts, line[start:])
}
