package connector_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/connector/connectortest"
)

// wantFault takes an empty stage for success.
func wantFault(t *testing.T, err error, stage connector.Stage, remedy string) {
	t.Helper()
	f, ok := errors.AsType[*connector.Fault](err)
	if stage == "" && err != nil || stage != "" && (!ok || f.Stage != stage || !strings.Contains(f.Remedy, remedy)) {
		t.Errorf("got %#v, want a fault at %q with the remedy %q", err, stage, remedy)
	}
}

func TestProbeJudgesTheAnswer(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		stage  connector.Stage
		remedy string
	}{
		{200, `{"targets": ["a"], "content": "UNB"}`, "", ""},
		{422, "", "", ""},
		{400, `{"detail": "no such sender"}`, "", ""},
		{400, "<html>No required SSL certificate was sent", connector.AtService, "client certificate"},
		{200, "<html>Sign in", connector.AtService, "page for people"},
		{302, "", connector.AtService, "redirects"},
		{401, "", connector.AtToken, "preview token"},
		{404, "", connector.AtService, "before /tools"},
		{503, "", connector.AtService, "log"},
	} {
		wantFault(t, answering(t, test.status, test.body).Probe(t.Context()), test.stage, test.remedy)
	}
}

func TestProbeKnowsATokenThatAnMCPServerTurnsAway(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		c, err := connector.New(connector.Config{URL: url, Protocol: connector.ProtocolMCP, PreviewToken: "look", ExecuteToken: "act"})
		if err != nil {
			t.Fatal(err)
		}
		wantFault(t, c.Probe(t.Context()), connector.AtToken, "preview token")
		_, err = c.Execute(t.Context(), connector.ToolResend, "key", connector.ExecuteRequest{Arguments: []byte("{}")})
		wantVerdict(t, err, connector.ErrNotSent)
	}
}

func TestProbeOnlyPreviewsAndNeedsOneTool(t *testing.T) {
	c := clientFor(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/preview") || r.Header.Get("Authorization") != "Bearer look" {
			t.Errorf("asked %s with %s", r.URL, r.Header.Get("Authorization"))
		}
		if r.URL.Path != "/tools/acknowledge/preview" {
			http.NotFound(w, r)
			return
		}
		w.WriteHeader(http.StatusUnprocessableEntity)
	}))
	wantFault(t, c.Probe(t.Context()), "", "")
}

func TestProbeFindsWhereTheRouteEnds(t *testing.T) {
	site := connectortest.New(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }))
	other := connectortest.New(t, nil)
	for name, test := range map[string]struct {
		change func(*connector.Config)
		stage  connector.Stage
		remedy string
	}{
		"all is right":   {func(*connector.Config) {}, "", ""},
		"no proxy":       {func(c *connector.Config) { c.Proxy, c.ProxyPassword = "", "" }, connector.AtTLS, "does not speak TLS"},
		"proxy is down":  {func(c *connector.Config) { c.Proxy = "http://klaerfall@127.0.0.1:0" }, connector.AtProxy, "proxy's URL"},
		"wrong password": {func(c *connector.Config) { c.ProxyPassword = "guess" }, connector.AtProxy, "password"},
		"host is barred": {func(c *connector.Config) { c.URL = other.URL }, connector.AtProxy, "allow CONNECT"},
		"no CA":          {func(c *connector.Config) { c.CA = "" }, connector.AtTLS, "CA bundle"},
		"another CA":     {func(c *connector.Config) { c.CA = other.Route.CA }, connector.AtTLS, "CA bundle"},
		"no certificate": {func(c *connector.Config) { c.ClientCert, c.ClientKey = "", "" }, connector.AtTLS, "client certificate"},
		"another certificate": {func(c *connector.Config) {
			c.ClientCert, c.ClientKey = other.Route.ClientCert, other.Route.ClientKey
		}, connector.AtTLS, "client certificate"},
		"nobody listens": {func(c *connector.Config) { c.URL, c.Route = "https://127.0.0.1:0", connector.Route{} }, connector.AtNetwork, "firewalls"},
		// The resolver refuses an empty label without asking anyone.
		"no such host": {func(c *connector.Config) { c.URL, c.Route = "https://a..localhost", connector.Route{} }, connector.AtDNS, "name server"},
	} {
		t.Run(name, func(t *testing.T) {
			config := connector.Config{URL: site.URL, PreviewToken: "look", Route: site.Route}
			test.change(&config)
			c, err := connector.New(config)
			if err != nil {
				t.Fatal(err)
			}
			wantFault(t, c.Probe(t.Context()), test.stage, test.remedy)
		})
	}
}

func TestRouteIsCheckedWithoutQuotingIt(t *testing.T) {
	site, other := connectortest.New(t, nil), connectortest.New(t, nil)
	for want, route := range map[string]connector.Route{
		"connector.proxy: write a URL":             {Proxy: "proxy:3128"},
		"connector.proxy: the URL holds":           {Proxy: "http://me:hunter2@127.0.0.1:0"},
		"connector.proxy: a password needs":        {Proxy: "http://127.0.0.1:0", ProxyPassword: "hunter2"},
		"connector.ca: it holds no":                {CA: "hunter2"},
		"connector.client_cert: tls: failed":       {ClientCert: site.Route.ClientCert},
		"connector.client_cert: tls: private key ": {ClientCert: site.Route.ClientCert, ClientKey: other.Route.ClientKey},
	} {
		_, err := connector.New(connector.Config{URL: site.URL, PreviewToken: "look", Route: route})
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := connector.New(connector.Config{URL: "http://127.0.0.1:0", PreviewToken: "look", Route: site.Route}); err == nil {
		t.Error("a token would pass the proxy in the clear")
	}
}
