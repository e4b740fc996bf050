package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/doctor"
	"github.com/klaerfall/klaerfall/internal/host/setup"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor --config FILE | --stack NAME",
		Short:   "Check a configuration or a stack on AWS, and name the remedy for each fault",
		Example: "  klaerfall doctor --config klaerfall.yaml\n  klaerfall doctor --stack klaerfall-prod --region eu-central-1",
		Args:    args(0, 0),
	}
	flags := cmd.Flags()
	connect, asJSON := stackFlags(cmd), jsonFlag(cmd)
	path := flags.String("config", "", "the configuration `FILE` of klaerfall serve")
	apiURL := flags.String("url", "", "the `URL` under which a stack's API is reached (default its ApiUrl)")
	examine := func(ctx context.Context) (report doctor.Report, _ error) {
		forStack := slices.ContainsFunc([]string{"stack", "region", "profile", "url"}, flags.Changed)
		if forStack == (*path != "") {
			return report, errors.New("give either --config FILE or --stack NAME; --region, --profile and --url go with a stack")
		}
		if !forStack {
			return setup.Examine(ctx, *path, time.Now), nil
		}
		if err := checkServerURL(*apiURL); err != nil && *apiURL != "" {
			return report, err
		}
		account, err := connect(ctx)
		if err != nil {
			return report, err
		}
		return account.Examine(ctx, *apiURL)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		report, err := examine(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return err
		case *asJSON:
			if err := printJSON(cmd.OutOrStdout(), report); err != nil {
				return err
			}
		default:
			printDiagnosis(cmd.OutOrStdout(), report)
		}
		return verdict(report)
	}
	return cmd
}

// verdict lets no script take a check that did not run for one that passed.
func verdict(r doctor.Report) error {
	switch r.Status {
	case doctor.Failure:
		return exit(exitFindings)
	case doctor.Unknown:
		return exit(exitTrouble)
	}
	return nil
}

var statusLabels = map[doctor.Status]string{
	doctor.OK: "ok", doctor.Warning: "warning", doctor.Unknown: "could not check", doctor.Failure: "FAILURE",
}

func printDiagnosis(w io.Writer, r doctor.Report) {
	var rows [][]string
	for _, f := range r.Findings {
		if f.Status != doctor.OK {
			f.Detail = "See below."
		}
		rows = append(rows, []string{statusLabels[f.Status], f.Check, f.Detail})
	}
	printTable(w, rows)

	for _, f := range r.Findings {
		if f.Status == doctor.OK {
			continue
		}
		printf(w, "\n")
		printAbout(w, statusLabels[f.Status], f.Check, f.Detail+"\n"+f.Remedy)
		for _, command := range f.Commands {
			printf(w, "%s  %s\n", detailMargin, oneLine(command)) // unwrapped, so that it can be pasted
		}
	}
	tally := []string{fmt.Sprintf("%d ok", r.Count(doctor.OK)), count(r.Count(doctor.Warning), "warning"), count(r.Count(doctor.Failure), "failure")}
	if n := r.Count(doctor.Unknown); n > 0 {
		tally = append(tally, fmt.Sprintf("%d not checked", n))
	}
	printf(w, "\n%s.\n", strings.Join(tally, ", "))
}
