package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/port/witness"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify DIR --key FILE", Short: "Check an exported bundle, with public keys alone", Args: args(1, 1)}
	var trust evidence.Trust
	files := cmd.Flags().StringArray("key", nil, "a `FILE` with the deployment's public keys in PEM; may repeat")
	witnesses := cmd.Flags().StringArray("witness", nil, "the verifier `KEY` of a witness that must have cosigned; may repeat")
	cmd.Flags().IntVar(&trust.Quorum, "quorum", 0, "how many of those witnesses suffice (default all)")
	cmd.Flags().BoolVar(&trust.Unsigned, "allow-unsigned", false, "accept records from before the deployment had a key, which anyone with the store could have written")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		if len(*files) == 0 {
			return errors.New("name the deployment's public key with --key FILE; get it from the key's owner, and not with the bundle")
		}
		err := readTrust(&trust, *files, *witnesses)
		var verdict evidence.Verdict
		if err == nil {
			verdict, err = evidence.Verify(os.DirFS(given[0]), trust)
		}
		if *asJSON {
			err = errors.Join(err, printVerdictJSON(cmd, verdict, err))
		} else {
			printVerdict(cmd, verdict, err)
		}
		if err != nil {
			return exit(exitFindings)
		}
		return nil
	}
	return cmd
}

func readTrust(trust *evidence.Trust, files, witnesses []string) error {
	for _, path := range files {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		public, err := keys.ParsePublic(text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		trust.Keys = append(trust.Keys, public...)
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(witnesses))) {
		key, err := witness.ParseKey(text)
		if err != nil {
			return err
		}
		trust.Witnesses = append(trust.Witnesses, key)
	}
	if trust.Quorum <= 0 {
		trust.Quorum = len(trust.Witnesses)
	}
	return nil
}

func printVerdictJSON(cmd *cobra.Command, v evidence.Verdict, fault error) error {
	out := struct {
		Verified bool   `json:"verified"`
		Problem  string `json:"problem,omitempty"`
		*evidence.Verdict
	}{Verified: fault == nil, Verdict: &v}
	if fault != nil {
		out.Problem, out.Verdict = fault.Error(), nil
	}
	return printJSON(cmd.OutOrStdout(), out)
}

func printVerdict(cmd *cobra.Command, v evidence.Verdict, fault error) {
	w := cmd.OutOrStdout()
	if fault != nil {
		printf(w, "Not verified: %v\n", fault)
		return
	}
	printf(w, "Verified: %s, which are all that the log has of %s.\n", count(v.Records, "record"), oneLine(v.String()))
	printf(w, "The checkpoint is that of %s, with %d records up to %s.\n", oneLine(v.Origin), v.Size, calendar.Spell(v.Logged))
	if len(v.Witnesses) > 0 {
		printf(w, "It is cosigned by %s.\n", strings.Join(v.Witnesses, ", "))
	} else {
		printf(w, "No witness was checked, so the key's owner could have rewritten the whole log.\n")
	}
	if v.Erased > 0 {
		printf(w, "Payloads that a recorded erasure has destroyed: %d.\n", v.Erased)
	}
	if v.Unsigned > 0 {
		printf(w, "Records that nobody has signed: %d.\n", v.Unsigned)
	}
}

func logCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "log", Short: "Take a checkpoint, and show it with its keys and witnesses", Args: args(0, 0)}
	onlyKeys := cmd.Flags().Bool("keys", false, "print only the public keys, in PEM")
	return remote(cmd, func(ctx context.Context, c *call) error {
		log, err := c.api.Checkpoint(ctx)
		if err != nil {
			return err
		}
		return c.show(log, func() {
			if *onlyKeys {
				printf(c.out, "%s", log.PublicKeys)
				return
			}
			printf(c.out, "%s\nVerifier key: %s\n", log.Checkpoint, log.VerifierKey)
			if log.Fork != "" {
				printf(c.out, "No more checkpoints are signed, since %s.\n", log.Fork)
			}
			printWitnesses(c, log)
		})
	})
}

func printWitnesses(c *call, log client.Log) {
	if len(log.Witnesses) == 0 {
		printf(c.out, "No witness is configured.\n")
		return
	}
	rows := [][]string{{"WITNESS", "HAS COSIGNED", "LAST FAILURE"}}
	for _, w := range log.Witnesses {
		rows = append(rows, []string{w.Name, count(int(w.Size), "record"), oneLine(w.Failure)})
	}
	printf(c.out, "The quorum is %d.\n\n", log.Quorum)
	printTable(c.out, rows)
}
