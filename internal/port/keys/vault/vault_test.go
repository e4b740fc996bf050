package vault_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/keys/vault"
)

func TestAKeyGoesThroughTransitAndARefusalIsQuoted(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in map[string]string
		_ = json.NewDecoder(r.Body).Decode(&in)
		data := map[string]map[string]string{
			"/v1/transit/encrypt/klaerfall": {"ciphertext": "vault:v1:" + in["plaintext"]},
			"/v1/transit/decrypt/klaerfall": {"plaintext": strings.TrimPrefix(in["ciphertext"], "vault:v1:")},
		}[r.URL.Path]
		if r.Header.Get("X-Vault-Token") != "token" {
			http.Error(w, `{"errors": ["permission denied"]}`, http.StatusForbidden)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	defer server.Close()

	key := vault.Key{Mount: server.URL + "/v1/transit/", Name: "klaerfall", Token: "token"}
	wrapped, _ := key.Wrap(t.Context(), []byte("\x00\xff"))
	if got, err := key.Unwrap(t.Context(), wrapped); string(wrapped) != "vault:v1:AP8=" || string(got) != "\x00\xff" {
		t.Errorf("%q unwraps to %q: %v", wrapped, got, err)
	}
	key.Token = "expired"
	if _, err := key.Unwrap(t.Context(), wrapped); err == nil || !strings.Contains(err.Error(), "permission denied") {
		t.Errorf("got %v", err)
	}
}
