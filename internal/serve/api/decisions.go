package api

import (
	"context"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/klaerfall/klaerfall/internal/engine/decisions"
	"github.com/klaerfall/klaerfall/internal/engine/proposals"
	"github.com/klaerfall/klaerfall/internal/port/connector"
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

func (s *Server) decisionRoutes() {
	route(s, "POST /v1/proposals/{id}/decisions", policy.DecideCase, operation("decide", "Approve or reject a plan"),
		func(ctx context.Context, who policy.Principal, in *onID[client.Decision]) (*body[client.Proposal], error) {
			return answer(s.decide(ctx, who, "decide", in.ID, in.Body))
		})
	route(s, "POST /v1/decisions", policy.DecideCase, operation("decide-all", "Take up to 200 decisions"), s.decideAll)
	route(s, "POST /v1/proposals/{id}/settlement", policy.DecideCase, operation("settle", "Say whether an action in doubt was sent"), s.settle)
	route(s, "POST /v1/proposals/{id}/edits", policy.DecideCase, operation("edit", "Replace a proposal by one with other arguments"), s.edit)
}

func (s *Server) decide(ctx context.Context, who policy.Principal, operation, id string, d client.Decision) (view client.Proposal, err error) {
	err = s.acting(ctx, who, policy.DecideCase, operation, func(as policy.Principal) error {
		p, ballot, err := s.Desk.Decide(ctx, as, id, decisions.Decision{Approve: d.Approve, PlanHash: d.PlanHash, Reason: d.Reason})
		if err == nil {
			view = s.proposalView(p, ballot)
		}
		return err
	})
	return view, err
}

func (s *Server) decideAll(ctx context.Context, who policy.Principal, in *body[client.BulkDecisions]) (*body[client.BulkResults], error) {
	results := make([]client.BulkResult, len(in.Body.Items))
	// One after the other, 200 could outlast a gateway's patience. Those on one case keep their order.
	byCase := map[string][]int{}
	for i, item := range in.Body.Items {
		id := client.CaseOf(item.Proposal)
		byCase[id] = append(byCase[id], i)
	}
	var group errgroup.Group
	group.SetLimit(8)
	for _, places := range byCase {
		group.Go(func() error {
			for _, i := range places {
				item := in.Body.Items[i]
				results[i] = client.BulkResult{Proposal: item.Proposal, Status: http.StatusOK}
				if _, err := s.decide(ctx, who, "decide-all", item.Proposal, item.Decision); err != nil {
					p := s.problem(ctx, err)
					results[i].Status, results[i].Reason, results[i].Detail = p.Status, p.Reason, p.Detail
				}
			}
			return nil
		})
	}
	return answer(client.BulkResults{Items: results}, group.Wait())
}

func (s *Server) settle(ctx context.Context, who policy.Principal, in *onID[client.DoubtSettlement]) (*body[client.CaseDetail], error) {
	ruling := decisions.Ruling{Sent: in.Body.Sent, Receipt: connector.Receipt{SentAt: in.Body.SentAt}}
	if reference := strings.TrimSpace(in.Body.Reference); reference != "" {
		ruling.Receipt.References = []string{reference}
	}
	err := s.acting(ctx, who, policy.DecideCase, "settle", func(as policy.Principal) error {
		ruling.By = as
		return s.Desk.Settle(ctx, in.ID, ruling, in.Body.Reason)
	})
	if err != nil {
		return nil, err
	}
	return answer(s.caseDetail(ctx, who, client.CaseOf(in.ID)))
}

func (s *Server) edit(ctx context.Context, who policy.Principal, in *onID[client.Edit]) (*body[client.Proposal], error) {
	var p *proposals.Proposal
	err := s.acting(ctx, who, policy.DecideCase, "edit", func(as policy.Principal) (err error) {
		p, err = s.Desk.Edit(ctx, as, in.ID, decisions.Edit{PlanHash: in.Body.PlanHash, Changes: in.Body.Arguments, Reason: in.Body.Reason})
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer(s.proposalView(p, decisions.Ballot{}), nil)
}
