package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/oauth2"

	"github.com/klaerfall/klaerfall/internal/host/login"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A call is one run of a command that is a client of the API.
type call struct {
	api    *client.Client
	args   []string
	out    io.Writer
	errOut io.Writer
	json   bool
	// signedIn says that the token comes from a session, and can be renewed.
	signedIn bool
	// machine is set if it comes from an OAuth client.
	machine  oauth2.TokenSource
	renewing sync.Mutex
}

// newCall returns one that has no client yet. cmd must have been given to [remote].
func newCall(cmd *cobra.Command, given []string) *call {
	asJSON, _ := cmd.Flags().GetBool("json")
	return &call{args: given, out: cmd.OutOrStdout(), errOut: cmd.ErrOrStderr(), json: asJSON}
}

// show prints v as JSON if that was asked for, and otherwise has text print it.
func (c *call) show(v any, text func()) error {
	if c.json {
		return printJSON(c.out, v)
	}
	text()
	return nil
}

// renew gives the client a current token. A command that may outlast one calls it as it goes.
func (c *call) renew(ctx context.Context) error {
	if c.machine != nil {
		token, err := c.machine.Token()
		if err != nil {
			return fmt.Errorf("the issuer gives no token: %w; check KLAERFALL_CLIENT_ID, _CLIENT_SECRET, _TOKEN_URL and _SCOPE", err)
		}
		c.api.Token = token.AccessToken
		return nil
	}
	if !c.signedIn {
		return nil
	}
	sessions, err := openSessions()
	if err != nil {
		return err
	}
	c.api.Token, err = sessions.Token(ctx, c.api.URL)
	switch {
	case errors.Is(err, login.ErrNoSession):
		return fmt.Errorf("say who you are, with `klaerfall login --url %s`, or with your token in --token or KLAERFALL_TOKEN", c.api.URL)
	case errors.Is(err, login.ErrEnded):
		return fmt.Errorf("%w; sign in again with `klaerfall login --url %s`", err, c.api.URL)
	}
	return err
}

// current returns a client with a current token. It is safe for concurrent use.
func (c *call) current(ctx context.Context) (*client.Client, error) {
	c.renewing.Lock()
	defer c.renewing.Unlock()
	err := c.renew(ctx)
	return new(*c.api), err
}

// await asks until something is done, less and less often.
func await(ctx context.Context, c *call, done func() (bool, error)) error {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		if err := c.renew(ctx); err != nil {
			return err
		}
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
}

// remote makes cmd a client of the API.
func remote(cmd *cobra.Command, run func(context.Context, *call) error) *cobra.Command {
	server := urlFlag(cmd)
	cmd.Flags().String("token", "", "your OIDC `TOKEN` (default $KLAERFALL_TOKEN, or else that of your sign-in)")
	jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		address, err := server()
		if err != nil {
			return err
		}
		token, isSet := setting(cmd, "token", "KLAERFALL_TOKEN")
		if isSet && token == "" {
			return errors.New("say who you are; the token that you gave is empty")
		}
		c := newCall(cmd, given)
		c.api, c.signedIn = &client.Client{URL: address, Token: token}, !isSet
		if !isSet {
			if c.machine, err = machineTokens(cmd.Context()); err != nil {
				return err
			}
		}
		if err := c.renew(cmd.Context()); err != nil {
			return err
		}
		return run(cmd.Context(), c)
	}
	return cmd
}

// setting returns a flag, or else a variable. An empty flag counts as set, or a
// slip would act as someone else, or on another server.
func setting(cmd *cobra.Command, flag, variable string) (value string, isSet bool) {
	value = os.Getenv(variable)
	isSet = value != ""
	if f := cmd.Flag(flag); f.Changed {
		value, isSet = f.Value.String(), true
	}
	// One that was read from a file may still end in a line break.
	return strings.TrimSpace(value), isSet
}

var errNoServer = errors.New("say where the server is, with --url or KLAERFALL_URL; `klaerfall login --url URL` remembers it, and a demo names an env.sh to source")

// urlFlag adds --url, and returns the function that finds the server.
func urlFlag(cmd *cobra.Command) func() (string, error) {
	cmd.Flags().String("url", "", "the server's `URL` (default $KLAERFALL_URL, or else that of your last sign-in)")
	return func() (string, error) {
		if address, isSet := setting(cmd, "url", "KLAERFALL_URL"); isSet {
			return address, checkServerURL(address)
		}
		sessions, err := openSessions()
		if err != nil {
			return "", err
		}
		address, err := sessions.Current()
		if err == nil && address == "" {
			err = errNoServer
		}
		return address, err
	}
}

func checkServerURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%q is no server's URL; write it in full, such as http://127.0.0.1:8470", address)
	}
	return nil
}

// explain returns an error's text with its remedy, and the exit code.
func explain(err error) (string, int) {
	if problem, ok := errors.AsType[*client.Problem](err); ok {
		switch {
		case problem.Status == http.StatusUnauthorized:
			return err.Error() + "; give a current one with --token or KLAERFALL_TOKEN, or leave both out and run `klaerfall login`", exitFindings
		case problem.Status >= http.StatusInternalServerError, problem.Title == "": // the latter is not from Klärfall
			return err.Error(), exitTrouble
		}
		return err.Error(), exitFindings
	}
	// With a text around it, either of these is about something else, such as the issuer or a file.
	if failed, ok := errors.AsType[*url.Error](err); ok && failed.Error() == err.Error() {
		return fmt.Sprintf("no answer from the server (%v). Is it running, and is the URL right?", failed.Err), exitTrouble
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Error() == err.Error() {
		return "the server did not answer in JSON, as Klärfall does; check the URL", exitTrouble
	}
	return err.Error(), exitTrouble
}
