package demoissuer_test

import (
	"crypto/rsa"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/auth"
	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
)

func TestTokensSurviveARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "issuer.pem")
	start := func(addr string) (*demoissuer.Issuer, string) {
		key, err := demoissuer.LoadOrCreateKey(path)
		must(t, err)
		ln := listen(t, addr)
		issuer, err := demoissuer.Start(ln, key)
		must(t, err)
		return issuer, ln.Addr().String()
	}
	first, addr := start("127.0.0.1:0")
	token, err := first.Token("operator-1", []string{"operator"}, time.Now().Add(time.Hour))
	must(t, err)
	must(t, first.Close())
	second, _ := start(addr)
	defer second.Close()

	longAgo := func() time.Time { return time.Unix(0, 0) }
	verifier, err := auth.New(t.Context(), auth.Config{Issuer: second.URL(), Audience: demoissuer.Audience, Now: longAgo})
	must(t, err)
	who, err := verifier.Verify(t.Context(), token)
	if err != nil || who.Subject != "operator-1" || !slices.Equal(who.Roles, []string{"operator"}) {
		t.Errorf("Verify = %+v, %v", who, err)
	}

	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != 0o600 {
		t.Errorf("the key has mode %v", info.Mode())
	}
}

func TestDamagedKeyIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "issuer.pem")
	must(t, os.WriteFile(path, []byte("damaged"), 0o600))
	if _, err := demoissuer.LoadOrCreateKey(path); err == nil {
		t.Error("LoadOrCreateKey succeeded")
	}
	if text, err := os.ReadFile(path); string(text) != "damaged" {
		t.Errorf("the file now has %d bytes (%v)", len(text), err)
	}
}

// everywhere only claims to listen on all interfaces.
type everywhere struct{ net.Listener }

func (everywhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestStartRefuses(t *testing.T) {
	ln := listen(t, "127.0.0.1:0")
	defer ln.Close()
	if _, err := demoissuer.Start(ln, nil); err == nil {
		t.Error("it started without a key")
	}
	if _, err := demoissuer.Start(everywhere{ln}, new(rsa.PrivateKey)); err == nil || !strings.Contains(err.Error(), "loopback only") {
		t.Errorf("beyond loopback, Start = %v", err)
	}
}

func listen(t *testing.T, addr string) net.Listener {
	t.Helper()
	ln, err := new(net.ListenConfig).Listen(t.Context(), "tcp", addr)
	must(t, err)
	return ln
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
