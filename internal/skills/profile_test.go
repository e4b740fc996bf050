package skills_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// describing is the grid operator's PARTIN, with these segments about itself.
func describing(reference string, at time.Time, segments ...string) []byte {
	p := inbound(partin(reference, at))
	p.PID, p.Email = "37001", ""
	return edited(p.Bytes(), "UNS+D'", "UNS+D'"+strings.Join(segments, "'")+"'")
}

func (s *site) profile() (partner.Card, []edifact.Contact) {
	s.t.Helper()
	r := facts.NewReader(s.db)
	p, err := s.mako.Profile(s.t.Context(), r, grid)
	must(s.t, err)
	contacts, err := p.Contacts(s.t.Context(), r)
	must(s.t, err)
	return p.PARTIN.Card, contacts
}

func TestTheLatestPARTINReplacesAllOfAnEarlierOneInAnyOrder(t *testing.T) {
	files := [][]byte{
		describing("P1", minute(-20), "NAD+DDM+++Altes Netz", "NAD+Z11", "COM+alt@grid.example:EM", "NAD+Z12", "COM+1:TE"),
		describing("P2", minute(-10),
			"NAD+Z21+++Bilanzierung", "CTA+IC+:Team Bilanz", "COM+bilanz@grid.example:EM",
			"NAD+DDM+++Stadtwerke:Musterstadt GmbH::::Z02",
			"NAD+Z10+++Rechenzentrum", "CTA+IC+:Team EDI", "COM+?+4930:TE", "COM+edi@grid.example:EM"),
	}
	for range 2 {
		s := newSite(t)
		s.ingest(files...)
		card, contacts := s.profile()
		if diff := cmp.Diff([]any{
			partner.Card{"name": "Stadtwerke Musterstadt GmbH", "role": "NB", "email": "edi@grid.example", "contact": "Team EDI", "phone": "+4930"},
			[]edifact.Contact{{Topic: "Z21", Name: "Team Bilanz", Email: "bilanz@grid.example"}, {Topic: "Z10", Name: "Team EDI", Email: "edi@grid.example", Phone: "+4930"}},
		}, []any{card, contacts}); diff != "" {
			t.Error(diff)
		}

		s.ingest(describing("P3", minute(-5), "NAD+DDM+++Neues Netz"))
		if card, contacts = s.profile(); card[partner.Email] != "" || contacts != nil {
			t.Errorf("a PARTIN without contacts leaves %v and %v", card, contacts)
		}
		slices.Reverse(files)
	}
}

func TestAChaseTakesANoteAndOneBareAddress(t *testing.T) {
	s := newSite(t)
	preview := func(to, note string) (connector.Preview, error) {
		arguments := canon.JSON(mako.Chase{Envelope: mako.Envelope{To: to, Sender: us, Note: note}, Receiver: grid, Reference: "P1"})
		must(t, s.mako.Chase.Validate(arguments))
		return s.mako.Chase.Preview(t.Context(), arguments)
	}
	plan, err := preview("desk@grid.example", " Wie besprochen.\r\nDanke! ")
	must(t, err)
	wantText(t, plan.Content, "erneut.\n\nWie besprochen.\nDanke!\n\nFreundliche Grüße")
	_, err = preview("desk@grid.example", strings.Repeat("ä", 1000))
	must(t, err)

	for _, c := range [][2]string{
		{""}, {"Desk <desk@grid.example>"}, {"a@grid.example, b@grid.example"}, {"a@grid.example\nBcc: b@grid.example"}, {"a\u200b@grid.example"},
		{"desk@grid.example", strings.Repeat("ä", 1001)}, {"desk@grid.example", "a\u202eb"},
	} {
		if _, err := preview(c[0], c[1]); !errors.Is(err, connector.ErrRefused) {
			t.Errorf("%.40q gave %v", c, err)
		}
	}
}
