package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// glimpse is how many rows of a long list are printed.
const glimpse = 10

func sourcesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sources", Short: "Show whether files and events arrive, and what fits nowhere", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		in, err := c.api.Intake(ctx)
		if err != nil {
			return err
		}
		return c.show(in, func() { printIntake(c.out, in) })
	})
}

func printIntake(w io.Writer, in client.Intake) {
	printSources(w, in.Sources)
	if in.History.Files > 0 {
		printf(w, "\n")
		printHistory(w, in.History)
	}
	if len(in.Unknown) > 0 {
		printf(w, "\n")
		printUnknown(w, in.Unknown)
	}
	if in.Unmatched.Count > 0 {
		printf(w, "\n")
		printUnmatched(w, in.Unmatched)
	}
}

// outages says what each state but flowing means.
var outages = map[string]string{
	"unreachable": "A folder cannot be listed. See whether the share is mounted and may be read.",
	"behind":      "Its watcher does not report. See whether that still runs, and whether a network share hangs.",
	"reading":     "Its files are being read, and no case opens until that is done.",
	"silent":      "Nothing has arrived for longer than its limit. See whether the market system still delivers.",
	"catching_up": "Events arrive again, and get a few minutes to catch up.",
}

func printSources(w io.Writer, sources []client.Source) {
	if len(sources) == 0 {
		printf(w, "No source is named, so a dead feed looks like a quiet day. Name yours under `sources` in the configuration.\n")
		return
	}
	rows := [][]string{{"SOURCE", "CARRIES", "STATE", "LAST EVENT", "SILENT FROM", "FILES"}}
	for _, s := range sources {
		rows = append(rows, []string{s.Name, s.Carries, stateOf(s), timeOrDash(s.LastEvent), timeOrDash(s.SilentAt), filesOf(s)})
	}
	printTable(w, rows)
	for _, s := range sources {
		if s.Unguarded() {
			printf(w, "\n%s", paragraph("", oneLine(s.Name)+": It has no silent_after, so a silence would go unnoticed."))
		}
		if s.Flows() {
			continue
		}
		printf(w, "\n%s", paragraph("", oneLine(s.Name)+": "+cmp.Or(outages[s.State], s.State)+" The checks that need this source wait."))
		if s.Cause != "" {
			printf(w, "%s", paragraph(detailMargin, s.Cause))
		}
	}
}

// warnOfOutages keeps a short list of cases from passing for a quiet day. The list is worth having without it.
func warnOfOutages(ctx context.Context, c *call) {
	out, err := c.api.Outages(ctx)
	if err != nil {
		printf(c.errOut, "Cases may be missing: the state of the sources cannot be read.\n")
	}
	for _, s := range out {
		printf(c.errOut, "Cases may be missing: the source %s is %s. `klaerfall sources` says more.\n", oneLine(s.Name), stateOf(s))
	}
}

func stateOf(s client.Source) string { return strings.ReplaceAll(s.State, "_", " ") }

func filesOf(s client.Source) string {
	if !s.Counted() {
		return "-"
	}
	text := strconv.Itoa(s.Files)
	if s.Waiting > 0 {
		text = fmt.Sprintf("%d of %d read", s.Done(), s.Files)
	}
	if s.Refused > 0 {
		text += fmt.Sprintf(", %d unusable", s.Refused)
	}
	return text
}

// printHistory prints the one summary of the files from before watch_from, if there are any.
func printHistory(w io.Writer, h client.History) {
	if h.Files == 0 {
		return
	}
	printf(w, "%s", paragraph("", fmt.Sprintf("History: %s from %s to %s, with %s. Files from before watch_from give facts, and no case or notice.",
		count(h.Files, "file"), calendar.DateOf(h.First), calendar.DateOf(h.Last), count(h.Rejections, "rejection"))))
	var rows [][]string
	for _, name := range h.TypesByCount() {
		rows = append(rows, []string{name, strconv.Itoa(h.Types[name])})
	}
	printGlimpse(w, []string{"TYPE", "FILES"}, rows)
}

func printUnknown(w io.Writer, types []client.UnknownType) {
	printf(w, "%s", paragraph("", "Unknown event types are counted and not kept. If one should matter, compare its spelling with the catalog's."))
	var rows [][]string
	for _, t := range types {
		rows = append(rows, []string{t.Type, strconv.Itoa(t.Count), calendar.Spell(t.Last)})
	}
	printGlimpse(w, []string{"TYPE", "EVENTS", "LAST"}, rows)
}

func printUnmatched(w io.Writer, u client.Unmatched) {
	files := count(u.Count, "file")
	if u.More {
		files = "more than " + files
	}
	printf(w, "%s", paragraph("", "Answers name "+files+" that Klärfall has never seen. Usually the folder of sent files is not watched, "+
		"or the files are older than the history."))
	var rows [][]string
	for _, a := range u.Items {
		rows = append(rows, []string{a.Reference, a.Sender, a.Receiver, calendar.Spell(a.At)})
	}
	printGlimpse(w, []string{"REFERENCE", "SENDER", "RECEIVER", "ANSWERED"}, rows)
}

func printGlimpse(w io.Writer, head []string, rows [][]string) {
	shown := rows[:min(len(rows), glimpse)]
	printf(w, "%s", inset(append([][]string{head}, shown...)))
	if len(shown) < len(rows) {
		printf(w, "  `klaerfall sources --json` lists more.\n")
	}
}
