package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func targetFlags(cmd *cobra.Command) *client.Target {
	var t client.Target
	cmd.Flags().StringVar(&t.Case, "case", "", "the case's `ID`")
	cmd.Flags().StringVar(&t.Subject, "subject", "", "the `TYPE/ID` of a subject, with its facts, its files and all its cases")
	cmd.Flags().StringVar(&t.Reference, "reference", "", "a ticket or a file number; this `TEXT` stays readable, so name no person")
	cmd.MarkFlagsMutuallyExclusive("case", "subject")
	return &t
}

func targetName(t client.Target) string {
	if t.Case != "" {
		return "case " + t.Case
	}
	return oneLine(t.Subject)
}

func eraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "erase --case ID | --subject TYPE/ID | --confirm ERASURE", Short: "Erase content for good, which takes two people", Args: args(0, 0),
		Example: "  klaerfall erase --case 6cs5vxbajvqextq6\n  klaerfall erase --subject person/ID   # what that account has asked the agents, and had them remember",
	}
	target := targetFlags(cmd)
	confirm := cmd.Flags().String("confirm", "", "consent to this `ERASURE`, as the second person")
	cmd.MarkFlagsMutuallyExclusive("case", "subject", "confirm")
	return remote(cmd, func(ctx context.Context, c *call) (err error) {
		var e client.Erasure
		switch {
		case *confirm != "":
			e, err = c.api.ConfirmErasure(ctx, *confirm)
		case target.Case+target.Subject != "":
			e, err = c.api.Erase(ctx, *target)
		default:
			err = errors.New("say what to erase, with --case or --subject; `klaerfall erasures` lists what has been asked for")
		}
		if err != nil {
			return err
		}
		return c.show(e, func() {
			if e.ConfirmedBy != nil {
				printf(c.out, "The content of %s is being erased. `klaerfall erasures` shows when that is done.\n", targetName(e.Target))
				return
			}
			printf(c.out, "Nothing is erased yet. Within 7 days, an administrator other than you must run:\n\n  klaerfall erase --confirm %s\n", e.ID)
		})
	})
}

func erasuresCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "erasures", Short: "List the requests for erasure", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		page, err := client.Get[client.Page[client.Erasure]](ctx, c.api, "/v1/erasures")
		if err != nil {
			return err
		}
		return c.show(page, func() {
			if len(page.Items) == 0 {
				printf(c.out, "Nobody has asked for an erasure.\n")
				return
			}
			rows := [][]string{{"ERASURE", "STATE", "OF", "ASKED", "BY", "NOTE"}}
			for _, e := range page.Items {
				note := cmp.Or(e.Refusal, e.Reference)
				if e.Kept > 0 {
					note += " (a legal hold keeps " + count(e.Kept, "shared item") + ")"
				}
				rows = append(rows, []string{e.ID, e.State, targetName(e.Target), calendar.Spell(e.RequestedAt), oneLine(nameOf(e.RequestedBy)), oneLine(note)})
			}
			printTable(c.out, rows)
		})
	})
}

func holdsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "holds [--case ID | --subject TYPE/ID] [--lift]", Short: "List, place or lift legal holds", Args: args(0, 0)}
	target := targetFlags(cmd)
	lift := cmd.Flags().Bool("lift", false, "end the hold; what is past its time is then erased")
	return remote(cmd, func(ctx context.Context, c *call) (err error) {
		var page client.Page[client.LegalHold]
		if *target == (client.Target{}) && !*lift {
			page, err = client.Get[client.Page[client.LegalHold]](ctx, c.api, "/v1/holds")
		} else {
			page, err = c.api.Hold(ctx, *target, *lift)
		}
		if err != nil {
			return err
		}
		return c.show(page, func() {
			if len(page.Items) == 0 {
				printf(c.out, "There is no legal hold.\n")
				return
			}
			rows := [][]string{{"HOLD ON", "SINCE", "BY", "REFERENCE"}}
			for _, h := range page.Items {
				rows = append(rows, []string{targetName(h.Target), calendar.Spell(h.At), oneLine(nameOf(h.By)), oneLine(h.Reference)})
			}
			printTable(c.out, rows)
		})
	})
}
