// Package setup gets a site to its first start: it writes the configuration of
// `klaerfall serve` from a few answers, and checks one that is written.
package setup

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/auth"
)

// lookBack is ours. It is how many days before the first start a rejection still opens a case.
const lookBack = 7

// Answers are what a configuration is written from.
type Answers struct {
	Self                []string
	URL, Issuer, Client string
	Folders             []string
	WatchFrom           calendar.Date
	Data, Listen        string
	Mail                MailAnswers
}

// MailAnswers has no Host if there is to be no mail.
type MailAnswers struct {
	Host, Port, From, To, User string
	// PasswordFile exists already. Without it, Password goes into a new one.
	PasswordFile, Password string
}

// A Question is answered by its flag, or else by a person.
type Question struct {
	// Flag is empty for a secret, which would stay in the shell's history.
	Flag string
	// Text asks it. Without one, only the flag answers.
	Text string
	// Usage is the flag's.
	Usage   string
	Default string
	// Many says that it takes one answer after the other.
	Many bool

	required bool
	// follows is the flag without which the question makes no sense, and arises tells whether that was answered.
	follows string
	arises  func() bool
	take    func(string) error
}

// Questions returns those that fill a, in the order of asking.
func (a *Answers) Questions(now time.Time) []Question {
	m := &a.Mail
	mail, user := func() bool { return m.Host != "" }, func() bool { return m.User != "" }
	return []Question{
		{Flag: "self", Text: "Your MP-IDs, separated by commas", Usage: "your `MPID`; may repeat", required: true, take: a.takeSelf},
		{Flag: "url", Text: "Where people will open Klärfall", Usage: "the `URL` at which people open Klärfall", Default: "http://localhost:8470", take: a.takeURL},
		{Flag: "issuer", Text: "The URL of your OpenID Connect issuer", Usage: "the `URL` of your OpenID Connect issuer", required: true, take: a.takeIssuer},
		{Flag: "client", Text: "Klärfall's client ID there", Usage: "Klärfall's client `ID` at the issuer", Default: "klaerfall", take: plain(&a.Client)},
		{Flag: "folder", Text: "A folder with EDIFACT that you send or receive", Usage: "a `DIR` with EDIFACT that you send or receive; may repeat", Many: true, take: a.takeFolder},
		{
			Flag: "watch-from", Text: "The first day whose files may open cases", Usage: "the first `DATE` whose files may open cases",
			Default: calendar.DateOf(now).AddDays(-lookBack).String(),
			take:    func(text string) error { return a.WatchFrom.UnmarshalText([]byte(text)) },
		},
		{Flag: "mail-host", Text: "Your mail server, as HOST or HOST:PORT", Usage: "the mail server's `HOST[:PORT]`", take: m.takeHost},
		{Flag: "mail-from", Text: "The address that mail comes from", Usage: "the `ADDRESS` that mail comes from", required: true, follows: "mail-host", arises: mail, take: address(&m.From)},
		{Flag: "mail-to", Text: "A mailbox that hears of waiting cases", Usage: "the `ADDRESS` that hears of waiting cases", follows: "mail-host", arises: mail, take: address(&m.To)},
		{Flag: "mail-user", Text: "The user name at the mail server", Usage: "the user's `NAME` at the mail server", follows: "mail-host", arises: mail, take: plain(&m.User)},
		{Flag: "mail-password-file", Usage: "the `FILE` that holds that user's password", follows: "mail-user", arises: user, take: absolute(&m.PasswordFile)},
		{Text: "Its password, which goes into the file " + passwordFile, required: true, arises: func() bool { return user() && m.PasswordFile == "" }, take: plain(&m.Password)},
		{Flag: "data", Usage: "the `DIR` of the store (default data, beside the configuration)", take: absolute(&a.Data)},
		{Flag: "listen", Usage: "the `ADDR` to listen on (default that of an http URL, or else 127.0.0.1:8470)", take: plain(&a.Listen)},
	}
}

func plain(into *string) func(string) error {
	return func(text string) error { *into = text; return nil }
}

func absolute(into *string) func(string) error {
	return func(text string) (err error) { *into, err = filepath.Abs(text); return err }
}

func address(into *string) func(string) error {
	return func(text string) error { *into = text; return ident.CheckEmail(text) }
}

func (a *Answers) takeSelf(text string) error {
	ids := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	if len(ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return errors.Is(ident.CheckMPID(id), ident.ErrForm) }) {
		return errors.New("an MP-ID has 13 digits; copy yours from the UNB of a file that you have sent")
	}
	a.Self = slices.Compact(slices.Sorted(slices.Values(append(a.Self, ids...))))
	return nil
}

func (a *Answers) takeURL(text string) error {
	a.URL = strings.TrimSuffix(text, "/")
	return app.CheckURL(text)
}

// takeIssuer also takes the address of the discovery document, which is what issuers show for copying.
func (a *Answers) takeIssuer(text string) error {
	a.Issuer = strings.TrimSuffix(text, "/.well-known/openid-configuration")
	if u, err := url.Parse(a.Issuer); err != nil || !auth.Secure(u) || u.User != nil || strings.ContainsAny(text, "?#") {
		return errors.New("write a URL with no user or query, such as https://login.example.com/realms/energy; http is allowed on loopback only")
	}
	return nil
}

func (a *Answers) takeFolder(text string) error {
	// A file manager puts quotes around a path that it copies, and no shell has seen a typed one.
	text = strings.Trim(text, `"'`)
	if rest, found := strings.CutPrefix(text, "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		text = filepath.Join(home, rest)
	}
	path, err := filepath.Abs(text)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("there is no folder %s; correct the path, or create or mount it first", path)
	case err != nil:
		return fmt.Errorf("%s: %s", path, files.Cause(err))
	case !info.IsDir():
		return fmt.Errorf("%s is a file; name the folder that it is in", path)
	case !slices.Contains(a.Folders, path):
		a.Folders = append(a.Folders, path)
	}
	return nil
}

func (m *MailAnswers) takeHost(text string) error {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = text, ""
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if host == "" || strings.ContainsAny(text, "/@ ") || port != "" && (err != nil || number == 0) {
		return errors.New("write the server's name, and its port unless that is 587, such as smtp.example.com:465")
	}
	m.Host, m.Port = host, strings.TrimLeft(port, "0")
	return nil
}
