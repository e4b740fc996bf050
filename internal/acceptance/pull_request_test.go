package acceptance

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/workshop"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

type pull struct {
	Title, Head, Base, Body string
	Draft                   bool
	URL                     string `json:"html_url"`
}

// A hub is a real repository with its origin, and a stand-in for GitHub's API.
type hub struct {
	*world
	checkout, origin, api string

	mu    sync.Mutex
	pulls []pull
	down  bool
}

const stylesheet = "internal/serve/inbox/static/inbox.css"

func (w *world) hub() *hub {
	dir := w.TempDir()
	f := &hub{world: w, checkout: filepath.Join(dir, "checkout"), origin: filepath.Join(dir, "origin.git")}
	f.sh(dir, `git init -q --bare origin.git && git init -q -b main checkout && cd checkout && git remote add origin ../origin.git &&
		mkdir -p internal/serve/inbox/static && echo 'a { color: blue }' >`+stylesheet+` && echo true >internal/serve/inbox/old_test.go &&
		git add . && git -c user.name=operator -c user.email=operator@example.test commit -qm Begin && git push -q origin main`)
	mux := http.NewServeMux()
	mux.HandleFunc("/repos/site/klaerfall/pulls", func(rw http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		switch {
		case r.Header.Get("Authorization") != "Bearer hub-token":
			rw.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodGet:
			_ = json.NewEncoder(rw).Encode(f.pulls)
		case f.down:
			rw.WriteHeader(http.StatusBadGateway)
		default:
			p := pull{}
			_ = json.NewDecoder(r.Body).Decode(&p)
			p.URL = "https://hub.example/site/klaerfall/pull/1"
			f.pulls = append(f.pulls, p)
			rw.WriteHeader(http.StatusCreated)
			_ = json.NewEncoder(rw).Encode(map[string]string{"html_url": p.URL})
		}
	})
	server := httptest.NewServer(mux)
	w.Cleanup(server.Close)
	f.api = server.URL
	return f
}

func (p pull) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"html_url": p.URL})
}

