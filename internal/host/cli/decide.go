package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func decideCommand(approve bool) *cobra.Command {
	cmd := &cobra.Command{Use: "reject PROPOSAL", Short: "Reject a proposal, which gives its case to a person", Args: args(1, 1)}
	if approve {
		cmd.Use, cmd.Short = "approve PROPOSAL", "Approve a proposal's plan, under your own name"
	}
	hash := cmd.Flags().String("plan-hash", "", "the `HASH` of the plan that you read (default that of the proposal, whose plan never changes)")
	reason := cmd.Flags().String("reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		decision := client.Decision{Approve: approve, PlanHash: *hash, Reason: *reason}
		if !cmd.Flags().Changed("plan-hash") {
			p, err := findProposal(ctx, c.api, c.args[0])
			if err != nil {
				return err
			}
			decision.PlanHash = p.PlanHash
		}
		p, err := c.api.Decide(ctx, c.args[0], decision)
		if err != nil {
			return err
		}
		return c.show(p, func() {
			printf(c.out, "%s\n", consequence(&p))
			if approve && p.Steered {
				printf(c.out, "%s\n", steered)
			}
		})
	})
}

// findProposal does not take a case for its proposal, since that may have been
// replaced by one that the person has never seen.
func findProposal(ctx context.Context, api *client.Client, id string) (client.Proposal, error) {
	c, err := api.Case(ctx, client.CaseOf(id))
	if err != nil {
		return client.Proposal{}, err
	}
	if i := slices.IndexFunc(c.Proposals, func(p client.Proposal) bool { return p.ID == id }); i >= 0 {
		return c.Proposals[i], nil
	}
	if len(c.Proposals) == 0 {
		return client.Proposal{}, fmt.Errorf("case %s has no proposal", c.ID)
	}
	return client.Proposal{}, fmt.Errorf("%s is no proposal; the latest of that case is %s, and `klaerfall cases %s` shows its plan",
		id, c.Proposals[len(c.Proposals)-1].ID, c.ID)
}

func consequence(p *client.Proposal) string {
	what := fmt.Sprintf("%s (%s, plan hash %.12s)", p.ID, p.Tool, p.PlanHash)
	switch {
	case p.State == "rejected":
		return "Rejected " + what + ". Nothing is sent, and the case is for a person."
	case p.State == "proposed":
		return fmt.Sprintf("Approved %s, %d of %d. A second person must approve.", what, len(p.Approvals), p.ApprovalsNeeded)
	case p.Mode == "advise":
		return "Approved " + what + ". This agent only proposes, so carry out the plan yourself."
	case p.Mode == "dry_run":
		return "Approved " + what + ". This is a dry run, so nothing is sent."
	}
	return "Approved " + what + ". It is checked once more and then sent."
}

func workCommand(action, short string) *cobra.Command {
	cmd := &cobra.Command{Use: action + " CASE", Short: short, Args: args(1, 1)}
	reason := cmd.Flags().String("reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		detail, err := c.api.Work(ctx, client.CaseOf(c.args[0]), action, *reason)
		if err != nil {
			return err
		}
		return c.show(detail, func() { printf(c.out, "%s", paragraph("", detail.Note)) })
	})
}

func settleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "settle PROPOSAL (--sent | --not-sent)", Short: "Say whether an action in doubt was sent", Args: args(1, 1)}
	var s client.DoubtSettlement
	cmd.Flags().BoolVar(&s.Sent, "sent", false, "the sending system shows that it went out")
	notSent := cmd.Flags().Bool("not-sent", false, "the sending system shows that it did not")
	cmd.Flags().StringVar(&s.Reference, "reference", "", "the UNB `REFERENCE` that a market message was sent under")
	cmd.Flags().StringVar(&s.Reason, "reason", "", "how you know, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if s.Sent == *notSent {
			return errors.New("give either --sent or --not-sent")
		}
		detail, err := c.api.Settle(ctx, c.args[0], s)
		if err != nil {
			return err
		}
		return c.show(detail, func() { printf(c.out, "Settled. `klaerfall cases %s` shows what follows.\n", detail.ID) })
	})
}
