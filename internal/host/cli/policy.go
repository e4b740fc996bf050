package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func policyCommand() *cobra.Command {
	bundled := &cobra.Command{Use: "bundled", Short: "Print the bundled policies, to begin your own from", Args: args(0, 0)}
	schema := bundled.Flags().Bool("schema", false, "print the schema instead")
	bundled.Run = func(cmd *cobra.Command, _ []string) {
		text := policy.Bundled().Text
		if *schema {
			text = policy.Schema()
		}
		printf(cmd.OutOrStdout(), "%s", text)
	}
	return family("policy", "Explain and check the Cedar policies", explainCommand(), policyLintCommand(), bundled)
}

// orOffline is [remote], except that with --config it passes a server that has only that file's policies and agents.
func orOffline(cmd *cobra.Command, run func(context.Context, *call, *api.Server) error) *cobra.Command {
	config := cmd.Flags().String("config", "", "ask no server, and go by this configuration `FILE`")
	online := remote(cmd, func(ctx context.Context, c *call) error { return run(ctx, c, nil) }).RunE
	cmd.MarkFlagsMutuallyExclusive("config", "url")
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		if *config == "" {
			return online(cmd, given)
		}
		site, err := app.LoadCounsel(*config)
		if err != nil {
			return err
		}
		s := &api.Server{Policy: site.Policy, Agents: site.Agents, Counsel: site}
		s.Handler() // it registers the routes, which the policies are compared with
		return run(cmd.Context(), newCall(cmd, given), s)
	}
	return cmd
}

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain ACTION [RESOURCE]", Short: "Say why a request is allowed or denied; exits with 1 if denied", Args: args(1, 2),
		Example: "  klaerfall policy explain agent.start --role operator\n  klaerfall policy explain tool.execute resend --as agent:mako-exception-handler --approvals 1",
	}
	var q client.Question
	flags := cmd.Flags()
	flags.StringVar(&q.Subject, "as", "", "a person's `ID` or name, or agent:SLUG (default you)")
	flags.StringSliceVar(&q.Roles, "role", nil, "a `ROLE`, in place of those that they have; may repeat")
	for name, field := range map[string]*string{
		"agent": &q.Context.Agent, "autonomy": &q.Context.Autonomy, "kind": &q.Context.Kind, "risk": &q.Context.Risk,
		"partner": &q.Context.Partner, "purpose": &q.Context.Purpose, "class": &q.Context.Class,
	} {
		flags.StringVar(field, name, "", "the `VALUE` of context."+name)
	}
	flags.IntVar(&q.Context.Targets, "targets", 0, "the value of context.targets")
	flags.IntVar(&q.Context.Approvals, "approvals", 0, "the value of context.approvals")
	flags.BoolVar(&q.Context.Requester, "requester", false, "they have asked for the action")
	return orOffline(cmd, func(ctx context.Context, c *call, offline *api.Server) (err error) {
		var x client.Explanation
		if q.Action, q.Resource = c.args[0], strings.Join(c.args[1:], ""); offline != nil {
			x, err = offline.Explain(q, nil)
		} else {
			x, err = c.api.Explain(ctx, q)
		}
		if err != nil {
			return err
		}
		if err = c.show(x, func() { printExplanation(c, x) }); err == nil && !x.Allowed {
			return exit(exitFindings)
		}
		return err
	})
}

func printExplanation(c *call, x client.Explanation) {
	q := x.Question
	printf(c.out, "%s with the roles [%s] asks for %s on %s.\n", oneLine(q.Subject), oneLine(strings.Join(q.Roles, ", ")), q.Action, oneLine(q.Resource))
	switch {
	case x.Allowed:
		printf(c.out, "That is allowed, by:\n")
	case len(x.Unmet) > 0:
		printf(c.out, "That is %s. These permits are about the action, and do not apply:\n", oneLine(x.Denial))
	default:
		printf(c.out, "That is %s.\n", oneLine(x.Denial))
	}
	for _, p := range append(x.Deciding, x.Unmet...) {
		printf(c.out, "\n// %s\n%s\n", p.Place, p.Text)
	}
}

func policyLintCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "lint", Short: "List where the policies, the routes and the agents do not fit together", Args: args(0, 0)}
	return orOffline(cmd, func(ctx context.Context, c *call, offline *api.Server) (err error) {
		var faults client.Page[string]
		if offline != nil {
			faults.Items = offline.PolicyFaults()
		} else if faults, err = client.Get[client.Page[string]](ctx, c.api, "/v1/policy/faults"); err != nil {
			return err
		}
		err = c.show(faults, func() {
			for _, fault := range faults.Items {
				printf(c.out, "%s\n", oneLine(fault))
			}
			printf(c.out, "%s.\n", count(len(faults.Items), "fault"))
		})
		if err == nil && len(faults.Items) > 0 {
			return exit(exitFindings)
		}
		return err
	})
}
