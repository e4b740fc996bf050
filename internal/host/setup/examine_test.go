package setup_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/klaerfall/klaerfall/internal/host/doctor"
	"github.com/klaerfall/klaerfall/internal/host/setup"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// nowhere is a port on which nothing listens.
const nowhere = "127.0.0.1:1"

// A site is in order until a test changes it. One server is its issuer and its connector.
type site struct {
	*testing.T
	dir, config, server string
	// pages holds the server's answers by path.
	pages map[string]string
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{T: t, dir: t.TempDir()}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.server = server.URL
	s.pages = map[string]string{
		"/.well-known/openid-configuration": fmt.Sprintf(`{"issuer": %q, "authorization_endpoint": "%[1]s/auth", "jwks_uri": "%[1]s/keys",
			"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}`, s.server),
		"/keys": `{"keys": [{"kty": "RSA"}]}`,
	}

	ln, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	mail := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return postmaster{}, nil }))
	mail.AllowInsecureAuth = true
	go func() { _ = mail.Serve(ln) }()
	t.Cleanup(func() { _ = mail.Close() })

	s.config = fmt.Sprintf(`self: [%s]
url: http://localhost:0
listen: 127.0.0.1:0
data: store
watch_from: 2026-12-01
oidc: {issuer: '%s', audience: klaerfall}
sources: {market: {folders: [sent, received]}}
mail: {from: a@example.com, host: 127.0.0.1, tls: none, username: u, password: {file: secret}, port: %d}
notices: {pager: {via: mail, to: b@example.com, desks: [operator, admin], on_call: {kinds: [rejected]}}}
connector: {preview_token: {file: secret}, execute_token: {file: secret}, url: '%[2]s'}
`, self, s.server, ln.Addr().(*net.TCPAddr).Port)
	s.put("secret", "hunter2")
	s.put("sent/2026/partin", string(wire.File{Sender: self, Receiver: partner, Reference: "OURS", At: today, Type: "PARTIN", PID: "37003"}.Bytes()))
	s.put("received/contrl", string(wire.Answer{Sender: partner, Receiver: self, Reference: "NO", At: today}.CONTRL("OURS", "12")))
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Date", today.Format(http.TimeFormat))
	query := r.URL.Query()
	switch path := r.URL.Path; {
	case s.pages[path] != "":
		_, _ = io.WriteString(w, s.pages[path])
	case path == "/auth" && query.Get("redirect_uri") != "http://localhost:0/inbox/callback":
		w.WriteHeader(http.StatusBadRequest)
	case path == "/auth" && query.Get("client_id") != "klaerfall":
		http.Redirect(w, r, "http://localhost:0/inbox/callback?error=unauthorized_client", http.StatusFound)
	case path == "/auth":
		http.Redirect(w, r, "/password", http.StatusFound)
	case strings.HasSuffix(path, "/preview") && r.Header.Get("Authorization") == "Bearer hunter2":
		w.WriteHeader(http.StatusUnprocessableEntity)
	case strings.HasSuffix(path, "/preview"):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		http.Error(w, "<html>\nnot here", http.StatusNotFound)
	}
}

// A postmaster takes a password, and panics at a mail.
type postmaster struct{ smtp.Session }

func (postmaster) Reset()                   {}
func (postmaster) Logout() error            { return nil }
func (postmaster) AuthMechanisms() []string { return []string{sasl.Plain} }
func (postmaster) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if password != "hunter2" {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *site) put(name, text string) {
	path := filepath.Join(s.dir, name)
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.T, os.WriteFile(path, []byte(text), 0o600))
}

// untrusted returns a server with a certificate that nobody knows.
func (s *site) untrusted() string {
	server := httptest.NewUnstartedServer(s)
	server.Config.ErrorLog, server.TLS = log.New(io.Discard, "", 0), &tls.Config{MinVersion: tls.VersionTLS12}
	server.StartTLS()
	s.Cleanup(server.Close)
	return server.URL
}

