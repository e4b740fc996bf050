package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func instructCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "instruct CASE TEXT", Short: "Propose a rule for findings like that of a case", Args: args(2, 2)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		i, err := c.api.Instruct(ctx, c.args[0], c.args[1])
		if err == nil {
			i, err = awaitBacktest(ctx, c, i)
		}
		return showImprovement(c, i, err)
	})
}

func improvementCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "improvement CASE", Short: "Show the change that a case proposes, and its backtest", Args: args(1, 1)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		i, err := c.api.Improvement(ctx, c.args[0])
		return showImprovement(c, i, err)
	})
}

func adoptCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "adopt CASE DIGEST", Short: "Sign the change that you have read", Args: args(2, 2)}
	return remote(cmd, func(ctx context.Context, c *call) error {
		i, err := c.api.Improvement(ctx, c.args[0])
		if digest := c.args[1]; err == nil {
			if len(digest) >= shortDigest && strings.HasPrefix(i.Digest, digest) {
				digest = i.Digest
			}
			i, err = c.api.Adopt(ctx, i.ID, digest)
		}
		if err != nil {
			return err
		}
		return c.show(i, func() { printState(c, i) })
	})
}

// shortDigest is as much of one as people copy.
const shortDigest = 24

func awaitBacktest(ctx context.Context, c *call, i client.Improvement) (_ client.Improvement, err error) {
	began := time.Now()
	err = await(ctx, c, func() (done bool, err error) {
		if b := i.Backtest; time.Since(began) > 2*time.Second {
			printf(c.errOut, "Backtest of %s: %d of %d cases.\n", i.ID, b.Examined, b.Total)
		}
		i, err = c.api.Improvement(ctx, i.ID)
		return i.Backtest.Done, err
	})
	return i, err
}

func showImprovement(c *call, i client.Improvement, err error) error {
	if err != nil {
		return err
	}
	return c.show(i, func() {
		if i.Restores == "" {
			printJudgement(c.out, i.Judgement)
		}
		if i.Modelled {
			printf(c.out, "A model has picked the rule's condition and effect.\n")
		}
		printBacktest(c, i.Backtest)
		printState(c, i)
	})
}

func printBacktest(c *call, b client.Backtest) {
	if !b.Done {
		printf(c.out, "\nThe backtest is under way.\n")
		return
	}
	printf(c.out, "\nOf %s since %s, %d would have differed, and %d are unknown.\n", count(b.Examined, "case"), calendar.DateOf(b.From), b.Differ, b.Unknown)
	spell := func(t client.Treatment) string {
		return oneLine(strings.Join(slices.DeleteFunc([]string{t.Step, t.Tool, t.Risk, t.Desk}, func(s string) bool { return s == "" }), " "))
	}
	rows := [][]string{{"CASE", "KIND", "REFERENCE", "NOW", "WITH THE CHANGE"}}
	for _, d := range b.Differences[:min(len(b.Differences), 20)] {
		rows = append(rows, []string{d.Case, d.Kind, oneLine(d.Reference), spell(d.Now), spell(d.Then)})
	}
	if len(rows) > 1 {
		printTable(c.out, rows)
	}
	if len(b.Untested) > 0 {
		printf(c.out, "No recorded case can show the effect of %s.\n", strings.Join(b.Untested, ", "))
	}
}

func printState(c *call, i client.Improvement) {
	switch i.State {
	case "adopted":
		printf(c.out, "Adopted, as version %d of %s.\n", i.Version, i.Agent)
	case "declined":
		printf(c.out, "It was not adopted.\n")
	case "signed":
		printf(c.out, "Signed by %s, and not in force. A second person must run:\n\n  klaerfall adopt %s %s\n", oneLine(nameOf(*i.SignedBy)), i.ID, i.Digest[:shortDigest])
	default:
		printf(c.out, "It is not in force. To sign it:\n\n  klaerfall adopt %s %s\n", i.ID, i.Digest[:shortDigest])
	}
}
