package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func agentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agents", Short: "List the active agents, and keep their definitions", Args: args(0, 0)}
	catalog := cmd.Flags().Bool("catalog", false, "list all in the build, with digest, reach and triggers")
	cmd.AddCommand(showAgentCommand(), exportAgentCommand(), lintCommand(), diffCommand(), applyCommand(), revertCommand(),
		haltCommand("pause", "Keep an agent, or all, from checking and sending", true), haltCommand("unpause", "Let an agent, or all, go on", false))
	return remote(cmd, func(ctx context.Context, c *call) error {
		path := "/v1/agents"
		if *catalog {
			path += "/catalog"
		}
		page, err := client.Get[client.Page[client.Agent]](ctx, c.api, path)
		if *catalog && err == nil {
			return showCatalog(c, page)
		}
		return showRoster(c, page, err)
	})
}

func showRoster(c *call, page client.Page[client.Agent], err error) error {
	if err != nil {
		return err
	}
	return c.show(page, func() {
		rows := [][]string{{"AGENT", "VERSION", "AUTONOMY", "MODE", "CONNECTED", "LAST PASS", "CHECKS"}}
		for _, a := range page.Items {
			autonomy := a.Autonomy
			switch {
			case !a.Active:
				autonomy = "off"
			case a.Halt != nil && a.Halt.All:
				autonomy += " (stopped)"
			case a.Halt != nil:
				autonomy += " (paused)"
			case a.DryRun:
				autonomy += " (dry run)"
			}
			rows = append(rows, []string{a.Slug, strconv.Itoa(a.Version), autonomy, a.Mode, strconv.FormatBool(a.Connected), a.LastPass.Result, strings.Join(a.Checks, ", ")})
		}
		printTable(c.out, rows)
	})
}

func showCatalog(c *call, page client.Page[client.Agent]) error {
	return c.show(page, func() {
		rows := [][]string{{"AGENT", "AUTONOMY", "VERSION", "DIGEST", "REACH", "TRIGGERS"}}
		for _, a := range page.Items {
			if !a.Active {
				a.Autonomy = "off"
			}
			rows = append(rows, []string{a.Slug, a.Autonomy, strconv.Itoa(a.Version), a.Digest[:12], strings.Join(a.Reach(), ", "), strings.Join(a.Triggers, ", ")})
		}
		printTable(c.out, rows)
	})
}

func haltCommand(name, summary string, on bool) *cobra.Command {
	cmd := &cobra.Command{Use: name + " SLUG | --all", Short: summary, Args: args(0, 1)}
	all := cmd.Flags().Bool("all", false, "the stop of all agents, which only an administrator lifts")
	reason := cmd.Flags().String("reason", "", "your `TEXT` for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		if *all == (len(c.args) == 1) {
			return errors.New("name one agent, or give --all")
		}
		page, err := c.api.Halt(ctx, strings.Join(c.args, ""), on, *reason)
		return showRoster(c, page, err)
	})
}

func showAgentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show SLUG", Short: "Show an agent's rules, earned autonomy and versions", Args: args(1, 1)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		a, err := c.api.Agent(ctx, c.args[0])
		if err != nil {
			return err
		}
		return c.show(a, func() {
			rules, trust, versions := [][]string{{"RULE", "EFFECT", "CASES", "TEXT"}}, [][]string{{"TOOL", "LEVEL", "UNCHANGED", "BOUND", "NEXT"}}, [][]string{{"VERSION", "SAVED", "DIGEST", "BY"}}
			for _, r := range a.Rules {
				rules = append(rules, []string{r.ID, oneLine(cmp.Or(r.Effect, "-") + " " + r.Value), strconv.Itoa(r.Cases), oneLine(r.Text)})
			}
			for _, t := range a.Trust {
				next := "-"
				if t.Next != "" {
					next = fmt.Sprintf("%s from %.2f", t.Next, t.Threshold)
				}
				if t.Dropped {
					t.Level += " (dropped)"
				}
				trust = append(trust, []string{t.Tool, t.Level, fmt.Sprintf("%d of %d", t.Unchanged, t.Decided), fmt.Sprintf("%.3f", t.Bound), next})
			}
			for _, v := range a.Versions {
				var by []string
				for _, p := range v.By {
					by = append(by, oneLine(nameOf(p)))
				}
				versions = append(versions, []string{strconv.Itoa(v.Version), calendar.Spell(v.At), v.Digest[:12], cmp.Or(strings.Join(by, ", "), "the configuration")})
			}
			for _, rows := range [][][]string{rules, trust, versions} {
				if len(rows) > 1 {
					printTable(c.out, rows)
					printf(c.out, "\n")
				}
			}
		})
	})
}