func (s *site) tree() (names []string) {
	_ = filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, _ error) error { names = append(names, path); return nil })
	return names
}

func (s *site) examine(now time.Time) doctor.Report {
	s.put("klaerfall.yaml", s.config)
	before := s.tree()
	report := setup.Examine(s.Context(), filepath.Join(s.dir, "klaerfall.yaml"), func() time.Time { return now })
	if after := s.tree(); !slices.Equal(before, after) {
		s.Errorf("the files were %q and are %q", before, after)
	}
	return report
}

func TestASiteInOrderPassesEveryCheck(t *testing.T) {
	report := newSite(t).examine(today)
	var names []string
	for _, f := range report.Findings {
		names = append(names, f.Check)
	}
	if got := strings.Join(names, " "); report.Status != doctor.OK || got != "configuration data listen issuer client folder folder sources mail notices connector" {
		t.Errorf("got %+v", report)
	}
}

func TestAMailInAWatchedFolderIsNoFault(t *testing.T) {
	s := newSite(t)
	s.put("received/reply.eml", "From: mako@partner.example\r\nSubject: Re: Bilanzkreis\r\n\r\nWir haben Sie angelegt.\r\n")
	if report := s.examine(today); report.Status != doctor.OK {
		t.Errorf("got %+v", report)
	}
}

func set(old, text string) func(*site) {
	return func(s *site) {
		fill := strings.NewReplacer("SERVER", s.server, "HOST", strings.TrimPrefix(s.server, "http://")).Replace
		s.config = strings.Replace(s.config, fill(old), fill(text), 1)
	}
}

func publish(old, text string) func(*site) {
	return func(s *site) {
		for path, page := range maps.Clone(s.pages) {
			s.pages[path] = strings.Replace(page, old, text, 1)
		}
	}
}

func put(name, text string) func(*site) { return func(s *site) { s.put(name, text) } }

func forbid(name string) func(*site) {
	return func(s *site) {
		if os.Getuid() == 0 {
			s.Skip("no mode keeps root out")
		}
		path := filepath.Join(s.dir, name)
		must(s.T, os.Chmod(path, 0))
		s.Cleanup(func() { _ = os.Chmod(path, 0o700) })
	}
}

