package smtp_test

import (
	"context"
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/port/mail/smtp"
)

var message = mail.Message{
	From:    "Klärfall <desk@supplier.example>",
	To:      "edi@grid.example",
	Subject: "Rückfrage zur Übertragungsdatei " + strings.Repeat("0815 ", 20) + "vom 2. März",
	Body:    "Grüße, 5 €\n.\nRCPT TO:<other@grid.example>\n" + strings.Repeat("ä", 2000) + "\n",
	ID:      "case-7.1",
}

// errInDoubt stands for any error that is none of the port's.
var errInDoubt = errors.New("in doubt")

func wantSend(ctx context.Context, t *testing.T, config smtp.Config, m mail.Message, want error) {
	t.Helper()
	client, err := smtp.New(config)
	must(t, err)
	err = client.Send(ctx, m)
	verdict := err
	if err != nil && !errors.Is(err, mail.ErrNotSent) && !errors.Is(err, mail.ErrRefused) {
		verdict = errInDoubt
	}
	if !errors.Is(verdict, want) {
		t.Fatalf("Send = %v, want %v", err, want)
	}
}

func TestMessageArrivesAsWritten(t *testing.T) {
	for _, mode := range []string{"starttls", "tls", "none"} {
		t.Run(mode, func(t *testing.T) {
			s := startServer(t, mode, nil)
			wantSend(t.Context(), t, s.config, message, nil)
			got := <-s.received
			if got.from != "desk@supplier.example" || got.to != message.To || got.encrypted != (mode != "none") {
				t.Errorf("from %q to %q, encrypted: %t", got.from, got.to, got.encrypted)
			}
			parsed, err := netmail.ReadMessage(strings.NewReader(got.content))
			must(t, err)
			for name, want := range map[string]string{
				"From":         message.From,
				"Subject":      message.Subject,
				"Message-ID":   "<case-7.1@supplier.example>",
				"Content-Type": "text/plain; charset=UTF-8",
			} {
				if got, err := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get(name)); got != want {
					t.Errorf("%s is %q (%v), want %q", name, got, err, want)
				}
			}
			body, err := io.ReadAll(quotedprintable.NewReader(parsed.Body))
			must(t, err)
			if got := strings.ReplaceAll(string(body), "\r\n", "\n"); got != message.Body {
				t.Errorf("the body is %q, want %q", got, message.Body)
			}
		})
	}
}

func TestOutcomes(t *testing.T) {
	for name, test := range map[string]struct {
		script script
		want   error
	}{
		"sender deferred":       {script{"mail": reply(451)}, mail.ErrNotSent},
		"sender rejected":       {script{"mail": reply(550)}, mail.ErrRefused},
		"recipient deferred":    {script{"rcpt": reply(450)}, mail.ErrNotSent},
		"recipient rejected":    {script{"rcpt": reply(550)}, mail.ErrRefused},
		"content deferred":      {script{"dot": reply(452)}, mail.ErrNotSent},
		"content rejected":      {script{"dot": reply(554)}, mail.ErrRefused},
		"lost before the dot":   {script{"rcpt": hangUp}, mail.ErrNotSent},
		"lost after the dot":    {script{"dot": hangUp}, errInDoubt},
		"odd reply to the dot":  {script{"dot": reply(354)}, errInDoubt},
		"lost after acceptance": {script{"accepted": hangUp}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, "none", test.script)
			wantSend(t.Context(), t, s.config, message, test.want)
			if n := s.connected.Load(); n != 1 {
				t.Errorf("it connected %d times", n)
			}
		})
	}
}

func TestCancelledWhileWaiting(t *testing.T) {
	for step, want := range map[string]error{"rcpt": mail.ErrNotSent, "dot": errInDoubt} {
		ctx, cancel := context.WithCancel(t.Context())
		s := startServer(t, "none", script{step: func(net.Conn) error {
			cancel()
			<-t.Context().Done()
			return nil
		}})
		wantSend(ctx, t, s.config, message, want)
		cancel()
	}
}

