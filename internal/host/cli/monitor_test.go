package cli_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

func fetch(t *testing.T, url string) (status int, body string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(text)
}

func TestServeHasMetricsOnTheirOwnAddressAndSendsTraces(t *testing.T) {
	var traced atomic.Bool
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/traces" && strings.Contains(string(body), "GET /health/ready") {
			traced.Store(true)
		}
	}))
	t.Cleanup(func() {
		if collector.Close(); !traced.Load() {
			t.Error("the collector has no span of the request, though the server has stopped")
		}
	})
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)

	const name = "klaerfall.yaml"
	path := filepath.Join(folder(t, map[string][]byte{
		name: []byte("self: [" + self + "]\nlisten: 127.0.0.1:0\nmetrics_listen: 127.0.0.1:0\noidc: {issuer: 'http://127.0.0.1:1', audience: klaerfall}\n"),
	}), name)
	lines := bufio.NewScanner(background(t, "serve", "--config", path))
	lines.Scan() // it is not attested
	nextURL := func() string {
		lines.Scan()
		return regexp.MustCompile(`http://\S+`).FindString(lines.Text())
	}
	api, metrics := nextURL(), nextURL()

	fetch(t, api+"/health/ready")
	if status, _ := fetch(t, api+"/metrics"); status != http.StatusNotFound {
		t.Errorf("the API's own address answers /metrics with %d", status)
	}
	_, text := fetch(t, metrics)
	for _, series := range []string{
		`klaerfall_request_seconds_count{route="GET /health/ready",status="200"} 1`,
		`klaerfall_request_seconds_count{route="unknown",status="404"} 1`,
		`klaerfall_table_seconds_count{operation="commit",result="ok"}`,
		`klaerfall_tasks{lane="rounds",state="waiting"} 0`,
	} {
		if !strings.Contains(text, series) {
			t.Errorf("%s is missing from:\n%s", series, text)
		}
	}
}
