package mako

import (
	"slices"

	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/store"
)

// A group holds a page's verdicts of one result on one interchange.
type group struct {
	about    Ref
	prefix   string
	verdicts []verdict
}

func (f *folding) answer() Answer {
	ic := &f.e.Interchange
	return Answer{Type: ic.Type, Version: ic.Version, Reference: ic.Reference, At: f.e.Time}
}

func (f *folding) verdict(v edifact.Verdict) error {
	if v.Result == edifact.Unclear || v.Reference == "" {
		if v.Result != edifact.Accepted {
			f.unclear++
		}
		return nil
	}
	// The envelope says who answers, so that no partner can answer for another.
	// Only code 7 comes from someone whom the original was not meant for.
	about := Ref{Link{f.ref.Receiver, f.ref.Sender}, v.Reference}
	if f.refusedWith(v, "7") && v.Sender == about.Sender && v.Receiver != "" {
		about.Receiver = v.Receiver
	}
	if f.refusedWith(v, "23") && f.site.Ours(about.Sender) {
		f.emit(facts.Entry{
			Subject: about.Partner(), Key: refusalPrefix + store.Stamp(f.e.Time) + "/" + v.Reference,
			Value: Refusal{Reference: v.Reference, At: f.e.Time},
		})
	}

	prefix := rejectedPrefix
	if v.Result == edifact.Accepted {
		prefix, f.accepted = acceptedPrefix, true
	}
	i := slices.IndexFunc(f.groups, func(g *group) bool { return g.about == about && g.prefix == prefix })
	if i < 0 {
		i, f.groups = len(f.groups), append(f.groups, &group{about: about, prefix: prefix})
	}
	faults := excerpt(v.Faults)
	f.groups[i].verdicts = append(f.groups[i].verdicts, verdict{Scope{v.Message, v.Document, v.Transaction}, faults})
	for _, fault := range faults {
		f.size += 64 + len(fault.Location) + len(fault.Content) + len(fault.Text)
	}
	return f.grew(v.Message, v.Document, v.Transaction)
}

// excerpt keeps every code, and the partner's words only for the faults that a
// finding shows. Those may hold personal data, so they must stay out of keys.
func excerpt(faults []edifact.Fault) []edifact.Fault {
	kept := slices.Clone(faults)
	for i := maxFaults; i < len(kept); i++ {
		kept[i] = edifact.Fault{Code: kept[i].Code}
	}
	return kept
}

func (f *folding) refusedWith(v edifact.Verdict, code string) bool {
	return f.e.Interchange.Type == "CONTRL" && v.Result == edifact.Rejected &&
		slices.ContainsFunc(v.Faults, func(fault edifact.Fault) bool { return fault.Code == code })
}

func (f *folding) flushVerdicts(place string) {
	for _, g := range f.groups {
		f.quote(facts.Entry{
			Subject: g.about.Subject(), Key: g.prefix + place, Value: answerPage{f.answer(), g.verdicts},
			RefersAt: f.e.Time, Rejects: g.prefix == rejectedPrefix, Bare: g.prefix != rejectedPrefix,
		})
		f.rejection(g)
	}
	f.groups = nil
}

// partnerFacts emits what a received file says about its sender.
func (f *folding) partnerFacts() {
	if !f.site.Ours(f.ref.Receiver) {
		return
	}
	ic := &f.e.Interchange
	if ic.Type == "PARTIN" {
		f.introduction()
	}
	if f.accepted {
		// Only a later second changes this entry, so however much a partner
		// sends, its subject is written at most once a second.
		partner := Link{f.ref.Receiver, f.ref.Sender}.Partner()
		f.emit(facts.Entry{Subject: partner, Key: acceptanceKey, Rank: f.e.Time.Unix(), Value: f.e.Time})
	}
	if f.unclear > 0 {
		f.emit(facts.Entry{Subject: f.ref.Subject(), Key: notePrefix + "unclear/" + f.digest(), Value: note{Unclear: f.unclear}})
	}
	if edifact.IsAnswer(ic.Type) && !edifact.KnownVersion(ic.Type, ic.Version) {
		f.emit(facts.Entry{
			Subject: facts.Subject{Type: SubjectFormat, ID: ic.Type + ":" + ic.Version}, Key: sightingKey, Rank: f.e.Time.Unix(),
			Value: Sighting{Partner: f.ref.Sender, Reference: f.ref.Reference, At: f.e.Time},
		})
	}
}
