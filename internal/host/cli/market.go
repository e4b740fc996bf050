package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func settlementCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "import FILE", Short: "Import expected series or own sums from CSV, whole or not at all", Args: args(1, 1)},
		func(ctx context.Context, c *call) error {
			file, err := readList(c.args[0])
			if err != nil {
				return err
			}
			done, err := c.api.ImportSettlementList(ctx, file)
			if err != nil {
				return err
			}
			return c.show(done, func() { printf(c.out, "Imported: %d expected series, %s.\n", done.Series, count(done.Sums, "own sum")) })
		})
	export := &cobra.Command{Use: "sheet MONTH", Short: "Print a delivery month as CSV", Example: "  klaerfall settlement sheet 2026-11 --german > 2026-11.csv", Args: args(1, 1)}
	german := export.Flags().Bool("german", false, "write semicolons and decimal commas")
	remote(export, func(ctx context.Context, c *call) error {
		month, err := c.api.MonthlySheet(ctx, c.args[0])
		switch {
		case err != nil:
			return err
		case c.json:
			return printJSON(c.out, month)
		}
		return month.WriteCSV(c.out, *german)
	})
	return family("settlement", "Import the lists for settlement, and export a month", list, export)
}

func onboardingCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "onboarding", Short: "Show how far each new grid operator has come", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		all, err := client.All[client.Onboarding](ctx, c.api, "/v1/onboarding")
		if err != nil {
			return err
		}
		return c.show(client.Page[client.Onboarding]{Items: all}, func() {
			rows := [][]string{{"PARTNER", "STAGE", "WRITTEN TO", "LAST REPLY", "PARTIN", "ZOE", "FOLLOW-UP"}}
			for _, o := range all {
				reply := "-"
				if len(o.Replies) > 0 {
					if reply = o.Replies[0].Verdict; !o.Replies[0].Sorted {
						reply = "unsorted: " + o.Replies[0].ID
					}
				}
				rows = append(rows, []string{o.Partner, o.Stage, timeOrDash(o.WrittenAt), reply, o.PARTIN, o.ZOE, cmp.Or(o.FollowUp, "-")})
			}
			printTable(c.out, rows)
		})
	})
}

func sortCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sort REPLY VERDICT", Short: "Give a partner's reply its verdict", Args: args(2, 2),
		Long: "The verdicts are " + strings.Join(client.Verdicts, ", ") + ". REPLY is the id of its case's subject.",
	}
	partner := cmd.Flags().String("partner", "", "the `MPID`, if the reply names none or the wrong one")
	return remote(cmd, func(ctx context.Context, c *call) error {
		r, err := c.api.Sort(ctx, c.args[0], client.Ruling{Verdict: c.args[1], Partner: *partner})
		if err != nil {
			return err
		}
		return c.show(r, func() { printf(c.out, "The reply from %s is sorted as %s.\n", oneLine(r.From), r.Verdict) })
	})
}

func deadlinesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "deadlines", Short: "List the coming deadlines, of the market and of open cases", Args: args(0, 0)}
	days := cmd.Flags().Int("days", 14, "how many `DAYS` ahead")
	return remote(cmd, func(ctx context.Context, c *call) error {
		coming, err := client.Get[client.Deadlines](ctx, c.api, "/v1/calendar?days="+strconv.Itoa(*days))
		if err != nil {
			return err
		}
		return c.show(coming, func() {
			rows := [][]string{{"DUE", "CASE", "WHAT"}}
			for _, d := range coming.Items {
				rows = append(rows, []string{calendar.Spell(d.At), cmp.Or(d.Case, "-"), d.Title})
			}
			printTable(c.out, rows)
		})
	})
}