func TestNothingIsSentOverABadConnection(t *testing.T) {
	for name, test := range map[string]struct {
		mode   string
		change func(*smtp.Config)
	}{
		"wrong password":         {"starttls", func(c *smtp.Config) { c.Password = "wrong" }},
		"untrusted for STARTTLS": {"starttls", func(c *smtp.Config) { c.RootCAs = nil }},
		"untrusted for TLS":      {"tls", func(c *smtp.Config) { c.RootCAs = nil }},
		"STARTTLS not offered":   {"none", func(c *smtp.Config) { c.TLS = "" }},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, test.mode, nil)
			test.change(&s.config)
			wantSend(t.Context(), t, s.config, message, mail.ErrNotSent)
			if len(s.received) > 0 {
				t.Error("the server has got the mail")
			}
		})
	}
	t.Run("nobody listens", func(t *testing.T) {
		var config smtp.Config
		t.Run("start and stop", func(t *testing.T) { config = startServer(t, "none", nil).config })
		wantSend(t.Context(), t, config, message, mail.ErrNotSent)
	})
}

func TestBadMessagesAreRefusedUnsent(t *testing.T) {
	const bcc = "Bcc: other@grid.example"
	s := startServer(t, "none", nil)
	for name, change := range map[string]func(*mail.Message){
		"CRLF in the subject":   func(m *mail.Message) { m.Subject = "a\r\n" + bcc },
		"LF in the subject":     func(m *mail.Message) { m.Subject = "a\n" + bcc },
		"CR in the subject":     func(m *mail.Message) { m.Subject = "a\r" + bcc },
		"CRLF in the sender":    func(m *mail.Message) { m.From += "\r\n" + bcc },
		"CRLF in the recipient": func(m *mail.Message) { m.To += "\r\n" + bcc },
		"CRLF in the id":        func(m *mail.Message) { m.ID += "\r\n" + bcc },
		"LF after the id":       func(m *mail.Message) { m.ID += "\n" },
		"a bracket in the id":   func(m *mail.Message) { m.ID += ">" },
		"two recipients":        func(m *mail.Message) { m.To += ", other@grid.example" },
		"no recipient":          func(m *mail.Message) { m.To = "" },
		"no domain":             func(m *mail.Message) { m.From = "desk" },
		"a body in Latin-1":     func(m *mail.Message) { m.Body = "Gr\xfc\xdfe" },
	} {
		t.Run(name, func(t *testing.T) {
			m := message
			change(&m)
			wantSend(t.Context(), t, s.config, m, mail.ErrRefused)
		})
	}
	if n := s.connected.Load(); n > 0 {
		t.Errorf("it connected %d times", n)
	}
}

func TestEncodedLineBreakAddsNoHeader(t *testing.T) {
	s := startServer(t, "none", nil)
	m := message
	m.To = "=?utf-8?q?a=0D=0ABcc=3A_other?= <edi@grid.example>"
	wantSend(t.Context(), t, s.config, m, nil)
	if got := <-s.received; strings.Contains(got.content, "\nBcc") || got.to != "edi@grid.example" {
		t.Errorf("%s got:\n%s", got.to, got.content)
	}
}

// New sends nothing, so none of these hosts is contacted.
func TestConfig(t *testing.T) {
	for config, field := range map[smtp.Config]string{
		{}:                                       "host",
		{Host: "mail.example", TLS: "none"}:      "tls",
		{Host: "mail.example", TLS: "ssl"}:       "tls",
		{Host: "mail.example", Port: 70000}:      "port",
		{Host: "mail.example", Username: "user"}: "username",
	} {
		if _, err := smtp.New(config); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("New(%+v) = %v, want an error about %s", config, err, field)
		}
	}
}

func TestProbeSignsInAndSendsNothing(t *testing.T) {
	s := startServer(t, "starttls", script{"mail": func(net.Conn) error { t.Error("a mail was begun"); return nil }})
	for password, accepted := range map[string]bool{"secret": true, "wrong": false} {
		s.config.Password = password
		client, err := smtp.New(s.config)
		must(t, err)
		if err := client.Probe(t.Context()); (err == nil) != accepted {
			t.Errorf("with the password %q, Probe = %v", password, err)
		}
	}
}
