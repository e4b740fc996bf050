package mako

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// SubjectIntroduction is a partner's PARTIN to one of our MP-IDs. Its id is a [Link].
const SubjectIntroduction = "introduction"

const (
	ourPARTINKey   = "partin" // Sent, the latest
	theirPARTINKey = "theirs" // Sent, the latest
	zoeKey         = "zoe"    // Sent, the latest
)

// Sent names a file and its time.
type Sent struct {
	Reference string    `json:"reference"`
	At        time.Time `json:"at"`
}

// Introduction returns the subject of the receiver's PARTIN.
func (l Link) Introduction() facts.Subject {
	return facts.Subject{Type: SubjectIntroduction, ID: l.String()}
}

func (s Sent) fact(in facts.Subject, key string) facts.Entry {
	return facts.Entry{Subject: in, Auxiliary: in.Type != SubjectIntroduction, Key: key, Rank: s.At.Unix(), Value: s}
}

// sent holds what we have sent on the link. A site sends much, so that starts no round.
func (l Link) sent() facts.Subject { return facts.Subject{Type: "sent", ID: l.String()} }

// OurPARTIN returns the fact that we have sent our PARTIN.
func OurPARTIN(l Link, s Sent) facts.Entry { return s.fact(l.sent(), ourPARTINKey) }

// OurZOE returns the fact that we have sent a Zuordnungsermächtigung.
func OurZOE(l Link, s Sent) facts.Entry { return s.fact(l.sent(), zoeKey) }

// introductions emits what the file's type alone says about the two parties.
func (f *folding) introductions() {
	ic, sent := &f.e.Interchange, Sent{f.ref.Reference, f.e.Time}
	switch ours := f.site.Ours(f.ref.Sender); {
	case ours == f.site.Ours(f.ref.Receiver):
	case ic.Type == "PARTIN" && ours:
		f.emit(OurPARTIN(f.ref.Link, sent))
	case ic.Type == "PARTIN":
		f.emit(sent.fact(Link{f.ref.Receiver, f.ref.Sender}.Introduction(), theirPARTINKey))
	case ours && slices.Contains(ic.PIDs, "55071"):
		f.emit(OurZOE(f.ref.Link, sent))
	}
}

// PARTINs returns the latest in each direction. One that has not been seen is zero.
func PARTINs(ctx context.Context, r *facts.Reader, l Link) (ours, theirs Sent, err error) {
	err = cmp.Or(read(ctx, r, l.sent(), ourPARTINKey, &ours), read(ctx, r, l.Introduction(), theirPARTINKey, &theirs))
	return ours, theirs, err
}

// ZOE returns the latest Zuordnungsermächtigung that we have sent, or zero.
func ZOE(ctx context.Context, r *facts.Reader, l Link) (Sent, error) {
	return facts.First[Sent](ctx, r, facts.Range{Subject: l.sent(), Prefix: zoeKey})
}

func (m *Mako) sendPARTIN() *skill.Tool {
	tool := MarketTool(&m.Site, connector.ToolSendPARTIN, skill.FourEyes, func(p connector.Parties, r connector.Receipt) []facts.Entry {
		return []facts.Entry{OurPARTIN(Link(p), Sent{r.References[0], r.SentAt})}
	})
	tool.About = aboutSendPARTIN
	return tool
}

// PARTINOwed begins the finding that a partner lacks our PARTIN.
func (m *Mako) PARTINOwed(l Link) *skill.Finding {
	const advice = "Have the market system send our PARTIN to this partner."
	parties := connector.Parties(l)
	return &skill.Finding{
		Category: "data_missing", Score: 40, Partner: l.Receiver, Evidence: canon.JSON(parties),
		Next: skill.Act, Ours: true, Remedy: m.SendPARTIN.Call(parties), Advice: advice,
		Instruction: advice + "\nThe case closes by itself once Klärfall has seen that file. If it went out before the files that Klärfall has, dismiss the case.",
	}
}
