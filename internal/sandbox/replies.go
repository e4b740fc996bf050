package sandbox

import (
	"fmt"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// replies holds what a partner can be scripted to write back.
var replies = map[string]string{
	"confirmed":       "vielen Dank. Wir haben Sie als Marktpartner angelegt.",
	"in_progress":     "Ihre Anfrage ist in Bearbeitung. Wir melden uns.",
	"needs_data":      "für die Anlage benötigen wir noch Ihren Bilanzkreis und Ihr Kontaktdatenblatt.",
	"needs_contract":  "bitte senden Sie uns zunächst die Zuordnungsvereinbarung unterzeichnet zurück.",
	"other_address":   "bitte wenden Sie sich künftig an neu@partner.example.",
	"not_responsible": "für dieses Netzgebiet sind wir nicht zuständig.",
	"out_of_office":   "ich bin bis Montag nicht im Büro.",
	"bounce":          "Ihre Nachricht konnte nicht zugestellt werden.",
	"other":           "das hatten wir doch neulich am Telefon besprochen, oder?",
}

// writeBack has a partner write back, and quote the subject as mail programs do.
func (t *turn) writeBack(mpid, subject, kind string, at time.Time) {
	t.queue(fmt.Appendf(nil, "From: %s\r\nSubject: %s\r\nDate: %s\r\nContent-Type: text/plain; charset=utf-8\r\n\r\nGuten Tag,\r\n\r\n%s\r\n\r\nFreundliche Grüße\r\nMP-ID %s\r\n",
		Address(mpid), mime.QEncoding.Encode("utf-8", "AW: "+subject), at.Format(time.RFC1123Z), replies[kind], mpid))
}

// A promise is what a party does once it gets a mail whose subject has a word in it.
type promise struct {
	Party  string       `json:"party"`
	Word   string       `json:"word"`
	Files  []wire.File  `json:"files,omitempty"`
	Events []CloudEvent `json:"events,omitempty"`
}

// read is what a mail does to the party mpid.
func (t *turn) read(mpid, subject string) {
	if kind := t.state.scripts[mpid].Reply; kind != "" {
		t.writeBack(mpid, subject, kind, t.now)
	}
	t.relent(mpid)
	for i, p := range t.state.promises {
		if p.Party != mpid || !strings.Contains(subject, p.Word) || slices.Contains(t.entry.Kept, i) {
			continue
		}
		t.entry.Kept = append(t.entry.Kept, i)
		for _, f := range p.Files {
			t.receive(f, t.now)
		}
		for _, e := range p.Events {
			t.publish(e.Type, e.Data)
		}
	}
}
