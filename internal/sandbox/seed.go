package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// DefaultSelf is an invented MP-ID for the balance responsible party who practises.
const DefaultSelf = "9900000000011"

// The seeded partners. Their MP-IDs are invented, with valid check digits.
const (
	biko        = "9900000001019" // settlement coordinator
	uenb        = "9900000001027" // transmission operator
	nbSound     = "9900000001035" // grid operators, named for their part in the seed
	nbContrl12  = "9900000001043"
	nbZ10       = "9900000001051"
	nbZ29       = "9900000001069"
	nbStranger  = "9900000001077"
	nbSilent    = "9900000001085"
	gasOperator = "9800000001102"
)

var stromPartners = []string{biko, uenb, nbSound, nbContrl12, nbZ10, nbZ29, nbStranger, nbSilent}

// companies names them. Each name is made of a German word for something made up.
var companies = map[string]string{
	biko:       "Beispiel-Bilanzkoordination GmbH",
	uenb:       "Fantasie-Übertragungsnetz AG",
	nbSound:    "Stadtwerke Musterstadt Netz GmbH",
	nbContrl12: "Netzgesellschaft Irgendwo mbH",
	nbZ10:      "Elektrizitätswerk Beispielhausen eG",
	nbZ29:      "Gemeindewerke Probedorf",
	nbStranger: "Wolkenkuckucksheim Netze GmbH",
	nbSilent:   "Überlandwerk Nirgendwo GmbH & Co. KG",
	nbNew:      "Stadtwerke Phantasiestadt GmbH",
	nbAsking:   "Netzbetrieb Märchental GmbH",
	nbUnclear:  "Energieversorgung Utopia AG",
}

// Seed archives and queues the last four hours of the balance responsible party
// self: mostly sound exchanges, four rejections, an overdue answer and one that
// self owes. It does nothing if the market has been seeded for self before.
func (m *Market) Seed(self string) error {
	return m.update(context.Background(), func(t *turn) error { return t.seed(self) })
}

// Past is the seed as EDIFACT files, each received at the time in its UNB.
type Past struct {
	Files [][]byte `json:"files"`
	// Answers holds the CONTRL and APERAK files that answer those.
	Answers [][]byte `json:"answers"`
}

// SeedPast is [Market.Seed] for a caller whose Flush would make old files look
// new. It queues nothing and returns the files instead, the same ones on every
// call. They must not be changed.
func (m *Market) SeedPast(ctx context.Context, self string) (past Past, err error) {
	err = m.update(ctx, func(t *turn) error {
		past = t.state.past
		if err := t.seed(self); err != nil || t.entry.Seeded == "" {
			return err
		}
		for _, f := range t.entry.Archived {
			past.Files = append(past.Files, f.Bytes())
		}
		past.Answers = slices.DeleteFunc(t.entry.Queued, func(queued []byte) bool {
			return slices.ContainsFunc(past.Files, func(file []byte) bool { return bytes.Equal(file, queued) })
		})
		t.entry.Queued, t.entry.Past = nil, &past
		return nil
	})
	return past, err
}

func (t *turn) seed(self string) error {
	if err := ident.CheckMPID(self); err != nil {
		return fmt.Errorf("sandbox: cannot seed for %q: %w", self, err)
	}
	switch {
	case wire.IsGas(self) || companies[self] != "":
		return fmt.Errorf("sandbox: cannot seed for %s: it takes a Strom MP-ID that no seeded partner has, such as %s", self, DefaultSelf)
	case t.state.seeded == self:
		return nil
	case t.state.seeded != "":
		return fmt.Errorf("sandbox: cannot seed for %s: this market was seeded for %s", self, t.state.seeded)
	}
	t.entry.Seeded = self
	day := morning{turn: t, self: self, clock: t.now.Add(-4 * time.Hour)}
	day.introductions()
	day.routine()
	day.rejections()
	day.deadlines()
	return nil
}

// introductions give Klärfall each partner's name, role and contact.
func (d *morning) introductions() {
	for i, partner := range stromPartners {
		pid := "37001"
		switch partner {
		case biko:
			pid = "37004"
		case uenb:
			pid = "37005"
		}
		f := theirPARTIN(partner, d.self, pid)
		f.Phone = fmt.Sprintf("+493023125%03d", 100+i) // from a block that is kept free for films
		d.exchange(f, Script{})
	}
}

// routine is what went well. No file here may go to a partner who rejects one
// below, or it could be taken for the replacement.
func (d *morning) routine() {
	for _, f := range []wire.File{
		d.partin(biko),
		d.partin(uenb),
		d.partin(nbSound),
		d.partin(gasOperator),
		d.ours(nbSound, "UTILMD", "55071", 11, 12),
		d.ours(nbSound, "UTILMD", "55072", 13),
		d.ours(nbSound, "ORDERS", "17203", 11),
		d.ours(biko, "ORDERS", "17204", 14),
		d.ours(uenb, "ORDERS", "17207", 15),
		d.theirs(uenb, "MSCONS", "13003", 15, 16),
		d.theirs(biko, "MSCONS", "13003", 14),
		d.theirs(nbSound, "UTILMD", "55067", 11),
	} {
		d.exchange(f, Script{})
	}
}

// rejections are past faults, so those partners accept a resend. Only the one
// who does not know us needs a mail first.
func (d *morning) rejections() {
	d.exchange(d.partin(nbContrl12), Script{Behaviour: Reject, Code: "12"})

	d.rejectOne(d.ours(nbZ10, "UTILMD", "55071", 21, 22, 23), 1, "Z10",
		"Zählpunkt ist uns nicht bekannt. Bitte prüfen Sie die Angabe und übermitteln Sie den Vorgang erneut.")
	d.rejectOne(d.ours(nbZ29, "UTILMD", "55071", 31), 0, "Z29",
		"Für die Zuordnungsermächtigung fehlt das Bilanzierungsgebiet.")

	stranger := Script{Behaviour: UnknownSender, Relents: true, Reply: "confirmed"}
	d.script(nbStranger, stranger)
	d.exchange(d.partin(nbStranger), stranger)
}

// deadlines are the two files without an answer, timed by the market's rules.
func (d *morning) deadlines() {
	silent := Script{Behaviour: Silent, Relents: true}
	d.script(nbSilent, silent)
	overdue := d.ours(nbSilent, "ORDERS", "17203", 41)
	overdue.Reference = d.reference()
	overdue.At = lastReceipt(overdue.Type, d.now, func(due time.Time) bool {
		return deadline.Tolerated(due).Before(d.now.Add(-30 * time.Minute))
	})
	d.answer(d.handOver(overdue), silent, overdue.At)

	owed := d.theirs(biko, "UTILMD", "55062", 42)
	owed.Reference = d.reference()
	owed.At = lastReceipt(owed.Type, d.now, func(due time.Time) bool {
		return due.Before(d.now.Add(15 * time.Minute))
	})
	d.handOver(owed)
}
