package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

var views = []string{"open", "to_approve", "for_person", "improvements", "failed", "done", "snoozed", "missed"}

func casesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cases [CASE]", Short: "List a view of the inbox, or show one case", Args: args(0, 1)}
	view := cmd.Flags().String("view", "open", "the `VIEW`: "+strings.Join(views, ", ")+"; open is all that are not done, and missed those past their deadline")
	var f client.Filter
	cmd.Flags().StringVar(&f.Q, "search", "", "only cases with all of these `WORDS`")
	cmd.Flags().StringVar(&f.Partner, "partner", "", "only those of this `MPID`")
	cmd.Flags().StringVar(&f.Reference, "reference", "", "only those about this UNB `REFERENCE`")
	cmd.Flags().StringVar(&f.Code, "code", "", "only those with this `CODE`")
	cmd.Flags().StringVar(&f.Agent, "agent", "", "only those of this `AGENT`")
	cmd.Flags().StringVar(&f.Category, "category", "", "only those of this `CATEGORY`")
	cmd.Flags().StringVar(&f.Assignee, "assignee", "", "only those of a person's `ID`, or of me or nobody")
	cmd.Flags().StringVar(&f.Group, "group", "", "only those that are the one problem with this `ID`")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if len(c.args) == 1 {
			detail, err := c.api.Case(ctx, client.CaseOf(c.args[0]))
			if err != nil {
				return err
			}
			return c.show(detail, func() { printCase(c.out, &detail) })
		}
		if !slices.Contains(views, *view) {
			return fmt.Errorf("--view %q is none of %s", *view, strings.Join(views, ", "))
		}
		path := "/v1/cases?limit=200&view=" + *view
		if *view == "missed" {
			path = "/v1/deadlines/missed?limit=200"
		}
		all, err := client.All[client.Case](ctx, c.api, path+"&"+f.Values().Encode())
		if err != nil {
			return err
		}
		if *view != "done" {
			sortByUrgency(all)
		}
		defer warnOfOutages(ctx, c)
		return c.show(client.Page[client.Case]{Items: all}, func() {
			printCases(c.out, all)
			printGroups(c.out, all, *view)
			if len(all) > 0 {
				printf(c.out, "\n%s. `klaerfall cases CASE` shows one in full.\n", count(len(all), "case"))
			}
		})
	})
}

// sortByUrgency puts the highest risk first, and within one the nearest deadline.
func sortByUrgency(all []client.Case) {
	due := func(c *client.Case) int64 {
		if c.Due.IsZero() {
			return math.MaxInt64
		}
		return c.Due.Unix()
	}
	risks := []string{"high", "medium", "low"}
	slices.SortStableFunc(all, func(a, b client.Case) int {
		return cmp.Or(slices.Index(risks, a.Risk)-slices.Index(risks, b.Risk), cmp.Compare(due(&a), due(&b)), b.Score-a.Score)
	})
}

func printCases(w io.Writer, all []client.Case) {
	if len(all) == 0 {
		printf(w, "No cases in this view. --view chooses another, such as done.\n")
		return
	}
	rows := [][]string{{"CASE", "STATUS", "RISK", "DUE (BERLIN)", "WHAT"}}
	for _, c := range all {
		rows = append(rows, []string{c.ID, status(&c), c.Risk, timeOrDash(c.Due), c.Summary})
	}
	printTable(w, rows)
}

func status(c *client.Case) string {
	switch {
	case c.Outcome != "":
		return c.Outcome
	case c.Stale:
		return c.Status + " (stale)"
	}
	return c.Status
}

