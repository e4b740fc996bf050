package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/conformance"
	"github.com/klaerfall/klaerfall/internal/host/doctor"
	"github.com/klaerfall/klaerfall/internal/port/connector"
)

func connectorCommand() *cobra.Command {
	return family("connector", "Test your implementation of the connector contract", connectorTestCommand())
}

func connectorTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test {URL | --config FILE}",
		Short: "Check a connector against the contract; without --send, it is never asked to send a real message",
		Example: `  export KLAERFALL_PREVIEW_TOKEN=… KLAERFALL_EXECUTE_TOKEN=…
  klaerfall connector test https://mako.example.com/klaerfall
  klaerfall connector test https://mako-test.example.com/klaerfall \
    --sender 9900000000011 --receiver 9900000000029 --reference P4711 --outbox /mnt/mako-test/out --send`,
		Args: args(0, 1),
	}
	test := conformance.Test{Now: time.Now}
	flags, locate, asJSON := cmd.Flags(), connectorFlags(cmd), jsonFlag(cmd)
	flags.StringVar(&test.Tool, "tool", connector.ToolResend, "the `TOOL` to test: resend or acknowledge")
	flags.StringVar(&test.Sample.Sender, "sender", "", "the sender's `MPID` in the UNB of a sample interchange that the market system has")
	flags.StringVar(&test.Sample.Receiver, "receiver", "", "the receiver's `MPID` there")
	flags.StringVar(&test.Sample.Reference, "reference", "", "the sample's UNB `REFERENCE`")
	flags.BoolVar(&test.Send, "send", false, "really execute the tool on the sample: one message goes to its partner, or more if the connector is broken")
	flags.StringVar(&test.Outbox, "outbox", "", "a `FOLDER` that gets a copy of each file that the market system sends")
	wait := flags.Duration("wait", 2*time.Second, "the `TIME` between two previews, and for a sent file to reach the outbox")
	test.Wait = func(ctx context.Context) {
		select {
		case <-ctx.Done():
		case <-time.After(*wait):
		}
	}
	cmd.RunE = func(cmd *cobra.Command, given []string) (err error) {
		if test.Connector, err = locate(given); err != nil {
			return err
		}
		if err := checkTest(test, *wait); err != nil {
			return err
		}
		report, err := test.Run(cmd.Context())
		switch {
		case err != nil:
			if len(report.Sent) > 0 {
				printf(cmd.ErrOrStderr(), "%s\n", sentLine(report))
			}
			return err
		case !*asJSON:
			printConformance(cmd.OutOrStdout(), report)
		default:
			if err := printJSON(cmd.OutOrStdout(), report); err != nil {
				return err
			}
		}
		if !report.Reached {
			return exit(exitTrouble)
		}
		return verdict(report.Report)
	}
	return cmd
}

func checkTest(t conformance.Test, wait time.Duration) error {
	s := t.Sample
	switch named := s.Sender != "" && s.Receiver != "" && s.Reference != ""; {
	case !named && (s.Sender+s.Receiver+s.Reference != "" || t.Send || t.Outbox != ""):
		return errors.New("name a sample interchange with all of --sender, --receiver and --reference")
	case t.Connector.PreviewToken == "":
		return errors.New("give the preview token, in KLAERFALL_PREVIEW_TOKEN or --preview-token")
	case t.Send && t.Connector.ExecuteToken == "":
		return errors.New("--send needs the execute token, in KLAERFALL_EXECUTE_TOKEN or --execute-token")
	case wait < 0:
		return errors.New("--wait must not be negative; write a time such as 10s")
	}
	return nil
}

// connectorFlags adds the flags that say how to reach a connector, and returns the function that reads them.
func connectorFlags(cmd *cobra.Command) func(given []string) (connector.Config, error) {
	flags := cmd.Flags()
	path := flags.String("config", "", "take the URL, the tokens and the route from this configuration `FILE`")
	flags.String("preview-token", "", "the preview `TOKEN` (default $KLAERFALL_PREVIEW_TOKEN)")
	flags.String("execute-token", "", "the execute `TOKEN` (default $KLAERFALL_EXECUTE_TOKEN)")
	ca := flags.String("ca", "", "a `FILE` with the authorities to trust, in PEM")
	cert := flags.String("client-cert", "", "a `FILE` with our certificate, in PEM")
	key := flags.String("client-key", "", "a `FILE` with its key")
	for _, other := range []string{"preview-token", "execute-token", "ca", "client-cert", "client-key"} {
		cmd.MarkFlagsMutuallyExclusive("config", other)
	}
	return func(given []string) (c connector.Config, err error) {
		// A configuration's tokens go to no other URL than its own.
		if (*path == "") == (len(given) == 0) {
			return c, errors.New("give either the connector's URL or --config")
		}
		if *path != "" {
			return configuredConnector(*path)
		}
		c.URL = given[0]
		c.PreviewToken, _ = setting(cmd, "preview-token", "KLAERFALL_PREVIEW_TOKEN")
		c.ExecuteToken, _ = setting(cmd, "execute-token", "KLAERFALL_EXECUTE_TOKEN")
		for into, name := range map[*string]string{&c.CA: *ca, &c.ClientCert: *cert, &c.ClientKey: *key} {
			if name == "" {
				continue
			}
			text, err := os.ReadFile(name)
			if err != nil {
				return c, fmt.Errorf("%w; name a readable file in PEM", err)
			}
			*into = string(text)
		}
		return c, nil
	}
}

func configuredConnector(path string) (connector.Config, error) {
	config, err := app.LoadConfig(path)
	if err != nil {
		return connector.Config{}, err
	}
	c := config.Connector
	if c == nil {
		return connector.Config{}, fmt.Errorf("%s has no section connector; add it, or give the connector's URL instead", path)
	}
	if c.Protocol == connector.ProtocolMCP {
		return connector.Config{}, fmt.Errorf("the connector in %s is reached over MCP, and this test speaks HTTP only; `klaerfall doctor` tries its preview", path)
	}
	return connector.Config{URL: c.URL, PreviewToken: c.PreviewToken.Value, ExecuteToken: c.ExecuteToken.Value, Route: c.Route}, nil
}

func printConformance(w io.Writer, r conformance.Report) {
	label := func(s doctor.Status) string {
		if s == conformance.Skipped {
			return string(s)
		}
		return statusLabels[s]
	}
	var rows [][]string
	for _, f := range r.Findings {
		if f.Remedy != "" {
			f.Detail = "See below."
		}
		rows = append(rows, []string{label(f.Status), f.Check, f.Detail})
	}
	printTable(w, rows)
	for _, f := range r.Findings {
		if f.Remedy != "" {
			printf(w, "\n")
			printAbout(w, label(f.Status), f.Check, f.Detail+"\n"+f.Remedy)
		}
	}
	printf(w, "\n%d ok, %s, %s, %d not checked.\n", r.Count(doctor.OK), count(r.Count(doctor.Warning), "warning"),
		count(r.Count(doctor.Failure), "failure"), r.Count(doctor.Unknown)+r.Count(conformance.Skipped))
	if len(r.Sent) > 0 {
		printf(w, "%s\n", sentLine(r))
	}
}

func sentLine(r conformance.Report) string { return "Sent: " + oneLine(strings.Join(r.Sent, ", ")) }
