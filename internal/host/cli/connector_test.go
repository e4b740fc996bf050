package cli_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/conformance"
	"github.com/klaerfall/klaerfall/internal/port/connector/connectortest"
	"github.com/klaerfall/klaerfall/internal/sandbox"
)

func TestConnectorTest(t *testing.T) {
	market, err := sandbox.Open(sandbox.Config{Dir: t.TempDir(), PreviewToken: "preview", ExecuteToken: "execute"})
	if err != nil {
		t.Fatal(err)
	}
	defer market.Close()
	var lookupIsBroken atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if lookupIsBroken.Load() && r.Method == http.MethodGet && r.Header.Get("Authorization") == "Bearer execute" {
			http.Error(w, `{"detail": "no\u001b[2J such key"}`, http.StatusNotFound)
			return
		}
		market.Handler().ServeHTTP(w, r)
	}))
	defer server.Close()
	t.Setenv("KLAERFALL_PREVIEW_TOKEN", "preview")
	t.Setenv("KLAERFALL_EXECUTE_TOKEN", "execute")
	sample := []string{"--sender", self, "--receiver", partner, "--reference", "P1"}
	test := func(code int, flags ...string) result {
		t.Helper()
		return klaerfall(t, code, slices.Concat([]string{"connector", "test", server.URL, "--wait", "0s"}, flags)...)
	}

	test(0).prints("ok separate_tokens", "skipped preview It needs --sender", "skipped execute It needs --send.", "7 ok, 1 warning, 0 failures, 11 not checked.")
	if r := decode[conformance.Report](test(0, append(sample, "--json")...)); r.Complete || len(r.Sent) > 0 || len(market.Pending()) > 0 {
		t.Errorf("without --send, the market has sent something, or the report is %+v", r)
	}
	test(0, append(sample, "--send")...).prints("ok repeat", "skipped sent_once It needs --outbox.", "Sent: ")

	test(1, "--preview-token", "wrong").prints("FAILURE: reach", "accept the preview token")
	lookupIsBroken.Store(true)
	test(1).prints("FAILURE: lookup_unseen", "answered 404", `Answer 200 with {"status": "not_done"}`).hasNoControls()

	for complaint, flags := range map[string][]string{
		"all of --sender, --receiver and --reference": {"--send"},
		"--send needs the execute token":              append(sample, "--send", "--execute-token", ""),
		"give the preview token":                      {"--preview-token", ""},
		"name resend or acknowledge":                  {"--tool", "chase"},
		"either the connector's URL or --config":      {"--config", "klaerfall.yaml"},
		"the outbox: ":                                append(sample, "--outbox", filepath.Join(t.TempDir(), "none")),
		"name a readable file in PEM":                 {"--ca", filepath.Join(t.TempDir(), "none")},
	} {
		test(2, flags...).complains(complaint)
	}

	server.Close()
	if out := test(2).prints("stage network").stdout; strings.Contains(out, "\nok ") {
		t.Errorf("a check passes with nobody there:\n%s", out)
	}
}

func TestConnectorTestTakesTheRouteOfAConfiguration(t *testing.T) {
	market, err := sandbox.Open(sandbox.Config{Dir: t.TempDir(), PreviewToken: "preview", ExecuteToken: "execute"})
	if err != nil {
		t.Fatal(err)
	}
	defer market.Close()
	site := connectortest.New(t, market.Handler())
	base := "self: [" + self + "]\noidc: {issuer: 'http://127.0.0.1:1', audience: klaerfall}\n"
	dir := folder(t, map[string][]byte{
		"preview": []byte("preview"), "execute": []byte("execute"), "password": []byte(site.Route.ProxyPassword),
		"ca": []byte(site.Route.CA), "cert": []byte(site.Route.ClientCert), "key": []byte(site.Route.ClientKey),
		"without.yaml": []byte(base),
		"mcp.yaml":     []byte(base + "connector: {url: 'http://127.0.0.1:1', protocol: mcp, preview_token: {file: preview}, execute_token: {file: execute}}"),
		"with.yaml": []byte(base + `connector:
  url: ` + site.URL + `
  preview_token: {file: preview}
  execute_token: {file: execute}
  proxy: ` + site.Route.Proxy + `
  proxy_password: {file: password}
  ca: ca
  client_cert: cert
  client_key: {file: key}
`),
	})
	klaerfall(t, 0, "connector", "test", "--config", filepath.Join(dir, "with.yaml")).prints("ok reach", "ok separate_tokens")
	klaerfall(t, 2, "connector", "test", "--config", filepath.Join(dir, "without.yaml")).complains("has no section connector")
	klaerfall(t, 2, "connector", "test", "--config", filepath.Join(dir, "mcp.yaml")).complains("speaks HTTP only")
}
