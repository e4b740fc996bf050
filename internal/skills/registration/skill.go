// Package registration is the skill that notices a partner who does not know us.
package registration

import (
	"context"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

type checks struct{ *mako.Mako }

// New returns the skill.
func New(m *mako.Mako) skill.Skill {
	return skill.Skill{
		Name:   "registration",
		Folds:  []*skill.Fold{m.Fold},
		Checks: []skill.Check{{Name: "not_registered", Subject: mako.SubjectPartner, Run: checks{m}.notRegistered}},
		Tools:  []*skill.Tool{m.Chase},
		Fields: mako.Fields,
		Reads:  m.Reads,
		Guard:  m.Guard,
	}
}

// notRegistered finds a partner that has sent CONTRL 23 and has accepted nothing
// since. Its evidence is the first such refusal, so further ones change nothing.
func (c checks) notRegistered(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	link := mako.ParseRef(id).Link
	from, err := mako.LastAcceptance(ctx, env, link)
	if err != nil {
		return skill.Result{}, err
	}
	accepted := !from.IsZero() && c.Watched(from)
	if !c.Watched(from) {
		from = c.WatchFrom
	}
	refusal, err := mako.FirstRefusal(ctx, env, link, from)
	if err != nil {
		return skill.Result{}, err
	}

	var result skill.Result
	if !refusal.At.IsZero() {
		result.Finding = &skill.Finding{
			Category: "registration", Score: 75, Partner: link.Receiver, Reference: refusal.Reference, Codes: []string{"23"},
			Evidence: canon.JSON(refusal),
			Summary:  fmt.Sprintf("%s does not know our MP-ID (CONTRL 23)", link.Receiver),
			Explanation: fmt.Sprintf("On %s, %s refused our interchange %s because it does not know the sender %s. It has accepted nothing since, and will refuse every file until that changes.",
				calendar.Spell(refusal.At), link.Receiver, refusal.Reference, link.Sender),
			Advice: "Ask the partner to set up our MP-ID, then send what it refused again.",
		}
		result.Brief = brief(result.Finding, refusal)
		if err := c.ChaseOrHandOver(ctx, env, result.Finding, mako.Ref{Link: link, Reference: refusal.Reference}, nil); err != nil {
			return skill.Result{}, err
		}
	} else if accepted {
		result.Because = fmt.Sprintf("%s has accepted a file of ours, so it knows our MP-ID now.", link.Receiver)
	}
	return result, env.Facts.Complete(ctx, link.Source())
}

func brief(f *skill.Finding, refusal mako.Refusal) func(context.Context) (*skill.Brief, error) {
	return func(context.Context) (*skill.Brief, error) {
		b := mako.NewBrief(f)
		b.Knowledge = []string{"CONTRL 23: A partner does not know our MP-ID, and will refuse every file until it has set that up."}
		b.Values.Add(mako.FieldCode, "CONTRL 23")
		b.Values.Add(mako.FieldRejected, mako.Day(refusal.At))
		return b, nil
	}
}