func printCase(w io.Writer, c *client.CaseDetail) {
	printf(w, "%s\n\n", c.Summary)
	head := [][]string{{"Case", c.ID + " (" + c.Kind + ", " + c.Risk + " risk)"}, {"Status", status(&c.Case)}}
	if c.Outcome != "" {
		head[1][1] = "done, " + c.Outcome
	} else if !c.Due.IsZero() {
		head = append(head, []string{"Due", deadline(c.Due, time.Now())})
	}
	if c.Assignee != nil {
		head = append(head, []string{"With", assignee(&c.Case)})
	}
	if !c.SnoozedUntil.IsZero() {
		head = append(head, []string{"Snoozed", "until " + calendar.Spell(c.SnoozedUntil)})
	}
	printTable(w, head)
	printCounsel(w, c)
	printf(w, "\nWhat happened\n%s", paragraph("  ", c.Explanation))
	if c.Outcome == "" {
		printf(w, "\nWhat to do\n%s", paragraph("  ", c.Advice))
	}
	printReadings(w, c.Counsel)
	if c.Memory != nil {
		printf(w, "\nThe model's note on this subject, which nothing trusts (`klaerfall forget %s` erases it)\n%s", c.Memory.ID, quoted(c.Memory.Text))
	}
	var last client.Proposal
	if len(c.Proposals) > 0 {
		last = c.Proposals[len(c.Proposals)-1]
		printf(w, "\n")
		printProposal(w, &last)
	}

	printf(w, "\nTimeline (Berlin time)\n")
	for _, m := range c.Timeline {
		text := m.Text
		if m.Reason != "" {
			text += "\nReason: " + m.Reason
		}
		when := "  " + calendar.Spell(m.At) + "  "
		printf(w, "%s%s", when, paragraph(strings.Repeat(" ", len(when)), text)[len(when):])
	}
	if next := nextSteps(c, &last); next != nil {
		printf(w, "\nNext, one of\n%s", inset(next))
	}
}

func printProposal(w io.Writer, p *client.Proposal) {
	printf(w, "Proposal %s: %s, %s\n", p.ID, p.Tool, p.State)
	names := make([]string, len(p.Approvals))
	for i, a := range p.Approvals {
		names[i] = approver(a)
	}
	approvals := count(p.ApprovalsNeeded, "approval") + " needed"
	if len(names) > 0 {
		approvals += ", given by " + strings.Join(names, " and ")
	}
	rows := [][]string{{"Policy", p.Policy + ": " + approvals}, {"Targets", strings.Join(p.Plan.Targets, ", ")}, {"Plan hash", p.PlanHash}}
	if p.Steered {
		rows = append(rows, []string{"Origin", steered})
	}
	if p.Mode != "send" {
		rows = append(rows, []string{"Mode", p.Mode + ": an approval is recorded, and nothing is sent"})
	}
	if p.State == "proposed" {
		rows = append(rows, []string{"Expires", deadline(p.ExpiresAt, time.Now())})
		rows = append(rows, absenceNotes(p)...)
	}
	printf(w, "%s\n%s", inset(rows), indent("  | ", p.Plan.Content))
	if p.Difference != "" {
		printf(w, "\n  Changed since the proposal before:\n%s", indent("  ", p.Difference))
	}
}

func nextSteps(c *client.CaseDetail, last *client.Proposal) [][]string {
	dismiss := []string{"klaerfall dismiss " + c.ID + " --reason TEXT", "# it needs nothing"}
	switch {
	case last.State == "proposed":
		return [][]string{{"klaerfall approve " + last.ID}, {"klaerfall reject " + last.ID + " --reason TEXT"}}
	case last.State == "in_doubt":
		return [][]string{{"klaerfall settle " + last.ID + " --sent"}, {"klaerfall settle " + last.ID + " --not-sent"}}
	case c.Category == "operations" && c.Outcome == "":
		return [][]string{dismiss}
	case c.Status != "for_person" && c.Status != "failed":
		return nil
	}
	return [][]string{
		{"klaerfall did " + c.ID, "# you have dealt with it"},
		{"klaerfall propose-again " + c.ID, "# have its remedy proposed, for others to approve"},
		dismiss,
	}
}
