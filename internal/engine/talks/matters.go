package talks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/agents"
	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/inquiry"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// maxMatters is ours: how many cases of each view a conversation without a case of its own is about.
const maxMatters = 3

func (p *Parlour) pressing(ctx context.Context, who policy.Principal) (ids []string, _ error) {
	if p.Counsel.Policy.AllowRoute(who, policy.ReadCase, "list-cases") != nil {
		return nil, nil //nolint:nilerr // their agent lists no more than they may
	}
	mine := func(c *cases.Case) bool { return p.Desk.DeskOf(c).Seats(who.Roles, c.Escalated) }
	for _, view := range []string{"to_approve", "for_person"} {
		docs, _, err := cases.Find(ctx, p.DB, cases.Search{View: view, Limit: maxMatters, Keep: mine})
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			ids = append(ids, doc.Value.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// brief adds the person's facts, and the cases as they are now.
func (p *Parlour) brief(ctx context.Context, who policy.Principal, ids []string, x *inquiry.Exchange) error {
	facts, err := p.Facts(ctx, who)
	for _, f := range facts {
		x.Facts = append(x.Facts, f.Text)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		var m inquiry.Matter
		m, err = p.matter(ctx, who, ids[i])
		x.Matters = append(x.Matters, m)
	}
	return err
}

// matter holds nothing that a partner could have worded, and so not the case's summary (G6).
func (p *Parlour) matter(ctx context.Context, who policy.Principal, id string) (m inquiry.Matter, _ error) {
	c, err := cases.Read(ctx, p.DB, id)
	if err != nil {
		return m, err
	}
	f := &c.Finding
	m = inquiry.Matter{Case: c.ID, Basis: decisions.BasisOf(c), Lines: []string{
		fmt.Sprintf("The check %s of the agent %s opened it on %s, and its risk is %s.", c.Kind, c.Agent, calendar.DateOf(c.OpenedAt), f.Risk()),
		fmt.Sprintf("Status: %s %s", c.Status, c.Outcome),
	}}
	if ident.CheckMPID(f.Partner) == nil {
		m.Lines = append(m.Lines, "Partner: "+f.Partner)
	}
	if !f.Due.IsZero() {
		m.Lines = append(m.Lines, "Deadline, in Berlin: "+calendar.Spell(f.Due))
	}
	var last *proposals.Proposal
	if c.Proposals > 0 {
		if last, err = proposals.Read(ctx, p.DB, c); err != nil {
			return m, err
		}
		m.Lines = append(m.Lines, fmt.Sprintf("Last proposal: %s, which is %s.", last.Plan.Tool, last.State))
	}
	owner, inactive := p.Counsel.Agents.Get(c.Agent)
	if inactive != nil || !owner.Finds(c.Kind) || c.Status == cases.Done {
		return m, nil //nolint:nilerr // no check has more to say
	}
	told, err := p.told(ctx, owner, c)
	m.Lines = append(m.Lines, told...)
	options, unread := p.options(ctx, who, owner, c, last)
	m.Options = options
	return m, errors.Join(err, unread)
}

// told returns the market data of the check's brief, which it makes only for an agent with a model.
func (p *Parlour) told(ctx context.Context, owner *agents.Agent, c *cases.Case) (lines []string, _ error) {
	briefing := *owner
	briefing.Mode = agents.Planned
	look, err := briefing.Look(ctx, p.DB, c.Subject, p.DB.Now())
	if err != nil {
		return nil, err
	}
	f := look.Verdict(c.Kind).Finding
	if f == nil || f.Brief == nil {
		return nil, nil
	}
	for _, v := range f.Brief.Values {
		if field := owner.Field(v.Field); field.Class == skill.Market {
			lines = append(lines, field.About+": "+v.Text)
		}
	}
	return append(lines, f.Brief.Knowledge...), nil
}

// options returns what the person could ask for by hand.
func (p *Parlour) options(ctx context.Context, who policy.Principal, owner *agents.Agent, c *cases.Case, last *proposals.Proposal) (all []skill.Option, _ error) {
	work := p.Desk.Options(who, c, last, decisions.Ballot{}).Work
	may := func(operation string) bool {
		return slices.Contains(work, operation) && p.Counsel.Policy.AllowRoute(who, policy.WorkCase, operation) == nil
	}
	if may("request") {
		offers, err := p.Desk.Offers(ctx, c)
		if err != nil {
			return nil, err
		}
		for _, o := range offers {
			all = append(all, skill.Option{Name: o.Tool.Name, About: o.Tool.About, Prose: o.Tool.Prose})
		}
	}
	// To propose a model's pick again may bring the default in its place.
	if may("propose-again") && !c.Finding.Steered && !slices.ContainsFunc(all, func(o skill.Option) bool { return o.Name == c.Finding.Remedy.Tool }) {
		if tool := owner.Tool(c.Finding.Remedy.Tool); tool != nil {
			all = append(all, skill.Option{Name: tool.Name, About: tool.About})
		}
	}
	return all, nil
}
