package cli

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	steered = "A model has picked this plan or drafted part of it."
	// foreign marks each line of a model's words, so that none can pass for ours.
	foreign = "  > "
)

func quoted(text string) string { return paragraph(foreign, text) }

func printCounsel(w io.Writer, c *client.CaseDetail) {
	switch k := c.Counsel; {
	case k == nil:
	case !k.WaitsUntil.IsZero():
		printf(w, "\nThe case waits for a model until %s. After that, the default remedy stands.\n", calendar.Spell(k.WaitsUntil))
	case k.Pending:
		printf(w, "\nA model is asked to explain this case.\n")
	case k.Setback != nil:
		printf(w, "\n%s", paragraph("", k.Setback.Sentence+" The default remedy and explanation stand."))
		if k.Run != "" {
			printf(w, "`klaerfall runs %s` shows why.\n", k.Run)
		}
	default:
		printf(w, "\nA model's explanation, which may be wrong (%s, written for %s)\n%s", oneLine(k.Model), count(k.WrittenFor, "case"), quoted(k.Explanation))
		if k.Quarantined {
			printf(w, "  Its run has been quarantined since, so this can no longer be proved. Go by the evidence.\n")
		}
		if k.Advice != "" {
			printf(w, "  It advises:\n%s", quoted(k.Advice))
		}
		if k.Choice != "" {
			printf(w, "  It has picked the remedy: %s\n", k.Choice)
		}
		if k.Draft != "" {
			printf(w, "  It has drafted:\n%s", indent(foreign, k.Draft))
		}
		printf(w, "%s", inset([][]string{
			{"klaerfall runs " + k.Run, "# what it was asked"}, {"klaerfall cases --group " + c.Group, "# the cases that are this problem"},
		}))
	}
}

func printReadings(w io.Writer, k *client.Counsel) {
	if k == nil || len(k.Readings) == 0 {
		return
	}
	printf(w, "\nA model's reading of the partner's words, which decides nothing (run %s)\n", k.Readings[0].Run)
	for _, r := range k.Readings {
		if r.Setback != nil {
			printf(w, "  One text was not read. %s\n", r.Setback.Sentence)
		} else {
			printf(w, "  %s\n%s", r.About, quoted(r.Quotation))
		}
	}
}

// printGroups names the problems that several of the cases share, the largest first.
func printGroups(w io.Writer, all []client.Case, view string) {
	sizes := map[string]int{}
	for _, c := range all {
		sizes[c.Group]++
	}
	maps.DeleteFunc(sizes, func(id string, n int) bool { return id == "" || n < 2 })
	if len(sizes) > 0 {
		printf(w, "\n")
	}
	for _, id := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }) {
		printf(w, "%d cases are one problem: klaerfall cases --view %s --group %s\n", sizes[id], view, id)
	}
}
