package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/klaerfall/klaerfall/internal/port/keys"
	"github.com/klaerfall/klaerfall/internal/record/merkle"
	"github.com/klaerfall/klaerfall/internal/report/evidence"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export --out DIR (--case ID | --from TIME [--until TIME])", Short: "Write a case or a period as a bundle for an auditor", Args: args(0, 0)}
	var scope evidence.Scope
	cmd.Flags().StringVar(&scope.Case, "case", "", "the case's `ID`")
	from := cmd.Flags().String("from", "", "the `TIME` or day with which the period begins")
	until := cmd.Flags().String("until", "", "the `TIME` or day before which it ends (default now)")
	out := cmd.Flags().String("out", "", "the `DIR` to write, which must be new or empty")
	wait := cmd.Flags().Duration("wait", 20*time.Second, "how long to wait for the witnesses")
	return remote(cmd, func(ctx context.Context, c *call) (err error) {
		if *out == "" || (scope.Case == "") == (*from == "") || scope.Case != "" && *until != "" {
			return fmt.Errorf("name a folder, and either a case or a period; the usage is `%s`", cmd.UseLine())
		}
		if entries, _ := os.ReadDir(*out); len(entries) > 0 {
			return fmt.Errorf("%s is not empty; name a new folder", *out)
		}
		if scope.From, err = parseTime("from", *from); err != nil {
			return err
		}
		if scope.Until, err = parseTime("until", *until); err != nil {
			return err
		}
		log, err := takeCheckpoint(ctx, c, *wait)
		if err != nil {
			return err
		}
		if *from != "" && *until == "" {
			scope.Until = log.LookedAt.Add(time.Millisecond)
		}
		scope.From, scope.Until = scope.From.UTC().Truncate(time.Millisecond), scope.Until.UTC().Truncate(time.Millisecond)
		return export(ctx, c, log, scope, *out)
	})
}

func takeCheckpoint(ctx context.Context, c *call, wait time.Duration) (log client.Log, err error) {
	for log.Behind = true; log.Behind; {
		if log, err = c.api.Checkpoint(ctx); err != nil {
			return log, err
		}
	}
	if log.Fork != "" {
		return log, fmt.Errorf("no checkpoint can be taken, since %s; see the case about that", log.Fork)
	}
	for giveUp := time.After(wait); log.Cosigners < log.Quorum && err == nil; {
		select {
		case <-giveUp:
			printf(c.errOut, "Only %d of the %d witnesses that it takes have cosigned. `klaerfall log` says why.\n", log.Cosigners, log.Quorum)
			return log, nil
		case <-time.After(500 * time.Millisecond):
			log, err = client.Get[client.Log](ctx, c.api, "/v1/log")
		}
	}
	return log, err
}

// export also verifies the bundle, with the keys that the server names, so that nobody hands on a bad one unawares.
func export(ctx context.Context, c *call, log client.Log, scope evidence.Scope, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	var written []string
	x := evidence.Export{Source: apiSource{c}, Scope: scope, Checkpoint: log.Checkpoint, Looked: log.LookedAt, Create: func(name string) (io.WriteCloser, error) {
		written = append(written, filepath.Join(dir, name))
		return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}}
	newer, err := x.Write(ctx)
	if err != nil {
		for _, path := range written {
			_ = os.Remove(path) // the first error is the one to tell
		}
		return fmt.Errorf("export %s: %w", scope, err)
	}
	trusted, err := keys.ParsePublic([]byte(log.PublicKeys))
	if err != nil {
		return err
	}
	verdict, err := evidence.Verify(os.DirFS(dir), evidence.Trust{Keys: trusted, Unsigned: true})
	if err != nil {
		printf(c.errOut, "The bundle in %s has what the store has, and does not verify: %v\n", dir, err)
		return exit(exitFindings)
	}
	return c.show(verdict, func() {
		printf(c.out, "%s of %s, under a checkpoint of %d, are in %s.\n", count(verdict.Records, "record"), scope, verdict.Size, dir)
		if newer > 0 {
			printf(c.out, "Left out, since they are newer than the checkpoint: %d.\n", newer)
		}
		if verdict.Unsigned > 0 {
			printf(c.out, "Not signed, which verify accepts only with --allow-unsigned: %d.\n", verdict.Unsigned)
		}
		printf(c.out, "Read %s, and check it with `klaerfall verify %s --key FILE`.\n", filepath.Join(dir, evidence.ReportFile), dir)
	})
}

// apiSource is an [evidence.Source] that outlasts a token and a limit on requests.
type apiSource struct{ *call }

func (s apiSource) Records(ctx context.Context, q evidence.Query) (evidence.Excerpt, error) {
	query := url.Values{"chain": {q.Chain}, "cursor": {q.Cursor}}
	if q.Chain == "" {
		query["from"], query["until"] = []string{q.From.Format(time.RFC3339Nano)}, []string{q.Until.Format(time.RFC3339Nano)}
	}
	return fetch[evidence.Excerpt](ctx, s.call, "/v1/log/records?"+query.Encode())
}

func (s apiSource) Leaves(ctx context.Context, leaf uint64, since time.Time) (merkle.Page, error) {
	query := url.Values{"leaf": {strconv.FormatUint(leaf, 10)}}
	if !since.IsZero() {
		query.Set("since", since.Format(time.RFC3339Nano))
	}
	return fetch[merkle.Page](ctx, s.call, "/v1/log/leaves?"+query.Encode())
}

func fetch[T any](ctx context.Context, c *call, path string) (out T, err error) {
	for {
		if err = c.renew(ctx); err == nil {
			out, err = client.Get[T](ctx, c.api, path)
		}
		problem, refused := errors.AsType[*client.Problem](err)
		if !refused || problem.Status != http.StatusTooManyRequests {
			return out, err
		}
		select {
		case <-ctx.Done():
			return out, ctx.Err()
		case <-time.After(max(problem.RetryAfter, time.Second)):
		}
	}
}
