package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/sandbox"
)

const (
	settingsFile   = "settings.json"
	defaultAddress = "127.0.0.1:8470"
)

// settings let a directory resume as it was. With the same addresses, the URLs
// and tokens from before a restart go on working.
type settings struct {
	Self        string `json:"self"`
	Empty       bool   `json:"empty"`
	Specialists bool   `json:"specialists,omitzero"`
	API         string `json:"api"`
	Market      string `json:"market"`
	Issuer      string `json:"issuer"`
}

func loadSettings(o Options) (*settings, error) {
	s := &settings{Empty: o.Empty}
	text, err := os.ReadFile(filepath.Join(o.Dir, settingsFile))
	if err == nil {
		err = json.Unmarshal(text, s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be resumed: %w; remove it, or choose another --data", o.Dir, err)
	}
	if s.Self != "" && o.Self != "" && s.Self != o.Self {
		return nil, fmt.Errorf("%s is the demo of %s; leave --self out, or choose another --data", o.Dir, s.Self)
	}
	if o.Empty && !s.Empty {
		return nil, fmt.Errorf("%s holds the seeded morning already; leave --empty out, or choose another --data", o.Dir)
	}
	if o.Specialists && !s.Specialists && s.API != "" {
		return nil, fmt.Errorf("%s was begun without specialists; leave --specialists out, or choose another --data", o.Dir)
	}
	s.Specialists = s.Specialists || o.Specialists
	s.Self = cmp.Or(s.Self, o.Self, sandbox.DefaultSelf)
	if err := ident.CheckMPID(s.Self); errors.Is(err, ident.ErrForm) {
		return nil, fmt.Errorf("--self %s: %w", s.Self, err)
	}
	return s, nil
}

func (s *settings) save(dir string) error { return writeJSON(filepath.Join(dir, settingsFile), s) }

func writeJSON(path string, v any) error {
	text, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(text, '\n'), 0o600)
}

type ports struct {
	api, market, issuer, mail net.Listener
}

// listen opens the API where it was asked for, and everything else where it
// was before or, failing that, on any free port.
func (s *settings) listen(ctx context.Context, asked string) (*ports, error) {
	const anyPort = "127.0.0.1:0"
	var errs []error
	open := func(addresses ...string) (ln net.Listener) {
		var err error
		for _, address := range addresses {
			if ln, err = new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(address, anyPort)); err == nil {
				return ln
			}
		}
		errs = append(errs, err)
		return nil
	}

	api := []string{cmp.Or(s.API, defaultAddress), anyPort}
	if asked != "" {
		host, port, err := net.SplitHostPort(asked)
		host = cmp.Or(host, "127.0.0.1")
		if err != nil || host != "localhost" && !net.ParseIP(host).IsLoopback() {
			return nil, fmt.Errorf("--listen %s: the demo signs anyone in, so it takes only a loopback address such as %s", asked, defaultAddress)
		}
		api = []string{net.JoinHostPort(host, port)}
		if port == "0" && strings.HasPrefix(s.API, host+":") {
			api = append([]string{s.API}, api...)
		}
	}
	p := &ports{open(api...), open(s.Market, anyPort), open(s.Issuer, anyPort), open(anyPort)}
	if err := errors.Join(errs...); err != nil {
		p.close()
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.API, s.Market, s.Issuer = p.api.Addr().String(), p.market.Addr().String(), p.issuer.Addr().String()
	return p, nil
}

func (p *ports) close() {
	for _, ln := range []net.Listener{p.api, p.market, p.issuer, p.mail} {
		if ln != nil {
			_ = ln.Close()
		}
	}
}

func url(ln net.Listener) string { return "http://" + ln.Addr().String() }

func port(ln net.Listener) int { return ln.Addr().(*net.TCPAddr).Port }
