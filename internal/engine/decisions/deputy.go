package decisions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/engine/absences"
	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/store"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// Staff is who is known and who is away, as read at one moment.
type Staff struct {
	absences.Roll
	Now time.Time

	desk *Desk
	// known is read only if there is an absence, since nothing else asks for it.
	known []policy.Principal
}

// Staff costs one query where no absence is entered.
func (d *Desk) Staff(ctx context.Context) (s *Staff, err error) {
	s = &Staff{Now: d.DB.Now(), desk: d}
	if s.Roll, err = absences.Read(ctx, d.DB, s.Now); len(s.Roll) > 0 {
		s.known, err = d.Known(ctx)
	}
	return s, err
}

// Mandates returns who as the deputy of each person whose rights they have now.
func (s *Staff) Mandates(who policy.Principal) (all []policy.Principal) {
	for _, a := range s.Roll {
		if a.Deputy.ID == who.ID && a.Lends(s.Now) {
			all = append(all, s.standingIn(who, a))
		}
	}
	return all
}

func (s *Staff) standingIn(deputy policy.Principal, a *absences.Absence) policy.Principal {
	deputy.For = &policy.Mandate{Absence: a.ID, Person: s.absent(a), Until: a.Until}
	return deputy
}

// absent returns the person without the roles that a later token of theirs has lacked.
func (s *Staff) absent(a *absences.Absence) policy.Principal {
	p := a.Person
	if latest, ok := s.find(p.ID); ok {
		p.Roles = slices.DeleteFunc(slices.Clone(p.Roles), func(role string) bool { return !slices.Contains(latest.Roles, role) })
	}
	return p
}

func (s *Staff) find(id string) (policy.Principal, bool) {
	if i := slices.IndexFunc(s.known, func(p policy.Principal) bool { return p.ID == id }); i >= 0 {
		return s.known[i], true
	}
	return policy.Principal{}, false
}

// holdMandate denies a deputy whose right has ended. It makes the commit conditional
// on the absence, so that none lands after an early end.
func holdMandate(ctx context.Context, tx *store.Tx, who policy.Principal) error {
	if who.For == nil {
		return nil
	}
	a, err := absences.Get(ctx, tx, who.For.Absence)
	if err != nil {
		return err
	}
	if !a.Backs(who, tx.Now) {
		return fmt.Errorf("%w: %s does not stand in for %s at this time", policy.ErrDenied, who, who.Holder())
	}
	a.Require()
	return nil
}

// lapse sets aside each approval of a deputy whose right has ended by now, and returns those.
func (b *Ballot) lapse(ctx context.Context, db *store.DB, now time.Time) (lapsed []Vote, _ error) {
	var standing []Vote
	for _, vote := range b.Approvals {
		if mandate := vote.By.For; mandate != nil {
			a, err := absences.Find(ctx, db, mandate.Absence)
			if err != nil {
				return nil, err
			}
			if !a.Backs(vote.By, now) {
				lapsed = append(lapsed, vote)
				continue
			}
		}
		standing = append(standing, vote)
	}
	b.Approvals, b.Lapsed = standing, append(b.Lapsed, lapsed...)
	return lapsed, nil
}

func (v Vote) lapsed() string {
	return fmt.Sprintf("The approval of %s has lapsed, since the absence of %s is over.", v.By, v.By.Holder())
}

// oneVoice refuses the approval of someone whose deputy has approved, and the reverse (G5).
func oneVoice(who policy.Principal, approvals []Vote) error {
	for _, vote := range approvals {
		if !who.Apart(vote.By) {
			return &Refusal{OneVoice, fmt.Errorf("%w: the approval of %s already counts for %s; it needs a different person", policy.ErrDenied, vote.By, who.Holder())}
		}
	}
	return nil
}

// approves reports whether who may approve an agent's use of a tool, as far as that does not depend on the case.
func (d *Desk) approves(who policy.Principal, a *agents.Agent, tool *skill.Tool) bool {
	effect := policy.Effect{Tool: tool.Name, ToolPolicy: string(tool.Policy), Agent: a.Slug, Autonomy: string(a.Level(tool.Name)), Targets: 1}
	return a.Desk.Seats(who.Holder().Roles, false) && d.decides(who) && d.Gate.Policy.AllowEffect(who, policy.Approve, effect) == nil
}

func (d *Desk) decides(who policy.Principal) bool {
	return d.Gate.Policy.AllowRoute(who, policy.DecideCase, "decide") == nil
}

// lacks reports whether the absent person has a desk or an approving right that the deputy has not.
func (d *Desk) lacks(deputy, absent policy.Principal) bool {
	return d.decides(absent) && !d.decides(deputy) || slices.ContainsFunc(d.Agents.All(), func(a *agents.Agent) bool {
		desk := func(escalated bool) bool {
			return a.Desk.Seats(absent.Roles, escalated) && !a.Desk.Seats(deputy.Roles, escalated)
		}
		right := func(tool *skill.Tool) bool { return d.approves(absent, a, tool) && !d.approves(deputy, a, tool) }
		return desk(false) || desk(true) || slices.ContainsFunc(a.Tools, right)
	})
}
