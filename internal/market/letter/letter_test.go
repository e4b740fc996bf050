package letter_test

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/letter"
)

const (
	partner = "9900000000029"
	head    = "From: Marktkommunikation <mako@grid.example>\nDate: Mon, 14 Dec 2026 09:05:00 +0100\n"
	tagged  = head + "Subject: AW: [MP-ID " + partner + "] Aufnahme\n"
	plain   = tagged + "Content-Type: text/plain; charset=utf-8\n\n"
	ours    = "Bitte richten Sie uns ein. MP-ID: 9900000000011"
	words   = "Wir haben Sie angelegt. Grüße"
)

func read(t *testing.T, raw string) letter.Letter {
	t.Helper()
	l, err := letter.Read(strings.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestMailAsPeopleSendItGivesTheSendersOwnWords(t *testing.T) {
	for name, raw := range map[string]string{
		"plain":            plain + words,
		"CRLF and a mark":  "\uFEFF" + strings.ReplaceAll(plain+words+"\n", "\n", "\r\n"),
		"Latin-1":          tagged + "Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nWir haben Sie =\nangelegt. Gr=FC=DFe",
		"base64":           tagged + "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(words)),
		"HTML only":        tagged + "Content-Type: text/html; charset=utf-8\n\n<html><style>p{}</style><p>Wir haben Sie angelegt. Gr&uuml;&szlig;e</p><blockquote>" + ours + "</blockquote>",
		"Outlook in HTML":  tagged + "Content-Type: text/html; charset=utf-8\n\n<p>" + words + "</p><div><b>Von:</b> BKV<br><b>Gesendet:</b> Montag<br></div><p>" + ours + "</p>",
		"Outlook":          plain + words + "\n\nVon: BKV <mako@bkv.example>\nGesendet: Montag, 14. Dezember 2026\n\n" + ours,
		"original message": plain + words + "\n\n-----Original Message-----\nFrom: BKV\n\n" + ours,
		"quoted below":     plain + words + "\n\nAm 11.12.2026 um 09:00 schrieb BKV:\n> " + ours,
		"quoted above":     plain + "On Fri, 11 Dec 2026 at 09:00, BKV <mako@bkv.example>\nwrote:\n> " + ours + "\n\n" + words,
		"hidden letters":   plain + "Wir haben Sie an\u200bgelegt.\u202e Grüße",
		"tag only quoted":  head + "Subject: Ticket 4711\nContent-Type: text/plain; charset=utf-8\n\n" + words + "\n> Betreff: [MP-ID " + partner + "] Aufnahme\n> " + ours,
		"with an attachment": tagged + "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=utf-8\n\n" + words +
			"\n--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=blatt.pdf\n\n%PDF nicht angelegt\n--b--\n",
	} {
		l := read(t, raw)
		if l.Text != words || l.From != "mako@grid.example" || !slices.Equal(l.MPIDs, []string{partner}) || l.Date.Hour() != 8 || l.Automatic || l.Bounce {
			t.Errorf("%s gives %+v", name, l)
		}
		if has := slices.Equal(l.Attachments, []string{"blatt.pdf"}); has != strings.Contains(name, "attachment") {
			t.Errorf("%s has the attachments %q", name, l.Attachments)
		}
	}
}

func TestABounceNamesThePartnerThatWeWroteToAndADelayIsNone(t *testing.T) {
	for action, want := range map[string]bool{"failed": true, "delayed": false} {
		l := read(t, "From: MAILER-DAEMON@grid.example\nSubject: Report\nAuto-Submitted: auto-replied\nContent-Type: multipart/report; boundary=b\n\n"+
			"--b\n\nSorry.\n--b\nContent-Type: message/delivery-status\n\nAction: "+action+"\n"+
			"--b\nContent-Type: text/rfc822-headers\n\nSubject: [MP-ID "+partner+"] Aufnahme\n--b--\n")
		if l.Bounce != want || !l.Automatic || !slices.Equal(l.MPIDs, []string{partner}) {
			t.Errorf("%s gives %+v", action, l)
		}
	}
}

func TestWhatIsNoMailOrTooLargeIsRefused(t *testing.T) {
	for raw, want := range map[string]error{
		"": letter.ErrNoMail, "%PDF-1.7\n": letter.ErrNoMail, "UNB+UNOC:3+1+2'": letter.ErrNoMail, "\xd0\xcf\x11\xe0": letter.ErrNoMail,
		plain + strings.Repeat("x", letter.MaxSize): letter.ErrTooLarge,
	} {
		if _, err := letter.Read(strings.NewReader(raw)); !errors.Is(err, want) {
			t.Errorf("%.20q gives %v", raw, err)
		}
	}
	if l := read(t, plain+strings.Repeat("ä", 2*letter.MaxText)); utf8.RuneCountInString(l.Text) != letter.MaxText {
		t.Errorf("%d bytes of text are kept", len(l.Text))
	}
}
