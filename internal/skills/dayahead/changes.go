package dayahead

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// changed finds a change by the ÜNB that no log note on the day has followed.
func (w watch) changed(ctx context.Context, env *skill.Env, id string) (skill.Result, error) {
	changes, err := facts.Collect[change](ctx, env.Facts, facts.Range{Subject: facts.Subject{Type: SubjectDay, ID: id}, Prefix: changePrefix})
	if len(changes) == 0 {
		return skill.Result{}, err
	}
	evidence := canon.JSON(changes)
	key := canon.Hash(evidence)[:16]
	if noted, err := mako.ReadEntry(ctx, env.Facts, id, mako.LogNotes, key); err != nil || noted.Stands() {
		return skill.Result{Because: "The change has been noted in the log."}, err
	}
	var lines, zones []string
	for _, c := range changes {
		if w.Watched(c.At) {
			zones = append(zones, c.Regelzone)
			lines = append(lines, fmt.Sprintf("%s changed it on %s, by %s MWh in %d quarter-hours.", c.Regelzone, calendar.Spell(c.At), c.MWh, c.QuarterHours))
		}
	}
	if len(lines) == 0 {
		return skill.Result{}, nil
	}
	const advice = "Compare the ÜNB's schedule with ours and with the trader's, since the difference is settled as imbalance."
	return skill.Result{Finding: &skill.Finding{
		Category: "needs_investigation", Score: 50, Evidence: evidence, Next: skill.Act,
		Summary:     fmt.Sprintf("The ÜNB has changed the schedule for %s", id),
		Explanation: strings.Join(lines, "\n"),
		Advice:      advice + " Then add what you have found to the log note, and approve it.",
		Instruction: advice + "\nThen close the case, with what you have found.",
		Remedy:      w.ledgers.LogNote.Call(ledgers.Change{About: id, Key: key, Text: changeNote(id, zones)}),
	}}, nil
}

type limitEvidence struct {
	Unit     string          `json:"unit"`
	Limit    decimal.Decimal `json:"limit"`
	Exceeded bool            `json:"exceeded"`
}

// nearLimit leaves the use itself out of its evidence, so that each day's figure does not reopen a closed case.
func (w watch) nearLimit(ctx context.Context, env *skill.Env, bilanzkreis string) (skill.Result, error) {
	uses, err := facts.Collect[use](ctx, env.Facts, facts.Range{Subject: facts.Subject{Type: SubjectContract, ID: bilanzkreis}, Prefix: usePrefix})
	share := decimal.New(cmp.Or(w.LimitPercent, defaultPercent), -2)
	f := &skill.Finding{
		Category: "contract", Score: 45, Next: skill.Person,
		Summary: fmt.Sprintf("The Bilanzkreis %s is near a limit of its contract", bilanzkreis),
		Advice:  "Ask the ÜNB to raise the limit, and record the state of that request.",
	}
	var (
		evidence []limitEvidence
		lines    []string
	)
	for _, u := range uses {
		if u.Used.LessThan(u.Limit.Mul(share)) {
			continue
		}
		exceeded := u.Used.GreaterThan(u.Limit)
		if exceeded {
			f.Score, f.Summary = 85, fmt.Sprintf("The Bilanzkreis %s is over a limit of its contract", bilanzkreis)
		}
		evidence = append(evidence, limitEvidence{u.Unit, u.Limit, exceeded})
		lines = append(lines, fmt.Sprintf("The schedule for %s takes %s of %s %s.", u.Day, u.Used, u.Limit, u.Unit))
	}
	if len(evidence) == 0 {
		return skill.Result{Because: "The use is well within the limit again."}, err
	}
	state, err := mako.ReadEntry(ctx, env.Facts, bilanzkreis, mako.ContractStates, "")
	if state.Stands() {
		lines = append(lines, fmt.Sprintf("The contract's state has been %s since %s.", state.Value, calendar.Spell(state.At)))
	}
	f.Evidence, f.Explanation = canon.JSON(evidence), strings.Join(lines, "\n")
	return skill.Result{Finding: f}, err
}
