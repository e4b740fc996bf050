package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/workshop"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func crewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "crew", Short: "Show what people have made of the improvement crew's proposals", Args: args(0, 0)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		crew, err := c.api.Crew(ctx)
		if err != nil {
			return err
		}
		return c.show(crew, func() {
			rows := [][]string{{"CASE", "STATE", "BY", "TOOK", "PROPOSAL"}}
			for _, f := range crew.Proposals {
				var by []string
				for _, p := range f.By {
					by = append(by, nameOf(p))
				}
				rows = append(rows, []string{f.Case, f.State, oneLine(cmp.Or(strings.Join(by, ", "), "-")), (time.Duration(f.Seconds) * time.Second).String(), oneLine(f.Summary)})
			}
			if len(rows) > 1 {
				printTable(c.out, rows)
			}
			printf(c.out, "Of %s, %d signed, %d declined, %d ignored and %d waiting.\n", count(len(crew.Proposals), "proposal"), crew.Signed, crew.Declined, crew.Ignored, crew.Waiting)
		})
	})
}

func pullRequestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pull-request CASE", Short: "In your CI: have a coding worker turn an improvement into a draft pull request", Args: args(1, 1),
		Example: `  klaerfall pull-request 6cs5vxbajvqextq6 --repository example/klaerfall --worker ./worker.sh`,
	}
	var job workshop.Job
	f := cmd.Flags()
	f.StringVar(&job.Worker, "worker", "", "the shell `COMMAND` that makes the change; it gets its brief on stdin")
	f.StringVar(&job.Test, "test", "go test ./internal/serve/inbox", "the shell `COMMAND` that must fail before the change, and pass after it")
	f.StringVar(&job.Generate, "generate", "go generate ./internal/serve/inbox", "the shell `COMMAND` that makes Go of the templates")
	f.StringVar(&job.Wish, "wish", "", "what the change is to be, in your `WORDS`")
	f.StringVar(&job.Tier, "tier", "b", "b for the declared files of the inbox, c for anything else")
	f.StringVar(&job.Checkout, "checkout", ".", "the `FOLDER` of the repository, whose remote origin gets the branch")
	f.StringVar(&job.Base, "base", "main", "the `BRANCH` of origin to start from")
	repository := f.String("repository", "", "`OWNER/NAME` on GitHub (default $GITHUB_REPOSITORY)")
	return remote(cmd, func(ctx context.Context, c *call) error {
		hub, err := workshop.NewHub(os.Getenv("GITHUB_API_URL"), os.Getenv("GITHUB_TOKEN"), cmp.Or(*repository, os.Getenv("GITHUB_REPOSITORY")))
		if err != nil {
			return err
		}
		job.Case, job.API, job.Hub, job.Log = c.args[0], c.current, hub, c.errOut
		address, err := job.Run(ctx)
		if refusal, ok := errors.AsType[workshop.Refusal](err); ok {
			printf(c.errOut, "klaerfall: the change is refused whole, and nothing was pushed: %s\n", oneLine(string(refusal)))
			return exit(exitFindings)
		}
		if err != nil {
			return err
		}
		return c.show(client.PullRequest{URL: address}, func() { printf(c.out, "%s is a draft. Only a person's merge puts it in force.\n", oneLine(address)) })
	})
}