func (f *hub) sh(dir, script string) string {
	f.Helper()
	cmd := exec.CommandContext(f.ctx, "sh", "-c", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// The tests of this repository are shell scripts, which run faster than Go compiles.
const (
	allTests  = `for t in internal/serve/inbox/*_test.go; do sh $t || exit 1; done`
	addsTest  = `; echo 'grep -q bounce ` + stylesheet + `' >internal/serve/inbox/bounce_test.go`
	generates = `cp internal/serve/inbox/new.templ internal/serve/inbox/new_templ.go`
	restyles  = `echo '.bounce { color: red }' >>` + stylesheet
)

func (f *hub) works(id, tier, worker string) error {
	hub, err := workshop.NewHub(f.api, "hub-token", "site/klaerfall")
	f.check(err)
	job := workshop.Job{Case: id, Worker: worker, Generate: generates, Test: allTests, Tier: tier, Checkout: f.checkout, Base: "main", Hub: hub, Log: f.Output(), API: f.as(outsider)}
	_, err = job.Run(f.ctx)
	return err
}

func (f *hub) branches() string {
	return f.sh(f.origin, "git for-each-ref --format='%(refname:short)'")
}

func needsGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
}

func TestAFindingBecomesADraftPullRequest(t *testing.T) {
	needsGit(t)
	w := newWorld(t, newRig(t, onPebble))
	i, f := w.bouncing(), w.hub()
	for name, value := range map[string]string{"GITHUB_API_URL": f.api, "GITHUB_TOKEN": "hub-token", "GITHUB_REPOSITORY": "site/klaerfall"} {
		t.Setenv(name, value)
	}
	worker := `grep -q 'bounces' && test -z "$GITHUB_TOKEN$(git remote)" && ` + restyles + addsTest
	command := func(code int) string {
		return w.command(outsider, code, "pull-request", i.ID, "--checkout", f.checkout, "--worker", worker, "--test", allTests, "--wish", "Show it in red, @everyone.")
	}
	f.down = true
	w.says(command(2), "is pushed", "run this again")
	f.down = false
	w.says(command(0), "pull/1 is a draft")
	command(0)

	branch := "klaerfall/" + i.ID
	w.equal("pull requests", len(f.pulls), 1)
	p := f.pulls[0]
	w.equal("the pull request", []any{p.Draft, p.Head, p.Base, p.Title}, []any{true, branch, "main", "The contact address of " + w.partner + " bounces"})
	w.says(p.Body, "2 of our mails have come back", i.Cases[0], "bounce_test.go", "\n    Wish: Show it in red")
	w.equal("the branch", f.sh(f.origin, "git diff --name-only main "+branch), "internal/serve/inbox/bounce_test.go\n"+stylesheet)
	w.equal("main, and the checkout", []string{f.sh(f.origin, "git log --format=%s main"), f.sh(f.checkout, "git status --short")}, []string{"Begin", ""})
	i = w.backtested(i.ID)
	w.equal("the improvement", []string{i.State, i.PullRequest}, []string{"proposed", p.URL})
}

func TestAChangeBeyondItsTierIsRefusedWhole(t *testing.T) {
	needsGit(t)
	run(t, func(w *world) {
		i, f := w.bouncing(), w.hub()
		good := restyles + addsTest
		for _, c := range []struct{ tier, worker, why string }{
			{"b", good + "; echo x >README.md", "outside the declared files"},
			{"b", good + "; echo exit >internal/serve/inbox/old_test.go", "no new test"},
			{"b", good + "; echo x >internal/serve/inbox/case_templ.go", "outside the declared files"},
			{"b", good + "; ln -s ../old_test.go internal/serve/inbox/static/link.css", "no ordinary file"},
			{"b", good + "; echo '@import \"other.css\";' >>" + stylesheet, "fetch from outside"},
			{"b", good + "; echo 'a { background: URL(//cdn.example/a.png) }' >>" + stylesheet, "fetch from outside"},
			{"b", good + `; printf '%s\n' 'a { background: u\72l(x) }' >>` + stylesheet, "fetch from outside"},
			{"b", good + `; echo '<img src="https&colon;//cdn.example/a.png"/>' >internal/serve/inbox/new.templ`, "fetch from outside"},
			{"b", good + "; echo a >internal/serve/inbox/new.templ; echo b >internal/serve/inbox/new_templ.go", "not what the templates generate"},
			{"b", good + `; echo ': "os/exec"' >internal/serve/inbox/new_test.go`, "fetch from outside"},
			{"b", "true", "changed nothing"},
			{"b", restyles, "has no test"},
			{"b", restyles + "; echo true >internal/serve/inbox/new_test.go", "passes without the change"},
			{"b", restyles + "; echo false >internal/serve/inbox/new_test.go", "fail with the change"},
			{"c", good + "; echo x >site.cedar", "no tier has a tool"},
			{"c", good + "; mkdir -p internal/engine/erasure && echo x >internal/engine/erasure/all.go", "no tier has a tool"},
			{"c", good + "; mkdir .github && echo x >.github/ci.yml", "no tier has a tool"},
		} {
			refusal, _ := errors.AsType[workshop.Refusal](f.works(i.ID, c.tier, c.worker))
			w.contains("the refusal of "+c.worker, string(refusal), c.why)
		}
		w.equal("branches and pull requests", []any{f.branches(), len(f.pulls)}, []any{"main", 0})

		w.check(f.works(i.ID, "c", good+"; echo x >README.md; echo a >internal/serve/inbox/new.templ; "+generates))
		w.equal("tier (c) is a draft", f.pulls[0].Draft, true)
	})
}

func (w *world) as(account string) func(context.Context) (*client.Client, error) {
	return func(context.Context) (*client.Client, error) { return w.API(account), nil }
}
