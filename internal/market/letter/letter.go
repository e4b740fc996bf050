// Package letter reads a partner's mail as people and their programs send it.
package letter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jhillyerd/enmime/v2"

	"github.com/klaerfall/klaerfall/internal/market/ident"
)

// These limits are ours.
const (
	// MaxSize is in bytes, attachments included.
	MaxSize = 25 << 20
	// MaxText is how many characters of what the sender wrote are kept.
	MaxText        = 4000
	maxLine        = 200
	maxAttachments = 10
	maxTags        = 10
)

// ErrNoMail means that reading the same bytes again cannot help.
var ErrNoMail = errors.New("it is no mail that can be read; save it from the mail program as .eml, with its headers")

// ErrTooLarge is the error of a mail with more than [MaxSize].
var ErrTooLarge = errors.New("the mail has more than 25 MB; forward it without its attachments")

// A Letter is what a mail comes down to. Its attachments and its quoted history are not kept.
type Letter struct {
	From    string    `json:"from" jsonschema:"The sender's bare address."`
	Subject string    `json:"subject,omitempty" jsonschema:"The subject line."`
	Date    time.Time `json:"date,omitzero" jsonschema:"When it was written. By default when the event is admitted."`
	Text    string    `json:"text,omitempty" jsonschema:"What the sender wrote, as plain text and without quoted history. At most 4000 characters count."`
	// MPIDs come from all of the mail, since a reply often has ours only in what it quotes.
	MPIDs       []string `json:"mp_ids,omitempty" jsonschema:"The MP-IDs that it is about. It is a partner's reply if exactly one is not ours."`
	Attachments []string `json:"attachments,omitempty" jsonschema:"The names of its attachments."`
	Automatic   bool     `json:"automatic,omitzero" jsonschema:"Whether its headers say that a program wrote it."`
	Bounce      bool     `json:"bounce,omitzero" jsonschema:"Whether it is a mail server's report that a delivery has failed for good."`
}

// Read reads one mail in the form of RFC 5322.
func Read(r io.Reader) (Letter, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	switch {
	case err != nil:
		return Letter{}, err
	case len(raw) > MaxSize:
		return Letter{}, ErrTooLarge
	}
	env, err := enmime.ReadEnvelope(bytes.NewReader(bytes.TrimLeft(raw, "\uFEFF\r\n")))
	if err != nil || env.GetHeader("From") == "" {
		return Letter{}, ErrNoMail
	}
	l := Letter{Subject: env.GetHeader("Subject"), Text: ownWords(env.Text), From: env.GetHeader("From")}
	if from, _ := env.AddressList("From"); len(from) > 0 {
		l.From = from[0].Address
	}
	l.Date, _ = env.Date() // without one, the mail counts from its arrival
	submitted := strings.ToLower(env.GetHeader("Auto-Submitted"))
	l.Automatic = submitted != "" && submitted != "no" || env.GetHeader("X-Autoreply") != ""
	l.Bounce = env.GetHeader("X-Failed-Recipients") != ""
	quoted := []string{env.Text}
	for _, part := range env.Root.DepthMatchAll(func(p *enmime.Part) bool { return p.FirstChild == nil }) {
		switch part.ContentType {
		case "message/delivery-status":
			l.Bounce = l.Bounce || failedAction.Match(part.Content)
		case "message/rfc822", "text/rfc822-headers":
			quoted = append(quoted, string(part.Content))
		default:
			if part.FileName != "" && part.Disposition != "inline" {
				l.Attachments = append(l.Attachments, part.FileName)
			}
		}
	}
	l.MPIDs = mpids(l.Subject, strings.Join(quoted, "\n"))
	return l.Trimmed(), nil
}

var failedAction = regexp.MustCompile(`(?mi)^Action: *failed`)

// Trimmed returns the letter within our limits, and with nothing in it that a reader could not see.
func (l Letter) Trimmed() Letter {
	line := func(text string) string { return visible(strings.Join(strings.Fields(text), " "), maxLine) }
	l.From, l.Subject, l.Text, l.Date = line(l.From), line(l.Subject), visible(l.Text, MaxText), l.Date.UTC()
	if year := l.Date.Year(); year < 0 || year > 9999 { // it has no form in JSON
		l.Date = time.Time{}
	}
	l.Attachments = slices.Clone(l.Attachments[:min(len(l.Attachments), maxAttachments)])
	for i, name := range l.Attachments {
		l.Attachments[i] = line(name)
	}
	return l
}

func visible(text string, limit int) string {
	return strings.TrimSpace(fmt.Sprintf("%.*s", limit, strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || unicode.IsPrint(r):
			return r
		case r != '\r' && unicode.IsSpace(r):
			return ' '
		}
		return -1
	}, text)))
}

// Tag is what the subject of a mail of ours begins with, so that a reply names the partner.
func Tag(mpid string) string { return "[MP-ID " + mpid + "]" }

var (
	tagged = regexp.MustCompile(`\[MP-ID[\s_](?:>\s*)*(\d{13})\]`)
	digits = regexp.MustCompile(`\b\d{13}\b`)
)

// mpids goes by our tag in the subject, else by that in what is quoted, and else by any valid MP-ID.
func mpids(subject, body string) (found []string) {
	for _, text := range []string{subject, body} {
		for _, m := range tagged.FindAllStringSubmatch(text, maxTags) {
			found = append(found, m[1])
		}
		if len(found) > 0 {
			break
		}
	}
	if len(found) == 0 {
		found = slices.DeleteFunc(digits.FindAllString(subject+"\n"+body, 100), func(id string) bool { return ident.CheckMPID(id) != nil })
	}
	slices.Sort(found)
	return slices.Compact(found)
}
