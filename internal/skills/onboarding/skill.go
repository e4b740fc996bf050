// Package onboarding is the skill that brings a new grid operator from our first mail to
// having our PARTIN and our Zuordnungsermächtigung, and sorts its replies. All scores are ours.
package onboarding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
	"github.com/klaerfall/klaerfall/internal/skills/mako/ledgers"
)

// Settings are the key onboarding of the configuration: what our mails say about us.
type Settings struct {
	Company      string   `yaml:"company"`
	Bilanzkreise []string `yaml:"bilanzkreise"`
}

// Check names the key and the remedy of each fault.
func (s Settings) Check() error {
	var errs []error
	for _, eic := range s.Bilanzkreise {
		if err := ident.CheckEIC(eic); err != nil {
			errs = append(errs, fmt.Errorf("onboarding.bilanzkreise: %q: %w; copy it from the Bilanzkreisvertrag", eic, err))
		}
	}
	return errors.Join(errs...)
}

type onboarding struct {
	*mako.Mako
	Settings
	ledgers                                  *ledgers.Tools
	contact, remind, inform, request, assign *skill.Tool
}

func (o *onboarding) link(mpid string) mako.Link { return mako.Link{Sender: o.Strom(), Receiver: mpid} }

// New returns the skill.
func New(m *mako.Mako, l *ledgers.Tools, s Settings) skill.Skill {
	o := &onboarding{
		Mako: m, Settings: s, ledgers: l,
		contact: mailTool[Contact](m, "first_contact", firstContact, aboutContact),
		remind:  mailTool[Reminder](m, "remind", reminder, aboutRemind),
		inform:  mailTool[Information](m, "inform", information, aboutInform),
		request: mako.MailTool[MasterDataRequest](&m.Site, "request_master_data", aboutRequest),
		assign: mako.MarketTool(&m.Site, connector.ToolAssign, skill.FourEyes, func(p connector.Parties, r connector.Receipt) []facts.Entry {
			return []facts.Entry{mako.OurZOE(mako.Link(p), mako.Sent{Reference: r.References[0], At: r.SentAt})}
		}),
	}
	o.assign.About = aboutAssign
	return skill.Skill{
		Name:  "onboarding",
		Folds: []*skill.Fold{m.Fold, {Event: event.TypeSupplyStart, Run: o.foldSupply}, {Event: event.TypeMail, Run: o.foldMail}},
		Checks: []skill.Check{
			o.step("not_contacted", "We are in contact with the partner.", feed.Events, o.notContacted),
			o.step("no_reply", "The partner has replied.", feed.Events, o.noReply),
			o.step("partin_missing", "Our PARTIN has been sent, or has a case of its own.", feed.Sent, o.partinMissing),
			o.step("zoe_missing", "The Zuordnungsermächtigung has been sent.", feed.Sent, o.zoeMissing),
			o.step("master_data_missing", "The partner's PARTIN has arrived.", feed.Received, o.masterDataMissing),
			{Name: ReplyKind, Subject: SubjectReply, Awaits: feed.Events, Run: o.reply},
		},
		Tools:  append(l.ForPartners(), l.ResendNote, l.ContractState, o.contact, o.remind, o.inform, o.request, m.SendPARTIN, o.assign),
		Source: source, Guard: m.Guard, Gauge: skill.Gauge{Subject: SubjectOnboarding, Run: o.gauge},
	}
}

// mailTool returns one whose mails are noted on the partner. Only a reminder is a plea: the others are our part.
func mailTool[M interface {
	mako.Mail
	introduction() Introduction
}](m *mako.Mako, name, kind, about string) *skill.Tool {
	tool := mako.MailTool[M](&m.Site, name, about)
	tool.Asks = kind == reminder
	tool.Effect = func(arguments json.RawMessage, receipt connector.Receipt) (skill.Effect, error) {
		var sent M
		err := json.Unmarshal(arguments, &sent)
		i := sent.introduction()
		return skill.Effect{Facts: []facts.Entry{Sent{kind, i.To, receipt.SentAt}.fact(i.Receiver)}, AnswerDue: m.AfterWerktage(receipt.SentAt, replyWerktage)}, err
	}
	return tool
}

// gauge counts the grid operators with a customer of ours, and those that have both our PARTIN and our ZOE.
func (o *onboarding) gauge(ctx context.Context, env *skill.Env, mpid string) (skill.Share, error) {
	p, err := ReadProgress(ctx, env, &o.Site, mpid)
	if err != nil || p.Supply.IsZero() {
		return skill.Share{}, err
	}
	return skill.OneOf(p.Stage() == StageDone), nil
}
