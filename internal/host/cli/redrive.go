package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/cloud/ops"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

func redriveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "redrive --stack NAME [--list | --discard ID...]",
		Short: "Replay what waits in a stack's failure queues",
		Example: `  klaerfall redrive --stack klaerfall-prod --list   # what has failed, and why?
  klaerfall redrive --stack klaerfall-prod          # try it all again`,
		Args: args(0, -1),
	}
	connect, asJSON := stackFlags(cmd), jsonFlag(cmd)
	list := cmd.Flags().Bool("list", false, "only show the messages and their reasons")
	discard := cmd.Flags().Bool("discard", false, "delete the messages with the given ids for good, and replay none")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		switch {
		case *list && *discard:
			return errors.New("give either --list or --discard")
		case *discard != (len(ids) > 0):
			return errors.New("--discard and ids go together, as in `--discard ID...`; --list shows the ids")
		}
		ctx := cmd.Context()
		account, err := connect(ctx)
		if err != nil {
			return err
		}

		var pass ops.Pass
		switch {
		case *list:
			pass, err = account.List(ctx)
		case *discard:
			pass, err = account.Discard(ctx, ids...)
		default:
			pass, err = account.Redrive(ctx)
		}
		if err == nil || len(pass.Messages) > 0 {
			if *asJSON {
				err = errors.Join(err, printJSON(cmd.OutOrStdout(), pass))
			} else {
				printPass(cmd.OutOrStdout(), account.Target, pass, *list)
			}
		}
		if err != nil {
			return err
		}

		absent := slices.DeleteFunc(ids, func(id string) bool {
			return slices.ContainsFunc(pass.Messages, func(m ops.Message) bool { return m.ID == id })
		})
		if len(absent) > 0 {
			printf(cmd.ErrOrStderr(), "klaerfall: neither queue shows %s; --list shows the ids\n", strings.Join(absent, ", "))
		}
		if len(absent) > 0 || pass.Count(ops.Failed) > 0 {
			return exit(exitFindings)
		}
		return nil
	}
	return cmd
}

func printPass(w io.Writer, target ops.Target, pass ops.Pass, withWaiting bool) {
	for _, m := range pass.Messages {
		if m.Outcome == ops.Waiting && !withWaiting {
			continue
		}
		text := fmt.Sprintf("In the %s queue since %s: %s", m.Queue, calendar.Spell(m.Failed), oneLine(m.About))
		if m.Outcome != ops.Replayed {
			text += fmt.Sprintf("\nReason: %.2000s", oneLine(m.Reason))
		}
		printAbout(w, string(m.Outcome), m.ID, text)
	}

	staying := pass.Count(ops.Waiting) + pass.Count(ops.Failed)
	switch {
	case len(pass.Messages) > 0:
		printf(w, "\n%d replayed, %d discarded, %d left.\n", pass.Count(ops.Replayed), pass.Count(ops.Discarded), staying)
	case !pass.More:
		printf(w, "Both failure queues are empty.\n")
	}
	if pass.More {
		printf(w, "The queues count more messages than they have shown. Another reader may hold them, so try again in a few minutes.\n")
	}
	if staying > 0 {
		printf(w, "Once a cause is removed:     %s\nIf a message can never work: %s\n", target.RedriveCommand(), target.RedriveCommand("--discard", "ID"))
	}
}
