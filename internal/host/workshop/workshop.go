// Package workshop turns an improvement into a draft pull request. It runs in the customer's CI, and no
// server or function calls it. A coding worker makes the change; code decides whether that may go out.
package workshop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A Job is one improvement on its way.
type Job struct {
	Case string
	// Worker, Generate and Test are shell commands, and Wish is a person's words for the worker.
	Worker, Generate, Test, Wish string
	// Tier is b or c.
	Tier string
	// Checkout has the remote origin, and Base is a branch of that.
	Checkout, Base string

	// API returns a client whose token is current.
	API func(context.Context) (*client.Client, error)
	Hub *Hub
	// Log gets what the worker and the tests print.
	Log io.Writer
}

// A Refusal says why a worker's change may not go out.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// Run returns the address of the pull request. It is safe to repeat: an improvement gets one.
func (j *Job) Run(ctx context.Context) (address string, _ error) {
	switch {
	case j.Worker == "":
		return "", errors.New("name the coding worker's command with --worker")
	case j.Tier != "b" && j.Tier != "c":
		return "", fmt.Errorf("--tier is %q; use b or c", j.Tier)
	}
	f, err := j.read(ctx)
	if err != nil {
		return "", err
	}
	branch := "klaerfall/" + f.ID
	if address, err = j.Hub.find(ctx, branch); err == nil && address == "" {
		address, err = j.open(ctx, f, branch)
	}
	if err != nil {
		return "", err
	}
	api, err := j.API(ctx)
	if err == nil {
		_, err = api.Link(ctx, f.ID, address)
	}
	if err != nil {
		return "", fmt.Errorf("%s is open, and its case does not say so yet; run this again: %w", address, err)
	}
	return address, nil
}

func (j *Job) open(ctx context.Context, f *finding, branch string) (string, error) {
	scratch, err := os.MkdirTemp("", "klaerfall-workshop-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	checkout, err := filepath.Abs(j.Checkout)
	if err != nil {
		return "", err
	}
	home := &repository{dir: checkout}
	home.git(ctx, "fetch", "--quiet", "origin", "refs/heads/"+j.Base)
	base := home.git(ctx, "rev-parse", "FETCH_HEAD")

	// The change leaves the worker's copy as a patch, so that nothing it does to that repository counts.
	bench, patch := home.copy(ctx, filepath.Join(scratch, "worker"), base), filepath.Join(scratch, "patch")
	if bench.err != nil {
		return "", bench.err
	}
	if err := bench.shell(ctx, j.Worker, f.brief(j), j.Log); err != nil {
		return "", fmt.Errorf("the worker has failed, and nothing was pushed: %w", err)
	}
	bench.git(ctx, "add", "--all")
	if bench.git(ctx, "diff", "--cached", "--name-only", base) == "" && bench.err == nil {
		return "", refuse("the worker has changed nothing")
	}
	if bench.git(ctx, "diff", "--cached", "--binary", "--no-ext-diff", "--no-textconv", "--output="+patch, base); bench.err != nil {
		return "", bench.err
	}

	proof := home.copy(ctx, filepath.Join(scratch, "proof"), base)
	proof.git(ctx, "apply", "--index", patch)
	changes := proof.staged(ctx)
	tests, err := inspect(changes, j.Tier, f.files)
	proof.git(ctx, "-c", "user.name=improvement-crew", "-c", "user.email=improvement-crew@klaerfall.invalid", "commit", "--quiet", "--message", f.Summary)
	commit := proof.git(ctx, "rev-parse", "HEAD")
	if proof.err != nil {
		return "", proof.err
	}
	if err == nil && slices.ContainsFunc(changes, func(c change) bool { return path.Ext(c.path) == ".templ" || strings.HasSuffix(c.path, "_templ.go") }) {
		err = j.regenerate(ctx, proof)
	}
	if err == nil {
		err = j.prove(ctx, proof, base, commit, tests)
	}
	if err != nil {
		return "", err
	}
	home.git(ctx, "fetch", "--quiet", proof.dir, commit)
	// A branch without a pull request is left from a run that failed between the two.
	if home.git(ctx, "push", "--quiet", "--force", "origin", commit+":refs/heads/"+branch); home.err != nil {
		return "", home.err
	}
	return j.Hub.draft(ctx, branch, j.Base, f.Summary, f.description(j, tests))
}

// regenerate keeps code of the worker's own out of the files that reviewers pass over.
func (j *Job) regenerate(ctx context.Context, r *repository) error {
	if err := r.shell(ctx, j.Generate, "", j.Log); err != nil {
		return refuse("its templates do not generate (%v)", err)
	}
	if differing := r.git(ctx, "status", "--porcelain"); differing != "" {
		return refuse("these files are not what the templates generate: %s", differing)
	}
	return r.err
}

// prove wants the tests to pass as they were, to fail with the new ones alone, and to pass with the whole change.
func (j *Job) prove(ctx context.Context, r *repository, base, commit string, tests []string) error {
	for _, stage := range []struct {
		commit string
		tests  []string
		passes bool
		fault  string
	}{
		{base, nil, true, "the tests fail without any change; mend them, or correct --test"},
		{base, tests, false, "the new test passes without the change, and so shows nothing"},
		{commit, nil, true, "the tests fail with the change"},
	} {
		r.git(ctx, "checkout", "--quiet", "--force", "--detach", stage.commit)
		r.git(ctx, "clean", "--quiet", "--force", "-dx")
		if stage.tests != nil {
			r.git(ctx, append([]string{"checkout", "--quiet", commit, "--"}, stage.tests...)...)
		}
		if r.err != nil {
			return r.err
		}
		if passed := r.shell(ctx, j.Test, "", j.Log) == nil; ctx.Err() != nil {
			return ctx.Err()
		} else if passed != stage.passes {
			return Refusal(stage.fault)
		}
	}
	return nil
}
