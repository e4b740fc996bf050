package workshop

import (
	"html"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
)

// barred holds what no tier may touch: rights, secrets and deletion, what guards them, and what runs in CI.
// An entry is a folder, or a pattern for a file's path or name.
var barred = []string{
	"*.cedar", "*.cedarschema", "internal/port/policy/", "internal/port/auth/", "internal/serve/signin/", "internal/host/login/",
	"internal/serve/api/", "internal/host/app/", "internal/engine/absences/", "internal/engine/talks/", "internal/engine/trust/", "internal/engine/decisions/", "internal/engine/proposals/",
	"internal/engine/changes/", "internal/engine/agents/", "internal/skills/agents/", "internal/report/crew/", "internal/host/workshop/",
	"template.yaml", "samconfig.toml", "settings/",
	"internal/port/keys/", "internal/host/cloud/secrets/", "internal/record/", "*.pem", "*.key", ".env*",
	"internal/engine/erasure/", "internal/engine/restore/",
	".ci/", ".github/", ".git*", ".golangci.*", "makefile", "go.mod", "go.sum", "go.work",
}

func isBarred(file string) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(barred, func(entry string) bool {
		return strings.HasSuffix(entry, "/") && strings.HasPrefix(file, entry) || matches(entry, file) || matches(entry, path.Base(file))
	})
}

func matches(pattern, file string) bool {
	ok, _ := path.Match(pattern, file) // a pattern that is wrong matches nothing
	return ok
}

// The first finds another host's address and Go's ways there. The second finds what a page could load with, which a test may name.
// They read text, and so can be fooled: the inbox's Content-Security-Policy and the reviewer come after them.
var (
	outside = regexp.MustCompile(`(?i)\b(?:https?|wss?|ftp):|["'\x60(=,]\s*(?:\\*/){2}[^\s/]|"(?:net|os/exec)"|\bhttp\.(?:Get|Post|Head|NewRequest|DefaultClient)`)
	loading = regexp.MustCompile(`(?i)@import|\b(?:url|src|image-set)\(\s*["']?\s*[^#"'\s]|<(?:script|iframe|object|embed|link|base|meta)\b|` +
		`\b(?:fetch|import)\(|XMLHttpRequest|WebSocket|EventSource|sendBeacon|"net/http"`)
)

// inspect returns the new tests of a change, or a [Refusal] of all of it.
func inspect(all []change, tier string, declared []string) (tests []string, _ error) {
	for _, c := range all {
		isTest := strings.HasSuffix(c.path, "_test.go")
		switch {
		case isBarred(c.path):
			return nil, refuse("%q is about rights, secrets, deletion or CI, for which no tier has a tool", c.path)
		case c.status != "D" && c.mode != "100644" && (tier == "b" || c.mode != "100755"):
			return nil, refuse("%q is no ordinary file", c.path)
		case tier == "b":
			if err := withinB(c, all, declared, isTest); err != nil {
				return nil, err
			}
		}
		if isTest && c.status != "D" {
			tests = append(tests, c.path)
		}
	}
	if len(tests) == 0 {
		return nil, refuse("it has no test; the worker must add one that fails without the change")
	}
	return tests, nil
}

func withinB(c change, all []change, declared []string, isTest bool) error {
	source, generated := strings.CutSuffix(c.path, "_templ.go")
	switch {
	case isTest && c.status == "A" && path.Dir(c.path)+"/" == agents.InboxFolder:
	case generated && slices.ContainsFunc(all, func(other change) bool { return other.path == source+".templ" }):
	case !slices.ContainsFunc(declared, func(pattern string) bool { return matches(pattern, c.path) }):
		return refuse("%q is outside the declared files %v, and is no new test of the inbox", c.path, declared)
	}
	text := html.UnescapeString(c.added)
	found := outside.FindString(text)
	if found == "" && !isTest {
		found = loading.FindString(text)
	}
	if escaped := path.Ext(c.path) == ".css" && strings.Contains(text, `\`); escaped {
		found = `\`
	}
	if found != "" {
		return refuse("%q has %q, which could fetch from outside", c.path, found)
	}
	return nil
}
