package sandbox

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/klaerfall/klaerfall/internal/sandbox/wire"
)

// A Behaviour is how a partner treats the files that it gets.
type Behaviour string

// The behaviours of a partner.
const (
	// Accept answers with a positive APERAK, or in Gas a positive CONTRL.
	Accept Behaviour = "accept"
	// Reject answers with the script's code.
	Reject Behaviour = "reject"
	// Silent does not answer.
	Silent Behaviour = "silent"
	// UnknownSender answers with CONTRL 23.
	UnknownSender Behaviour = "unknown_sender"
)

// A Script directs one partner. The zero Script accepts everything.
type Script struct {
	Behaviour Behaviour `json:"behaviour,omitempty"`
	// Code is the reason for Reject: a number for a CONTRL, or such as Z10 for an APERAK.
	Code string `json:"code,omitempty"`
	// Relents has a mail to the partner's [Address] turn it to Accept. It then
	// also answers the files that it had been silent on.
	Relents bool `json:"relents,omitempty"`
	// Reply is what it writes back to each mail, such as confirmed or needs_data.
	Reply string `json:"reply,omitempty"`
	// Introduces has it answer the PARTIN from send_partin with its own.
	Introduces bool `json:"introduces,omitempty"`
}

var (
	mpidForm   = regexp.MustCompile(`^[0-9]{13}$`)
	contrlCode = regexp.MustCompile(`^[0-9]{1,3}$`)
	aperakCode = regexp.MustCompile(`^Z[0-9]{2}$`)
)

// Script directs the partner mpid from now on. It answers no earlier file.
func (m *Market) Script(mpid string, s Script) error {
	return m.script(context.Background(), mpid, s)
}

func (m *Market) script(ctx context.Context, mpid string, s Script) error {
	if !mpidForm.MatchString(mpid) {
		return unprocessable("%q is not an MP-ID, which has 13 digits", mpid)
	}
	if err := s.validate(); err != nil {
		return err
	}
	return m.update(ctx, func(t *turn) error {
		t.script(mpid, s)
		return nil
	})
}

func (s Script) validate() error {
	if s.Reply != "" && replies[s.Reply] == "" {
		return unprocessable("the reply must be one of %s, not %q", strings.Join(slices.Sorted(maps.Keys(replies)), ", "), s.Reply)
	}
	switch cmp.Or(s.Behaviour, Accept) {
	case Accept, Silent, UnknownSender:
		if s.Code != "" {
			return unprocessable("a code goes only with the behaviour reject")
		}
	case Reject:
		if !contrlCode.MatchString(s.Code) && !aperakCode.MatchString(s.Code) {
			return unprocessable("reject needs a code such as 12 (CONTRL) or Z10 (APERAK), not %q", s.Code)
		}
	default:
		return unprocessable("the behaviour must be accept, reject, silent or unknown_sender, not %q", s.Behaviour)
	}
	return nil
}

func (t *turn) script(mpid string, s Script) {
	if t.entry.Scripts == nil {
		t.entry.Scripts = map[string]Script{}
	}
	t.entry.Scripts[mpid] = s
}

// An arrival is what the receiver of an interchange needs in order to answer it.
type arrival struct {
	Sender    string `json:"sender"`
	Receiver  string `json:"receiver"`
	Reference string `json:"reference"`
	Test      bool   `json:"test,omitempty"`
	// Verdicts accept its Geschäftsvorfälle, as far as they are known.
	Verdicts []wire.Verdict `json:"verdicts"`
}

func arrivalOf(f wire.File) arrival {
	return arrival{Sender: f.Sender, Receiver: f.Receiver, Reference: f.Reference, Test: f.Test, Verdicts: f.Verdicts()}
}

// acceptance returns the positive answer to a, in the given envelope.
func (a arrival) acceptance(answer wire.Answer) []byte {
	if wire.IsGas(a.Receiver) {
		return answer.CONTRL(a.Reference, "")
	}
	return answer.APERAK(a.Verdicts...)
}

// draftAcceptance is the preview of [arrival.acceptance].
func (a arrival) draftAcceptance(answer wire.Answer) string {
	if wire.IsGas(a.Receiver) {
		return answer.DraftCONTRL(a.Reference, "")
	}
	return answer.DraftAPERAK(a.Verdicts...)
}

// reply addresses an answer to a.
func (t *turn) reply(a arrival, at time.Time) wire.Answer {
	return wire.Answer{Sender: a.Receiver, Receiver: a.Sender, Reference: t.reference(), At: at, Test: a.Test}
}

// answer has the receiver of a follow the script s.
func (t *turn) answer(a arrival, s Script, at time.Time) {
	switch {
	case s.Behaviour == Silent:
		t.entry.Ignored = append(t.entry.Ignored, a)
	case s.Behaviour == UnknownSender:
		t.queue(t.reply(a, at).CONTRL(a.Reference, "23"))
	case s.Behaviour == Reject && contrlCode.MatchString(s.Code):
		t.queue(t.reply(a, at).CONTRL(a.Reference, s.Code))
	case s.Behaviour == Reject:
		if wire.IsGas(a.Receiver) {
			t.queue(t.reply(a, at).CONTRL(a.Reference, "")) // Gas confirms the syntax first
		}
		verdicts := slices.Clone(a.Verdicts)
		for i := range verdicts {
			verdicts[i].Code = s.Code
		}
		t.queue(t.reply(a, at).APERAK(verdicts...))
	default:
		t.queue(a.acceptance(t.reply(a, at)))
	}
}

// relent is what a mail does to the partner mpid, if its script allows.
func (t *turn) relent(mpid string) {
	if !t.state.scripts[mpid].Relents || slices.Contains(t.entry.Relented, mpid) {
		return
	}
	accept := Script{Behaviour: Accept}
	t.script(mpid, accept)
	t.entry.Relented = append(t.entry.Relented, mpid)
	for _, a := range t.state.ignored[mpid] {
		t.answer(a, accept, t.now)
	}
}
