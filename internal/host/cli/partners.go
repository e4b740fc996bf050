package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func partnersCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "partners [MP-ID]", Short: "List, import or defer partners, or show one", Args: args(0, 1)}
	search := cmd.Flags().String("search", "", "list only those with all these `WORDS` in their MP-ID, name, role or contact")
	cmd.AddCommand(exchangesCommand(), deferCommand(), liftCommand(), previewCommand(), importCommand(), importsCommand())
	return remote(cmd, func(ctx context.Context, c *call) error {
		if len(c.args) == 1 {
			p, err := c.api.Partner(ctx, c.args[0])
			if err != nil {
				return err
			}
			return c.show(p, func() { printPartner(c.out, &p) })
		}
		all, err := client.All[client.Partner](ctx, c.api, "/v1/partners?limit=1000&q="+url.QueryEscape(*search))
		if err != nil {
			return err
		}
		return c.show(client.Page[client.Partner]{Items: all}, func() { printPartners(c.out, all) })
	})
}

func printPartners(w io.Writer, all []client.Partner) {
	if len(all) == 0 {
		printf(w, "No partners. They come from their PARTIN, or from `klaerfall partners import`.\n")
		return
	}
	rows := [][]string{{"MP-ID", "NAME", "ROLE", "MAIL", "FROM", "DEFERRED UNTIL"}}
	for _, p := range all {
		row := []string{p.ID, cmp.Or(p.Name, "-"), cmp.Or(p.Role, "-"), cmp.Or(p.Email, "-"), cmp.Or(strings.Join(p.Sources, ", "), "-"), "-"}
		if p.Deferral != nil {
			row[5] = p.Deferral.Until
		}
		rows = append(rows, row)
	}
	printTable(w, rows)
	printf(w, "\n%s. `klaerfall partners MP-ID` shows one in full.\n", count(len(all), "partner"))
}

func printPartner(w io.Writer, p *client.PartnerDetail) {
	printf(w, "%s\n", strings.TrimSpace(p.ID+" "+p.Name))
	if p.Deferral != nil {
		printf(w, "Deferred until %s, so nothing is sent to it.\n", p.Deferral.Until)
	}
	var values, contacts, deferrals [][]string
	for _, v := range p.Values {
		from := v.Source
		if v.Reference != "" {
			from += fmt.Sprintf(" %s of %s", v.Reference, calendar.DateOf(v.At))
		}
		if v.Overruled {
			from += ", overruled"
		}
		values = append(values, []string{v.Field, v.Value, from})
	}
	for _, c := range p.Contacts {
		contacts = append(contacts, []string{c.Topic, cmp.Or(c.Name, "-"), cmp.Or(c.Email, "-"), c.Phone})
	}
	for _, d := range p.Deferrals {
		what := "lifted"
		if d.Until != "" {
			what = "deferred until " + d.Until
		}
		deferrals = append(deferrals, []string{calendar.Spell(d.At), d.By, what, d.Reason})
	}
	if len(values) == 0 {
		values = [][]string{{"None yet. They come from its PARTIN, or from `klaerfall partners import`."}}
	}
	printSection(w, "Values", values)
	printSection(w, "Contacts in its PARTIN", contacts)
	printSection(w, "Deferrals", deferrals)
	printf(w, "\n`klaerfall partners exchanges %[1]s` lists its files, and `klaerfall cases --partner %[1]s` its cases.\n", p.ID)
}

func printSection(w io.Writer, title string, rows [][]string) {
	if len(rows) > 0 {
		printf(w, "\n%s\n%s", title, inset(rows))
	}
}

func exchangesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "exchanges MP-ID", Short: "List the files between us and a partner, the newest first", Args: args(1, 1)}
	cursor := cmd.Flags().String("cursor", "", "go on from the `CURSOR` that the page before gave")
	return remote(cmd, func(ctx context.Context, c *call) error {
		page, err := c.api.PartnerExchanges(ctx, c.args[0], *cursor)
		if err != nil {
			return err
		}
		return c.show(page, func() {
			if len(page.Items) == 0 {
				printf(c.out, "No files to or from %s.\n", c.args[0])
				return
			}
			rows := [][]string{{"TIME (BERLIN)", "DIRECTION", "TYPE", "REFERENCE", "VERDICT"}}
			for _, x := range page.Items {
				verdict := strings.Join(append([]string{x.Verdict}, x.Codes...), " ")
				if len(x.ResentAs) > 0 {
					verdict += ", resent as " + strings.Join(x.ResentAs, ", ")
				}
				rows = append(rows, []string{calendar.Spell(x.At), x.Direction, x.Type + " " + strings.Join(x.PIDs, " "), x.Reference, verdict})
			}
			printTable(c.out, rows)
			if page.Next != "" {
				printf(c.out, "\nOlder ones follow with --cursor '%s'.\n", page.Next)
			}
		})
	})
}

func deferCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "defer MP-ID --until DATE --reason TEXT", Short: "Keep a partner from being written to", Args: args(1, 1)}
	until := cmd.Flags().String("until", "", "the last `DATE` on which it holds")
	reason := cmd.Flags().String("reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if *until == "" || *reason == "" {
			return errors.New("a deferral needs both --until and --reason")
		}
		day, err := calendar.ParseDate(*until)
		if err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		p, err := c.api.Defer(ctx, c.args[0], client.DeferralRequest{Until: day.String(), Reason: *reason})
		if err != nil {
			return err
		}
		return c.show(p, func() {
			printf(c.out, "%s is deferred up to and including %s. Until then, what would be sent to it goes to a person.\n", cmp.Or(p.Name, p.ID), day)
		})
	})
}

func liftCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "lift MP-ID", Short: "End a partner's deferral", Args: args(1, 1)}
	reason := cmd.Flags().String("reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		p, err := c.api.Lift(ctx, c.args[0], *reason)
		if err != nil {
			return err
		}
		return c.show(p, func() { printf(c.out, "%s can be written to again.\n", cmp.Or(p.Name, p.ID)) })
	})
}
