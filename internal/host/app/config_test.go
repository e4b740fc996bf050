package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/host/app"
)

const (
	examplePath = "../../../docs/examples/klaerfall.yaml"

	selfKey  = "self: [9900000000011]\n"
	oidcKey  = "oidc: {issuer: 'https://login.example.com', audience: klaerfall}\n"
	smallest = selfKey + oidcKey
	mailKey  = smallest + "mail:\n  from: a@example.com\n  host: smtp.example.com\n"
)

// inSite moves the test to a folder of its own, with the credentials of the example.
func inSite(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("KLAERFALL_PREVIEW_TOKEN", "preview")
	t.Setenv("KLAERFALL_EXECUTE_TOKEN", "execute")
	t.Setenv("KLAERFALL_SMTP_PASSWORD", "password")
	if err := os.Mkdir("site", 0o700); err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join("site", name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loaded(t *testing.T, text string) app.Config {
	t.Helper()
	c, err := app.LoadConfig(put(t, "klaerfall.yaml", text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func refusal(t *testing.T, text string) string {
	t.Helper()
	_, err := app.LoadConfig(put(t, "klaerfall.yaml", text))
	if err == nil {
		t.Fatalf("accepted:\n%s", text)
	}
	return err.Error()
}

func TestTheExampleLoadsHoweverItIsSaved(t *testing.T) {
	raw, err := os.ReadFile(examplePath)
	if err != nil {
		t.Fatal(err)
	}
	inSite(t)
	example := string(raw)
	want := loaded(t, example)
	if want.Connector.ExecuteToken.Value != "execute" || want.Mail.Password.Value != "password" ||
		want.WatchFrom.String() != "2026-12-01" || want.Partners["9900000000029"].Email != "mako@partner.example" {
		t.Errorf("got %+v", want)
	}
	want.Agents = nil

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(example)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"as it is":         example,
		"BOM":              "\ufeff" + example,
		"CRLF":             strings.ReplaceAll(example, "\n", "\r\n"),
		"UTF-16":           utf16,
		"no-break spaces":  strings.ReplaceAll(example, " ", "\u00a0"),
		"no quotes":        strings.ReplaceAll(example, `"`, ""),
		"document markers": "---\n" + example + "...\n",
		"German date":      strings.Replace(example, "2026-12-01", "1.12.2026", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got := loaded(t, text)
			if d, err := agents.Parse(got.Agents["mako-exception-handler"]); err != nil || d.Autonomy != agents.ActWithApproval {
				t.Errorf("the overlay gives %+v (%v)", d, err)
			}
			got.Agents = nil
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestDefaultsAndPathsStartAtTheFile(t *testing.T) {
	inSite(t)
	put(t, "password", "from a file\r\n")
	c := loaded(t, mailKey+"  username: u\n  password: {file: password}\n")
	if c.Data != filepath.Join("site", "data") || c.Listen != "127.0.0.1:8470" || c.Mail.Password.Value != "from a file" {
		t.Errorf("got %+v with %+v", c, c.Mail)
	}
}

func TestAnMPIDKeepsItsLeadingZero(t *testing.T) {
	inSite(t)
	want := []string{"0012345000010", "0098765000019"}
	if got := loaded(t, "self: ["+strings.Join(want, ", ")+"]\n"+oidcKey).Self; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachMistakeNamesItsKeyAndARemedy(t *testing.T) {
	inSite(t)
	put(t, "blank", "\n")
	const tokens = "preview_token: {env: KLAERFALL_PREVIEW_TOKEN}, execute_token: {env: KLAERFALL_EXECUTE_TOKEN}"
	for _, c := range []struct{ text, key, remedy string }{
		{"", "self is empty", "list your own MP-IDs"},
		{selfKey, "oidc", "issuer and audience"},
		{"self: 9900000000011\n" + oidcKey, "self (line 1", "in brackets"},
		{"self: [99]\n" + oidcKey, "self", "13 digits"},
		{selfKey + "oidc: {issuer: 'http://login.example.com', audience: a}", "oidc.issuer", "https"},
		{selfKey + "oidc: {issuer: 'https://login.example.com', audience: a, discovery_url: login}", "oidc.discovery_url", "https"},
		{smallest + "lisen: x", `"lisen"`, "check its spelling"},
		{smallest + "listen: 8470", "listen", "host and port"},
		{smallest + "listen: localhost:84700", "listen", "host and port"},
		{smallest + "watch_from: 12/01/2026", "watch_from (line 3", "YYYY-MM-DD"},
		{smallest + "holidays: [2026-02-30]", "holidays", "an existing day"},
		{smallest + "mail: yes", "mail (line 3", "key: value"},
		{smallest + "mail:\n\thost: x", "line 4", "spaces only"},
		{smallest + "# Eing\xe4nge\ndata: Eing\xe4nge", "line 4", "UTF-8"},
		{"s\x00e\x00l\x00f\x00:\x00", "line 1", "UTF-8"},
		{smallest + "sources: {a: {ignore: [*.pdf]}}", "line 3", "needs quotes"},
		{smallest + "data: „data“", "line 3", "use a plain one"},
		{smallest + "data: \"store\n# a comment\nlisten: x\nurl: \"http://localhost\"", "line 3", "add the second mark"},
		{smallest + "mail:\n  from: 'a@example.com'\n   host: x", "line 5", "one section alike"},
		{smallest + "---\nlisten: x", "line 4", "remove the ---"},
		{smallest + selfKey, `"self"`, "keep one of the two"},
		{mailKey + "  password: hunter2", "mail.password (line 6", "{env: NAME} or {file: PATH}"},
		{mailKey + "  port: smtp", "mail.port (line 6", "a whole number"},
		{mailKey + "  tls: ssl", "mail.tls", "starttls"},
		{mailKey + "  username: u", "mail.password", "{env: NAME} or {file: PATH}"},
		{mailKey + "  password: {env: NOT_SET_ANYWHERE}", "mail.password", "NOT_SET_ANYWHERE is empty or not set; put the credential there"},
		{mailKey + "  password: {file: missing}", "mail.password", "name a readable file"},
		{mailKey + "  password: {file: blank}", "mail.password", "put the credential there"},
		{smallest + "connector: {url: 'http://mako.example.com', " + tokens + "}", "connector", "must use https"},
		{smallest + "partners: {9900000000029: {email: Mako}}", "partners.9900000000029.email", "such as"},
		{smallest + "agents: {mako-handler: {autonomy: act}}", "agents.mako-handler", "use one of analyst, day-ahead-watch"},
		{smallest + "agents: {mako-exception-handler: {autonomy: full}}", "autonomy", "use propose, act_with_approval or act"},
		{smallest + "agents:\n  mako-exception-handler:\n    autonomie: act", `"autonomie"`, "line 5"},
		{smallest + "models: {planning: {driver: ollama, id: m}}", "models.planning.driver", "write bedrock, anthropic or openai"},
		{smallest + "models: {planning: {driver: bedrock, id: m, price: {input: 3, cache_read: 0.3}}}", "models.planning.price", "write both input and output"},
		{smallest + "withhold: {malo: models}", "withhold.malo", "use market, partner_text, location or customer"},
		{smallest + "settlement: {daily_days: 0}", "settlement.daily_days", "from 1 to 30"},
		{smallest + "disabled_agents: [mako]", "disabled_agents", "use one of analyst, day-ahead-watch"},
		{smallest + "extra_policies: [missing.cedar]", "extra_policies", "correct the file"},
	} {
		if got := refusal(t, c.text); !strings.Contains(got, c.key) || !strings.Contains(got, c.remedy) {
			t.Errorf("want %q and %q, got:\n%s", c.key, c.remedy, got)
		}
	}
}

func TestEachMistakeNamesItsLine(t *testing.T) {
	inSite(t)
	put(t, "wrong.cedar", "permit (")
	// The mistake is in the last line, or the line that is marked.
	for _, text := range []string{
		oidcKey + "self: []",
		oidcKey + "self: [99]",
		selfKey + "oidc: # here\n  audience: a",
		selfKey + "oidc:\n  audience: a\n  issuer: login",
		smallest + "listen: 8470",
		smallest + "url: klaerfall.example.com",
		smallest + "silent_after: 1m",
		smallest + "holidays: [null]",
		smallest + `data: "D:\mako\klaerfall"`,
		smallest + "extra_policies: [wrong.cedar]",
		smallest + "disabled_agents: [mako]",
		smallest + "sources:\n  in:\n    carries: both\n  'urn:mako.in':\n    silent_after: soon",
		smallest + "heartbeat:\n  url: https://monitor.example.com",
		smallest + "heartbeat:\n  url: {env: NOT_SET_ANYWHERE}",
		smallest + "partners:\n  9900000000029: {email: a@example.com}\n  99: {email: a@example.com}",
		smallest + "partners:\n  \"9900000000029\":\n    email: Mako",
		smallest + "mail: # here\n  from: a@example.com",
		smallest + "agents:\n  mako-exception-handler:\n    sweep_days: 3\n    approval_window: soon",
		smallest + "agents:\n  mako-exception-handler:\n    sweep_days: 3\n    autonomy: full",
		smallest + "agents:\n  mako-exception-handler:\n    sweep_days: 3\n    skills: [none]",
		smallest + "agents:\n  mako-exception-handler: # here\n    triggers: [{cron: often}]",
		smallest + "producers:\n  a: [x]\n  b: []",
		mailKey + "  port: 70000",
		mailKey + "  tls: ssl",
		"\ufeff" + strings.ReplaceAll(mailKey, "\n", "\r\n") + "  tls: ssl",
	} {
		before, _, _ := strings.Cut(text, "# here")
		want := regexp.MustCompile(fmt.Sprintf(`\bline %d\b`, strings.Count(before, "\n")+1))
		if got := refusal(t, text); !want.MatchString(got) {
			t.Errorf("want %s for:\n%s\ngot %s", want, text, got)
		}
	}
}

func TestMistakesAreReportedTogether(t *testing.T) {
	inSite(t)
	got := refusal(t, "listen: x\nconnector: {url: 'https://mako.example.com'}")
	for _, key := range []string{"self", "oidc", "listen", "connector.preview_token", "connector.execute_token"} {
		if !strings.Contains(got, "\n"+key) {
			t.Errorf("%s is missing from:\n%s", key, got)
		}
	}
}

func TestACredentialIsNeverEchoed(t *testing.T) {
	inSite(t)
	t.Setenv("SPACED_TOKEN", "hunter2 hunter2")
	texts := []string{
		smallest + "connector: {url: 'https://u:hunter2@mako.example.com', preview_token: {env: KLAERFALL_PREVIEW_TOKEN}, execute_token: {env: KLAERFALL_EXECUTE_TOKEN}}",
		smallest + "connector: {url: 'https://mako.example.com', preview_token: {env: SPACED_TOKEN}, execute_token: {env: SPACED_TOKEN}}",
		smallest + "connector: {url: 'https://mako.example.com', execute_token:hunter2}",
	}
	for _, line := range []string{
		"password: hunter2", "password: 'hunter2", `password: "hunter2\q"`, "password: [hunter2]", "password: {hunter2}",
		"password: {value: hunter2}", "password: {env: hunter2}", "password: {file: hunter2}", "password: *hunter2",
		"password: !hunter2", "password: &hunter2", "password: @hunter2", "password: |hunter2", "password: >hunter2", "password: %hunter2",
		"password: hunter2: x", "password:hunter2", "password:hunter2: x", "password hunter2", "pasword: hunter2", "password: hunter2\n  port: [",
	} {
		texts = append(texts, mailKey+"  username: u\n  "+line+"\n")
	}
	for _, text := range texts {
		if got := refusal(t, text); strings.Contains(got, "hunter2") {
			t.Errorf("echoed in:\n%s", got)
		}
	}
}
