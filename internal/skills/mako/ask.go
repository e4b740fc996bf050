package mako

import (
	"context"
	"fmt"
	"strings"

	"github.com/klaerfall/klaerfall/internal/market/partner"
	"github.com/klaerfall/klaerfall/internal/skill"
)

const (
	aboutChase      = "Mail the partner, and ask it to put this right."
	aboutSendPARTIN = "Have our market system send our PARTIN to this partner."
)

// Ask returns the option of asking the partner what it objects to in a file
// of ours, or nothing if the partner is deferred or no address is known.
func (m *Mako) Ask(ctx context.Context, env *skill.Env, ref Ref, codes []string) ([]skill.Option, error) {
	if m.Mail == nil {
		return nil, nil
	}
	p, err := m.Profile(ctx, env.Facts, ref.Receiver)
	if err != nil || p.Value(partner.Email).Text == "" || p.Deferral.Holds(env.Passed) {
		return nil, err
	}
	chase := Chase{Envelope: Envelope{To: p.Value(partner.Email).Text, Sender: ref.Sender}, Receiver: ref.Receiver, Reference: ref.Reference, Rejected: &Rejected{codes}}
	return []skill.Option{{
		Name: "ask", About: "Mail the partner, and ask what exactly it objects to. For a rejection that does not say what to correct.",
		Advice: adviceToAsk,
		Call:   m.Chase.Call(chase),
	}}, nil
}

// Rejected is a rejection that we ask about.
type Rejected struct {
	// Codes are such as "APERAK Z10".
	Codes []string `json:"codes,omitempty"`
}

func (c Chase) question() (subject, request string) {
	codes := ""
	if len(c.Rejected.Codes) > 0 {
		codes = " (" + strings.Join(c.Rejected.Codes, ", ") + ")"
	}
	return fmt.Sprintf("Rückfrage zur Ablehnung der Übertragungsdatei %s", c.Reference),
		fmt.Sprintf("Sie haben unsere Übertragungsdatei %s an Ihre MP-ID %s ganz oder teilweise abgelehnt%s.\n\n"+
			"Bitte teilen Sie uns mit, was wir korrigieren müssen, damit Sie die Nachricht annehmen können.", c.Reference, c.Receiver, codes)
}
