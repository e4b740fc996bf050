package settlement

import (
	"context"
	"fmt"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// reference returns what the latest version is too far from, if it is. Our own sum is the better
// witness: a version that agrees with it is a correction, however far it is from the one before.
func (w *watch) reference(m *Month) (_ decimal.Decimal, deviates bool) {
	switch v, previous := m.Latest(), m.Previous(); {
	case v == nil || !v.Sound():
	case m.Own != nil:
		return *m.Own, w.deviates(v.Total, *m.Own, w.ownPercent())
	case previous != nil && w.Watched(v.At):
		return previous.Total, w.deviates(v.Total, previous.Total, w.versionPercent())
	}
	return decimal.Zero, false
}

func (w *watch) amountDeviates(ctx context.Context, env *skill.Env, m *Month) (skill.Result, error) {
	reference, deviates := w.reference(m)
	if !deviates {
		return skill.Result{Because: "The amounts no longer differ by more than is tolerated."}, nil
	}
	v := m.Latest()
	evidence := m.evidence(*v)
	lines := []string{fmt.Sprintf("The version of %s adds up to %s kWh.", calendar.Spell(v.Version), v.Total)}
	summary := "The %s of %s for %s differs from the version before"
	if previous := m.Previous(); previous != nil {
		evidence.Versions = append(evidence.Versions, *previous)
		lines = append(lines, fmt.Sprintf("The version of %s adds up to %s kWh.", calendar.Spell(previous.Version), previous.Total))
	}
	if evidence.Own = m.Own; m.Own != nil {
		summary = "The %s of %s for %s differs from our own sum"
		lines = append(lines, fmt.Sprintf("Our own sum is %s kWh.", m.Own))
	}
	f := w.finding(env, m.Clock, 55, evidence)
	f.Partner, f.Reference, f.Summary = v.Sender, v.Reference, fmt.Sprintf(summary, m.Kind, m.Gebiet, m.Month)
	f.Advice = "Ask the BIKO to have the amount explained. If it is right, import it as our own sum, or close the case."
	explain(f, append(lines, fmt.Sprintf("The difference is %s kWh.", v.Total.Sub(reference)))...)
	const closing = "The case closes by itself once the amounts agree."
	return skill.Result{Finding: f}, w.MailOrHandOver(ctx, env, f, w.enquire, closing, func(to string) mako.Mail {
		return Enquiry{About: w.about(to, m), Topic: topicAmount, Amount: v.Total.String(), Reference: reference.String()}
	})
}

// notSettling finds a sound version that does not count yet, once clearing is about to end.
// Until then the market system may still send its Prüfmitteilung.
func (w *watch) notSettling(_ context.Context, env *skill.Env, m *Month) (skill.Result, error) {
	v := m.Latest()
	if _, deviates := w.reference(m); v == nil || !v.Sound() || deviates || !w.Watched(v.At) {
		return skill.Result{}, nil
	}
	if m.Settles(v) {
		return skill.Result{Because: "The latest version counts for the settlement."}, nil
	}
	end := m.Clearing()
	if v.At.After(end) {
		end = m.Correction()
	}
	if !env.Near(ClockClearing, end) {
		return skill.Result{}, nil
	}
	evidence := m.evidence(*v)
	evidence.Status = m.Status(v)
	f := w.finding(env, m.Clock, 60, evidence)
	f.Partner, f.Reference, f.Next, f.Ours = v.Sender, v.Reference, skill.Person, true
	f.Summary = fmt.Sprintf("The latest %s of %s for %s does not count yet", m.Kind, m.Gebiet, m.Month)
	f.Advice = "If the version is right, have the market system send a positive Prüfmitteilung. If it is not, send a negative one and close the case."
	line := fmt.Sprintf("The version of %s was made after the Erstaufschlag, and has no Datenstatus.", calendar.Spell(v.Version))
	if evidence.Status != "" {
		f.Codes = []string{evidence.Status}
		line = fmt.Sprintf("The version of %s has the Datenstatus %s.", calendar.Spell(v.Version), evidence.Status)
	}
	explain(f, line)
	return skill.Result{Finding: f}, nil
}
