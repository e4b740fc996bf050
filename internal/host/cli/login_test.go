package cli_test

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/klaerfall/klaerfall/internal/host/cli"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A visitor is a terminal whose user follows each link that it shows.
type visitor struct {
	strings.Builder
	t *testing.T
}

func (v *visitor) WriteString(text string) (int, error) {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "/authorize?") {
			req, _ := http.NewRequestWithContext(v.t.Context(), http.MethodGet, word, nil)
			resp, err := http.DefaultClient.Do(req)
			if err != nil {
				v.t.Fatal(err)
			}
			resp.Body.Close()
		}
	}
	return v.Builder.WriteString(text)
}

// startSignIn runs an issuer, and a server with one case, whose id is the request's Authorization.
func startSignIn(t *testing.T) (server string) {
	t.Helper()
	issuer, err := mockoidc.NewServer(nil)
	if err != nil {
		t.Fatal(err)
	}
	// The issuer takes a client without a secret.
	_ = issuer.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			r.Form.Set("client_secret", issuer.ClientSecret)
			next.ServeHTTP(w, r)
		})
	})
	ln, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err == nil {
		err = issuer.Start(ln, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = issuer.Server.Close() })

	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/sign-in" {
			_ = json.NewEncoder(w).Encode(client.SignIn{Issuer: issuer.Issuer(), ClientID: issuer.ClientID})
			return
		}
		_ = json.NewEncoder(w).Encode(client.Page[client.Case]{Items: []client.Case{{ID: r.Header.Get("Authorization")}}})
	}))
	t.Cleanup(api.Close)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	return api.URL
}

func signIn(t *testing.T, server string) {
	t.Helper()
	out := &visitor{t: t}
	code := cli.Main(t.Context(), []string{"login", "--url", server, "--port", "0", "--no-browser"}, out, out)
	if code != 0 || !strings.Contains(out.String(), "Signed in as jane.doe.") {
		t.Fatalf("login ended with %d:\n%s", code, out)
	}
}

func TestAfterLoginCommandsNeedNoFlags(t *testing.T) {
	server := startSignIn(t)
	klaerfall(t, 0, "logout").prints("You are not signed in.")
	signIn(t, server)
	klaerfall(t, 0, "cases", "--json").prints("Bearer eyJ")

	klaerfall(t, 2, "cases", "--token", "").complains("empty")
	klaerfall(t, 2, "cases", "--url", "").complains("no server's URL")
	klaerfall(t, 2, "cases", "--url", "http://127.0.0.1:1").complains("`klaerfall login --url http://127.0.0.1:1`")
	t.Setenv("KLAERFALL_TOKEN", "from-the-variable")
	klaerfall(t, 0, "cases", "--json").prints("Bearer from-the-variable")
	klaerfall(t, 0, "cases", "--json", "--token", "from-the-flag").prints("Bearer from-the-flag")
	t.Setenv("KLAERFALL_TOKEN", "")

	klaerfall(t, 0, "logout").prints("Signed jane.doe out of " + server)
	klaerfall(t, 0, "logout").prints("not signed in to " + server)
	klaerfall(t, 2, "cases").complains("say who you are")
}

func TestADamagedSessionFileIsNotBlamedOnTheServer(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	dir, _ := os.UserConfigDir()
	dir = filepath.Join(dir, "klaerfall")
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "sessions.json"), []byte("{"), 0o600)); err != nil {
		t.Fatal(err)
	}
	klaerfall(t, 2, "cases").complains("cannot read your sessions")
}
