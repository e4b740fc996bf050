package dayahead

import (
	"context"
	"encoding/json"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

func (w watch) customerMail(day calendar.Date, cause string) CustomerMail {
	return CustomerMail{mako.Envelope{To: w.CustomerEmail, Sender: w.Strom()}, day.String(), cause, w.gateTime().String()}
}

func (w watch) askCustomer(f *skill.Finding, day calendar.Date, c cause) {
	if w.CustomerEmail == "" {
		f.Advice += " To have a mail proposed, set day_ahead.customer_email in the configuration."
		return
	}
	m := w.customerMail(day, c.name)
	f.Next, f.Remedy = skill.Act, w.notify.Call(m)
	f.Instruction = mako.ByHand(f.Advice, "The case closes by itself once the schedule is accepted in every Regelzone.", m)
}

// notifyCustomer always waits for a person, since it is the one mail that may go out in the gate window.
func (w watch) notifyCustomer() *skill.Tool {
	tool := mako.MailTool[CustomerMail](&w.Site, "notify_customer", aboutCustomerMail)
	tool.Attended = true
	tool.Effect = func(arguments json.RawMessage, _ connector.Receipt) (skill.Effect, error) {
		var m CustomerMail
		err := json.Unmarshal(arguments, &m)
		day, _ := calendar.ParseDate(m.DeliveryDay)
		return skill.Effect{AnswerDue: w.warning(day)}, err // from then on, a person must watch it
	}
	tool.Offer = onDays(func(day calendar.Date) any { return w.customerMail(day, "") })
	return tool
}

func (w watch) stopService() *skill.Tool {
	tool := mako.MarketTool(&w.Site, connector.ToolStopService, skill.OnePerson, func(connector.Stop, connector.Receipt) []facts.Entry { return nil })
	tool.About, tool.Attended = aboutStop, true
	tool.Offer = onDays(func(day calendar.Date) any { return connector.Stop{Sender: w.Strom(), DeliveryDay: day.String()} })
	return tool
}

func onDays(arguments func(calendar.Date) any) func(context.Context, *skill.Env, skill.Occasion) (json.RawMessage, error) {
	return func(_ context.Context, _ *skill.Env, on skill.Occasion) (json.RawMessage, error) {
		if on.Kind != kindAtRisk {
			return nil, nil
		}
		day, err := calendar.ParseDate(on.Subject.ID)
		return canon.JSON(arguments(day)), err
	}
}

// guard lets nothing but a note and a mail to the customer through while the day's schedules
// are being finished, whichever day the case is about.
func (w watch) guard(_ context.Context, env *skill.Env, _ *skill.Finding, tool *skill.Tool) (*skill.Hold, error) {
	tomorrow := env.Today().AddDays(1)
	if tool == w.ledgers.LogNote || tool == w.notify || !env.Passed(w.warning(tomorrow)) || env.Passed(w.gate(tomorrow)) {
		return nil, nil
	}
	return &skill.Hold{Why: "In the gate window, only a log note and a mail to the customer are allowed.", Until: w.gate(tomorrow)}, nil
}