func TestEachFaultHasItsCauseAndRemedy(t *testing.T) {
	const failure, warning = doctor.Failure, doctor.Warning
	for name, c := range map[string]struct {
		fault         func(*site)
		check         string
		status        doctor.Status
		cause, remedy string
	}{
		"mistyped key":     {set("listen", "lisen"), "configuration", failure, "klaerfall.yaml:\nline 3", "until the file loads"},
		"check digit":      {set(self, self+", 9900000000012"), "configuration", warning, "9900000000012", "compare self"},
		"late start":       {set("2026-12-01", "2027-12-01"), "configuration", warning, "until then", "2026-12-14"},
		"data is a file":   {put("store", "x"), "data", failure, "not a directory", "set data"},
		"data is watched":  {set("store", "sent/store"), "data", failure, "in the watched folder", "elsewhere"},
		"data is locked":   {func(s *site) { s.put("store/x", ""); forbid("store")(s) }, "data", failure, "permission denied", "chown"},
		"key is lost":      {put("store/table/LOCK", ""), "data", failure, "key cannot be read", "backup"},
		"port is taken":    {set("127.0.0.1:0", "HOST"), "listen", failure, "in use", "set listen"},
		"ports differ":     {set("localhost:0", "localhost:2"), "listen", warning, "localhost:2", "same port"},
		"no proxy":         {set("http://localhost:0", "https://"+nowhere), "url", warning, "refused", "docs/service.md"},
		"issuer is down":   {set("SERVER", "http://"+nowhere), "issuer", failure, "refused", "that the server runs"},
		"so is the client": {set("SERVER", "http://"+nowhere), "client", doctor.Unknown, "cannot be asked", "issuer first"},
		"issuer's path":    {set("SERVER", "SERVER/realm"), "issuer", failure, "404 Not Found.", "before /.well-known"},
		"issuer's slash":   {set("SERVER", "SERVER/"), "issuer", failure, "calls itself", "exactly that"},
		"any tenant":       {publish(`", "auth`, `/{tenantid}", "auth`), "issuer", failure, "every tenant", "entra-id.md"},
		"issuer's port":    {set("SERVER", "https://HOST"), "issuer", failure, "HTTP response", "does not speak TLS"},
		"private CA":       {func(s *site) { set("SERVER", s.untrusted())(s) }, "issuer", failure, "certificate", "update-ca-certificates"},
		"shared secret":    {publish("RSA", "oct"), "issuer", failure, "no key", "RSA"},
		"no code flow":     {publish(`"code"`, `"token"`), "issuer", failure, "code flow", "Switch on"},
		"no PKCE":          {publish("S256", "plain"), "issuer", failure, "PKCE", "Switch that on"},
		"unknown client":   {set("klaerfall}", "other}"), "client", failure, "unauthorized_client", `Register "other"`},
		"unknown callback": {set("localhost:0", "127.0.0.1:0"), "client", failure, "400", "http://127.0.0.1:0/inbox/callback"},
		"no folder":        {set("[sent", "[gone"), "folder", failure, "no folder", "sources.market.folders"},
		"file for folder":  {set("[sent", "[secret"), "folder", failure, "not a directory", "only folders"},
		"locked folder":    {forbid("sent"), "folder", failure, "may not read", "setfacl"},
		"locked file":      {forbid("sent/2026/partin"), "folder", failure, "partin", "setfacl"},
		"another's files":  {set(self, "0012345000010"), "folder", failure, "from " + self + " to " + partner, "into self"},
		"PDF":              {put("sent/a.pdf", "%PDF-1.7"), "folder", warning, "a.pdf", "sources.market.ignore"},
		"empty mount":      {func(s *site) { must(s.T, os.RemoveAll(s.dir+"/sent/2026")) }, "folder", warning, "empty", "mounted"},
		"only received":    {set("sent, ", ""), "sources", warning, "sent none", "what you send"},
		"only sent":        {set(", received", ""), "sources", warning, "received none", "what you receive"},
		"overlap":          {set("[sent", "[sent/2026, sent"), "sources", warning, "overlap", "once"},
		"no source":        {set("sources:", "#"), "sources", warning, "No source", "docs/sources.md"},
		"mail is down":     {set("port: ", "port: 1} #"), "mail", failure, "refused", "mail.host and mail.port"},
		"mail's password":  {put("secret", "hunter22"), "mail", failure, "535", "mail.username"},
		"no STARTTLS":      {set("tls: none", "tls: starttls"), "mail", failure, "STARTTLS", "port with TLS"},
		"no TLS at once":   {set("tls: none", "tls: tls"), "mail", failure, "TLS handshake", "Set mail.tls to starttls"},
		"mistyped desk":    {set("operator,", "operators,"), "notices", warning, `"operators"`, "admin, operator"},
		"mistyped kind":    {set("[rejected]", "[rejection]"), "notices", warning, `"rejection"`, "rejected"},
		"preview token":    {put("secret", "hunter22"), "connector", failure, "401", "accept the preview token"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			c.fault(s)
			report := s.examine(today)
			if !slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool {
				return f.Check == c.check && f.Status == c.status && strings.Contains(f.Detail, c.cause) && strings.Contains(fmt.Sprint(f.Remedy, f.Commands), c.remedy)
			}) || strings.Contains(fmt.Sprint(report), "hunter2") {
				t.Errorf("want a %s of %s with %q and %q, and no secret, got %+v", c.status, c.check, c.cause, c.remedy, report)
			}
		})
	}
}

func TestClocksThatDifferAreNoticed(t *testing.T) {
	if report := newSite(t).examine(today.Add(-3 * time.Minute)); report.Status != doctor.Warning || !strings.Contains(fmt.Sprint(report), "3m0s apart") {
		t.Errorf("got %+v", report)
	}
}
