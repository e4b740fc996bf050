package coldstart

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const root = "../.."

// These are spelled as in the Makefile, so a shell has to read them.
const (
	tags  = "lambda.norpc,bedrockonly"
	flags = `-trimpath -ldflags='-s -w'`
)

// build makes the subject's deployment package, for this machine.
func (s *subject) build(b *testing.B) {
	b.Helper()
	makefile, err := os.ReadFile(filepath.Join(root, "Makefile"))
	must(b, err)
	if !bytes.Contains(makefile, []byte("go build -tags $(FUNCTION_TAGS)$(ROLE_TAGS) "+flags)) || !bytes.Contains(makefile, []byte("FUNCTION_TAGS := "+tags)) {
		b.Fatalf("the Makefile no longer builds the functions with %s and %s; use its flags here", tags, flags)
	}

	dir, source := b.TempDir(), "./functions/"+s.name
	if s.name == "bare" {
		source = "./infra/coldstart/bare"
	}
	s.bootstrap = filepath.Join(dir, "bootstrap")
	cmd := exec.CommandContext(b.Context(), "sh", "-c", `CGO_ENABLED=0 go build -tags `+tags+` `+flags+` -o "$0" "$1"`, s.bootstrap, source)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("build %s: %v\n%s", s.name, err, out)
	}
	must(b, os.CopyFS(filepath.Join(dir, "settings"), os.DirFS(filepath.Join(root, "settings"))))

	info, err := os.Stat(s.bootstrap)
	must(b, err)
	s.size = info.Size()
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
