package cases

import (
	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/record/outbox"
)

// announced holds the kinds of record that other systems are told about.
var announced = map[string]event.NoticeType{
	"opened":     event.CaseOpened,
	"updated":    event.CaseUpdated,
	"escalated":  event.CaseEscalated,
	"closed":     event.CaseClosed,
	"proposed":   event.ProposalMade,
	"approved":   event.ProposalApproved,
	"rejected":   event.ProposalRejected,
	"expired":    event.ProposalExpired,
	"superseded": event.ProposalSuperseded,
	"executed":   event.ActionExecuted,
	"failed":     event.ActionFailed,
	"in_doubt":   event.ActionInDoubt,
}

// arrivals holds the statuses that they are told about, whatever led there.
var arrivals = map[Status]event.NoticeType{ForPerson: event.CaseHandedOver, Failed: event.CaseFailed}

func (h *Handle) eventOf(kind string, e Entry) event.NoticeType {
	switch {
	case kind == "approved" && h.Status == ToApprove:
		return event.ApprovalGiven
	case kind == "failed" && e.Proposal == "", e.minor:
		return ""
	}
	return announced[kind]
}

// NeedsPeople reports whether a case with the status goes no further by itself.
func (s Status) NeedsPeople() bool { return s == ToApprove || s == ForPerson || s == Failed }

// announce passes the latest record on: to people, and as t to other systems.
func (h *Handle) announce(t event.NoticeType, e Entry) {
	if db := h.Tx.DB; db.NotifiesAll || db.Notifies && h.Status.NeedsPeople() {
		outbox.Note(h.Tx, h.ID, h.Chain.Seq)
	}
	if t == "" {
		return
	}
	var head string
	if t == event.CaseClosed {
		head = h.Chain.Hash
	}
	outbox.Announce(h.Tx, event.Notice{Type: t, Data: event.NoticeData{
		Case: h.ID, Sequence: h.Chain.Seq, Agent: h.Agent, Kind: h.Kind, Risk: h.Finding.Risk(),
		Status: string(h.Status), Outcome: string(h.Outcome), Proposal: e.Proposal, Run: h.author.Run, Head: head,
	}})
}
