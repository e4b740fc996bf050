package cli_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klaerfall/klaerfall/internal/host/demo"
)

func TestIngestSendsTheWholeFileAgainAfter429(t *testing.T) {
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		body, _ := io.ReadAll(r.Body)
		if bodies = append(bodies, string(body)); len(bodies) < 3 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	defer server.Close()

	dir := folder(t, map[string][]byte{"a.edi": []byte("first"), "b.edi": []byte("second")})
	r := klaerfall(t, 0, "ingest", dir, "--url", server.URL, "--token", "t").prints("2 new files delivered")
	if want := []string{"first", "first", "first", "second"}; !slices.Equal(bodies, want) {
		t.Errorf("the server got %q, want %q", bodies, want)
	}
	if strings.Count(r.stderr, "is busy") != 1 {
		t.Errorf("want one notice, got %q", r.stderr)
	}
}

// A counter is a server that takes files, and notes what was in them.
type counter struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
}

// newCounter has answer give the status of a delivery, after n that were taken.
func newCounter(t *testing.T, answer func(n int, r *http.Request) int) *counter {
	c := &counter{}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c.mu.Lock()
		defer c.mu.Unlock()
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		status := answer(len(c.bodies), r)
		if w.WriteHeader(status); status < 300 {
			c.bodies = append(c.bodies, string(body))
		}
		_, _ = io.WriteString(w, "{}")
	}))
	t.Cleanup(c.Close)
	return c
}

func accept(int, *http.Request) int { return http.StatusOK }

func TestIngestResumesAfterAStop(t *testing.T) {
	archive := map[string][]byte{}
	for i := range 250 {
		archive[fmt.Sprint(i)] = fmt.Append(nil, i)
	}
	server := newCounter(t, func(n int, r *http.Request) int {
		if n >= 200 && r.Header.Get("Authorization") == "Bearer expiring" {
			return http.StatusUnauthorized
		}
		return http.StatusOK
	})
	command := []string{"ingest", folder(t, archive), "--url", server.URL, "--state", t.TempDir()}
	t.Setenv("KLAERFALL_TOKEN", "expiring")
	if r := klaerfall(t, 1, command...).prints("200 new files delivered"); !strings.Contains(r.stderr, "The same command goes on") {
		t.Errorf("it says %q", r.stderr)
	}

	t.Setenv("KLAERFALL_TOKEN", "fresh")
	if r := klaerfall(t, 0, command...).prints("50 new files delivered"); !strings.Contains(r.stderr, "Resuming after 200 of 250 files") {
		t.Errorf("it says %q", r.stderr)
	}
	if slices.Sort(server.bodies); len(server.bodies) != 250 || len(slices.Compact(server.bodies)) != 250 {
		t.Errorf("the server got %d files", len(server.bodies))
	}
	klaerfall(t, 0, command...).prints("250 new files delivered") // it had ended, so this is a new import
}

func TestIngestSignsInAsAMachine(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "erp" || secret != "right" || r.FormValue("scope") != "klaerfall/publish" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token": "issued", "expires_in": 3600}`)
	}))
	defer issuer.Close()
	server := newCounter(t, func(_ int, r *http.Request) int {
		if r.Header.Get("Authorization") != "Bearer issued" || r.FormValue("source") != "erp" {
			return http.StatusForbidden
		}
		return http.StatusOK
	})
	command := []string{"ingest", examples, "--url", server.URL, "--source", "erp"}
	t.Setenv("KLAERFALL_CLIENT_ID", "erp")
	t.Setenv("KLAERFALL_SCOPE", "klaerfall/publish")
	t.Setenv("KLAERFALL_CLIENT_SECRET", "wrong")
	klaerfall(t, 2, command...).complains("KLAERFALL_TOKEN_URL")
	t.Setenv("KLAERFALL_TOKEN_URL", "http://127.0.0.1:1")
	klaerfall(t, 2, command...).complains("the issuer gives no token")
	t.Setenv("KLAERFALL_TOKEN_URL", issuer.URL)
	klaerfall(t, 2, command...).complains("the issuer gives no token")
	t.Setenv("KLAERFALL_CLIENT_SECRET", "right")
	klaerfall(t, 0, command...).prints("2 new files delivered")
}

func TestIngestPutsALargeFileIntoTheBucket(t *testing.T) {
	api, bucket := newCounter(t, accept), newCounter(t, func(_ int, r *http.Request) int {
		if !strings.HasPrefix(r.URL.Path, "/drop/") || !strings.HasSuffix(r.URL.Path, "/large.edi") {
			return http.StatusForbidden
		}
		return http.StatusOK
	})
	t.Setenv("AWS_ENDPOINT_URL", bucket.URL)
	t.Setenv("AWS_REGION", "eu-central-1")
	dir := folder(t, map[string][]byte{"large.edi": make([]byte, 4<<20+1), "small.edi": make([]byte, 4<<20)})
	klaerfall(t, 0, "ingest", dir, "--url", api.URL, "--token", "t", "--bucket", "drop").prints("2 new files delivered")
	if len(api.bodies) != 1 || len(api.bodies[0]) != 4<<20 || len(bucket.bodies) != 1 || len(bucket.bodies[0]) != 4<<20+1 {
		t.Errorf("the API got %d files, and the bucket %d", len(api.bodies), len(bucket.bodies))
	}
}

func TestIngestWatchReportsAndStopsAtAWrongCall(t *testing.T) {
	info := startDemo(t, demo.Options{Empty: true})
	klaerfall(t, 2, "ingest", "--watch", "ingest_test.go").complains("--watch takes folders")
	klaerfall(t, 1, "ingest", "--watch", examples, "--state", t.TempDir(), "--token", info.Tokens["auditor"]).complains("denied by policy")

	log := bufio.NewScanner(background(t, "ingest", "--watch", examples, "--source", "unnamed", "--state", t.TempDir()))
	for _, want := range []string{"does not name this source", "watching"} {
		if log.Scan(); !strings.Contains(log.Text(), want) {
			t.Errorf("the log says %q, want %q", log.Text(), want)
		}
	}
}

func TestRereadNeedsNoFilesAndChangesNothingThatReadsAlike(t *testing.T) {
	info := startDemo(t, demo.Options{Empty: true})
	id, _ := rejectedCase(t, info)
	klaerfall(t, 0, "ingest", "--reread").prints("2 events read again. The facts of 0 are being rebuilt.")
	klaerfall(t, 0, "ingest", "--reread", examples).prints("2 known already", "The facts of 0 known files")
	if got := settledCase(t, info, "to_approve").ID; got != id {
		t.Errorf("the case is %s, and was %s", got, id)
	}
}

func TestPackedFilesReadLikePlainOnes(t *testing.T) {
	pack := func(content []byte) []byte {
		var b bytes.Buffer
		z := gzip.NewWriter(&b)
		_, _ = z.Write(content)
		_ = z.Close()
		return b.Bytes()
	}
	contrl := pack(answer(demoTime).CONTRL("OURS", "12"))
	dir := folder(t, map[string][]byte{"ours.edi.gz": pack(partin(demoTime).Bytes()), "answer.GZ": contrl, "cut.gz": contrl[:len(contrl)-9]})
	klaerfall(t, 2, "check", dir, "--self", self).prints("rejected our PARTIN OURS", "cut.gz it is not a whole gzip file")
	startDemo(t, demo.Options{Empty: true})
	klaerfall(t, 2, "ingest", dir).prints("2 new files delivered", "cut.gz it is not a whole gzip file")
}
