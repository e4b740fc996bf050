package acknowledgements

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// rejectedEvidence leaves our own file out, so that its late arrival changes no fingerprint.
type rejectedEvidence struct {
	Count      int              `json:"count"`
	Rejections []mako.Rejection `json:"rejections"`
	Resends    []resendEvidence `json:"resends,omitempty"`
}

type resendEvidence struct {
	References []string  `json:"references"`
	SentAt     time.Time `json:"sent_at"`
	// Rejection is the first, if the resend was rejected too.
	Rejection *mako.Rejection `json:"rejection,omitempty"`
}

// rejected finds an interchange of ours with rejections that nothing has made
// good, even if we have only the answer and not the file.
func (c checks) rejected(ctx context.Context, env *skill.Env, x *mako.Exchange) (skill.Result, error) {
	if !c.Ours(x.Sender) {
		return skill.Result{}, nil
	}
	r, err := x.Rejections(ctx)
	switch {
	case err != nil:
		return skill.Result{}, err
	case r.Count == 0:
		return skill.Result{Remedied: r.Repaired, Because: describeRepair(x, r)}, nil
	case !c.Watched(rejectedAt(x, r)):
		return skill.Result{Remedied: r.Repaired}, nil
	}
	// A rejected resend is still the first problem, and belongs to its case.
	original := x.Replaces
	if original == "" && r.Doubt == "" {
		if original, err = x.Original(ctx, &r.Open); err != nil {
			return skill.Result{}, err
		}
	}
	if original != "" {
		return skill.Result{
			Instead: mako.Ref{Link: x.Link, Reference: original}.Subject(),
			Because: fmt.Sprintf("This is our resend of %s, so its rejection belongs to the case of that file.", original),
		}, nil
	}

	f := &skill.Finding{Category: "rejection", Score: 55, Partner: x.Receiver, Reference: x.Reference, Codes: codesOf(r)}
	if x.File != nil && (x.File.Type == "UTILMD" || x.File.Type == "ORDERS") {
		f.Score = 70
	}
	f.Summary, f.Explanation = describeRejections(x, r)
	evidence := rejectedEvidence{Count: r.Count, Rejections: r.Shown}
	for _, a := range r.Resends {
		if a.ByHand && !failed(a) {
			continue // it is no news to whoever sent it, and must not reopen a case that they closed
		}
		resend := resendEvidence{References: a.References, SentAt: a.At}
		if a.Result == edifact.Rejected {
			resend.Rejection = &a.Rejections.Shown[0]
		}
		evidence.Resends = append(evidence.Resends, resend)
	}
	f.Evidence = canon.JSON(evidence)

	if len(r.Unsent) == 0 || slices.ContainsFunc(r.Resends, failed) {
		afterResend(f, r.Resends)
		switch {
		case !r.PartlyAccepted:
			f.Remedy = call(connector.ToolResend, x.Ref, r.Targets)
		case slices.ContainsFunc(r.Resends, func(a *mako.Attempt) bool { return a.Result == edifact.Rejected || a.Overdue && !a.ByHand }):
			f.Advice += " Part of the resend was accepted or may still be, so repeating it could send that twice. Send the rest from the market system."
		}
	} else {
		f.Remedy = call(connector.ToolResend, x.Ref, r.Unsent)
		err = beforeResend(ctx, env, f, x, r)
	}
	if f.Next != skill.Wait && r.Doubt == "" && r.Left.Count > 0 {
		f.Instruction = c.howToResend(x, r)
	}
	return skill.Result{Finding: f, Brief: c.briefRejected(env, f, x, r)}, err
}

// rejectedAt is the time of the latest rejection. One that is dated before our file has a wrong date.
func rejectedAt(x *mako.Exchange, r *mako.Rejections) time.Time {
	if x.File != nil && r.Latest.Before(x.File.At) {
		return x.File.At
	}
	return r.Latest
}

