package coldstart

import (
	"crypto/rand"
	"crypto/rsa"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/auth/demoissuer"
	"github.com/klaerfall/klaerfall/internal/port/table/dynamo"
	"github.com/klaerfall/klaerfall/internal/port/table/dynamo/dynamotest"
)

const self = "9900000000011"

// A stack is what a first invocation talks to, all of it on loopback: minidyn,
// an OIDC issuer, and a Secrets Manager whose secrets are all the same.
type stack struct {
	// env is a function's whole environment. It inherits nothing.
	env []string
	// token is an operator's.
	token string
}

func newStack(b *testing.B) stack {
	b.Helper()
	secrets := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"SecretString": "0123456789abcdef0123456789abcdef"}`)
	}))
	b.Cleanup(secrets.Close)
	issuer := newIssuer(b)
	token, err := issuer.Token("operator", []string{"operator"}, time.Now().Add(24*time.Hour))
	must(b, err)

	tables := dynamotest.NewClient(b)
	must(b, dynamo.Create(b.Context(), tables, "Keys"))
	return stack{token: token, env: []string{
		"GOGC=200", // as in template.yaml
		"HOME=" + b.TempDir(),
		"AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=eu-central-1", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_ENDPOINT_URL=" + secrets.URL,
		"AWS_ENDPOINT_URL_DYNAMODB=" + *tables.Options().BaseEndpoint, "KLAERFALL_KEYS=Keys",
		"KLAERFALL_TABLE=" + dynamotest.TableName, "KLAERFALL_BLOBS=blobs", "KLAERFALL_SETTINGS=default", "KLAERFALL_SELF=" + self,
		"KLAERFALL_OBJECT_KEY=object-key", "KLAERFALL_PREVIEW_TOKEN=preview", "KLAERFALL_EXECUTE_TOKEN=execute",
		"KLAERFALL_ISSUER=" + issuer.URL(), "KLAERFALL_AUDIENCE=" + demoissuer.Audience,
		// Neither is called, but each adds to the assembling.
		"KLAERFALL_CONNECTOR=" + secrets.URL, "KLAERFALL_MAIL_FROM=mako@bkv.example",
	}}
}

func newIssuer(b *testing.B) *demoissuer.Issuer {
	b.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(b, err)
	listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	must(b, err)
	issuer, err := demoissuer.Start(listener, key)
	must(b, err)
	b.Cleanup(func() { must(b, issuer.Close()) })
	return issuer
}
