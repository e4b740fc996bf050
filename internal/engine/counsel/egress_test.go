package counsel_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/port/table"
	"github.com/klaerfall/klaerfall/internal/record/journal"
)

const words = "MaLo " + malo + " unbekannt, fragen Sie kunde@example.com"

// objecting returns a rejection whose text is the value that the partner objects to.
func (s *site) objecting(by, reference, value string) [][]byte {
	files := s.rejection(by, reference, "Z10", value)
	files[1] = bytes.Replace(files[1], []byte("FTX+AAO"), []byte("FTX+ABO"), 1)
	return files
}

func (s *site) rejectWithPersonalData() {
	s.reject(partner, "U1", "Z10", words)
	s.ingest(s.objecting(partner, "U2", malo)...)
	s.advance(gathered)
}

func TestG12AClassLeavesOnlyIfDeclaredAndPermitted(t *testing.T) {
	all := []string{"partner_text", "location", "customer"}
	for name, c := range map[string]struct {
		class, config string
		permits       []string
		plansWithMaLo bool
		read          string
	}{
		"by default":        {class: "market"},
		"without a permit":  {class: "customer"},
		"without the class": {class: "market", permits: all},
		"the text alone":    {class: "partner_text", permits: all, read: "MaLo […] unbekannt, fragen Sie […]"},
		"locations alone":   {class: "location", permits: []string{"location"}, plansWithMaLo: true},
		"everything":        {class: "customer", permits: all, plansWithMaLo: true, read: words},
		"all but what is withheld": {
			class: "customer", permits: all, config: "withhold: {location: models}", read: "MaLo […] unbekannt, fragen Sie kunde@example.com",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, setup{agent: "mode: planned, data_class: " + c.class, permits: c.permits, config: c.config})
			s.rejectWithPersonalData()
			var texts []string
			for _, r := range s.readings {
				if texts = append(texts, r.Messages[0].Text); len(r.Tools) > 0 {
					t.Error("the reading model has tools")
				}
			}
			read := strings.Join(texts, "\n")
			if len(s.planned) != 1 || strings.Contains(text(s.planned...), malo) != c.plansWithMaLo || read != c.read {
				t.Errorf("planned with %s\nand read %q", text(s.planned...), read)
			}
			lacks(t, text(s.planned...), "unbekannt", "kunde", "U1")
		})
	}
}

func TestOneSettingKeepsEverythingFromModels(t *testing.T) {
	s := newSite(t, setup{agent: planned.agent + ", data_class: partner_text", permits: []string{"partner_text"}, config: "withhold: {market: models}"})
	s.reject(partner, "U1", "Z10", words)
	s.advance(gathered)
	if s.fellBack(inquiry.NotPermitted); len(s.planned)+len(s.readings) > 0 {
		t.Errorf("sent %s", text(append(s.planned, s.readings...)...))
	}
}

func TestOneSettingKeepsAClassFromTheJournal(t *testing.T) {
	for config, kept := range map[string]bool{"": true, "withhold: {location: journal}": false} {
		s := newSite(t, setup{agent: planned.agent + ", data_class: customer", permits: []string{"partner_text", "location", "customer"}, config: config})
		s.rejectWithPersonalData()
		c := s.open("rejected")[0]
		must(t, s.Desk.Comment(t.Context(), operator("a"), c.ID, "See "+malo))
		s.approve(c, "a", "b")

		for family, partitions := range map[string][]string{"case": journal.CaseFeed.Partitions(), "run": journal.Everything()[journal.CaseFeed.Count:]} {
			var records []byte
			for _, partition := range partitions {
				for item, err := range table.All(t.Context(), s.table, table.Query{Index: table.Index1, Partition: partition}) {
					must(t, err)
					records = append(records, item.Data...)
				}
			}
			if bytes.Contains(records, []byte(malo)) != kept || len(records) == 0 {
				t.Errorf("%q: want the MaLo in the records of a %s to be %v:\n%s", config, family, kept, records)
			}
		}
		contains(t, c.Finding.Explanation+s.proposal(c).Plan.Content, malo)
		contains(t, strings.Join(s.sent, ""), "resend")
	}
}

func TestAReadingIsATypedValueWithAQuotation(t *testing.T) {
	for quotation, setback := range map[string]string{"nicht zuständig": "", "zuständig ist ein anderer": "ungrounded", " ": "ungrounded"} {
		s := newSite(t, setup{agent: "mode: planned, data_class: partner_text", permits: []string{"partner_text"}})
		s.read = fills(map[string]string{"meaning": "not_responsible", "quotation": quotation})
		for _, reference := range []string{"U1", "U2"} {
			s.reject(partner, reference, "Z10", "Wir sind nicht zuständig für 5000000000"+reference[1:])
			s.advance(gathered)
		}
		for _, c := range s.open("rejected") {
			r := c.Counsel.Readings[0]
			if c.Status != cases.ToApprove || r.Setback != setback || (r.Meaning.Name == "not_responsible" && r.Quotation == quotation) != (setback == "") {
				t.Errorf("%q: got %+v", quotation, r)
			}
		}
		if len(s.readings) != 1 {
			t.Errorf("%d calls for texts that differ only in what is masked", len(s.readings))
		}
	}
}
