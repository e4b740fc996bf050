package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/serve/api"
	"github.com/klaerfall/klaerfall/internal/serve/client"
	"github.com/klaerfall/klaerfall/internal/skills"
)

func specialistsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "specialists [SLUG]", Short: "List the specialists in this build, or show one", Args: args(0, 1)}
	asJSON, example := jsonFlag(cmd), cmd.Flags().Bool("example", false, "print an event that gives the specialist a finding")
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		all, err := api.Dormant()
		out := cmd.OutOrStdout()
		switch {
		case err != nil:
			return err
		case len(given) == 0 && *example:
			return errors.New("name the specialist whose example you want")
		case len(given) == 0 && *asJSON:
			return printJSON(out, client.Page[client.Agent]{Items: all})
		case len(given) == 0:
			rows := [][]string{{"SPECIALIST", "ARM", "DESK", "WINDOW", "REACH"}}
			for _, a := range all {
				rows = append(rows, []string{a.Slug, a.Specialist.Arm, a.Desk[0], a.Specialist.Window, strings.Join(a.Reach(), ", ")})
			}
			printTable(out, rows)
			printf(out, "\nThis build is for the role %s.\n", skills.Role())
			return nil
		}
		i := slices.IndexFunc(all, func(a client.Agent) bool { return strings.EqualFold(a.Slug, given[0]) })
		switch {
		case i < 0:
			return fmt.Errorf("this build, for the role %s, has no specialist %.64q; `klaerfall specialists` lists its own", skills.Role(), given[0])
		case *example:
			return printJSON(out, all[i].Specialist.Example)
		case *asJSON:
			return printJSON(out, all[i])
		}
		printSpecialist(out, all[i])
		return nil
	}
	return cmd
}

func printSpecialist(out io.Writer, a client.Agent) {
	s := a.Specialist
	printf(out, "%s: %s\n\n", a.Name, a.Goal)
	printTable(out, [][]string{
		{"Desk", a.Desk[0] + ", within " + s.Window}, {"Triggers", strings.Join(a.Triggers, ", ")},
		{"Record", s.Record + ", by " + s.Key}, {"Reach", strings.Join(a.Reach(), ", ")}, {"Digest", a.Digest},
	})
	codes, thresholds := [][]string{{"CODE", "SCORE", "MEANING"}}, [][]string{{"THRESHOLD", "DEFAULT", "BASIS", "MEANING"}}
	for _, c := range s.Codes {
		codes = append(codes, []string{c.Code, strconv.Itoa(c.Score), c.Title})
	}
	for _, t := range s.Thresholds {
		if t.Basis != "" {
			t.Basis += " (unverified)"
		}
		thresholds = append(thresholds, []string{t.Name, t.Value, cmp.Or(t.Basis, "ours"), t.About})
	}
	for _, rows := range [][][]string{codes, thresholds} {
		if len(rows) > 1 {
			printf(out, "\n")
			printTable(out, rows)
		}
	}
}
