package acknowledgements

import (
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/facts"
	"github.com/klaerfall/klaerfall/internal/skill"
	"github.com/klaerfall/klaerfall/internal/skills/mako"
)

// resendNoted is the Nachversand: a resend on the word of a resend note, before any file shows that the partner knows us.
const resendNoted = "resend_noted"

func refOf(a connector.Arguments) mako.Ref {
	return mako.Ref{Link: mako.Link{Sender: a.Sender, Receiver: a.Receiver}, Reference: a.Reference}
}

func acknowledge(m *mako.Mako) *skill.Tool {
	tool := mako.MarketTool(&m.Site, connector.ToolAcknowledge, skill.OnePerson, func(a connector.Arguments, r connector.Receipt) []facts.Entry {
		return []facts.Entry{mako.Acknowledged(refOf(a), r.References[0])}
	})
	tool.About, tool.Dispute = "Have our market system send the answer that we owe.", dispute(m, notTheAnswer)
	return tool
}

func resend(m *mako.Mako, name string) *skill.Tool {
	tool := mako.MarketTool(&m.Site, connector.ToolResend, skill.FourEyes, func(a connector.Arguments, r connector.Receipt) []facts.Entry {
		var scopes []mako.Scope
		for _, t := range a.Transactions {
			scopes = append(scopes, mako.Scope{Document: t.Document, ID: t.ID})
		}
		return mako.Resent(refOf(a), mako.Resend{References: r.References, At: r.SentAt, Scopes: scopes})
	})
	tool.Name, tool.About = name, "Have our market system send what was rejected again, with its current data."
	tool.Dispute, tool.Editable = dispute(m, notTheResend), []string{"transactions"}
	return tool
}

// call returns the call of a market tool on parts of an interchange, or nil if a plan cannot name them.
func call(tool string, ref mako.Ref, scopes []mako.Scope) *skill.Call {
	if len(scopes) > connector.MaxTargets {
		return nil
	}
	a := connector.Arguments{Sender: ref.Sender, Receiver: ref.Receiver, Reference: ref.Reference}
	for _, s := range scopes {
		if s.Message != "" {
			return nil
		}
		if s != (mako.Scope{}) {
			a.Transactions = append(a.Transactions, connector.Transaction{Document: s.Document, ID: s.ID})
		}
	}
	return &skill.Call{Tool: tool, Arguments: canon.JSON(a)}
}
