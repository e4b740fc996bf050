package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/rules"
	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// readDefinition leaves it to the reader to refuse a file that is too large.
func readDefinition(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), agents.MaxFile+1))
	return string(text), err
}

func exportAgentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export SLUG", Short: "Print an agent's definition as YAML; the slug shared has the rules for all", Args: args(1, 1)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		a, err := c.api.Agent(ctx, c.args[0])
		if err != nil {
			return err
		}
		return c.show(a, func() { printf(c.out, "%s", a.YAML) })
	})
}

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "lint FILE...", Short: "Check definitions, with no server", Args: args(1, -1)}
	config := cmd.Flags().String("config", "", "the configuration `FILE` with your models and policies")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		site, err := app.LoadCounsel(*config)
		if err != nil {
			return err
		}
		var verdict error
		for _, path := range paths {
			text, err := readDefinition(path)
			if err != nil {
				return err
			}
			faults := lint(site.Agents, agents.Inspector{Policy: site.Policy, Others: site.Agents.Now().Catalog}, text)
			for _, fault := range faults {
				printf(cmd.OutOrStdout(), "%s: %s\n", path, fault)
				verdict = exit(exitFindings)
			}
			if faults == nil {
				printf(cmd.OutOrStdout(), "%s: no fault\n", path)
			}
		}
		return verdict
	}
	return cmd
}

func lint(live *agents.Live, in agents.Inspector, text string) (faults []string) {
	d, err := agents.Import(text)
	if err != nil {
		return []string{err.Error()}
	}
	a, err := live.Build(d)
	if err == nil {
		faults = in.Inspect(a)
		_, _, err = rules.Assign(d.Rules, 0, d.Slug == agents.Shared)
	}
	if err != nil {
		faults = append(faults, err.Error())
	}
	for i, fault := range faults {
		faults[i] = agents.Locate(fault, text)
	}
	return faults
}

// judged returns a file as a draft, and what it would change.
func judged(ctx context.Context, c *call, cmd *cobra.Command) (d client.Draft, j client.Judgement, err error) {
	if base, _ := cmd.Flags().GetInt("base"); cmd.Flags().Changed("base") {
		d.Base = &base
	}
	if d.YAML, err = readDefinition(c.args[0]); err == nil {
		j, err = c.api.Judge(ctx, d)
	}
	return d, j, err
}

const baseUsage = "the `VERSION` that the file was made from, so that what others have changed since is kept"

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diff FILE", Short: "Show what applying a definition would change; exits with 1 if anything", Args: args(1, 1)}
	cmd.Flags().Int("base", 0, baseUsage)
	return remote(cmd, func(ctx context.Context, c *call) error {
		_, j, err := judged(ctx, c, cmd)
		if err != nil {
			return err
		}
		if err = c.show(j, func() { printJudgement(c.out, j) }); err == nil && j.Difference != "" {
			return exit(exitFindings)
		}
		return err
	})
}

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "apply FILE", Short: "Propose a definition, backtest it, and adopt it", Args: args(1, 1)}
	cmd.Flags().Int("base", 0, baseUsage)
	reason := cmd.Flags().String("reason", "", "your `TEXT` for the record, such as a commit")
	adopt := cmd.Flags().Bool("adopt", true, "sign it; --adopt=false leaves that to people in the inbox")
	return remote(cmd, func(ctx context.Context, c *call) error {
		d, j, err := judged(ctx, c, cmd)
		if err != nil {
			return err
		}
		if j.Difference == "" {
			return c.show(j, func() { printJudgement(c.out, j) })
		}
		d.Reason = *reason
		i, err := c.api.Improve(ctx, d)
		if err == nil {
			i, err = awaitBacktest(ctx, c, i)
		}
		if err == nil && *adopt {
			_, err = c.api.Adopt(ctx, i.ID, i.Digest)
		}
		if err == nil {
			i, err = c.api.Improvement(ctx, i.ID)
		}
		return showImprovement(c, i, err)
	})
}

func revertCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revert SLUG VERSION", Short: "Go back to a version; 0 removes all that was saved", Args: args(2, 2)}
	reason := cmd.Flags().String("reason", "", "your `TEXT` for the record")
	return remote(cmd, func(ctx context.Context, c *call) error {
		version, err := strconv.Atoi(c.args[1])
		if err != nil {
			return errors.New("the version must be a number; `klaerfall agents show SLUG` lists them")
		}
		i, err := c.api.Revert(ctx, c.args[0], client.Reversal{Version: version, Remark: client.Remark{Reason: *reason}})
		return showImprovement(c, i, err)
	})
}

func printJudgement(w io.Writer, j client.Judgement) {
	if j.Difference == "" && len(j.Faults) == 0 {
		printf(w, "The definition of %s does not change.\n", j.Agent)
	}
	for line := range strings.Lines(j.Difference) {
		printf(w, "%s\n", strings.Map(printable, strings.TrimSuffix(line, "\n")))
	}
	for _, fault := range j.Faults {
		printf(w, "Fault: %s\n", oneLine(fault))
	}
	if len(j.Clashes) > 0 {
		printf(w, "Someone else has changed %s meanwhile.\n", strings.Join(j.Clashes, ", "))
	}
	if len(j.Widens) > 0 {
		printf(w, "It widens the agent (%s), which takes two people.\n", strings.Join(j.Widens, ", "))
	}
}

func printable(r rune) rune {
	if !strconv.IsGraphic(r) {
		return '\uFFFD'
	}
	return r
}
