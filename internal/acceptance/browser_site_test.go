//go:build browser

package acceptance

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
	"github.com/golang-jwt/jwt/v5"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

const recipes = "../../infra/site/"

// A machine is a folder in which real programs run: bin/klaerfall, and those from Debian.
type machine struct {
	*testing.T
	dir  string
	http *http.Client
}

func (m machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// command prepares a program, whose children end with it.
func (m machine) command(program string, args ...string) *exec.Cmd {
	m.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		m.Fatalf("%v; docs/service.md says what `make test-site` needs", err)
	}
	path, err = filepath.Abs(path)
	m.check(err)
	cmd := exec.CommandContext(m.Context(), path, args...)
	cmd.Dir, cmd.SysProcAttr = m.dir, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Env = append(os.Environ(), "HOME="+m.dir, "XDG_CONFIG_HOME="+m.dir, "XDG_DATA_HOME="+m.dir, "SSL_CERT_FILE="+filepath.Join(m.dir, "site.crt"))
	return cmd
}

func (m machine) klaerfall(args ...string) *exec.Cmd {
	return m.command("../../bin/klaerfall", args...)
}

func (m machine) runs(cmd *exec.Cmd, code int, prints string) {
	m.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), prints) {
		m.Fatalf("%s: want the exit code %d and %q, got %v:\n%s", cmd, code, prints, err, out)
	}
}

// starts runs a server until the test ends, and waits until ready.
func (m machine) starts(cmd *exec.Cmd, ready func() bool) {
	m.Helper()
	cmd.Stdout, cmd.Stderr = m.Output(), m.Output()
	m.check(cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	m.Cleanup(func() { <-ended })
	for deadline := time.After(2 * time.Minute); !ready(); {
		select {
		case <-ended:
			m.Fatalf("%s has ended", cmd)
		case <-deadline:
			m.Fatalf("%s is not ready", cmd)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (m machine) answers(address string, status int) bool {
	req, err := http.NewRequestWithContext(m.Context(), http.MethodGet, address, nil)
	m.check(err)
	resp, err := m.http.Do(req)
	return err == nil && resp.Body.Close() == nil && resp.StatusCode == status
}

func (m machine) put(name string, content []byte) {
	m.Helper()
	path := filepath.Join(m.dir, name)
	m.check(os.MkdirAll(filepath.Dir(path), 0o700))
	m.check(os.WriteFile(path, content, 0o600))
}

// adapts copies a recipe, with the site's own names for those of the example.
func (m machine) adapts(recipe, preamble string, oldAndNew ...string) {
	m.Helper()
	text, err := os.ReadFile(recipes + recipe)
	m.check(err)
	m.put(recipe, []byte(preamble+strings.NewReplacer(oldAndNew...).Replace(string(text))))
}

// certify gives the machine httptest's certificate for 127.0.0.1.
func (m *machine) certify() {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	m.check(err)
	m.put("site.key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	m.put("site.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}))
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	m.http = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}}
}

