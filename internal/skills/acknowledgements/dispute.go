package acknowledgements

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/edifact"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// A mismatch says why sent cannot be what a tool made for original, or returns "".
type mismatch func(original, sent *mako.Exchange) string

// dispute holds a person's references against the files that we know. One that
// we do not know passes, since its file may never reach us.
func dispute(m *mako.Mako, differs mismatch) func(context.Context, *skill.Env, json.RawMessage, connector.Receipt, time.Time) (string, error) {
	return func(ctx context.Context, env *skill.Env, arguments json.RawMessage, receipt connector.Receipt, attempted time.Time) (string, error) {
		if len(receipt.References) == 0 {
			return "give the UNB reference that it was sent under, so that the partner's answer can be matched", nil
		}
		var a connector.Arguments
		if err := json.Unmarshal(arguments, &a); err != nil {
			return "", err
		}
		link := mako.Link{Sender: a.Sender, Receiver: a.Receiver}
		original, err := m.Exchange(ctx, env, mako.Ref{Link: link, Reference: a.Reference})
		if err != nil {
			return "", err
		}
		if !m.Ours(link.Sender) {
			link = mako.Link{Sender: a.Receiver, Receiver: a.Sender}
		}
		for _, reference := range receipt.References {
			sent, err := m.Exchange(ctx, env, mako.Ref{Link: link, Reference: reference})
			if err != nil {
				return "", err
			}
			why := differs(original, sent)
			if why == "" && sent.File != nil && sent.File.At.Before(attempted.Add(-facts.Skew)) {
				why = fmt.Sprintf("dates from %s, before the attempt of %s", calendar.Spell(sent.File.At), calendar.Spell(attempted))
			}
			if why != "" {
				return fmt.Sprintf("%s %s; give the UNB reference of the interchange that this action sent", reference, why), nil
			}
		}
		return "", env.Facts.Complete(ctx, link.Source())
	}
}

func notTheResend(original, sent *mako.Exchange) string {
	switch {
	case sent.Ref == original.Ref:
		return "is the rejected interchange itself"
	case sent.Replaces != "" && sent.Replaces != original.Reference:
		return "is the resend of " + sent.Replaces
	case sent.File == nil:
	case original.File != nil && sent.File.Type != original.File.Type:
		return fmt.Sprintf("has the type %s, not %s", sent.File.Type, original.File.Type)
	case original.File == nil && edifact.IsAnswer(sent.File.Type):
		return fmt.Sprintf("has the type %s, and so is an answer", sent.File.Type)
	}
	return ""
}

func notTheAnswer(_, sent *mako.Exchange) string {
	if sent.File != nil && !edifact.IsAnswer(sent.File.Type) {
		return fmt.Sprintf("has the type %s, not APERAK or CONTRL", sent.File.Type)
	}
	return ""
}
