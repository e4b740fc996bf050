package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "run AGENT", Short: "Run an agent now, over its recent subjects", Example: "  klaerfall run mako-exception-handler", Args: args(1, 1)}
	since := cmd.Flags().String("since", "", "go back to the subjects whose facts changed on this `DATE`")
	subjects := cmd.Flags().StringArray("subject", nil, "check only this `TYPE/ID`, such as exchange/SENDER:RECEIVER:REFERENCE; may repeat")
	key := cmd.Flags().String("idempotency-key", "", "a `KEY` under which repeating the command starts no second run")
	wait := cmd.Flags().Bool("wait", true, "wait for the run to end; --wait=false returns at once")
	return remote(cmd, func(ctx context.Context, c *call) error {
		var p client.Parameters
		if *since != "" {
			day, err := calendar.ParseDate(*since)
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			p.Since = day.String()
		}
		for _, subject := range *subjects {
			subjectType, id, _ := strings.Cut(subject, "/")
			if subjectType == "" || id == "" {
				return fmt.Errorf("--subject %q is not TYPE/ID, such as exchange/SENDER:RECEIVER:REFERENCE", subject)
			}
			p.Subjects = append(p.Subjects, client.Subject{Type: subjectType, ID: id})
		}
		run, err := c.api.RunNow(ctx, c.args[0], *key, p)
		if err == nil && *wait && run.Status == "running" {
			err = await(ctx, c, func() (done bool, err error) {
				run, err = client.Get[client.Run](ctx, c.api, "/v1/runs/"+run.ID)
				return run.Status != "running", err
			})
		}
		if err != nil {
			return err
		}
		err = c.show(run, func() {
			if run.Status == "running" {
				printf(c.out, "Run %s has started.\n", run.ID)
				return
			}
			printf(c.out, "Run %s is %s, with %s. %s\n", run.ID, run.Status, count(run.Proposed, "new proposal"), run.Note)
			if run.Unknown > 0 {
				printf(c.out, "A check could not run on %s.\n", count(run.Unknown, "subject"))
			}
		})
		if err == nil && run.Status != "running" && (run.Status != "done" || run.Unknown > 0) {
			return exit(exitFindings)
		}
		return err
	})
}