func (m machine) freePorts(n int) (ports []string) {
	for range n {
		ln, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		m.check(err)
		defer ln.Close()
		ports = append(ports, fmt.Sprint(ln.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func (m machine) password(account string) string {
	m.Helper()
	passwords, err := os.ReadFile(filepath.Join(m.dir, "issuer", "passwords"))
	m.check(err)
	return string(regexp.MustCompile(account + ` (\w+)`).FindSubmatch(passwords)[1])
}

// editsProfile saves someone's own profile at Glewlwyd.
func (m machine) editsProfile(login, account, profile string) {
	m.Helper()
	call := func(method, path, body string) {
		m.runs(m.command("curl", "--silent", "--fail", "--noproxy", "*", "--cacert", "site.crt", "--cookie", "jar", "--cookie-jar", "jar", "--request", method, "--json", body, login+path), 0, "")
	}
	call("POST", "/api/auth/", fmt.Sprintf(`{"username": %q, "password": %q}`, account, m.password(account)))
	call("PUT", "/api/profile/", profile)
}

func (m machine) signsIn(p *person, account string) {
	m.Helper()
	// The page offers the last name, perhaps only once we are typing.
	p.eventually(func() error {
		p.clicks("textbox", "Login")
		p.presses("a", chromedp.ModifierCtrl)
		p.do(chromedp.KeyEvent(account))
		typed, err := evaluate[string](p.window, "document.activeElement.value")
		if err == nil && typed != account {
			err = fmt.Errorf("the name is %q", typed)
		}
		return err
	})
	p.writes("Password", m.password(account))
	p.uses("button", "OK")
	p.uses("button", "Continue")
	p.finds("link", "Skip to content")
}

// TestSiteFromNothingToTheFirstCase follows docs/first-day.md and docs/service.md, on the real clock.
func TestSiteFromNothingToTheFirstCase(t *testing.T) {
	t.Parallel()
	for name, secure := range map[string]bool{"on one computer": false, "behind TLS": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := machine{T: t, dir: t.TempDir()}
			m.certify()
			ports := m.freePorts(4)
			site, login, flags := "http://localhost:"+ports[0], "http://localhost:"+ports[1], []string{}
			if secure {
				site, login, flags = "https://127.0.0.1:"+ports[2], "https://127.0.0.1:"+ports[3], []string{"--listen", "127.0.0.1:" + ports[0]}
				m.adapts("Caddyfile", "{\nadmin off\nauto_https disable_redirects\nskip_install_trust\ndefault_bind 127.0.0.1\n}\n",
					"klaerfall.example.com", site, "login.example.com", login, "/etc/caddy", m.dir, "8470", ports[0], "4593", ports[1])
				m.starts(m.command("caddy", "run"), func() bool { return m.answers(site, http.StatusBadGateway) })
			}
			issuer, glewlwyd := login+"/api/oidc", m.command(recipes+"glewlwyd.sh", "issuer", site, login)
			glewlwyd.Env = append(glewlwyd.Env, "PORT="+ports[1])
			m.starts(glewlwyd, func() bool {
				_, err := os.Stat(filepath.Join(m.dir, "issuer", "passwords"))
				return err == nil && m.answers(issuer+"/jwks", http.StatusOK)
			})

			const partner = "9900000000029"
			ours := wire.File{Sender: self, Receiver: partner, Reference: "DAYONE", At: time.Now(), Type: "PARTIN", PID: "37003"}
			m.put("edifact/sent/partin.edi", ours.Bytes())
			questions := m.klaerfall(append([]string{"init"}, flags...)...)
			questions.Stdin = strings.NewReader(strings.Join([]string{self, site, issuer, "", "edifact", "", "", ""}, "\n"))
			m.runs(questions, 0, site+"/inbox/callback")
			m.runs(m.klaerfall("doctor", "--config", "klaerfall.yaml"), 0, "you have sent all and received none")
			config, err := os.ReadFile(filepath.Join(m.dir, "klaerfall.yaml"))
			m.check(err)
			m.put("wrong.yaml", bytes.Replace(config, []byte(`audience: "klaerfall"`), []byte("audience: other"), 1))
			m.runs(m.klaerfall("doctor", "--config", "wrong.yaml"), 1, `refuses to begin a sign-in for the client "other"`)

			m.starts(m.klaerfall("serve", "--config", "klaerfall.yaml"), func() bool { return m.answers(site+"/health/ready", http.StatusOK) })
			m.put("edifact/received/contrl.edi", wire.Answer{Sender: partner, Receiver: self, Reference: "NO", At: time.Now()}.CONTRL(ours.Reference, "12"))
			m.runs(m.klaerfall("doctor", "--config", "klaerfall.yaml"), 0, "0 warnings, 0 failures")

			p := newPerson(t, desktop)
			_, err = chromedp.Call(p.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
			p.check(err)
			p.opens(site)
			m.signsIn(p, "operator-1")
			p.eventually(func() error {
				p.opens(site + "/inbox/?view=for_person")
				_, err := p.find("link", ours.Reference)
				return err
			})
			p.uses("link", ours.Reference)
			p.reads("CONTRL 12")

			// Glewlwyd renews only the access token. Were its subject another, one person could give both approvals.
			before := p.sessionCookie()
			_, err = chromedp.Call(p.ctx, network.SetCookie, network.SetCookieParams{Name: before.Name, Value: "expired", URL: site, Path: "/", Secure: &secure})
			p.check(err)
			p.do(chromedp.Reload())
			p.reads("CONTRL 12")
			p.reads("operator-1")
			if after := p.sessionCookie(); after.Value == before.Value || claimsOf(t, after.Value)["sub"] != claimsOf(t, before.Value)["sub"] {
				t.Errorf("the token %s was renewed as %s", before.Value, after.Value)
			}

			p.uses("button", "Sign out")
			p.reads("You are signed out")
			p.uses("link", "Sign in")
			m.editsProfile(login, "operator-2", `{"name": "Two", "roles": ["admin"], "scope": ["openid", "admin"]}`)
			m.signsIn(p, "operator-2")
			p.reads("operator-2")
			if roles := fmt.Sprint(claimsOf(t, p.sessionCookie().Value)["roles"]); strings.Contains(roles, "admin") {
				t.Errorf("an operator has given themselves the roles %s", roles)
			}
			p.expectError(" at " + login) // Glewlwyd's page learns from a 401 that nobody is signed in
		})
	}
}

func (p *person) sessionCookie() *network.Cookie {
	p.tb.Helper()
	jar, err := chromedp.Call(p.ctx, network.GetCookies, network.GetCookiesParams{})
	p.check(err)
	for _, cookie := range jar.Cookies {
		if strings.HasSuffix(cookie.Name, "-token") {
			return cookie
		}
	}
	p.tb.Fatal("there is no session")
	return nil
}

func claimsOf(t *testing.T, token string) jwt.MapClaims {
	t.Helper()
	claims := jwt.MapClaims{}
	if _, _, err := jwt.NewParser().ParseUnverified(token, claims); err != nil || claims["sub"] == nil {
		t.Fatalf("%q has no subject (%v)", token, err)
	}
	return claims
}

func TestSiteUnitsAreValid(t *testing.T) {
	t.Parallel()
	for unit, folder := range map[string]string{"klaerfall.service": "../../bin", "klaerfall-issuer.service": recipes} {
		t.Run(unit, func(t *testing.T) {
			m := machine{T: t, dir: t.TempDir()}
			programs, err := filepath.Abs(folder)
			m.check(err)
			m.adapts(unit, "", "/usr/local/bin", programs)
			// It only remarks on an unknown key.
			if out, err := m.command("systemd-analyze", "verify", "./"+unit).CombinedOutput(); err != nil || bytes.Contains(out, []byte(unit)) {
				t.Errorf("%v:\n%s", err, out)
			}
		})
	}
}
