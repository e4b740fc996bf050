package auth_test

import (
	"crypto/x509"
	"errors"
	"maps"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/go-cmp/cmp"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/klaerfall/klaerfall/internal/port/auth"
)

var now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func TestIdentity(t *testing.T) {
	iss := startIssuer(t)
	for name, test := range map[string]struct {
		rolesClaim string
		claims     jwt.MapClaims
		name       string
		roles      []string
	}{
		"bare":                  {name: "id-1"},
		"username":              {claims: jwt.MapClaims{"preferred_username": "u", "email": "e", "name": "n"}, name: "u"},
		"email":                 {claims: jwt.MapClaims{"email": "e", "name": "n"}, name: "e"},
		"name":                  {claims: jwt.MapClaims{"name": "n"}, name: "n"},
		"several audiences":     {claims: jwt.MapClaims{"aud": []string{"other", "app"}}, name: "id-1"},
		"array of roles":        {claims: jwt.MapClaims{"roles": []string{"a", "b"}}, name: "id-1", roles: []string{"a", "b"}},
		"one role":              {claims: jwt.MapClaims{"roles": "not admin"}, name: "id-1", roles: []string{"not admin"}},
		"Glewlwyd access token": {claims: jwt.MapClaims{"aud": "openid", "scope": "openid", "type": "access_token", "client_id": "app", "roles": "a,b"}, name: "id-1", roles: []string{"a", "b"}},
		"one role with a comma": {claims: jwt.MapClaims{"roles": "not,admin"}, name: "id-1", roles: []string{"not,admin"}},
		"list of scopes":        {claims: jwt.MapClaims{"scope": []string{"openid"}}, name: "id-1"},
		"Cognito access token": {
			rolesClaim: "cognito:groups",
			claims:     jwt.MapClaims{"aud": nil, "token_use": "access", "client_id": "app", "cognito:groups": []string{"a"}, "roles": "b"},
			name:       "id-1", roles: []string{"a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			verifier := newVerifier(t, auth.Config{Issuer: iss.Issuer(), RolesClaim: test.rolesClaim})
			got, err := verifier.Verify(t.Context(), iss.token(t, test.claims))
			must(t, err)
			if diff := cmp.Diff(auth.Identity{Subject: "id-1", Name: test.name, Roles: test.roles}, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestProducerClient(t *testing.T) {
	iss := startIssuer(t)
	machine := func(changes jwt.MapClaims) string {
		claims := jwt.MapClaims{"aud": nil, "token_use": "access", "client_id": "feed", "roles": "admin"}
		maps.Copy(claims, changes)
		return iss.token(t, claims)
	}
	verifier := newVerifier(t, auth.Config{Issuer: iss.Issuer(), ProducerClient: "erp, feed"})
	for name, test := range map[string]struct {
		token string
		want  auth.Identity
	}{
		"its token, whatever roles that claims": {machine(nil), auth.Identity{Subject: "feed", Name: "feed", Roles: []string{"producer"}}},
		"a person's token":                      {machine(jwt.MapClaims{"client_id": "app"}), auth.Identity{Subject: "id-1", Name: "id-1", Roles: []string{"admin"}}},
	} {
		got, err := verifier.Verify(t.Context(), test.token)
		must(t, err)
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}

	without := newVerifier(t, auth.Config{Issuer: iss.Issuer()})
	for name, test := range map[string]struct {
		verifier *auth.Verifier
		token    string
	}{
		"another client":       {verifier, machine(jwt.MapClaims{"client_id": "other"})},
		"no access token":      {verifier, machine(jwt.MapClaims{"token_use": "id"})},
		"bound to another API": {verifier, machine(jwt.MapClaims{"aud": "other"})},
		"expired":              {verifier, machine(jwt.MapClaims{"exp": now.Unix() - 1})},
		"none configured":      {without, machine(nil)},
		"none named either":    {without, machine(jwt.MapClaims{"client_id": nil})},
	} {
		if _, err := test.verifier.Verify(t.Context(), test.token); !errors.Is(err, auth.ErrInvalid) {
			t.Errorf("%s: Verify = %v, want %v", name, err, auth.ErrInvalid)
		}
	}
}

func TestInvalidTokens(t *testing.T) {
	iss := startIssuer(t)
	other, err := mockoidc.RandomKeypair(2048)
	must(t, err)
	signed := func(method jwt.SigningMethod, key any) string {
		token := jwt.NewWithClaims(method, iss.claims(nil))
		token.Header["kid"] = iss.Keypair.Kid
		raw, err := token.SignedString(key)
		must(t, err)
		return raw
	}
	verifier := newVerifier(t, auth.Config{Issuer: iss.Issuer()})
	for name, token := range map[string]string{
		"empty":                    "",
		"not a token":              "a.b.c",
		"wrong key":                signed(jwt.SigningMethodRS256, other.PrivateKey),
		"alg none":                 signed(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
		"public key as secret":     signed(jwt.SigningMethodHS256, x509.MarshalPKCS1PublicKey(iss.Keypair.PublicKey)),
		"wrong issuer":             iss.token(t, jwt.MapClaims{"iss": iss.Issuer() + "/other"}),
		"wrong audience":           iss.token(t, jwt.MapClaims{"aud": "other"}),
		"no audience":              iss.token(t, jwt.MapClaims{"aud": nil}),
		"another client":           iss.token(t, jwt.MapClaims{"aud": nil, "token_use": "access", "client_id": "other"}),
		"client id alone":          iss.token(t, jwt.MapClaims{"aud": nil, "client_id": "app"}),
		"bound to another API":     iss.token(t, jwt.MapClaims{"aud": "other", "token_use": "access", "client_id": "app"}),
		"Glewlwyd, another client": iss.token(t, jwt.MapClaims{"aud": "openid", "scope": "openid", "type": "access_token", "client_id": "other"}),
		"Glewlwyd, another API":    iss.token(t, jwt.MapClaims{"aud": "other", "scope": "openid", "type": "access_token", "client_id": "app"}),
		"Glewlwyd, no person":      iss.token(t, jwt.MapClaims{"aud": "openid", "scope": "openid", "type": "client_token", "client_id": "app"}),
		"expired":                  iss.token(t, jwt.MapClaims{"exp": now.Unix() - 1}),
		"no expiry":                iss.token(t, jwt.MapClaims{"exp": nil}),
		"not yet valid":            iss.token(t, jwt.MapClaims{"nbf": now.Unix() + 600}),
		"no subject":               iss.token(t, jwt.MapClaims{"sub": nil}),
		"roles of another type":    iss.token(t, jwt.MapClaims{"roles": 7}),
	} {
		if _, err := verifier.Verify(t.Context(), token); !errors.Is(err, auth.ErrInvalid) || errors.Is(err, auth.ErrUnavailable) {
			t.Errorf("%s: Verify = %v, want %v", name, err, auth.ErrInvalid)
		}
	}
}

func TestIssuerDownThenUp(t *testing.T) {
	for _, endpoint := range []string{mockoidc.DiscoveryEndpoint, mockoidc.JWKSEndpoint} {
		iss := startIssuer(t)
		iss.down.Store(endpoint)
		verifier, token := newVerifier(t, auth.Config{Issuer: iss.Issuer()}), iss.token(t, nil)
		_, err := verifier.Verify(t.Context(), token)
		if !errors.Is(err, auth.ErrUnavailable) || errors.Is(err, auth.ErrInvalid) {
			t.Fatalf("without %s, Verify = %v, want %v", endpoint, err, auth.ErrUnavailable)
		}
		if _, err := verifier.Verify(t.Context(), "not a token"); !errors.Is(err, auth.ErrInvalid) {
			t.Errorf("without %s, Verify of nonsense = %v, want %v", endpoint, err, auth.ErrInvalid)
		}

		// go-oidc hands out the result of a fetch for an instant after it ended.
		iss.down.Store("")
		for deadline := time.Now().Add(5 * time.Second); err != nil && time.Now().Before(deadline); {
			_, err = verifier.Verify(t.Context(), token)
		}
		must(t, err)
	}
}

func TestDiscoveryUnderAnotherName(t *testing.T) {
	iss := startIssuer(t)
	name := iss.Addr() + "/public-name"
	verifier := newVerifier(t, auth.Config{Issuer: name, DiscoveryURL: iss.Issuer()})
	_, err := verifier.Verify(t.Context(), iss.token(t, jwt.MapClaims{"iss": name}))
	must(t, err)
	if _, err := verifier.Verify(t.Context(), iss.token(t, nil)); !errors.Is(err, auth.ErrInvalid) {
		t.Errorf("with the discovery URL as iss, Verify = %v, want %v", err, auth.ErrInvalid)
	}
}

// New sends nothing, so none of these addresses is contacted.
func TestConfig(t *testing.T) {
	for issuer, valid := range map[string]bool{
		"https://id.example/realm": true,
		"http://localhost:8080":    true,
		"http://[::1]:8080":        true,
		"http://id.example":        false,
		"http://127.0.0.1.example": false,
		"id.example":               false,
		"":                         false,
	} {
		if _, err := auth.New(t.Context(), auth.Config{Issuer: issuer, Audience: "app"}); (err == nil) != valid {
			t.Errorf("New with issuer %q = %v", issuer, err)
		}
	}
	if _, err := auth.New(t.Context(), auth.Config{Issuer: "https://id.example"}); err == nil {
		t.Error("New succeeded without an audience")
	}
}

type issuer struct {
	*mockoidc.MockOIDC
	down atomic.Value // the path that fails
}

func startIssuer(t *testing.T) *issuer {
	t.Helper()
	server, err := mockoidc.NewServer(nil)
	must(t, err)
	server.Keypair.Kid = "key-1"
	iss := &issuer{MockOIDC: server}
	must(t, server.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if iss.down.Load() == r.URL.Path {
				panic(http.ErrAbortHandler)
			}
			next.ServeHTTP(w, r)
		})
	}))
	ln, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, server.Start(ln, nil))
	t.Cleanup(func() { must(t, server.Server.Close()) })
	return iss
}

// claims returns valid claims with changes, where nil removes a claim.
func (i *issuer) claims(changes jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"iss": i.Issuer(), "aud": "app", "sub": "id-1", "exp": now.Unix() + 3600}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

func (i *issuer) token(t *testing.T, changes jwt.MapClaims) string {
	t.Helper()
	token, err := i.Keypair.SignJWT(i.claims(changes))
	must(t, err)
	return token
}

func newVerifier(t *testing.T, config auth.Config) *auth.Verifier {
	t.Helper()
	config.Audience, config.Now = "app", func() time.Time { return now }
	verifier, err := auth.New(t.Context(), config)
	must(t, err)
	return verifier
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
