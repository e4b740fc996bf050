package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// caseCommand is an action on the case in the first argument. It prints the line that this adds to the timeline.
func caseCommand(cmd *cobra.Command, act func(ctx context.Context, c *call, id string, remark client.Remark) (client.CaseDetail, error)) *cobra.Command {
	var remark client.Remark
	cmd.Flags().StringVar(&remark.Reason, "reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		detail, err := act(ctx, c, client.CaseOf(c.args[0]), remark)
		if err != nil {
			return err
		}
		return c.show(detail, func() { printf(c.out, "%s", paragraph("", detail.Timeline[len(detail.Timeline)-1].Text)) })
	})
}

func triageCommand(action, short string) *cobra.Command {
	return caseCommand(&cobra.Command{Use: action + " CASE", Short: short, Args: args(1, 1)},
		func(ctx context.Context, c *call, id string, remark client.Remark) (client.CaseDetail, error) {
			return c.api.Work(ctx, id, action, remark.Reason)
		})
}

func commentCommand() *cobra.Command {
	return remote(&cobra.Command{Use: "comment CASE TEXT", Short: "Add a comment to a case's timeline", Args: args(2, 2)},
		func(ctx context.Context, c *call) error {
			detail, err := c.api.Work(ctx, client.CaseOf(c.args[0]), "comment", c.args[1])
			if err != nil {
				return err
			}
			return c.show(detail, func() { printf(c.out, "Added to the timeline of %s.\n", detail.ID) })
		})
}

func assignCommand() *cobra.Command {
	return caseCommand(&cobra.Command{Use: "assign CASE PERSON", Short: "Hand a case to a person, by name or id", Args: args(2, 2)},
		func(ctx context.Context, c *call, id string, remark client.Remark) (client.CaseDetail, error) {
			return c.api.Assign(ctx, id, client.Assignment{To: client.Person{ID: c.args[1]}, Remark: remark})
		})
}

func snoozeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "snooze CASE (LENGTH | TIME)", Short: "Put a case aside, such as for 2h", Args: args(2, 2)}
	return caseCommand(cmd, func(ctx context.Context, c *call, id string, remark client.Remark) (client.CaseDetail, error) {
		length, err := time.ParseDuration(c.args[1])
		until := time.Now().Add(length)
		if err != nil {
			if until, err = parseTime("", c.args[1]); err != nil {
				return client.CaseDetail{}, fmt.Errorf(`%q is no length and no time; write one such as 2h, or "2026-12-14 10:30" for Berlin time`, c.args[1])
			}
		}
		return c.api.Snooze(ctx, id, client.Snooze{Until: until, Remark: remark})
	})
}

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "close CASE OUTCOME", Short: "Close a case with an outcome", Args: args(2, 2),
		Long: "Close a case as fixed_by_human_with_agent, resolved_by_counterpart, no_action_needed or dismissed.",
	}
	return caseCommand(cmd, func(ctx context.Context, c *call, id string, remark client.Remark) (client.CaseDetail, error) {
		return c.api.Close(ctx, id, client.Closing{Outcome: strings.ToLower(c.args[1]), Remark: remark})
	})
}

func editCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit PROPOSAL JSON", Short: "Change a proposal's arguments, and see the new plan", Args: args(2, 2),
		Example: `  klaerfall edit PROPOSAL '{"to": "mako@partner.example"}'`,
	}
	reason := cmd.Flags().String("reason", "", "why, for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if !json.Valid([]byte(c.args[1])) {
			return errors.New(`the changes are no JSON; write them as '{"argument": "new value"}'`)
		}
		old, err := findProposal(ctx, c.api, c.args[0])
		if err != nil {
			return err
		}
		p, err := c.api.Edit(ctx, old.ID, client.Edit{PlanHash: old.PlanHash, Arguments: []byte(c.args[1]), Reason: *reason})
		if err != nil {
			return err
		}
		return c.show(p, func() {
			printf(c.out, "%s replaces %s, whose approvals are void.\n\n%s\n", p.ID, old.ID, indent("  ", p.Difference))
			printf(c.out, "To approve it: klaerfall approve %s\n", p.ID)
		})
	})
}
