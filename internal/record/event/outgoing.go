package event

import "cmp"

// head is the hash in the examples.
const head = "5d1c7a0e9b3f48d2a6e0c4b8f2d7a91e3c6b05f8d4a2e7c19b0f3d6a8e5c2b74"

// A NoticeType is the type of one of our own events.
type NoticeType string

// The types. [Outgoing] says what each means.
const (
	CaseOpened         NoticeType = "case_opened"
	CaseUpdated        NoticeType = "case_updated"
	CaseHandedOver     NoticeType = "case_handed_over"
	CaseEscalated      NoticeType = "case_escalated"
	CaseFailed         NoticeType = "case_failed"
	CaseClosed         NoticeType = "case_closed"
	ProposalMade       NoticeType = "proposal_made"
	ApprovalGiven      NoticeType = "approval_given"
	ProposalApproved   NoticeType = "proposal_approved"
	ProposalRejected   NoticeType = "proposal_rejected"
	ProposalExpired    NoticeType = "proposal_expired"
	ProposalSuperseded NoticeType = "proposal_superseded"
	ActionExecuted     NoticeType = "action_executed"
	ActionFailed       NoticeType = "action_failed"
	ActionInDoubt      NoticeType = "action_in_doubt"
	RunFailed          NoticeType = "run_failed"
	RunConcluded       NoticeType = "run_concluded"

	ClassifierDisagreement NoticeType = "classifier_disagreement"
)

// Outgoing is the catalog of our own events. Each example is a [NoticeData].
func Outgoing() []Entry {
	const id, proposal, run = "6cs5vxbajvqextq6", "6cs5vxbajvqextq6-1", "h2xqmf7w4ktb3nzd5yra"
	entry := func(t NoticeType, meaning string, d NoticeData) Entry {
		d.Case, d.Agent, d.Kind, d.Risk = id, "mako-exception-handler", cmp.Or(d.Kind, "rejected"), cmp.Or(d.Risk, "medium")
		return Entry{string(t), meaning, d}
	}
	return []Entry{
		entry(CaseOpened, "A finding has become a case.",
			NoticeData{Sequence: 1, Status: "open", Run: run}),
		entry(CaseUpdated, "The summary or the risk of a case that is not done has changed.",
			NoticeData{Sequence: 3, Status: "to_approve", Run: run}),
		entry(CaseHandedOver, "A case has become a person's to deal with.",
			NoticeData{Sequence: 3, Status: "for_person", Proposal: proposal}),
		entry(CaseEscalated, "No person has dealt with a case in time, so it has gone to a wider desk.",
			NoticeData{Sequence: 4, Status: "for_person"}),
		entry(CaseFailed, "A case has moved to Failed: a tool, a check or Klärfall's own work fails.",
			NoticeData{Sequence: 6, Status: "failed", Proposal: proposal}),
		entry(CaseClosed, "A case has ended, with an outcome.",
			NoticeData{Sequence: 9, Status: "done", Outcome: "fixed_by_human_with_agent", Run: run, Head: head}),
		entry(ProposalMade, "A plan has been previewed and proposed.",
			NoticeData{Sequence: 2, Status: "to_approve", Proposal: proposal, Run: run}),
		entry(ApprovalGiven, "One person has approved, and a second must.",
			NoticeData{Sequence: 3, Status: "to_approve", Proposal: proposal}),
		entry(ProposalApproved, "A proposal has all the approvals that it needs.",
			NoticeData{Sequence: 4, Status: "open", Proposal: proposal}),
		entry(ProposalRejected, "A person has rejected a proposal.",
			NoticeData{Sequence: 3, Status: "for_person", Proposal: proposal}),
		entry(ProposalExpired, "A proposal has run out of time, and nothing was sent.",
			NoticeData{Sequence: 3, Status: "for_person", Proposal: proposal}),
		entry(ProposalSuperseded, "A proposal no longer applies, and its approvals are void.",
			NoticeData{Sequence: 3, Status: "to_approve", Proposal: proposal, Run: run}),
		entry(ActionExecuted, "A plan has been sent.",
			NoticeData{Sequence: 6, Status: "open", Proposal: proposal}),
		entry(ActionFailed, "A plan was not sent, and is not tried again.",
			NoticeData{Sequence: 6, Status: "failed", Proposal: proposal}),
		entry(ActionInDoubt, "Nobody can say whether a plan was sent, so a person must find out.",
			NoticeData{Sequence: 7, Status: "for_person", Proposal: proposal}),
		entry(RunFailed, "A round could not do all of its work, and the case says what is left. Further rounds that meet the same trouble publish nothing.",
			NoticeData{Sequence: 2, Kind: "round_capped", Risk: "high", Status: "failed", Run: run}),
		{
			string(RunConcluded), "A run has ended. Only a [webhook](webhooks.md) that names this type gets it, and the bus does not.",
			NoticeData{Agent: "mako-exception-handler", Run: run, Sequence: 2, Status: "done", Head: head},
		},
		{
			string(ClassifierDisagreement), "The reading model and the patterns have sorted a partner's reply differently.",
			NoticeData{Agent: "partner-onboarding", Run: run, About: "reply/k3vq7mxw2hbn5tza", Model: "needs_data", Pattern: "confirmed"},
		},
	}
}
