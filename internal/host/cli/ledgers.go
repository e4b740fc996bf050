package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func requestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "request CASE [TOOL [NAME=VALUE]...]", Short: "List a case's other actions, or have one proposed for a colleague to approve",
		Example: `  klaerfall request 6cs5vxbajvqextq6 log_note text="Called the ÜNB."`, Args: args(1, -1),
	}
	return remote(cmd, func(ctx context.Context, c *call) error {
		if len(c.args) == 1 {
			return listOffers(ctx, c)
		}
		changes := map[string]string{}
		for _, pair := range c.args[2:] {
			name, value, ok := strings.Cut(pair, "=")
			if !ok {
				return fmt.Errorf("%q sets no argument; write NAME=VALUE", pair)
			}
			changes[name] = value
		}
		detail, err := c.api.Request(ctx, c.args[0], client.OfferRequest{Tool: c.args[1], Arguments: canon.JSON(changes)})
		if err != nil {
			return err
		}
		return c.show(detail, func() {
			p := detail.Proposals[len(detail.Proposals)-1]
			printf(c.out, "%s waits for a colleague's approval:\n\n%s", p.ID, indent("  ", p.Plan.Content))
		})
	})
}

func listOffers(ctx context.Context, c *call) error {
	offers, err := c.api.Offers(ctx, c.args[0])
	if err != nil {
		return err
	}
	return c.show(client.Page[client.Offer]{Items: offers}, func() {
		rows := [][]string{{"TOOL", "POLICY", "YOU CAN SET"}}
		for _, o := range offers {
			rows = append(rows, []string{o.Tool, o.Policy, cmp.Or(strings.Join(o.Editable, ", "), "-")})
		}
		printTable(c.out, rows)
	})
}

func ledgersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ledgers ABOUT [LEDGER]", Short: "List the entries about a partner, a Bilanzkreis, a day or a month, or set one",
		Long:    "The ledgers are exception, resend_note, follow_up, contact_address, contract_state and log_note.",
		Example: `  klaerfall ledgers 9900000001035 follow_up --until 2027-01-11 --text "Call about the contract."`, Args: args(1, 2),
	}
	var change client.LedgerChange
	cmd.Flags().StringVar(&change.Key, "check", "", "the `CHECK` that an exception switches off")
	cmd.Flags().StringVar(&change.Value, "value", "", "the address, or the `STATE` of the contract")
	cmd.Flags().StringVar(&change.Until, "until", "", "the last `DAY` of an exception, or the day of a follow-up")
	cmd.Flags().StringVar(&change.Text, "text", "", "your `WORDS`")
	cmd.Flags().BoolVar(&change.Lift, "lift", false, "lift the entry")
	return remote(cmd, func(ctx context.Context, c *call) (err error) {
		var entries []client.LedgerEntry
		switch {
		case len(c.args) == 2:
			change.Ledger = c.args[1]
			entries, err = c.api.ChangeLedger(ctx, c.args[0], change)
		case change != client.LedgerChange{}:
			return fmt.Errorf("name the ledger; the usage is `%s`", cmd.UseLine())
		default:
			entries, err = c.api.Ledgers(ctx, c.args[0])
		}
		if err != nil {
			return err
		}
		return c.show(client.Page[client.LedgerEntry]{Items: entries}, func() {
			rows := [][]string{{"LEDGER", "ENTRY", "UNTIL", "BY", "AT", "TEXT"}}
			for _, e := range entries {
				rows = append(rows, []string{e.Ledger, cmp.Or(e.Key, e.Value, "-"), cmp.Or(e.Until, "-"), e.By, calendar.Spell(e.At), e.Text})
			}
			printTable(c.out, rows)
		})
	})
}
