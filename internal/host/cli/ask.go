package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func askCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ask AGENT|CONVERSATION QUESTION", Short: "Ask analyst or my-agent, or go on with a conversation", Args: args(2, 2),
		Example: `  klaerfall ask analyst "Which partners cost us most time in November, and why?"`,
	}
	about := cmd.Flags().String("case", "", "the `CASE` that a new conversation with my-agent is about")
	return remote(cmd, func(ctx context.Context, c *call) (err error) {
		var talk client.Conversation
		if whom := c.args[0]; whom == agents.Analyst || whom == agents.Personal {
			talk, err = c.api.Begin(ctx, whom, *about, c.args[1])
		} else {
			talk, err = c.api.Ask(ctx, whom, c.args[1])
			if p, ok := errors.AsType[*client.Problem](err); ok && p.Status == http.StatusNotFound {
				err = fmt.Errorf("%w; name analyst, my-agent, or one of your own conversations", err)
			}
		}
		if err == nil {
			err = await(ctx, c, func() (done bool, err error) {
				talk, err = c.api.Conversation(ctx, talk.ID)
				return err == nil && talk.Answers[len(talk.Answers)-1].State != "pending", err
			})
		}
		if err != nil {
			return err
		}
		return c.show(talk, func() { printAnswer(c, talk.ID, talk.Answers[len(talk.Answers)-1]) })
	})
}

func printAnswer(c *call, id string, a client.Answer) {
	if a.State != "answered" {
		printf(c.out, "Unknown. %s\n", cmp.Or(a.Setback, &client.Setback{Sentence: "The model says why:"}).Sentence)
	}
	if a.Text != "" {
		printf(c.out, "%s", quoted(a.Text))
	}
	for _, chart := range a.Charts {
		printf(c.out, "\n")
		printChart(c, chart)
	}
	if p := a.Prepared; p != nil {
		printf(c.out, "\nIt has prepared %s on case %s. To have that proposed, open /inbox/conversations/%s.\n", p.Tool, p.Case, id)
	}
	printf(c.out, "\nGo on with `klaerfall ask %s QUESTION`.\n", id)
}

func printChart(c *call, chart client.Chart) {
	rows := [][]string{{chart.Name, chart.Unit, "cases", "mostly"}}
	for _, b := range chart.Bars {
		rows = append(rows, []string{oneLine(cmp.Or(b.Label, "all others")), known("%.1f", b.Value, 1), strconv.Itoa(b.Cases), oneLine(b.Kind + " " + b.Code)})
	}
	printTable(c.out, append(rows, []string{"in all", known("%.1f", chart.Total, 1), strconv.Itoa(chart.Cases), ""}))
	printf(c.out, "From %s to %s; coverage: %s", chart.From, chart.Until, chart.Coverage)
	if chart.Coverage == "partial" {
		printf(c.out, ", from %s to %s", chart.KnownFrom, chart.KnownUntil)
	}
	printf(c.out, ".\n")
}
