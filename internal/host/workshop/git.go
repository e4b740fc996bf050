package workshop

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A repository keeps the first error of its commands, and runs none after that.
type repository struct {
	dir string
	// env is nil in the caller's own checkout, which may push.
	env []string
	err error
}

func (r *repository) git(ctx context.Context, args ...string) string {
	if r.err != nil {
		return ""
	}
	var out, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...) //nolint:gosec // no shell, and paths follow --
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, r.env, &out, &complaint
	if err := cmd.Run(); err != nil {
		r.err = fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// copy returns a repository that has one commit of r, and neither its remotes nor their credentials.
// Nothing in it gets a variable with which to push or to speak to Klärfall: not git either, which runs hooks.
func (r *repository) copy(ctx context.Context, dir, commit string) *repository {
	r.git(ctx, "init", "--quiet", dir)
	c := &repository{dir: dir, err: r.err, env: slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"KLAERFALL_", "GITHUB_", "GH_", "ACTIONS_", "SSH_AUTH_SOCK="}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})}
	c.git(ctx, "fetch", "--quiet", "--depth", "1", r.dir, commit)
	c.git(ctx, "checkout", "--quiet", "--detach", commit)
	return c
}

func (r *repository) shell(ctx context.Context, command, input string, log io.Writer) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", command) //nolint:gosec // the caller's own command
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, r.env, strings.NewReader(input), log, log
	return cmd.Run()
}

// A change is what has happened to one file.
type change struct {
	path string
	// status is A, M, D or T, and mode is git's for the file afterwards.
	status, mode string
	// added holds the lines that are new.
	added string
}

func (r *repository) staged(ctx context.Context) (all []change) {
	fields := strings.Split(r.git(ctx, "diff", "--cached", "--raw", "--no-renames", "-z"), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		raw := strings.Fields(fields[i]) // :mode mode hash hash status
		c := change{path: fields[i+1], status: raw[4], mode: raw[1]}
		_, hunks, _ := strings.Cut(r.git(ctx, "diff", "--cached", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--unified=0", "--", c.path), "\n@@")
		var added strings.Builder
		for line := range strings.Lines(hunks) {
			if rest, ok := strings.CutPrefix(line, "+"); ok {
				added.WriteString(rest)
			}
		}
		c.added = added.String()
		all = append(all, c)
	}
	return all
}
