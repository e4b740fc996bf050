package settlement

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/mabis"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

type activationEvidence struct {
	Point  string         `json:"zaehlpunkt"`
	Gebiet string         `json:"bilanzierungsgebiet,omitempty"`
	Month  calendar.Month `json:"month,omitzero"`
}

// notActivated finds an expected series that cannot be sent: it was never activated, or has been deactivated too early.
func (w *watch) notActivated(ctx context.Context, env *skill.Env, point string) (skill.Result, error) {
	s, err := readSeries(ctx, env.Facts, point)
	if err != nil {
		return skill.Result{}, err
	}
	month := s.From
	if off := calendar.MonthOf(calendar.DateOf(s.activation.Effective.Add(-time.Second))).Add(1); s.activation.Off && month.Before(off) {
		month = off
	}
	due := mabis.Clock{Calendar: w.Calendar, Month: month}.Werktag(w.activationWerktag())
	switch {
	case !s.Covers(month):
		return skill.Result{Because: "The series is no longer expected for this month."}, nil
	case s.active(month):
		return skill.Result{Because: "The Zählpunkt has been activated."}, nil
	case !w.Watched(due) || !s.activation.Off && !env.Near(ClockActivation, due):
		return skill.Result{}, nil
	}
	f := &skill.Finding{
		Category: "counterpart_silent", Score: 55, Partner: s.Partner, Due: due, Calendar: w.Calendar.Digest(),
		Evidence:    canon.JSON(activationEvidence{point, s.Gebiet, month}),
		Summary:     fmt.Sprintf("The %s of %s is not activated for %s", s.Kind, s.Gebiet, month),
		Explanation: fmt.Sprintf("The series is expected under the Zählpunkt %s. Until that is activated, it cannot be sent or settled.", point),
		Advice:      "Ask the partner to activate the Zählpunkt. If the series is not due, correct the list of expected series.",
	}
	if s.activation.Off {
		f.Explanation += fmt.Sprintf(" It was deactivated as of %s.", calendar.Spell(s.activation.Effective))
	}
	err = w.MailOrHandOver(ctx, env, f, w.chase, "The case closes by itself once the activation or the series has arrived.", func(to string) mako.Mail {
		return ActivationChase{About{mako.Envelope{To: to, Sender: w.Strom()}, point, s.Gebiet, month.String()}}
	})
	return skill.Result{Finding: f}, cmp.Or(err, env.Facts.Complete(ctx, intake))
}

// unexpected finds a series that was activated or sent since the first list, and that the list does not provide for.
func (w *watch) unexpected(ctx context.Context, env *skill.Env, point string) (skill.Result, error) {
	s, err := readSeries(ctx, env.Facts, point)
	if err != nil || s.since.IsZero() {
		return skill.Result{}, err
	}
	file := s.seen.File
	if s.Covers(s.seen.Month) || !file.At.After(s.since) {
		if file = s.activation.File; !s.From.IsZero() || s.activation.Off || !file.At.After(s.since) {
			return skill.Result{Remedied: true, Because: "The list of expected series now provides for it."}, nil
		}
	}
	return skill.Result{Finding: &skill.Finding{
		Category: "needs_investigation", Score: 45, Partner: file.Sender, Reference: file.Reference, Next: skill.Person,
		Evidence:    canon.JSON(activationEvidence{Point: point}),
		Summary:     fmt.Sprintf("The series %s is not expected", point),
		Explanation: fmt.Sprintf("It was activated or sent on %s, and the list of expected series does not provide for it. So its values are not checked.", calendar.Spell(file.At)),
		Advice:      "If the series is ours, add it to the list. If it is not, object to it with the BIKO before clearing ends.",
	}}, env.Facts.Complete(ctx, intake)
}
