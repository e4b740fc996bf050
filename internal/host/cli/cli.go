// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// The exit codes, besides 0.
const (
	exitFindings = 1 // a command found something wrong, or the server refused
	exitTrouble  = 2 // a wrong call, an unreadable file, or no access
)

// An exit ends the program with its code, and has been explained already.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs a command and returns the exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "klaerfall",
		Short: "Klärfall finds rejected and unanswered market messages, and sees them through to a confirmed fix.",
		Example: `  klaerfall check ./edifact --self 9900000000011   # what is wrong in these files?
  klaerfall demo                                   # try everything on a practice market`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	group(root, "local", "Without a server:", checkCommand(), verifyCommand(), calendarCommand(), connectorCommand(), specialistsCommand())
	group(root, "server", "Run a server:", demoCommand(), initCommand(), doctorCommand(), evalCommand(), serveCommand(), backupCommand(), restoreCommand())
	group(root, "client", "Work with a server:",
		loginCommand(), logoutCommand(), ingestCommand(), sourcesCommand(), casesCommand(), decideCommand(true), decideCommand(false),
		workCommand("propose-again", "Have a case's remedy proposed again"),
		workCommand("did", "Say that you have done what a case asks"),
		workCommand("dismiss", "Close a case that needs nothing"),
		closeCommand(), editCommand(), requestCommand(), settleCommand(), triageCommand("retry", "Have what failed tried again now"))
	group(root, "team", "Share the work:",
		triageCommand("claim", "Tell colleagues that you are on a case"), triageCommand("release", "Give a case back to its desk"),
		assignCommand(), commentCommand(), snoozeCommand(), triageCommand("wake", "End a snooze"), activityCommand(), absencesCommand(), partnersCommand())
	group(root, "market", "Follow the market:", deadlinesCommand(), onboardingCommand(), sortCommand(), settlementCommand(), ledgersCommand())
	group(root, "agents", "Look after the agents:", agentsCommand(), instructCommand(), improvementCommand(), adoptCommand(), policyCommand(),
		runCommand(), runsCommand(), cancelCommand(), replayCommand(), analyticsCommand(), askCommand(), crewCommand(), pullRequestCommand(), mcpCommand())
	group(root, "models", "Look after the models:", egressCommand(), budgetsCommand(), memoryCommand(), forgetCommand())
	group(root, "record", "Look after the record:", exportCommand(), logCommand(), eraseCommand(), erasuresCommand(), holdsCommand(), resumeCommand())
	group(root, "stack", "Look after a stack on AWS:", redriveCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	text, code := explain(err)
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) || errors.Is(err, context.Canceled) {
		text, code = "interrupted", exitTrouble
	}
	printf(stderr, "klaerfall: %s\n", strings.TrimSpace(text))
	return code
}

func group(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = id
		root.AddCommand(cmd)
	}
}

// family returns a command that only holds others. Cobra would answer a mistyped one with the help, and exit with 0.
func family(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// args checks the number of arguments, and shows the usage line if it is wrong.
// A negative most means any number.
func args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, given []string) error {
		if len(given) < least || most >= 0 && len(given) > most {
			return fmt.Errorf("wrong number of arguments; the usage is `%s`", cmd.UseLine())
		}
		if slices.Contains(given, "") {
			return fmt.Errorf("an argument is empty; the usage is `%s`", cmd.UseLine())
		}
		return nil
	}
}
