package mako

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/klaerfall/klaerfall/internal/market/ident"
	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/mail"
	"github.com/klaerfall/klaerfall/internal/skill"
)

// These numbers are ours.
const (
	// AnswerWerktage is how long a partner has after our mail before a person takes over.
	AnswerWerktage = 2
	// maxNote is the most characters that a person may add to a mail.
	maxNote = 1000
)

// An Envelope holds the arguments that all mails have.
type Envelope struct {
	To string `json:"to"`
	// Sender is our MP-ID.
	Sender string `json:"sender"`
	// Note is a paragraph by a person or a model. No check sets it.
	Note string `json:"note,omitempty"`
}

func (e Envelope) envelope() Envelope { return e }

// A Mail is a tool's arguments. It is made by code from these alone, and quotes no free text of anyone else's.
type Mail interface {
	envelope() Envelope
	// Write returns what the mail is about, and its words in German, the language of the market.
	Write() (target, subject, request string)
}

// MailTool returns a tool that sends mails of one kind.
func MailTool[M Mail](s *Site, name, about string) *skill.Tool {
	compose := func(arguments json.RawMessage) (mail.Message, connector.Preview, error) {
		var m M
		if err := json.Unmarshal(arguments, &m); err != nil {
			return mail.Message{}, connector.Preview{}, fmt.Errorf("%w: %w", connector.ErrRefused, err)
		}
		return s.compose(m)
	}
	tool := &skill.Tool{
		Name: name, About: about, Policy: skill.OnePerson, Schema: skill.SchemaOf[M](),
		Asks: true, Mails: true, Editable: []string{"to", "note"}, Prose: "note",
		Preview: func(_ context.Context, arguments json.RawMessage) (connector.Preview, error) {
			_, preview, err := compose(arguments)
			return preview, err
		},
		// The time of sending is left to the engine's clock.
		Execute: func(ctx context.Context, key string, req connector.ExecuteRequest) (connector.Receipt, error) {
			message, preview, err := compose(req.Arguments)
			if err == nil && preview.Content != req.Plan.Content {
				err = connector.ErrPlanChanged
			}
			if message.ID = key; err == nil {
				err = s.send(ctx, message)
			}
			return connector.Receipt{}, err
		},
		Effect: func(_ json.RawMessage, receipt connector.Receipt) (skill.Effect, error) {
			return skill.Effect{AnswerDue: s.AfterWerktage(receipt.SentAt, AnswerWerktage)}, nil
		},
	}
	if s.Mail == nil {
		tool.Missing = "mail server"
	}
	return tool
}

func (s *Site) send(ctx context.Context, message mail.Message) error {
	err := s.Mail.Send(ctx, message)
	switch {
	case errors.Is(err, mail.ErrNotSent):
		return fmt.Errorf("%w: %w", connector.ErrNotSent, err)
	case errors.Is(err, mail.ErrRefused):
		return fmt.Errorf("%w: %w", connector.ErrRefused, err)
	}
	return err
}

func (s *Site) compose(m Mail) (mail.Message, connector.Preview, error) {
	if err := m.envelope().check(); err != nil {
		return mail.Message{}, connector.Preview{}, fmt.Errorf("%w: %w", connector.ErrRefused, err)
	}
	target, subject, body := spell(m)
	message := mail.Message{From: s.MailFrom, To: m.envelope().To, Subject: subject, Body: body}
	content := fmt.Sprintf("From: %s\nTo: %s\nSubject: %s\n\n%s", message.From, message.To, subject, body)
	return message, connector.Preview{Targets: []string{target}, Content: content}, nil
}

func spell(m Mail) (target, subject, body string) {
	target, subject, request := m.Write()
	if note := Tidy(m.envelope().Note); note != "" {
		request += "\n\n" + note
	}
	return target, subject, fmt.Sprintf("Guten Tag,\n\n%s\n\nFreundliche Grüße\nMarktkommunikation, MP-ID %s\n", request, m.envelope().Sender)
}

// check is about the two arguments that a person may edit.
func (e Envelope) check() error {
	if ident.CheckEmail(e.To) != nil {
		return fmt.Errorf("to is %.80q; write one bare mail address, such as mako@partner.example", e.To)
	}
	return CheckNote(e.Note)
}

// Tidy returns a person's text with plain line ends, and without blanks around it.
func Tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

// CheckNote refuses a person's text that an approver could not read in full.
func CheckNote(note string) error {
	note = Tidy(note)
	hidden := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	switch length := utf8.RuneCountInString(note); {
	case length > maxNote:
		return fmt.Errorf("the note has %d characters, and the limit is %d; shorten it", length, maxNote)
	case strings.ContainsFunc(note, hidden):
		return errors.New("the note has a control character, which an approver could not see; remove it")
	}
	return nil
}

// MailOrHandOver gives a finding a mail to its partner as its remedy, or leaves it to a
// person if the partner is deferred or no address is known. closing says when the case ends.
func (s *Site) MailOrHandOver(ctx context.Context, env *skill.Env, f *skill.Finding, tool *skill.Tool, closing string, write func(to string) Mail) error {
	p, err := s.Profile(ctx, env.Facts, f.Partner)
	if err != nil {
		return err
	}
	f.Next = skill.Person
	if p.Deferral.Holds(env.Passed) {
		f.Advice += fmt.Sprintf(" This partner is deferred until %s, so no mail is proposed.", p.Deferral.Until)
		return nil
	}
	to := p.Value(partner.Email).Text
	m := write(to)
	if to != "" {
		f.Next, f.Remedy = skill.Act, tool.Call(m)
	} else if s.Mail != nil {
		f.Advice += " No mail address is known for this partner: ingest its PARTIN, import it, or add it under partners in the configuration."
	}
	f.Instruction = ByHand(f.Advice, closing, m)
	return nil
}

// ByHand follows the advice with the mail, for a person to copy.
func ByHand(advice, closing string, m Mail) string {
	send := fmt.Sprintf("Send the mail below today, to %s.", m.envelope().To)
	if m.envelope().To == "" {
		send = "Send the mail below today, to the partner's contact for market communication."
	}
	_, subject, body := spell(m)
	return fmt.Sprintf("%s\n%s %s\n\nSubject: %s\n\n%s", advice, send, closing, subject, strings.TrimSpace(body))
}
