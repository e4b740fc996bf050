package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/local"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup DIR --config FILE", Short: "Copy the data of a stopped server to a new folder", Args: args(1, 1)}
	return withData(cmd, func(c app.Config, dir string) error {
		if err := local.Backup(c, dir, time.Now()); err != nil {
			return err
		}
		printf(cmd.OutOrStdout(), "The backup is in %s. It has the data keys, so what is erased later stays readable there until you delete it.\n", dir)
		return nil
	})
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore DIR --config FILE", Short: "Put a backup in place of a stopped server's data", Args: args(1, 1)}
	return withData(cmd, func(c app.Config, dir string) error {
		takenAt, aside, err := local.Restore(c, dir)
		if err != nil {
			return err
		}
		printf(cmd.OutOrStdout(), `The data is now as it was on %s. The table that was there is in %s; delete that when all is well.

1. Start the server. It applies later erasures again, and sends nothing.
2. Deliver again all files and events since then. Watched folders are read by themselves.
3. As an administrator, run `+"`klaerfall resume`.\n", calendar.Spell(takenAt), aside)
		return nil
	})
}

func withData(cmd *cobra.Command, run func(c app.Config, dir string) error) *cobra.Command {
	path := cmd.Flags().String("config", "", "the configuration `FILE`")
	cmd.RunE = func(_ *cobra.Command, given []string) error {
		if *path == "" {
			return errors.New("name the configuration with --config FILE; for a stack on AWS, see docs/restore.md")
		}
		config, err := app.LoadConfig(*path)
		if err != nil {
			return err
		}
		return run(config, given[0])
	}
	return cmd
}

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "resume", Short: "Release sending after a restore, and begin a new log after a fork", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		r, err := c.api.Resume(ctx)
		if err != nil {
			return err
		}
		return c.show(r, func() {
			if r.Released {
				printf(c.out, "Sending goes on within 11 minutes. Each action is looked up first, and mail that may have gone out goes to a person.\n")
			} else {
				printf(c.out, "Sending was not held.\n")
			}
			if r.NewOrigin != "" {
				printf(c.out, "The log goes on as %s. Give your witnesses the verifier key that `klaerfall log` shows.\n", r.NewOrigin)
			}
		})
	})
}
