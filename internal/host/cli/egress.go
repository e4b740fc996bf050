package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func egressCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "egress", Short: "Show what would go to a model, and send nothing", Args: args(0, 0),
		Example: "  klaerfall egress --config klaerfall.yaml   # before any server runs\n  klaerfall egress --case 6cs5vxbajvqextq6",
	}
	config := cmd.Flags().String("config", "", "read this configuration `FILE` in place of asking a server")
	id := cmd.Flags().String("case", "", "print the first requests for this `CASE`")
	withServer := remote(cmd, func(ctx context.Context, c *call) error {
		if *id != "" {
			e, err := client.Get[client.CaseEgress](ctx, c.api, "/v1/cases/"+url.PathEscape(client.CaseOf(*id))+"/egress")
			if err != nil {
				return err
			}
			return c.show(e, func() { printOpenings(c.out, &e) })
		}
		page, err := client.Get[client.Page[client.Egress]](ctx, c.api, "/v1/egress")
		if err != nil {
			return err
		}
		return c.show(page, func() { printEgress(c.out, page.Items) })
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		switch set := cmd.Flags().Changed; {
		case set("case") && *id == "":
			return errors.New("--case is empty; give a case's id, or leave it out")
		case !set("config"):
			return withServer(cmd, given)
		case set("case") || set("url"):
			return errors.New("--config works without a server, which --case and --url need; give one or the other")
		}
		office, err := app.LoadCounsel(*config)
		if err != nil {
			return err
		}
		page, c := api.Egress(office), newCall(cmd, given)
		return c.show(page, func() { printEgress(c.out, page.Items) })
	}
	return cmd
}

func describeModel(m client.AgentModel) string {
	return fmt.Sprintf("%s: %s through %s, at %s", m.Name, oneLine(m.ID), m.Driver, cmp.Or(m.Place, "the driver's default address"))
}

func printEgress(w io.Writer, agents []client.Egress) {
	if len(agents) == 0 {
		printf(w, "No agent is active, so nothing goes to a model.\n")
	}
	for i, a := range agents {
		if i > 0 {
			printf(w, "\n")
		}
		printf(w, "%s: mode %s, data class %s\n", a.Agent, a.Mode, a.DataClass)
		for _, m := range a.Models {
			printf(w, "  The %s model is %s\n", m.Purpose, describeModel(m))
		}
		if a.Mode == "coded" {
			printf(w, "  Nothing goes to a model.\n")
		}
		printData(w, a.Data)
	}
}

// printData gives each reason once, below the table.
func printData(w io.Writer, data []client.Datum) {
	var reasons, policies []string
	rows := [][]string{{"FIELD", "CLASS", "GOES TO", "WHAT"}}
	for _, d := range data {
		to := d.Purpose + " model"
		if !d.Leaves {
			if !slices.Contains(reasons, d.Reason) {
				reasons = append(reasons, d.Reason)
			}
			to = fmt.Sprintf("nobody (%d)", slices.Index(reasons, d.Reason)+1)
		}
		rows = append(rows, []string{d.Name, d.Class, to, d.About})
		for _, p := range d.Policies {
			if !slices.Contains(policies, p) {
				policies = append(policies, p)
			}
		}
	}
	printf(w, "\n%s", inset(rows))
	for i, reason := range reasons {
		printf(w, "  (%d) %s\n", i+1, reason)
	}
	if len(policies) > 0 {
		printf(w, "\n  Where only a permit is missing, this gives it, in a file named under extra_policies:\n")
	}
	for _, p := range policies {
		printf(w, "\n%s", indent("    ", p))
	}
}

func printOpenings(w io.Writer, e *client.CaseEgress) {
	if len(e.Requests) == 0 {
		printf(w, "Nothing of case %s would go to a model: %s.\n", e.Case, e.Reason)
		return
	}
	printf(w, "By itself, case %s would begin with %s. In a group, values are summed up over its cases.\n", e.Case, count(len(e.Requests), "request"))
	for _, o := range e.Requests {
		printf(w, "\nTo the model %s\n", describeModel(o.Model))
		printRequest(w, &o.Request)
	}
}
