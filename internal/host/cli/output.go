package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/mitchellh/go-wordwrap"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

const (
	lineWidth    = 100
	detailMargin = "        "

	noFiles = "There are no files there, other than any whose names start with a dot."
)

// obeyed reports whether a terminal would act on r instead of showing it.
func obeyed(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// printf is the only way that text reaches the terminal. It shows control
// characters instead of obeying them, whoever wrote them.
func printf(w io.Writer, format string, args ...any) {
	text := strings.Map(func(r rune) rune {
		if obeyed(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(fmt.Sprintf(format, args...), "\r\n", "\n"))
	_, _ = io.WriteString(w, text) // there is nowhere left to report it
}

// printJSON also escapes the controls that JSON allows in a string, such as
// the CSI that byte 0x9B of an ISO 8859-1 file becomes.
func printJSON(w io.Writer, v any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	out := bufio.NewWriter(w) // its Flush reports any earlier error
	for _, r := range text.String() {
		if obeyed(r) {
			_, _ = fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r)
		}
	}
	return out.Flush()
}

// printAbout prints a heading with a file's name, and text below it.
func printAbout(w io.Writer, heading, name, text string) {
	printf(w, "%s: %s\n%s", heading, oneLine(name), paragraph(detailMargin, text))
}

// oneLine keeps a name from passing for further lines of output.
func oneLine(name string) string {
	return strings.ReplaceAll(name, "\n", string(unicode.ReplacementChar))
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

// columns aligns rows, and returns one line for each.
func columns(rows [][]string) []string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(cell), " ")
		}
		printf(w, "%s\n", strings.Join(row, "\t"))
	}
	_ = w.Flush() // a strings.Builder cannot fail
	lines := strings.Split(strings.TrimSuffix(b.String(), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

func printTable(w io.Writer, rows [][]string) { printf(w, "%s\n", strings.Join(columns(rows), "\n")) }

// inset returns a table that stands below a heading.
func inset(rows [][]string) string { return indent("  ", strings.Join(columns(rows), "\n")) }

// indent puts a margin before every line of text.
func indent(margin, text string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin) + "\n"
}

// paragraph wraps text, and indents it.
func paragraph(margin, text string) string {
	return indent(margin, wordwrap.WrapString(text, uint(max(lineWidth-len(margin), 40))))
}

// deadline spells a deadline in Berlin time, and how far off it is.
func deadline(due, now time.Time) string {
	switch left := due.Sub(now); {
	case due.IsZero():
		return "-"
	case left < 0:
		return fmt.Sprintf("%s, %s ago", calendar.Spell(due), span(-left))
	default:
		return fmt.Sprintf("%s, in %s", calendar.Spell(due), span(left))
	}
}

func timeOrDash(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return calendar.Spell(t)
}

func span(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/(24*time.Hour))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// progress returns a bar over the bytes of some files. It is drawn only on a
// terminal, and only for enough of them to be a wait.
func progress(w io.Writer, title string, files int, bytes int64) *progressbar.ProgressBar {
	file, ok := w.(*os.File)
	visible := ok && term.IsTerminal(int(file.Fd())) && (files >= 200 || bytes >= 10<<20)
	return progressbar.NewOptions64(max(bytes, 1),
		progressbar.OptionSetWriter(w), progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription(title+" "+count(files, "file")),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
