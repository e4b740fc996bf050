package acknowledgements

import (
	"context"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/deadline"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// urgent is ours: from this long before our own deadline, the risk is high.
const urgent = 20 * time.Minute

type dutyEvidence struct {
	MessageType  string          `json:"message_type"`
	Sparte       deadline.Sparte `json:"sparte"`
	ReceivedAt   time.Time       `json:"received_at"`
	Answer       string          `json:"answer"`
	Transactions int             `json:"transactions"`
	Unanswered   int             `json:"unanswered"`
}

// duty returns the answer that the file is owed, if there is one to watch.
func (c checks) duty(x *mako.Exchange) (deadline.Duty, bool) {
	if x.File == nil || !c.Watched(x.File.At) {
		return deadline.Duty{}, false
	}
	return deadline.Acknowledgement(c.Calendar, x.File.Receipt())
}

func (c checks) dutyFinding(x *mako.Exchange, duty deadline.Duty, open int) *skill.Finding {
	f := x.File
	return &skill.Finding{
		Reference: x.Reference, Due: duty.Due, Calendar: c.Calendar.Digest(),
		Evidence: canon.JSON(dutyEvidence{f.Type, f.Sparte, f.At, duty.Answer, f.Transactions, open}),
	}
}

// unanswered finds an interchange of ours whose answer is overdue. That of a
// resend belongs to the case of the rejection.
func (c checks) unanswered(ctx context.Context, env *skill.Env, x *mako.Exchange) (skill.Result, error) {
	duty, owed := c.duty(x)
	if !c.Ours(x.Sender) || x.Replaces != "" || !owed || !env.Near(ClockAnswer, deadline.Tolerated(duty.Due)) {
		return skill.Result{}, nil
	}
	open, err := x.Unanswered(ctx, duty)
	if open == 0 {
		return skill.Result{Because: fmt.Sprintf("%s has answered our %s.", x.Receiver, name(x))}, err
	}
	awaiting, err := x.Awaiting(ctx)
	if err != nil {
		return skill.Result{}, err
	}
	if original, err := x.Original(ctx, awaiting); original != "" || err != nil {
		return skill.Result{
			Instead: mako.Ref{Link: x.Link, Reference: original}.Subject(),
			Because: fmt.Sprintf("This is our resend of %s, so its missing answer belongs to the case of that file.", original),
		}, err
	}
	f := c.dutyFinding(x, duty, open)
	f.Category, f.Score, f.Partner = "counterpart_silent", 45, x.Receiver
	f.Summary = fmt.Sprintf("%s has sent no %s for %sour %s", x.Receiver, duty.Answer, part(open, x), name(x))
	f.Explanation = fmt.Sprintf("We sent the %s on %s, and its %s was due %s (%s). Without it, nothing shows that the file was accepted.",
		name(x), calendar.Spell(x.File.At), duty.Answer, calendar.Spell(duty.Due), duty.Rule)
	if end := deadline.Tolerated(duty.Due); end.After(duty.Due) {
		f.Explanation += fmt.Sprintf(" Around the format change, a late answer was in order until %s.", calendar.Spell(end))
	}
	f.Advice = fmt.Sprintf("Ask the partner whether the file arrived, and for its %s.", duty.Answer)
	missing := &mako.Missing{Answer: duty.Answer, MessageType: x.File.Type, SentAt: x.File.At, Due: duty.Due}
	brief := briefDuty(f, x, duty, "A partner has not answered a file of ours in time, so nothing shows that it was accepted.")
	return skill.Result{Finding: f, Brief: brief}, c.ChaseOrHandOver(ctx, env, f, x.Ref, missing)
}

// ackDue finds a received interchange that we have not answered. The market
// system usually does that by itself, so it is a finding only near the deadline.
func (c checks) ackDue(ctx context.Context, env *skill.Env, x *mako.Exchange) (skill.Result, error) {
	duty, owed := c.duty(x)
	if x.Acknowledged {
		return answered(x), nil
	}
	if !c.Ours(x.Receiver) || !owed || !env.Near(ClockAck, duty.Due) {
		return skill.Result{}, nil
	}
	open, err := x.Unanswered(ctx, duty)
	if open == 0 {
		return answered(x), err
	}
	f := c.dutyFinding(x, duty, open)
	f.Category, f.Score, f.Partner = "deadline", 25, x.Sender
	if env.Passed(duty.Due.Add(-urgent)) {
		f.Score = 90
	}
	f.Summary = fmt.Sprintf("We owe %s the %s for %sits %s", x.Sender, duty.Answer, part(open, x), name(x))
	f.Explanation = fmt.Sprintf("The %s arrived on %s, so our %s is due %s (%s). None has been seen.",
		name(x), calendar.Spell(x.File.At), duty.Answer, calendar.Spell(duty.Due), duty.Rule)
	if syntax, ok := deadline.SyntaxRejection(c.Calendar, x.File.Receipt()); ok && x.File.Faulty {
		f.Explanation += fmt.Sprintf(" The file has a syntax fault; a CONTRL that rejects it is due %s (%s).", calendar.Spell(syntax.Due), syntax.Rule)
	}
	f.Advice = fmt.Sprintf("Have the market system send the %s, positive or negative.", duty.Answer)
	f.Next, f.Remedy, f.Ours = skill.Act, call(connector.ToolAcknowledge, x.Ref, nil), true
	awaiting := &mako.Selection{Count: open}
	if open < x.File.Transactions && duty.Answer == "APERAK" {
		if awaiting, err = x.Awaiting(ctx); err != nil {
			return skill.Result{}, err
		}
	}
	f.Instruction = howToAnswer(x, duty, awaiting)
	return skill.Result{Finding: f, Brief: briefDuty(f, x, duty, "Our market system has not answered a partner's file, and the deadline is near or past.")}, nil
}

func answered(x *mako.Exchange) skill.Result {
	return skill.Result{Because: fmt.Sprintf("We have answered the %s from %s.", name(x), x.Sender)}
}
