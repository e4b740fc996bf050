package api

import (
	"context"
	"slices"

	"github.com/klaerfall/klaerfall/internal/engine/cases"
	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// Paging is the part of a request that every listing takes.
type Paging struct {
	Cursor string `query:"cursor" maxLength:"200" pattern:"^[ -~]*$"`
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

// ByID names what a route is about, such as a case, a proposal or a run.
type ByID struct {
	ID string `path:"id" maxLength:"64" pattern:"^[ -~]*$"`
}

func (s *Server) caseRoutes() {
	route(s, "GET /v1/cases/{id}", policy.ReadCase, operation("get-case", "Read a case with its proposals and timeline"),
		func(ctx context.Context, who policy.Principal, in *ByID) (*body[client.CaseDetail], error) {
			return answer(s.caseDetail(ctx, who, in.ID))
		})
}

func (s *Server) caseView(c *cases.Case) client.Case {
	f := &c.Finding
	view := client.Case{
		ID: c.ID, Agent: c.Agent, Kind: c.Kind, Status: string(c.Status), Subject: client.Subject(c.Subject),
		Summary: f.Summary, Note: c.Note, Category: f.Category, Risk: f.Risk(), Score: f.Score,
		Partner: f.Partner, Reference: f.Reference, Codes: f.Codes, Due: f.Due,
		Erased: c.Erased, Stale: c.Stale(s.DB.Now()), OpenedAt: c.OpenedAt, Outcome: string(c.Outcome),
		Desk: append([]string{}, s.Desk.DeskOf(c).Of(c.Escalated)...), Escalated: c.Escalated,
		Assignee: personView(c.Assignee), SnoozedUntil: c.SnoozedUntil, Like: like(c), Group: counselOf(c).Group, Rules: c.Rules,
	}
	if c.Status == cases.Done {
		view.ClosedAt = c.MovedAt
	}
	return view
}

func like(c *cases.Case) string {
	if c.Status != cases.ToApprove || c.Finding.Remedy == nil {
		return ""
	}
	parts := append([]string{c.Agent, c.Kind, c.Finding.Remedy.Tool}, slices.Sorted(slices.Values(c.Finding.Codes))...)
	// Whoever reads one plan of a group has then read all that a model wrote in it, since a run has one draft.
	if k := counselOf(c); c.Finding.Steered && k.Draft != "" {
		parts = append(parts, k.Run)
	}
	return canon.ID(12, parts...)
}

func (s *Server) caseDetail(ctx context.Context, who policy.Principal, id string) (client.CaseDetail, error) {
	c, err := cases.Read(ctx, s.DB, id)
	if err != nil {
		return client.CaseDetail{}, err
	}
	r, f := s.reader(ctx, who), &c.Finding
	view, err := r.view(c)
	if err != nil {
		return client.CaseDetail{}, err
	}
	detail := client.CaseDetail{
		Case: view, Evidence: f.Evidence, Fingerprint: f.Fingerprint(), Calendar: f.Calendar,
		Explanation: f.Explanation, Advice: f.Advice, Proposals: []client.Proposal{}, Meanings: meanings(f), Page: pageOn(c.Kind),
	}
	if detail.Counsel, err = s.counselOn(ctx, c); err != nil {
		return detail, err
	}
	if detail.Memory, err = s.memoryOn(ctx, c); err != nil {
		return detail, err
	}
	all, err := proposals.List(ctx, s.DB, id)
	if err != nil {
		return detail, err
	}
	var (
		last   *proposals.Proposal
		ballot decisions.Ballot
	)
	for i := range all {
		last = &all[i]
		if ballot, err = s.Desk.Ballot(ctx, last); err != nil {
			return detail, err
		}
		detail.Proposals = append(detail.Proposals, s.proposalView(last, ballot))
		if detail.Proposals[i].TooFewApprovers, err = r.stranded(c, last, ballot); err != nil {
			return detail, err
		}
	}
	if detail.Actions, detail.Refusal, err = r.options(c, last, ballot); err != nil {
		return detail, err
	}
	detail.Timeline, err = s.timeline(ctx, c)
	return detail, err
}

func approvalView(vote decisions.Vote) client.Approval {
	view := client.Approval{By: vote.By.ID, Name: vote.By.Name, For: absentView(vote.By), At: vote.At}
	if vote.By.For != nil {
		view.Until = vote.By.For.Until
	}
	return view
}

// proposalView hashes the plan that it shows, so that a decision is on what the person saw.
func (s *Server) proposalView(p *proposals.Proposal, ballot decisions.Ballot) client.Proposal {
	view := client.Proposal{
		ID: p.ID, Tool: p.Plan.Tool, Policy: string(p.Policy), State: string(p.State), Mode: string(p.Mode),
		Plan: client.Plan(p.Plan), PlanHash: p.Plan.Hash(), Difference: p.Difference, Requester: p.Requester,
		Approvals: make([]client.Approval, len(ballot.Approvals)), ApprovalsNeeded: p.People(), ExpiresAt: p.ExpiresAt,
		Editable: s.Desk.Editable(p), Editor: personView(p.Editor), Steered: p.Steered,
	}
	if p.Erased {
		view.PlanHash, view.Plan.Targets = "", []string{}
	}
	for i, vote := range ballot.Approvals {
		view.Approvals[i] = approvalView(vote)
	}
	for _, vote := range ballot.Lapsed {
		view.Lapsed = append(view.Lapsed, approvalView(vote))
	}
	if p.Receipt != nil {
		view.References, view.SentAt = p.Receipt.References, p.Receipt.SentAt
	}
	return view
}