// beforeResend proposes a resend, unless a code or a doubt speaks against it.
func beforeResend(ctx context.Context, env *skill.Env, f *skill.Finding, x *mako.Exchange, r *mako.Rejections) error {
	f.Next, f.Advice = skill.Act, remedies(r)
	fixes := fixes(r)
	switch {
	case r.Doubt != "":
		f.Next, f.Advice = skill.Person, r.Doubt+" Clear that up with the partner before sending anything again."
	case r.PartlyResent:
		f.Next, f.Advice = skill.Person, "Some of it has been sent again, so resending all would send that twice. Send the rest from the market system."
	case fixes[edifact.FixPerson]:
		f.Next = skill.Person
	case f.Remedy == nil:
		f.Next = skill.Person
		f.Advice += fmt.Sprintf(" One plan takes at most %d transactions, so send these from the market system.", connector.MaxTargets)
	case fixes[edifact.FixRegistration]:
		return onceKnown(ctx, env, f, x.Link, rejectedAt(x, r))
	}
	return nil
}

// onceKnown holds a resend back until something says that the partner has set us up.
func onceKnown(ctx context.Context, env *skill.Env, f *skill.Finding, link mako.Link, refused time.Time) error {
	accepted, err := mako.LastAcceptance(ctx, env, link)
	if err != nil || accepted.After(refused) {
		f.Advice = "The partner has accepted another file since, so it knows us now. This one still counts as never received: send it again."
		return err
	}
	note, err := mako.ReadEntry(ctx, env.Facts, link.Receiver, mako.ResendNotes, "")
	if note.Stands() && note.At.After(refused) {
		f.Remedy.Tool, f.Advice = resendNoted, "A resend note says that the partner has set up our MP-ID. Send the file again."
	} else {
		f.Next, f.Advice = skill.Wait, "No resend helps until the partner has set up our MP-ID. Once it says that it has, send the file again."
	}
	return err
}

func fixes(r *mako.Rejections) map[edifact.Fix]bool {
	found := map[edifact.Fix]bool{}
	for _, code := range r.Codes {
		found[explain(code).Fix] = true
	}
	return found
}

func failed(a *mako.Attempt) bool { return a.Result == edifact.Rejected || a.Overdue }

// afterResend waits for the answer, and never tries again by itself (G8).
func afterResend(f *skill.Finding, attempts []*mako.Attempt) {
	a := attempts[max(slices.IndexFunc(attempts, failed), 0)]
	resend := describeResend(a)
	f.Timed = a.ByHand && !failed(a)
	switch {
	case a.Result == edifact.Rejected:
		f.Next, f.Score = skill.Person, 85
		f.Advice = fmt.Sprintf("%s was rejected too. %s", resend, remedies(&a.Rejections))
		f.Explanation += "\n" + resend + " was rejected too:" + listFaults(&a.Rejections)
	case a.Overdue:
		f.Next, f.Score = skill.Person, 75
		f.Advice = resend + " has had no answer in time. Ask the partner whether it arrived."
	case a.Due.IsZero():
		f.Next, f.Advice = skill.Wait, resend+" counts as accepted once the time for a rejection is over."
	default:
		f.Next, f.Advice = skill.Wait, fmt.Sprintf("%s awaits the partner's answer, due %s.", resend, calendar.Spell(a.Due))
	}
}

// explain leaves to a person whatever we cannot be sure to understand.
func explain(c mako.Code) edifact.Code {
	code, known := edifact.Explain(c.Answer, c.Code)
	switch {
	case c.Code == "":
		return edifact.Code{Meaning: "The partner gives no code.", Remedy: "Ask the partner for the reason.", Fix: edifact.FixPerson}
	case !known:
		return edifact.Code{Meaning: "Klärfall does not know this code.", Remedy: "Look the code up in the current " + c.Answer + " rules, or ask the partner.", Fix: edifact.FixPerson}
	case !edifact.KnownVersion(c.Answer, c.Version):
		code.Fix = edifact.FixPerson
		code.Remedy = fmt.Sprintf("Make sure that the code means the same in %s %s, which Klärfall does not know. %s", c.Answer, cmp.Or(c.Version, "without a version"), code.Remedy)
	}
	return code
}
