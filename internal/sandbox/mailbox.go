package sandbox

import (
	"context"
	"io"
	"net"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
)

// ServeSMTP takes mail for any address on ln, without authentication or TLS,
// and passes none of it on. It closes ln, and returns nil after [Market.Close].
func (m *Market) ServeSMTP(ln net.Listener) error {
	defer func() { _ = ln.Close() }()
	m.mu.Lock()
	closed := m.closed
	m.listeners = append(m.listeners, ln)
	m.mu.Unlock()
	if closed {
		return nil
	}
	return m.mailbox.Serve(ln)
}

func (m *Market) newMailbox() *smtp.Server {
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return &mailSession{market: m}, nil
	}))
	server.Domain = "sandbox.example"
	server.MaxMessageBytes = maxRequestBytes
	server.MaxRecipients = 50
	server.ReadTimeout = time.Minute
	server.WriteTimeout = time.Minute
	return server
}

// A mailSession is one SMTP connection and the envelope that it is filling in.
type mailSession struct {
	market *Market
	from   string
	to     []string
}

func (s *mailSession) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, to)
	return nil
}

// Data stores a letter for each recipient, together with what the partners
// among them do about it, before the sender is told that the mail was taken.
func (s *mailSession) Data(r io.Reader) error {
	subject, body, err := readMail(r)
	if err != nil {
		return err
	}
	return s.market.update(context.Background(), func(t *turn) error {
		for _, to := range s.to {
			t.entry.Mail = append(t.entry.Mail, letter{From: s.from, To: to, Subject: subject, Body: body})
			if mpid, ok := partnerAt(to); ok {
				t.read(mpid, subject)
			}
		}
		return nil
	})
}

func (s *mailSession) Reset()        { s.from, s.to = "", nil }
func (s *mailSession) Logout() error { return nil }

// Address returns the mail address of the partner mpid. Its domain is reserved
// for examples, so mail to it reaches nobody outside the practice market.
func Address(mpid string) string { return "marktkommunikation@" + mpid + ".example" }

// partnerAt is the inverse of [Address].
func partnerAt(address string) (mpid string, ok bool) {
	_, domain, _ := strings.Cut(address, "@")
	mpid, _, _ = strings.Cut(domain, ".")
	return mpid, strings.EqualFold(address, Address(mpid))
}
