package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/demo"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func demoCommand() *cobra.Command {
	var o demo.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run Klärfall on loopback, with a practice market and demo accounts",
		Args:  args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Log = logger(cmd)
			o.Ready = func(info demo.Info) { welcome(cmd.Context(), cmd.OutOrStdout(), o.Dir, info) }
			return demo.Run(cmd.Context(), o)
		},
	}
	cmd.Flags().StringVar(&o.Dir, "data", ".demo", "the `DIR` that holds everything; the same one resumes")
	cmd.Flags().StringVar(&o.Listen, "listen", "", "the API's loopback `ADDR` (default 127.0.0.1:8470, if it is free)")
	cmd.Flags().StringVar(&o.Metrics, "metrics", "", "serve /metrics at this `ADDR`, such as 127.0.0.1:9470")
	cmd.Flags().BoolVar(&o.Empty, "empty", false, "start without the seeded morning")
	cmd.Flags().BoolVar(&o.Specialists, "specialists", false, "switch on every specialist, each with a case")
	cmd.Flags().StringVar(&o.Self, "self", "", "your `MPID` in the demo (default 9900000000011)")
	return cmd
}

// welcome shows the inbox, and the commands that take one of its cases to the end.
func welcome(ctx context.Context, w io.Writer, dir string, info demo.Info) {
	printf(w, "Open the inbox at %s/inbox/ and choose a demo account.\n\n", info.URL)
	printf(w, "Klärfall is running at %s for the MP-ID %s.\nThe practice market is at %s. Ctrl-C stops both.\n\n", info.URL, info.Self, info.MarketURL)
	api := &client.Client{URL: info.URL, Token: info.Tokens["operator-1"]}
	open, _ := api.Cases(ctx, "open") // a greeting can do without
	sortByUrgency(open)
	if len(open) > 0 {
		printCases(w, open[:min(len(open), 20)])
		printf(w, "\n")
	}

	steps := [][]string{{"klaerfall ingest FILE...", "# your own EDIFACT"}, {"klaerfall cases", "# the inbox"}}
	resend := func(c client.Case) bool { return c.Kind == "rejected" && c.Status == "to_approve" }
	slices.Reverse(open) // the mildest rejection makes the simplest first case
	if i := slices.IndexFunc(open, resend); i >= 0 {
		if c, err := api.Case(ctx, open[i].ID); err == nil && len(c.Proposals) > 0 {
			proposal := c.Proposals[len(c.Proposals)-1].ID
			steps = [][]string{
				{"klaerfall cases " + c.ID, "# what happened, and the exact fix"},
				{"klaerfall approve " + proposal, "# as operator-1"},
				{"klaerfall approve " + proposal + " --token $OPERATOR_2", "# a resend takes two people"},
				{"klaerfall cases " + c.ID, "# sent once, accepted, closed"},
				{"curl -s $MARKET_URL/sent", "# all that the market was asked to send"},
			}
		}
	}
	printf(w, "Or, in another terminal:\n\n  %s\n%s", demo.Source(dir), inset(steps))
}
